#include "stream.h"

void bind_hashes(nb::module_ &module)
{
    nb::class_<gezi_hash>(module, "HashInfo")
        .def_ro("name", &gezi_hash::name)
        .def_ro("standing", &gezi_hash::standing)
        .def_ro("digest_len", &gezi_hash::digest_len)
        .def_prop_ro("full_len", gezi_hash_full_len)
        .def_ro("block_len", &gezi_hash::block_len)
        .def("stream", [](const gezi_hash &hash) {
            return Stream::begun_by([&](gezi_hash_stream *s) { return gezi_hash_init(&hash, s); });
        });
    module.def("hash_find", gezi_hash_find, nb::rv_policy::reference);
    module.def("hash_at", gezi_hash_at, nb::rv_policy::reference);

    nb::class_<Stream>(module, "Stream")
        .def("copy", [](const Stream &stream) { return stream; })
        .def_ro("has_ended", &Stream::has_ended)
        .def("update", &Stream::update)
        .def("squeeze", &Stream::draw<gezi_hash_squeeze>)
        .def("finish", &Stream::draw<gezi_hash_final>);
}
