/* What the templates in arch/x86 need from AVX2. */
#pragma once

#include <immintrin.h>

typedef __m256i vec;
typedef __m256 vec_float;
#define VEC(name) _mm256_##name
#define vec_splat64(word) _mm256_set1_epi64x((long long)(word))
#define POLY_KERNEL(name) gezi_poly16_avx2_##name

#include "arch/x86/vector.h"

/* The even lanes of one vector and the odd lanes of another. */
GEZI_INLINE vec vec_blend_odd(vec even, vec odd)
{
    return _mm256_blend_epi16(even, odd, 0xAA);
}

GEZI_INLINE vec vec_load_bytes_as_32(const uint8_t *bytes)
{
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
}

GEZI_INLINE vec vec_load_halves(const uint8_t *low, const uint8_t *high)
{
    return _mm256_loadu2_m128i((const __m128i_u *)high, (const __m128i_u *)low);
}

GEZI_INLINE void vec_swap128(vec *x, vec *y)
{
    const vec low = _mm256_inserti128_si256(*x, _mm256_castsi256_si128(*y), 1);

    *y = _mm256_permute2x128_si256(*x, *y, 0x31);
    *x = low;
}

/*
 * The shuffles before each NTT layer within two vectors; the step after the last layer restores
 * the natural order. tools/generators/ring16.py models them.
 */
GEZI_INLINE void vec_split(vec *x, vec *y, size_t step)
{
    if (step != 0) {
        vec_interleave32(x, y);
    }
    if (step == 0 || step == 3) {
        vec_swap128(x, y);
    }
}

/* Undoes vec_split. */
GEZI_INLINE void vec_join(vec *x, vec *y, size_t step)
{
    if (step == 0 || step == 3) {
        vec_swap128(x, y);
    }
    if (step != 0) {
        vec_deinterleave32(x, y);
    }
}
