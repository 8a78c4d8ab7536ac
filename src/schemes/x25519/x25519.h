/* X25519 (RFC 7748) on 1 to GEZI_CURVE_GROUP items, for its own calls and for the hybrids. */
#pragma once

#include "kernels/curve25519.h"

/* Sets out[i] to scalars[i] times the base point, which is its public key. */
void gezi_x25519_multiply_base(uint8_t *const out[], const uint8_t *const scalars[], size_t count,
                               gezi_stack_mark *mark);

/* Sets out[i] to scalars[i] times peers[i]. It accepts any input, so test the result for zero. */
void gezi_x25519_multiply(uint8_t *const out[], const uint8_t *const scalars[],
                          const uint8_t *const peers[], size_t count, gezi_stack_mark *mark);

/* The result may be public, since it only says whether the peer's point has small order. */
GEZI_INLINE bool gezi_x25519_is_zero(const uint8_t shared[32])
{
    return gezi_declassified((uint32_t)gezi_u256_mask_zero(gezi_u256_load(shared))) != 0;
}

/* Clamps a scalar: clears bits 0 to 2 and 255, and sets bit 254. Ed25519 uses this too. */
GEZI_INLINE gezi_u256 gezi_clamped(const uint8_t bytes[32])
{
    const gezi_limb bit_254 = (gezi_limb)1 << (GEZI_LIMB_BITS - 2);
    gezi_u256 scalar = gezi_u256_load(bytes);

    scalar.limb[0] &= ~(gezi_limb)7;
    scalar.limb[GEZI_LIMBS - 1] = (scalar.limb[GEZI_LIMBS - 1] & (bit_254 - 1)) | bit_254;
    return scalar;
}
