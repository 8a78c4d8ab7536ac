/*
 * The modular products of the 16-bit rings, for AVX2 and AVX-512.
 *
 * Parameters:
 *  - the back end's vector.h
 *  - a ring's generated constants
 */
#pragma once

#if !defined(VEC) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#define vec_twiddle vec_multiply

/* a b / R, given also b / q modulo R. */
GEZI_INLINE vec vec_montgomery(vec a, vec b, vec b_over_q)
{
    const vec multiple = vec_mul_low(a, b_over_q);

    return vec_opaque(vec_sub(vec_mul_high(a, b), vec_mul_high(multiple, vec_splat(RING_Q))));
}

/* Montgomery reduction of two vectors of 32-bit sums, into the even and the odd lanes. */
GEZI_INLINE vec vec_montgomery_pairs(vec even, vec odd)
{
    const vec low = vec_blend_odd(even, VEC(slli_epi32)(odd, 16));
    const vec high = vec_blend_odd(VEC(srli_epi32)(even, 16), odd);
    const vec multiple = vec_mul_low(low, vec_opaque(vec_splat(RING_Q_INVERSE)));

    return vec_sub(high, vec_mul_high(multiple, vec_splat(RING_Q)));
}

/* Adds up what vec_mul_pairs would give. */
typedef vec pair_sums;
#define pair_sums_add(sums, a, b) vec_add32(sums, vec_mul_pairs(a, b))
#define pair_sums_total(sums) (sums)
