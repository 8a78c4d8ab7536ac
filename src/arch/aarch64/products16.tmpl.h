/*
 * The modular products of the 16-bit rings in NEON (Becker, Hwang, Kannwischer, Yang and Yang,
 * "Neon NTT"). NEON's instruction for the high half of a product also doubles it.
 *
 * Parameters:
 *  - the back end's vector.h
 *  - a ring's generated constants
 */
#pragma once

#if !defined(vec_add) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

/* a b / R, given also b / q modulo R. */
GEZI_INLINE vec vec_montgomery(vec a, vec b, vec b_over_q)
{
    return vhsubq_s16(vqdmulhq_s16(a, b), vqdmulhq_n_s16(vec_mul_low(a, b_over_q), RING_Q));
}

/* Barrett's a b, with a row of a table: a vector of constants, then those times 2^15 / q. */
GEZI_INLINE vec vec_twiddle(vec a, const void *table, size_t row)
{
    table = opaque_table(table);
    return vmlsq_s16(vec_mul_low(a, vec_load(table, 2 * row)),
                     vec_mul_round(a, vec_load(table, 2 * row + 1)), vec_splat(RING_Q));
}

/* Montgomery reduction of two vectors of 32-bit sums, into the even and the odd lanes. */
GEZI_INLINE vec vec_montgomery_pairs(vec even, vec odd)
{
    const vec multiple = vec_mul_low(vtrn1q_s16(even, odd), vec_splat(RING_Q_INVERSE));

    return vec_sub(vtrn2q_s16(even, odd), vec_mul_high(multiple, vec_splat(RING_Q)));
}

/* Adds up what vec_mul_pairs would give, and leaves the sums within pairs until last. */
typedef struct {
    int32x4_t low, high;
} pair_sums;

GEZI_INLINE pair_sums pair_sums_add(pair_sums sums, vec a, vec b)
{
    return (pair_sums){vmlal_s16(sums.low, vget_low_s16(a), vget_low_s16(b)),
                       vmlal_high_s16(sums.high, a, b)};
}

GEZI_INLINE vec pair_sums_total(pair_sums sums)
{
    return (vec)vpaddq_s32(sums.low, sums.high);
}
