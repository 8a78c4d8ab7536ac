#include "binding.h"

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

} // namespace

void bind_x25519(nb::module_ &module)
{
    module.def("x25519", x25519);
}
