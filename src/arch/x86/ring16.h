/*
 * The kernels of lattice/ring16.h at either width, all but the uniform sampler. Include the back
 * end's vector.h and a ring's constants and tables first, and define RING_KERNEL(name).
 */
#pragma once

#include "arch/x86/reduce16.h"

GEZI_INLINE void butterfly(vec *x, vec *y, size_t row)
{
    const vec product = vec_multiply(*y, ring_zetas, row);

    *y = vec_sub(*x, product);
    *x = vec_add(*x, product);
}

/* Layers count from 0 in the order in which they run. The last also divides by 128. */
GEZI_INLINE void inverse_butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec sum = vec_add(*x, *y);

    *y = vec_multiply(vec_sub(*y, *x), ring_inverse_zetas, row);
    if (layer == 6) {
        *x = vec_multiply(sum, ring_inverse_zetas, 0);
    } else {
        *x = RING_INVERSE_REDUCTIONS >> layer & 1 ? vec_barrett(sum) : sum;
    }
}

enum { NTT_LAYERS = 7, BLOCK_LAYERS = 3 };
typedef gezi_element16 ntt_element;
#include "arch/x86/ntt.h"

/*
 * (a0 + a1 x)(b0 + b1 x) = (a0 b0 + a1 gamma b1) + (a0 b1 + a1 b0) x. So a factor holds the pairs
 * (b0, gamma b1) and (b1, b0), each times the R that the reduction of a sum removes.
 */
void RING_KERNEL(factor)(gezi_factor16 *out, const gezi_ntt16 *in)
{
    const vec swap_halves = vec_repeat(0x0504070601000302, 0x0D0C0F0E09080B0A);
    const vec r_squared = vec_splat(RING_R_SQUARED);
    const vec r_squared_over_q = vec_opaque(vec_splat((int16_t)(RING_R_SQUARED * RING_Q_INVERSE)));

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const vec b = vec_load(in, i);
        const vec scaled = vec_montgomery(b, r_squared, r_squared_over_q);

        vec_store(out, 2 * i, vec_multiply(b, ring_gammas, i));
        vec_store(out, 2 * i + 1, vec_shuffle_bytes(scaled, swap_halves));
    }
}

GEZI_INLINE void dot(gezi_ntt16 *out, const gezi_ntt16 *addend, const gezi_ntt16 *a,
                     const gezi_factor16 *b, size_t length)
{
    for (size_t i = 0; i < VECTORS; i++) {
        vec even = {0};
        vec odd = {0};

        GEZI_UNROLL
        for (size_t j = 0; j < length; j++) {
            const vec entry = vec_opaque(vec_load(&a[j], i));

            even = VEC(add_epi32)(even, vec_mul_pairs(entry, vec_load(&b[j], 2 * i)));
            odd = VEC(add_epi32)(odd, vec_mul_pairs(entry, vec_load(&b[j], 2 * i + 1)));
        }
        const vec sum = vec_montgomery_pairs(even, odd);

        vec_store(out, i, addend != NULL ? vec_barrett(vec_add(sum, vec_load(addend, i))) : sum);
    }
}

void RING_KERNEL(dot)(gezi_ntt16 *out, const gezi_ntt16 *addend, const gezi_ntt16 *a,
                      const gezi_factor16 *b, size_t length)
{
    /* A copy for each length, so that the sums stay in registers. */
    GEZI_UNROLL
    for (size_t constant = 1; constant <= GEZI_MAX_DOT_LENGTH; constant++) {
        if (length == constant) {
            dot(out, addend, a, b, constant);
        }
    }
}

bool RING_KERNEL(import)(gezi_ntt16 *out, const uint8_t *bytes)
{
    vec largest = {0};

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const vec values = vec_unpack(bytes, RING_BITS, i);

        vec_store(out, i, values);
        largest = VEC(max_epi16)(largest, values);
    }
    return !vec_any_greater(largest, vec_splat(RING_Q - 1));
}

GEZI_INLINE vec canonical_at(const void *in, size_t i, size_t bits)
{
    (void)bits;
    return vec_canonical(vec_load(in, i));
}

void RING_KERNEL(export)(uint8_t *bytes, const gezi_ntt16 *in)
{
    vec_pack(bytes, RING_BITS, canonical_at, in);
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
