/*
 * The modular products of simd/ring32.tmpl.h, for AVX2 and AVX-512.
 *
 * Parameters:
 *  - the back end's vector.h
 *  - a ring's generated constants
 */
#pragma once

#if !defined(VEC) || !defined(RING32_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/simd/reduce32.tmpl.h"

/* As multiply_fixed. The quotients of the odd lanes are given again in the even ones. */
GEZI_INLINE vec vec_multiply_fixed(vec a, vec b, vec even_quotients, vec odd_quotients)
{
    const vec quotient = vec_high_halves(vec_mul_even32(a, even_quotients),
                                         vec_mul_even32(vec_odd_down(a), odd_quotients));

    return vec_opaque(vec_sub32(vec_mul_low32(a, b), vec_times_q32(quotient)));
}

/* Montgomery reduction of two vectors of 64-bit sums, into the even and the odd lanes. */
GEZI_INLINE vec vec_montgomery32(vec even, vec odd)
{
    const vec inverse = vec_opaque(vec_splat32(RING32_Q_INVERSE));
    const vec q = vec_opaque(vec_splat32(RING32_Q));

    /* The low halves cancel, so no borrow reaches the high ones. */
    return vec_high_halves(vec_sub32(even, vec_mul_even32(vec_mul_even32(even, inverse), q)),
                           vec_sub32(odd, vec_mul_even32(vec_mul_even32(odd, inverse), q)));
}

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

GEZI_INLINE void accumulate(vec sums[2], vec x, vec y)
{
    y = vec_opaque(y);
    sums[0] += vec_mul_even32(x, y);
    sums[1] += vec_mul_even32(vec_odd_down(x), vec_odd_down(y));
}
