/*
 * The kernels of lattice/ring32.h at either width. Include the back end's vector.h and a ring's
 * constants and tables first, and define RING_KERNEL(name) and PORTABLE_RING_KERNEL(name).
 */
#pragma once

#include "arch/x86/fields32.h"
#include "arch/x86/reduce32.h"

GEZI_INLINE vec times_twiddle(vec a, const void *outer, const void *inner, size_t row)
{
    if (row < VECTORS32) {
        const int32_t *const factor = (const int32_t *)opaque_table(outer) + 2 * row;
        const vec quotients = vec_splat32(factor[1]);

        return vec_multiply_fixed(a, vec_splat32(factor[0]), quotients, quotients);
    }
    inner = opaque_table(inner);
    const vec quotients = vec_load(inner, 2 * (row - VECTORS32) + 1);
    /* The last two layers come after an interleaving, which gives neighbours different twiddles. */
    const bool interleaved = row >= (LANES32 == 16 ? 2 * VECTORS32 : 3 * VECTORS32 / 2);

    return vec_multiply_fixed(a, vec_load(inner, 2 * (row - VECTORS32)), quotients,
                              interleaved ? vec_odd_down(quotients) : quotients);
}

GEZI_INLINE void butterfly(vec *x, vec *y, size_t row)
{
    const vec product = times_twiddle(*y, ring32_zetas, ring32_inner_zetas, row);

    *y = vec_sub32(*x, product);
    *x = vec_add32(*x, product);
}

/* The last layer also scales and reduces. */
GEZI_INLINE void inverse_butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec sum = vec_add32(*x, *y);

    *y = times_twiddle(vec_sub32(*y, *x), ring32_inverse_zetas, ring32_inner_inverse_zetas, row);
    *x = sum;
    if (layer == 7) {
        *x = vec_canonical32(times_twiddle(sum, ring32_inverse_zetas, NULL, 0));
        *y = vec_canonical32(*y);
    }
}

enum { NTT_LAYERS = 8, BLOCK_LAYERS = LANES32 == 16 ? 4 : 3 };
typedef gezi_element32 ntt_element;
#include "arch/x86/ntt.h"

GEZI_INLINE vec narrowed_at(const void *in, size_t i, size_t bits)
{
    return vec_split_field(vec_canonical32(vec_reduce32(vec_load(in, i))), bits);
}

void RING_KERNEL(narrow)(gezi_entry32 *out, const gezi_ntt32 *in)
{
    for (size_t i = 0; i < GEZI_N; i += GEZI_N / 2) {
        vec_pack(&out->opaque[3 * i], 12, narrowed_at, &in->opaque[i]);
    }
}

GEZI_INLINE void dot(gezi_ntt32 *out, const gezi_ntt32 *addend, const gezi_entry32 *a,
                     const gezi_element32 *b, size_t length)
{
    for (size_t i = 0; i < VECTORS32; i++) {
        vec even = {0};
        vec odd = {0};

        GEZI_UNROLL
        for (size_t j = 0; j < length; j++) {
            const vec x = vec_load_24(&a[j].opaque[3 * LANES32 * i]);
            const vec y = vec_opaque(vec_load(&b[j], i));

            even += vec_mul_even32(x, y);
            odd += vec_mul_even32(vec_odd_down(x), vec_odd_down(y));
        }
        const vec sum = vec_montgomery32(even, odd);

        vec_store(out, i, addend != NULL ? vec_reduce32(vec_add32(sum, vec_load(addend, i))) : sum);
    }
}

void RING_KERNEL(dot)(gezi_ntt32 *out, const gezi_ntt32 *addend, const gezi_entry32 *a,
                      const gezi_element32 *b, size_t length)
{
    /* A copy for each length, so that the inner loop is unrolled. */
    GEZI_UNROLL
    for (size_t constant = 1; constant <= GEZI_MAX_DOT32_LENGTH; constant++) {
        if (length == constant) {
            dot(out, addend, a, b, constant);
        }
    }
}

/*
 * A candidate is so rarely rejected that 19 blocks in 20 have none. Such a block already is a part
 * of the entry, but for the top bits of its candidates.
 */
size_t RING_KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
{
    enum { CANDIDATES = GEZI_SHAKE128_RATE / 3, TOP = 0xFF >> (24 - RING32_BITS) };
#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
    static const uint8_t kept_bits[192] = {FOUR(FOUR(FOUR(0xFF, 0xFF, TOP)))};
    uint8_t *const out = ((gezi_entry32 *)target)->opaque + 3 * (GEZI_N - missing);
    const size_t count = missing < CANDIDATES ? missing : CANDIDATES;
    vec largest = {0};

    GEZI_UNROLL
    for (size_t i = 0; i < CANDIDATES; i += LANES32) {
        const vec candidates =
            vec_load_24(block + 3 * (i < CANDIDATES - LANES32 ? i : CANDIDATES - LANES32));

        largest = VEC(max_epi32)(largest, candidates & vec_splat32((1 << RING32_BITS) - 1));
    }
    if (vec_any_greater32(largest, vec_splat32(RING32_Q - 1)) || 3 * count < sizeof(vec)) {
        return PORTABLE_RING_KERNEL(uniform_vartime)(target, missing, block);
    }
    GEZI_UNROLL
    for (size_t i = 0; i < GEZI_SHAKE128_RATE; i += sizeof(vec)) {
        const size_t at = i < 3 * count - sizeof(vec) ? i : 3 * count - sizeof(vec);

        vec_store(out + at, 0, vec_load(block + at, 0) & vec_load(kept_bits + at, 0));
    }
    return missing - count;
}
