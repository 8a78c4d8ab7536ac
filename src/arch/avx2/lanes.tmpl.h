/*
 * The lanes of simd/lanes.tmpl.h in AVX2.
 *
 * Parameters:
 *  - WORD_BITS, the width of a lane: 16, 32 or 64
 */
#pragma once

#if !defined(WORD_BITS)
#error "This template lacks a parameter: see the list above"
#endif

#define LANES_BYTES 32
#include "arch/avx2/vector.h"
#include "arch/simd/lanes.tmpl.h"

/* Fills a vector with copies of the first len bytes, which is 16 or 32. */
GEZI_INLINE vec vec_repeat_bytes(const void *bytes, size_t len)
{
    return len == 16 ? _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes)) : vec_load(bytes, 0);
}

GEZI_INLINE void zip_pair(lanes *x, lanes *y)
{
    vec a = (vec)*x, b = (vec)*y;

    if (WORD_BITS == 32) {
        vec_interleave32(&a, &b);
    } else {
        a = WORD_BITS == 16 ? _mm256_unpacklo_epi16(a, b) : _mm256_unpacklo_epi64(a, b);
        b = WORD_BITS == 16 ? _mm256_unpackhi_epi16((vec)*x, b) : _mm256_unpackhi_epi64((vec)*x, b);
    }
    vec_swap128(&a, &b);
    *x = (lanes)a;
    *y = (lanes)b;
}

GEZI_INLINE void unzip_pair(lanes *x, lanes *y)
{
    const vec evens_first = vec_repeat(0x0D0C090805040100, 0x0F0E0B0A07060302);
    vec a = (vec)*x, b = (vec)*y;

    vec_swap128(&a, &b);
    if (WORD_BITS == 16) {
        a = vec_shuffle_bytes(a, evens_first);
        b = vec_shuffle_bytes(b, evens_first);
    } else if (WORD_BITS == 32) {
        vec_deinterleave32(&a, &b);
    }
    *x = (lanes)(WORD_BITS == 32 ? a : _mm256_unpacklo_epi64(a, b));
    *y = (lanes)(WORD_BITS == 32 ? b : _mm256_unpackhi_epi64(a, b));
}

#include "arch/x86/lanes.tmpl.h"
