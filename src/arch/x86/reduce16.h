/* The arithmetic of lattice/reduce16.h in every lane, with the same bounds. */
#pragma once

#include "lattice/reduce16.h"

/* a b / R, given also b / q modulo R. */
GEZI_INLINE vec vec_montgomery(vec a, vec b, vec b_over_q)
{
    const vec multiple = vec_mul_low(a, b_over_q);

    return vec_opaque(vec_sub(vec_mul_high(a, b), vec_mul_high(multiple, vec_splat(RING_Q))));
}

/* The same with a row of a table: a vector of constants, then those divided by q. */
GEZI_INLINE vec vec_multiply(vec a, const void *table, size_t row)
{
    table = opaque_table(table);
    return vec_montgomery(a, vec_load(table, 2 * row), vec_load(table, 2 * row + 1));
}

/* Montgomery reduction of two vectors of 32-bit sums, into the even and the odd lanes. */
GEZI_INLINE vec vec_montgomery_pairs(vec even, vec odd)
{
    const vec low = vec_blend_odd(even, VEC(slli_epi32)(odd, 16));
    const vec high = vec_blend_odd(VEC(srli_epi32)(even, 16), odd);
    const vec multiple = vec_mul_low(low, vec_opaque(vec_splat(RING_Q_INVERSE)));

    return vec_sub(high, vec_mul_high(multiple, vec_splat(RING_Q)));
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
    return VEC(min_epu16)(reduced, vec_add(reduced, vec_splat(RING_Q)));
}

/* As compress, modulo 2^bits. The remainder is small, so its low 16 bits are all of it. */
GEZI_INLINE vec vec_compress(vec a, size_t bits)
{
    const vec estimate = vec_mul_high(vec_add(a, a), vec_splat(compression_factor(bits)));
    const vec remainder =
        vec_sub(vec_mul_low(a, vec_splat((int16_t)(1 << bits))), vec_times_q(estimate));
    const vec short_by_one = VEC(srli_epi16)(vec_sub(vec_splat(RING_Q / 2), remainder), 15);

    return vec_add(estimate, short_by_one) & vec_splat((int16_t)((1 << bits) - 1));
}
