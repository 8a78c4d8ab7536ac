/* The arithmetic of lattice/reduce32.h in every 32-bit lane, with the same bounds. */
#pragma once

GEZI_INLINE vec vec_times_q32(vec a)
{
    return vec_mul_low32(a, vec_opaque(vec_splat32(RING32_Q)));
}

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

GEZI_INLINE vec vec_reduce32(vec a)
{
    const vec biased = vec_add32(a, vec_splat32(1 << (RING32_BITS - 1)));

    return vec_sub32(a, vec_times_q32(VEC(srai_epi32)(biased, RING32_BITS)));
}

/* Read as unsigned, the candidate in [0, q) is the smallest of the three. */
GEZI_INLINE vec vec_canonical32(vec a)
{
    const vec q = vec_splat32(RING32_Q);

    return VEC(min_epu32)(VEC(min_epu32)(a, vec_add32(a, q)), vec_sub32(a, q));
}
