/*
 * The operations on vec that AVX2 and AVX-512 share. Each one's vector.h includes this.
 *
 * Parameters:
 *  - the types vec and vec_float
 *  - VEC(name), the intrinsic of that name for their width
 *  - vec_splat64(word), and vec_load_bytes_as_32(bytes), which widens bytes to 32-bit lanes
 */
#pragma once

#if !defined(VEC) || !defined(vec_splat64) || !defined(vec_load_bytes_as_32)
#error "This template lacks a parameter: see the list above"
#endif

#define VEC_PRODUCTS16 "arch/x86/products16.tmpl.h"

#include "arch/simd/vector.tmpl.h"
#include "arch/x86/kernels.h"

#define vec_splat VEC(set1_epi16)
#define vec_add VEC(add_epi16)
#define vec_sub VEC(sub_epi16)
#define vec_mul_low VEC(mullo_epi16)
#define vec_mul_high VEC(mulhi_epi16)
#define vec_mul_round VEC(mulhrs_epi16) /* (a b + 2^14) >> 15 */
#define vec_shift_right VEC(srli_epi16)
#define vec_shift_left VEC(slli_epi16)
#define vec_shift_signed VEC(srai_epi16)
#define vec_min_unsigned VEC(min_epu16)
#define vec_max VEC(max_epi16)
#define vec_sub_or_zero VEC(subs_epu16)
#define vec_mul_high_unsigned VEC(mulhi_epu16)
#define vec_shuffle_bytes VEC(shuffle_epi8)

#define vec_splat32 VEC(set1_epi32)
#define vec_add32 VEC(add_epi32)
#define vec_sub32 VEC(sub_epi32)
#define vec_mul_low32 VEC(mullo_epi32)
#define vec_shift_right32 VEC(srli_epi32)
#define vec_shift_left32 VEC(slli_epi32)
#define vec_shift_signed32 VEC(srai_epi32)
#define vec_shift_each32 VEC(sllv_epi32)
#define vec_min_unsigned32 VEC(min_epu32)
#define vec_max32 VEC(max_epi32)
#define vec_min32 VEC(min_epi32)
#define vec_abs32 VEC(abs_epi32)
#define vec_mul_even32 VEC(mul_epi32) /* signed, to 64 bits */
#define vec_odd_down(a) VEC(shuffle_epi32)(a, 0xF5)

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
 * shifts and additions, load an operand again for each use, or regroup sums into more of them.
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

/* Packs the eight values of each 128 bits into its first `bits` bytes. The rest is garbage. */
GEZI_INLINE vec pack_eights(vec values, size_t bits)
{
    const uint64_t gap = 32 - 2 * bits;
    const vec twos = vec_mul_pairs(values, VEC(set1_epi32)(1 << (16 + bits) | 1));
    /* With an odd width, the second four begin in the middle of a byte. */
    const vec fours = VEC(srlv_epi64)(VEC(sllv_epi32)(twos, vec_splat64(gap)),
                                      vec_repeat(gap, gap - 4 * (bits & 1)));
    /* Moves the high word to byte bits / 2. The indices before that are negative, and give 0. */
    const vec indices = VEC(sub_epi8)(vec_repeat(0x0706050403020100, 0x0F0E0D0C0B0A0908),
                                      VEC(set1_epi8)((char)(bits / 2))) |
                        VEC(set1_epi8)(8);

    return (fours & vec_repeat(UINT64_MAX, 0)) | vec_shuffle_bytes(fours, indices);
}

/* A nibble to each lane. */
GEZI_INLINE vec vec_load_nibbles(const uint8_t *bytes)
{
    const vec spread = vec_load_bytes_as_32(bytes);

    return (spread | VEC(slli_epi32)(spread, 12)) & vec_splat(0x000F);
}
