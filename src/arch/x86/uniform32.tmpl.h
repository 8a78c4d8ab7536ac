/*
 * The uniform sampler of kernels/ring32.h, for AVX2 and AVX-512.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - PORTABLE_KERNEL(name), that of the portable kernel to fall back on
 *  - the back end's vector.h
 *  - a ring's generated constants
 */
#pragma once

#if !defined(KERNEL) || !defined(PORTABLE_KERNEL) || !defined(VEC) || !defined(RING32_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/bytes.h"

enum { CANDIDATES = GEZI_SHAKE128_RATE / 3, TOP_BYTE = 0xFF >> (24 - RING32_BITS) };
_Static_assert(RING32_Q >> 16 == TOP_BYTE, "a candidate from q up must have a full top byte");

#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define EACH_CANDIDATE(...) {FOUR(FOUR(FOUR(__VA_ARGS__)))}
static const _Alignas(64) uint8_t kept_bits[192] = EACH_CANDIDATE(0xFF, 0xFF, TOP_BYTE);
static const _Alignas(64) uint8_t bytes_of_q[192] = EACH_CANDIDATE(0, RING32_Q >> 8 & 0xFF,
                                                                   TOP_BYTE);

/*
 * Removes the rejected candidates, and returns how many remain. Only the suspects are tested:
 * `suspects` has a bit at the first byte of each.
 */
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
 * A candidate is so rarely rejected that 19 blocks in 20 have no rejection. Such a block already
 * has the form of the entry, once the top bit of each candidate is cleared. The loads here have the
 * same size as the permutation's stores, so the processor can forward them.
 */
size_t KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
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
        return PORTABLE_KERNEL(uniform_vartime)(target, missing, block);
    }
    GEZI_UNROLL
    for (size_t i = 0; i < 112; i += 16) {
        _mm_storeu_si128((__m128i_u *)(out + i),
                         ((const __m128i_u *)(block + i))[0] & ((const __m128i_u *)(kept + i))[0]);
    }
    return 0;
}
