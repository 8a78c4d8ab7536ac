/*
 * What the ladders for one item share. The first four lanes of their state are (z2, x2, z3, x3).
 *
 * Parameters:
 *  - ifma25519.tmpl.h, with its parameters
 */
#pragma once

#if !defined(FE_LOOSE_TERMS)
#error "This template lacks a parameter: see the list above"
#endif

/*
 * In each four lanes, from (a, b, c, d) to (b - a, b + a, d - c, d + c), or with b in the place of
 * b + a, and carried. The ladder waits for this, so the bias is added during the shuffle.
 */
GEZI_INLINE fe tight_butterflies(fe_loose v, bool keeps_b)
{
    const uint16_t all_but_second = sizeof(word) == 32 ? 0xF3 : 0xF3F3;
    fe_loose sums;

    EACH_OF (i, 5) {
        const word bias = constant(fe_bias[i]), own = v.limb[i];
        const word other = keeps_b ? WORD(maskz_shuffle_epi32)(all_but_second, own, 0x4E)
                                   : WORD(shuffle_epi32)(own, 0x4E);

        sums.limb[i] = add(opaque(WORD(mask_sub_epi64)(add(bias, own), 0x55, bias, own)), other);
    }
    return fe_carry(sums);
}

/* 0 or 2 in every lane: where the point starts that this step doubles. */
GEZI_INLINE word rung_to_double(const gezi_u256 *scalar, size_t bit)
{
    return constant(2 & gezi_limb_mask(scalar_bit(scalar, bit) ^ scalar_bit(scalar, bit + 1)));
}

GEZI_INLINE gezi_curve25519_point last_rung(fe_loose state, const gezi_u256 *scalar)
{
    const fe last = fe_tighten(state);
    const gezi_limb swap = gezi_limb_mask(scalar_bit(scalar, 0));

    return (gezi_curve25519_point){
        .x = gezi_u256_select(fe_lane(&last, 1), fe_lane(&last, 3), swap),
        .z = gezi_u256_select(fe_lane(&last, 0), fe_lane(&last, 2), swap)};
}
