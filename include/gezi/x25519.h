/* X25519 key agreement (RFC 7748). A private key is any 32 secret bytes, as from gezi_random. */
#ifndef GEZI_X25519_H
#define GEZI_X25519_H

#include <gezi/common.h>

#define GEZI_X25519_BYTES 32

GEZI_CHECKED gezi_status gezi_x25519_public(uint8_t pk[32], const uint8_t sk[32]);

/*
 * Fails with GEZI_ERR_PUBLIC_KEY if the result is all zeros, as it is for a peer's point of small
 * order. The result is not uniform: hash it, with both public keys, before using it as a key.
 */
GEZI_CHECKED gezi_status gezi_x25519(uint8_t shared[32], const uint8_t sk[32],
                                     const uint8_t peer[32]);

/* ---- Batches, as in kem.h. Each buffer has 32 bytes ---- */

typedef struct {
    uint8_t *pk;
    const uint8_t *sk;
    gezi_status status;
} gezi_x25519_public_item;

typedef struct {
    uint8_t *shared;
    const uint8_t *sk;
    const uint8_t *peer;
    gezi_status status;
} gezi_x25519_item;

GEZI_CHECKED gezi_status gezi_x25519_public_batch(gezi_x25519_public_item *items, size_t count);
GEZI_CHECKED gezi_status gezi_x25519_batch(gezi_x25519_item *items, size_t count);

#endif
