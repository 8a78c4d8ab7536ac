/*
 * The arithmetic of portable/reduce16.tmpl.h in every lane, with the same bounds.
 *
 * Parameters:
 *  - the back end's vector.h
 *  - a ring's generated constants
 */
#pragma once

#if !defined(VEC_PRODUCTS16) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/portable/reduce16.tmpl.h"

#include VEC_PRODUCTS16

/* vec_montgomery with a row of a table: a vector of constants, then those divided by q. */
GEZI_INLINE vec vec_multiply(vec a, const void *table, size_t row)
{
    table = opaque_table(table);
    return vec_montgomery(a, vec_load(table, 2 * row), vec_load(table, 2 * row + 1));
}

GEZI_INLINE vec vec_times_q(vec a)
{
    return vec_mul_low(a, vec_opaque(vec_splat(RING_Q)));
}

GEZI_INLINE vec vec_barrett(vec a)
{
    return vec_sub(a, vec_times_q(vec_mul_round(a, vec_splat(RING_BARRETT))));
}

GEZI_INLINE vec vec_canonical(vec a)
{
    const vec reduced = vec_barrett(a);

    /* Read as unsigned, a negative value is the larger of the two. */
    return vec_min_unsigned(reduced, vec_add(reduced, vec_splat(RING_Q)));
}

/* As compress, modulo 2^bits. The remainder is small, so its low 16 bits are all of it. */
GEZI_INLINE vec vec_compress(vec a, size_t bits)
{
    const vec estimate = vec_mul_high(vec_add(a, a), vec_splat(compression_factor(bits)));
    const vec remainder =
        vec_sub(vec_mul_low(a, vec_splat((int16_t)(1 << bits))), vec_times_q(estimate));
    const vec short_by_one = vec_shift_right(vec_sub(vec_splat(RING_Q / 2), remainder), 15);

    return vec_add(estimate, short_by_one) & vec_splat((int16_t)((1 << bits) - 1));
}
