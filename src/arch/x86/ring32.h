/*
 * The kernels of lattice/ring32.h at either width. Include the back end's vector.h and a ring's
 * constants and tables first, and define RING_KERNEL(name) and PORTABLE_RING_KERNEL(name).
 */
#pragma once

#include "arch/x86/reduce32.h"
#include "base/bytes.h"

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

GEZI_INLINE void butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec product = times_twiddle(*y, ring32_zetas, ring32_inner_zetas, row);

    (void)layer;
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

#define transformed(v, i) (v)

enum { NTT_LAYERS = 8, BLOCK_LAYERS = LANES32 == 16 ? 4 : 3 };
typedef gezi_element32 ntt_element;
#include "arch/x86/ntt.h"

void RING_KERNEL(ntt)(ntt_element *element)
{
    forward_layers(element);
}

void RING_KERNEL(inverse)(ntt_element *element)
{
    inverse_layers(element);
}

GEZI_INLINE void accumulate(vec sums[2], vec x, vec y)
{
    y = vec_opaque(y);
    sums[0] += vec_mul_even32(x, y);
    sums[1] += vec_mul_even32(vec_odd_down(x), vec_odd_down(y));
}

GEZI_INLINE void dot(gezi_ntt32 *out, gezi_term32 term, const gezi_entry32 *a,
                     const gezi_element32 *b, size_t length)
{
    for (size_t i = 0; i < VECTORS32; i++) {
        vec sums[2] = {0};

        GEZI_UNROLL
        for (size_t j = 0; j != length; j++) {
            accumulate(sums, vec_load_24(&a[j].opaque[3 * LANES32 * i]), vec_load(&b[j], i));
        }
        if (term.y != NULL) {
            accumulate(sums, vec_opaque(vec_load(term.x, i)), vec_load(term.y, i));
        }
        const vec sum = vec_montgomery32(sums[0], sums[1]);

        vec_store(out, i,
                  term.y == NULL && term.x != NULL
                      ? vec_reduce32(vec_add32(sum, vec_load(term.x, i)))
                      : sum);
    }
}

void RING_KERNEL(dot)(gezi_ntt32 *out, gezi_term32 term, const gezi_entry32 *a,
                      const gezi_element32 *b, size_t length)
{
    /* A copy for each length, so that the inner loop is unrolled. */
    GEZI_UNROLL
    for (size_t constant = 0; constant <= GEZI_MAX_DOT32_LENGTH; constant++) {
        if (length == constant) {
            dot(out, term, a, b, constant);
        }
    }
}

enum { CANDIDATES = GEZI_SHAKE128_RATE / 3, TOP_BYTE = 0xFF >> (24 - RING32_BITS) };
_Static_assert(RING32_Q >> 16 == TOP_BYTE, "a candidate from q up must have a full top byte");

#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define EACH_CANDIDATE(...) {FOUR(FOUR(FOUR(__VA_ARGS__)))}
static const _Alignas(64) uint8_t kept_bits[192] = EACH_CANDIDATE(0xFF, 0xFF, TOP_BYTE);
static const _Alignas(64) uint8_t bytes_of_q[192] = EACH_CANDIDATE(0, RING32_Q >> 8 & 0xFF,
                                                                   TOP_BYTE);

/* Removes the rejected ones among those that are suspect, by the bits of their first bytes. */
static GEZI_NOINLINE size_t close_gaps(uint8_t *out, const uint8_t *block,
                                       const uint64_t suspects[3])
{
    size_t count = CANDIDATES;

    for (size_t word = 3; word-- > 0;) {
        for (uint64_t left = suspects[word]; left != 0;) {
            const size_t bit = 63 - (size_t)__builtin_clzll(left);
            const size_t at = 64 * word + bit;

            left ^= 1ULL << bit;
            if ((gezi_load32(block + at) & ((1U << RING32_BITS) - 1)) >= RING32_Q) {
                count--;
                memmove(out + at, out + at + 3, 3 * count - at);
            }
        }
    }
    return count;
}

/*
 * A candidate is so rarely rejected that 19 blocks in 20 have none. Such a block already is a part
 * of the entry, but for the top bits of its candidates. Its loads match the permutation's stores,
 * and so need not wait for them to retire.
 */
size_t RING_KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
{
    enum { PARTS = (GEZI_SHAKE128_RATE + sizeof(vec) - 1) / sizeof(vec) };
    uint8_t *const out = ((gezi_entry32 *)target)->opaque + 3 * (GEZI_N - missing);
    const uint8_t *const kept = opaque_table(kept_bits), *const least = opaque_table(bytes_of_q);
    uint64_t high[4] = {0}; /* a bit for each byte that is at least q's */
    vec parts[PARTS];

    GEZI_UNROLL
    for (size_t i = 0; i < PARTS; i++) {
        parts[i] = vec_load(block, i) & vec_load(kept, i);
        high[i * sizeof(vec) / 64] |= vec_bytes_at_least(parts[i], vec_load(least, i))
                                      << i * sizeof(vec) % 64;
    }
    const uint64_t firsts[3] = {0x9249249249249249, 0x4924924924924924, 0x0000002492492492};
    uint64_t suspects[3];

    GEZI_UNROLL
    for (size_t i = 0; i < 3; i++) {
        suspects[i] =
            firsts[i] & (high[i] >> 1 | high[i + 1] << 63) & (high[i] >> 2 | high[i + 1] << 62);
    }
    const bool clean = (suspects[0] | suspects[1] | suspects[2]) == 0;

    if (3 * missing >= sizeof parts) {
        GEZI_UNROLL
        for (size_t i = 0; i < PARTS; i++) {
            vec_store(out, i, parts[i]);
        }
        return missing - (clean ? CANDIDATES
                                : close_gaps(out, block,
                                             (uint64_t[]){suspects[0], suspects[1], suspects[2]}));
    }
    /* Before the last block, 32 to 37 are nearly always missing. 112 bytes hold them, and fit. */
    if (!clean || missing < 32 || missing > 37) {
        return PORTABLE_RING_KERNEL(uniform_vartime)(target, missing, block);
    }
    GEZI_UNROLL
    for (size_t i = 0; i < 112; i += 16) {
        _mm_storeu_si128((__m128i_u *)(out + i),
                         ((const __m128i_u *)(block + i))[0] & ((const __m128i_u *)(kept + i))[0]);
    }
    return 0;
}
