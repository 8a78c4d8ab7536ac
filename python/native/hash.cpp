#include "binding.h"

namespace
{

// The Python class around it holds a lock, since calls here may release the GIL.
struct Stream {
    explicit Stream(const gezi_hash &hash)
    {
        check(gezi_hash_init(&hash, &state));
    }
    Stream(const Stream &) = default;
    ~Stream()
    {
        gezi_wipe(&state, sizeof state);
    }

    void update(nb::handle data)
    {
        const Input message(data);

        check(run(message.size(),
                  [&] { return gezi_hash_update(&state, message.data(), message.size()); }));
    }

    nb::bytes squeeze(size_t len)
    {
        const Output out(len);

        check(run(len, [&] { return gezi_hash_squeeze(out.data(), len, &state); }));
        return out.object;
    }

    nb::bytes finish(size_t len)
    {
        const Output out(len);

        check(run(len, [&] { return gezi_hash_final(out.data(), len, &state); }));
        return out.object;
    }

    gezi_hash_stream state{};
};

} // namespace

void bind_hashes(nb::module_ &module)
{
    nb::class_<gezi_hash>(module, "HashInfo")
        .def_ro("name", &gezi_hash::name)
        .def_ro("standing", &gezi_hash::standing)
        .def_ro("digest_len", &gezi_hash::digest_len)
        .def_ro("block_len", &gezi_hash::block_len);
    module.def("hash_at", gezi_hash_at, nb::rv_policy::reference);

    nb::class_<Stream>(module, "Stream")
        .def(nb::init<const gezi_hash &>())
        .def("copy", [](const Stream &stream) { return stream; })
        .def("update", &Stream::update)
        .def("squeeze", &Stream::squeeze)
        .def("finish", &Stream::finish);
}
