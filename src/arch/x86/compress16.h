/* The compression kernels of lattice/ring16.h at either width, for any of the 16-bit rings. */
#pragma once

#include "arch/x86/reduce16.h"

GEZI_INLINE vec canonical_at(const void *in, size_t i, size_t bits)
{
    (void)bits;
    return vec_canonical(vec_load(in, i));
}

GEZI_INLINE vec compressed_at(const void *in, size_t i, size_t bits)
{
    return vec_compress(vec_load(in, i), bits);
}

void RING_KERNEL(compress)(uint8_t *bytes, const gezi_poly16 *in, size_t bits)
{
    vec_pack(bytes, bits, compressed_at, in);
}

void RING_KERNEL(decompress)(gezi_poly16 *out, const uint8_t *bytes, size_t bits)
{
    const vec to_top = vec_splat((int16_t)(1 << (15 - bits)));

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const vec fields = vec_unpack(bytes, bits, i);

        vec_store(out, i, vec_mul_round(vec_mul_low(fields, to_top), vec_splat(RING_Q)));
    }
}
