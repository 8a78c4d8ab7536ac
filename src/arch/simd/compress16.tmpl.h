/*
 * The packing that all 16-bit rings share, in vectors: canonical values, and the kernel encode.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's vector.h
 *  - a ring's generated constants
 */
#pragma once

#if !defined(KERNEL) || !defined(vec_add) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/simd/reduce16.tmpl.h"

GEZI_INLINE vec canonical_at(const void *in, size_t i, size_t bits)
{
    (void)bits;
    return vec_canonical(vec_load(in, i));
}

typedef struct {
    const gezi_poly16 *in;
    const uint8_t *message;
    gezi_bit_weights weights;
} encoding;

GEZI_INLINE vec encoded_at(const void *source, size_t i, size_t bits)
{
    const encoding *const of = source;
    const vec ones = vec_unpack(of->message, 1, i);
    const vec sum = vec_add(vec_load(of->in, i), vec_mul_low(ones, vec_splat(of->weights.before)));

    return vec_add(vec_compress(sum, bits), vec_mul_low(ones, vec_splat(of->weights.after))) &
           vec_splat((int16_t)((1 << bits) - 1));
}

void KERNEL(encode)(uint8_t *bytes, const gezi_poly16 *in, const uint8_t *message, size_t bits,
                    gezi_bit_weights weights)
{
    vec_pack(bytes, bits, encoded_at, &(encoding){in, message, weights});
}
