#include "binding.h"

#include <deque>

namespace
{

// Without a peer, the public key.
nb::bytes x25519(const nb::bytes &sk, const nb::bytes &peer)
{
    const auto bytes_of = [](const nb::bytes &key) {
        return static_cast<const uint8_t *>(key.data());
    };
    const Output out(GEZI_X25519_BYTES);

    if (sk.size() != out.size() || (peer.size() != 0 && peer.size() != out.size())) {
        check(GEZI_ERR_LENGTH);
    }
    check(peer.size() == 0 ? gezi_x25519_public(out.data(), bytes_of(sk))
                           : gezi_x25519(out.data(), bytes_of(sk), bytes_of(peer)));
    return out.object;
}

nb::list generate_batch(size_t count)
{
    std::vector<gezi_x25519_public_item> items(count);
    Secret keys(count * GEZI_X25519_BYTES);
    nb::list results;

    check(gezi_random(keys.data(), keys.size()));
    for (size_t i = 0; i < count; i++) {
        const Output pk(GEZI_X25519_BYTES);

        items[i] = {pk.data(), &keys[i * GEZI_X25519_BYTES], GEZI_OK};
        results.append(nb::make_tuple(pk.object, nb::bytes(items[i].sk, GEZI_X25519_BYTES)));
    }
    return run_batch(results, items, gezi_x25519_public_batch);
}

nb::list exchange_batch(const nb::list &pairs)
{
    std::vector<gezi_x25519_item> items;
    std::deque<Input> inputs;
    nb::list results;
    // C takes no lengths here, so a key of a wrong one goes as missing, and its item fails.
    const auto key_of = [&](nb::handle raw) {
        const Input &key = inputs.emplace_back(raw);

        return key.size() == GEZI_X25519_BYTES ? key.data() : nullptr;
    };

    for (const nb::handle pair : pairs) {
        const Output shared(GEZI_X25519_BYTES);

        items.push_back({shared.data(), key_of(pair[0]), key_of(pair[1]), GEZI_OK});
        results.append(shared.object);
    }
    return run_batch(results, items, gezi_x25519_batch);
}

} // namespace

void bind_x25519(nb::module_ &module)
{
    module.def("x25519", x25519);
    module.def("x25519_keygen_batch", generate_batch);
    module.def("x25519_batch", exchange_batch);
}
