/*
 * The kernel encode of a 16-bit ring, which calls assembly for the widths that have some.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - PORTABLE_KERNEL(name), that of the portable kernel to fall back on
 *  - MODULUS_KERNEL(name), the symbol of a table by width (see fields.h), which rings of one
 *    modulus share
 *  - a ring's generated constants
 */
#pragma once

#if !defined(KERNEL) || !defined(PORTABLE_KERNEL) || !defined(MODULUS_KERNEL) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/cortex_m4/fields.h"
#include "kernels/ring16.h"
#include "kernels/trinomial.h"

/*
 * 2^(30 + bits) / q, to within 3/4. A product is then off by at most 3/16, and a weight by 9/16.
 * The true value is at least 2^13 / q > 1 from where its field changes, so the field is exact.
 */
GEZI_INLINE int32_t compression_factor(size_t bits)
{
    const uint32_t widest = (uint32_t)(((1ULL << 43) / RING_Q + 1) >> 1);

    return (int32_t)(((widest >> (GEZI_MAX_COMPRESSED_BITS - bits)) + 1) >> 1);
}

extern gezi_m4_encode *const MODULUS_KERNEL(encode_by_width)[];

void KERNEL(encode)(uint8_t *bytes, const gezi_poly16 *in, const uint8_t *message, size_t bits,
                    gezi_bit_weights weights)
{
    const int32_t factor = compression_factor(bits);
    const int32_t before = (int32_t)(((int64_t)weights.before * factor + (1 << 15)) >> 16);

    if (MODULUS_KERNEL(encode_by_width)[bits] != NULL) {
        MODULUS_KERNEL(encode_by_width)
        [bits](bytes, in, message,
               &(gezi_m4_encoding){factor, before + weights.after * (1 << GEZI_M4_POINT)});
    } else {
        PORTABLE_KERNEL(encode)(bytes, in, message, bits, weights);
    }
}
