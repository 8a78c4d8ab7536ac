/* What the templates in arch/x86 need from AVX-512. */
#pragma once

#include "arch/avx512/shuffle_tables.h"

#include <immintrin.h>

typedef __m512i vec;
typedef __m512 vec_float;
#define VEC(name) _mm512_##name
#define vec_splat64(word) _mm512_set1_epi64((long long)(word))
#define POLY_KERNEL(name) gezi_poly16_avx512_##name

#include "arch/x86/vector.h"

/* The even lanes of one vector and the odd lanes of another. */
GEZI_INLINE vec vec_blend_odd(vec even, vec odd)
{
    return _mm512_mask_blend_epi16(0xAAAAAAAA, even, odd);
}

GEZI_INLINE vec vec_load_bytes_as_32(const uint8_t *bytes)
{
    return _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i_u *)bytes));
}

/* Spreads the first 32 fields of 1 <= bits <= 13 bits to the lanes. */
GEZI_INLINE vec vec_unpack_fields(vec bytes, size_t bits)
{
    /* Each 64-bit word takes four fields, which begin at nibble word * bits. */
    const vec width = vec_splat((int16_t)bits);
    const vec words = _mm512_shuffle_epi8(_mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7),
                                          vec_repeat(0, 0x0808080808080808));
    const vec nibble = vec_mul_low(words, width);
    const vec odd = nibble & _mm512_set1_epi8(1);
    const vec sources =
        vec_add(_mm512_srli_epi16(nibble ^ odd, 1), vec_splat64(0x0706050403020100));
    const vec shifts = vec_add(vec_mul_low(vec_splat64(0x0303020201010000), width),
                               vec_add(_mm512_slli_epi16(odd, 2), vec_splat(0x0800)));

    return _mm512_multishift_epi64_epi8(shifts, _mm512_permutexvar_epi8(sources, bytes)) &
           vec_splat((int16_t)((1 << bits) - 1));
}

GEZI_INLINE void vec_permute32(vec *x, vec *y, const int32_t order[32])
{
    const vec first = _mm512_permutex2var_epi32(*x, vec_load(order, 0), *y);

    *y = _mm512_permutex2var_epi32(*x, vec_load(order, 1), *y);
    *x = first;
}

/* Exchanges the odd 256 (step 0) or 128 (step 1) bits of x with the even ones of y. */
GEZI_INLINE void vec_swap(vec *x, vec *y, size_t step)
{
    const vec a = *x;
    const vec b = *y;

    if (step == 0) {
        *x = _mm512_shuffle_i64x2(a, b, 0x44);
        *y = _mm512_shuffle_i64x2(a, b, 0xEE);
    } else {
        *x = _mm512_mask_permutex_epi64(a, 0xCC, b, 0x4E);
        *y = _mm512_mask_permutex_epi64(b, 0x33, a, 0x4E);
    }
}

/*
 * The shuffles before each NTT layer within two vectors; the step after the last layer restores
 * the natural order. tools/generators/ring16.py models them.
 */
GEZI_INLINE void vec_split(vec *x, vec *y, size_t step)
{
    if (step < 2) {
        vec_swap(x, y, step);
    } else if (step < 4) {
        vec_interleave32(x, y);
    } else {
        vec_permute32(x, y, natural_order);
    }
}

/* Undoes vec_split. */
GEZI_INLINE void vec_join(vec *x, vec *y, size_t step)
{
    if (step < 2) {
        vec_swap(x, y, step);
    } else if (step < 4) {
        vec_deinterleave32(x, y);
    } else {
        vec_permute32(x, y, last_layer_order);
    }
}
