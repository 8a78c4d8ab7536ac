/*
 * The arithmetic of portable/reduce32.tmpl.h in every 32-bit lane, with the same bounds.
 *
 * Parameters:
 *  - the back end's vector.h
 *  - a ring's generated constants
 */
#pragma once

#if !defined(vec_add32) || !defined(RING32_Q)
#error "This template lacks a parameter: see the list above"
#endif

GEZI_INLINE vec vec_times_q32(vec a)
{
    return vec_mul_low32(a, vec_opaque(vec_splat32(RING32_Q)));
}

GEZI_INLINE vec vec_reduce32(vec a)
{
    const vec biased = vec_add32(a, vec_splat32(1 << (RING32_BITS - 1)));

    return vec_sub32(a, vec_times_q32(vec_shift_signed32(biased, RING32_BITS)));
}

/* Read as unsigned, the candidate in [0, q) is the smallest of the three. */
GEZI_INLINE vec vec_canonical32(vec a)
{
    const vec q = vec_splat32(RING32_Q);

    return vec_min_unsigned32(vec_min_unsigned32(a, vec_add32(a, q)), vec_sub32(a, q));
}
