// Key exchange.
#include "binding.h"

#include <deque>

namespace
{

nb::bytes public_key(const gezi_kex &kex, nb::handle raw)
{
    const Input sk(raw);
    const Output pk(kex.pk_len);

    check(gezi_kex_public_key(&kex, pk.data(), pk.size(), sk.data(), sk.size()));
    return pk.object;
}

nb::bytes derive(const gezi_kex &kex, nb::handle own, nb::handle other)
{
    const Input sk(own), peer(other);
    const Output ss(kex.ss_len);

    check(gezi_kex_derive(&kex, ss.data(), ss.size(), sk.data(), sk.size(), peer.data(),
                          peer.size()));
    return ss.object;
}

nb::list derive_batch(const gezi_kex &kex, const nb::list &pairs)
{
    std::vector<gezi_kex_derive_item> items;
    std::deque<Input> inputs;
    nb::list results;

    for (const nb::handle pair : pairs) {
        const Input &sk = inputs.emplace_back(pair[0]);
        const Input &peer = inputs.emplace_back(pair[1]);
        const Output ss(kex.ss_len);

        items.push_back(
            {ss.data(), ss.size(), sk.data(), sk.size(), peer.data(), peer.size(), GEZI_OK});
        results.append(ss.object);
    }
    return run_batch(results, items, gezi_kex_derive_batch, &kex);
}

} // namespace

void bind_key_exchanges(nb::module_ &module)
{
    nb::class_<gezi_kex>(module, "KexInfo")
        .def_ro("name", &gezi_kex::name)
        .def_ro("standing", &gezi_kex::standing)
        .def_ro("pk_len", &gezi_kex::pk_len)
        .def_ro("sk_len", &gezi_kex::sk_len)
        // So that Python can treat all keys alike: a key is its own seed, and uses no coins.
        .def_ro("seed_len", &gezi_kex::sk_len)
        .def_prop_ro("coins_len", [](const gezi_kex &) { return 0; })
        .def("public_key", public_key)
        .def("derive", derive)
        .def("keygen_batch", keygen_batch<gezi_kex, gezi_kex_keygen_item, gezi_kex_keygen_batch>)
        .def("derive_batch", derive_batch);
    module.def("kex_at", gezi_kex_at, nb::rv_policy::reference);
}
