/*
 * The kernels of kernels/ring16.h in vectors, all but the uniform sampler.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's vector.h
 *  - a ring's generated constants, and its tables for this back end
 *  - RING_LAST_ZETAS, the table of the eighth layer, if the ring has one
 */
#pragma once

#if !defined(KERNEL) || !defined(vec_add) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/simd/butterfly16.tmpl.h"
#include "arch/simd/compress16.tmpl.h"

#define butterfly plain_butterfly
#define inverse_butterfly plain_inverse_butterfly

/* An eighth layer stays within each pair, as two sums of products. */
GEZI_INLINE vec transformed(vec pairs, size_t i)
{
#if defined(RING_LAST_ZETAS)
    const void *const table = opaque_table(RING_LAST_ZETAS);

    return vec_montgomery_pairs(vec_mul_pairs(pairs, vec_load(table, 2 * i)),
                                vec_mul_pairs(pairs, vec_load(table, 2 * i + 1)));
#else
    (void)i;
    return pairs;
#endif
}

typedef gezi_element16 ntt_element;
#include "arch/simd/ntt.tmpl.h"

void KERNEL(ntt)(ntt_element *element)
{
    forward_layers(element);
}

void KERNEL(inverse)(ntt_element *element)
{
    inverse_layers(element);
}

/*
 * (a0 + a1 x)(b0 + b1 x) = (a0 b0 + a1 gamma b1) + (a0 b1 + a1 b0) x. So a factor holds the pairs
 * (b0, gamma b1) and (b1, b0), each times the R that the reduction of a sum removes. After an
 * eighth layer, its pairs instead multiply both values and undo that layer, so dot is the same.
 */
void KERNEL(factor)(gezi_factor16 *out, const gezi_ntt16 *in)
{
    const vec swap_halves = vec_repeat(0x0504070601000302, 0x0D0C0F0E09080B0A);
    const vec scale = vec_splat(RING_FACTOR_SCALE);
    const vec scale_over_q = vec_opaque(vec_splat((int16_t)(RING_FACTOR_SCALE * RING_Q_INVERSE)));

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const vec b = vec_load(in, i);
        const vec scaled = vec_montgomery(b, scale, scale_over_q);
        const vec twisted = vec_multiply(b, ring_gammas, i);

        vec_store(out, 2 * i, RING_IS_COMPLETE ? scaled : twisted);
        vec_store(out, 2 * i + 1,
                  RING_IS_COMPLETE ? twisted : vec_shuffle_bytes(scaled, swap_halves));
    }
}

GEZI_INLINE void dot(gezi_ntt16 *out, const gezi_ntt16 *addend, const gezi_ntt16 *a,
                     const gezi_factor16 *b, size_t length)
{
    for (size_t i = 0; i < VECTORS; i++) {
        pair_sums even = {0};
        pair_sums odd = {0};

        GEZI_UNROLL
        for (size_t j = 0; j < length; j++) {
            const vec entry = vec_opaque(vec_load(&a[j], i));

            even = pair_sums_add(even, entry, vec_load(&b[j], 2 * i));
            odd = pair_sums_add(odd, entry, vec_load(&b[j], 2 * i + 1));
        }
        const vec sum = vec_montgomery_pairs(pair_sums_total(even), pair_sums_total(odd));

        vec_store(out, i, addend != NULL ? vec_barrett(vec_add(sum, vec_load(addend, i))) : sum);
    }
}

void KERNEL(dot)(gezi_ntt16 *out, const gezi_ntt16 *addend, const gezi_ntt16 *a,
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

bool KERNEL(import)(gezi_ntt16 *out, const uint8_t *bytes)
{
    vec largest = {0};

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const vec values = vec_unpack(bytes, RING_BITS, i);

        vec_store(out, i, values);
        largest = vec_max(largest, values);
    }
    return !vec_any_greater(largest, vec_splat(RING_Q - 1));
}

void KERNEL(export)(uint8_t *bytes, const gezi_ntt16 *in)
{
    vec_pack(bytes, RING_BITS, canonical_at, in);
}

GEZI_INLINE vec compressed_at(const void *in, size_t i, size_t bits)
{
    return vec_compress(vec_load(in, i), bits);
}

void KERNEL(compress)(uint8_t *bytes, const gezi_poly16 *in, size_t bits)
{
    vec_pack(bytes, bits, compressed_at, in);
}

void KERNEL(decompress)(gezi_poly16 *out, const uint8_t *bytes, size_t bits)
{
    const vec to_top = vec_splat((int16_t)(1 << (15 - bits)));

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        const vec fields = vec_unpack(bytes, bits, i);

        vec_store(out, i, vec_mul_round(vec_mul_low(fields, to_top), vec_splat(RING_Q)));
    }
}
