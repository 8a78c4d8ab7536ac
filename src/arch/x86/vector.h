/*
 * Lane-wise operations at either width, for the templates in this folder. A back end's vector.h
 * first defines the type vec, and VEC(name) as the intrinsic of its width. Lanes are 16 bits wide
 * unless a name says otherwise.
 */
#pragma once

#include "arch/x86/kernels.h"

enum { LANES = sizeof(vec) / sizeof(int16_t), VECTORS = GEZI_N / LANES };

#define vec_splat VEC(set1_epi16)
#define vec_add VEC(add_epi16)
#define vec_sub VEC(sub_epi16)
#define vec_mul_low VEC(mullo_epi16)
#define vec_mul_high VEC(mulhi_epi16)
#define vec_mul_round VEC(mulhrs_epi16) /* (a b + 2^14) >> 15 */
#define vec_shuffle_bytes VEC(shuffle_epi8)

typedef vec unaligned_vec __attribute__((aligned(1), may_alias));

/* Vector number i of an array. */
GEZI_INLINE vec vec_load(const void *array, size_t i)
{
    return ((const unaligned_vec *)array)[i];
}

GEZI_INLINE void vec_store(void *array, size_t i, vec value)
{
    ((unaligned_vec *)array)[i] = value;
}

/* The same two 64-bit words in every 128 bits. */
GEZI_INLINE vec vec_repeat(uint64_t low, uint64_t high)
{
    return VEC(unpacklo_epi64)(vec_splat64(low), vec_splat64(high));
}

/* In each 32 bits, the sum of the products of both halves. */
GEZI_INLINE vec vec_mul_pairs(vec a, vec b)
{
#if defined(GEZI_TAINT_MSAN) /* which reports any secret operand of vpmaddwd */
    const vec a_low = VEC(srai_epi32)(VEC(slli_epi32)(a, 16), 16);
    const vec b_low = VEC(srai_epi32)(VEC(slli_epi32)(b, 16), 16);

    return VEC(add_epi32)(VEC(mullo_epi32)(a_low, b_low),
                          VEC(mullo_epi32)(VEC(srai_epi32)(a, 16), VEC(srai_epi32)(b, 16)));
#else
    return VEC(madd_epi16)(a, b);
#endif
}

/*
 * Hides a vector's origin. gcc would otherwise turn one multiplication by a constant into many
 * shifts and additions, or load an operand again for each use.
 */
GEZI_INLINE vec vec_opaque(vec value)
{
#if !defined(GEZI_TAINT_MSAN)
    __asm__("" : "+v"(value));
#endif
    return value;
}

/* Undoes vpunpckldq and vpunpckhdq. */
GEZI_INLINE void vec_deinterleave32(vec *x, vec *y)
{
    const vec even = (vec)VEC(shuffle_ps)((vec_float)*x, (vec_float)*y, 0x88);

    *y = (vec)VEC(shuffle_ps)((vec_float)*x, (vec_float)*y, 0xDD);
    *x = even;
}

GEZI_INLINE void vec_interleave32(vec *x, vec *y)
{
    const vec low = VEC(unpacklo_epi32)(*x, *y);

    *y = VEC(unpackhi_epi32)(*x, *y);
    *x = low;
}
