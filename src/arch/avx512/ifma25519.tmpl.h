/*
 * Arithmetic modulo 2^255 - 19 in IFMA lanes, with limbs of 51 bits. A limb of an fe is at most
 * 2^51 + 2^18, and a limb of a product at most 2^59. An fe_loose is a sum of up to eight of either,
 * with any signs. fe_carry is fe_tighten for limbs that are not negative, as adding fe_bias makes
 * them. tools/proofs/fields.py proves the generated field operations for these ranges.
 *
 * Parameters:
 *  - ifma_x4.h or ifma_x8.h, and the generated field operations for that width
 */
#pragma once

#if !defined(LIMBWISE)
#error "This template lacks a parameter: see the list above"
#endif

#define FE_LOOSE_TERMS 8

/* Each high half is below 2^17, so 38 times the last needs no more than a low product. */
GEZI_INLINE fe_loose fe_mul_a24(fe a)
{
    const word factor = constant(121665);
    const fe high = LIMBWISE(fe, madd_high(constant(0), a.limb[(i + 4) % 5], factor));

    return LIMBWISE(fe_loose, madd_low(madd_low(constant(0), a.limb[i], factor), high.limb[i],
                                       constant(i == 0 ? 38 : 2)));
}

/* From the four words of a number below 2^255 in each lane. */
GEZI_INLINE fe fe_from_words(const word w[4])
{
    return (fe){{low_bits(w[0], 51), low_bits(WORD(shrdi_epi64)(w[0], w[1], 51), 51),
                 low_bits(WORD(shrdi_epi64)(w[1], w[2], 38), 51),
                 low_bits(WORD(shrdi_epi64)(w[2], w[3], 25), 51), shift_right(w[3], 12)}};
}

static inline gezi_u256 fe_lane(const fe *a, size_t lane)
{
    gezi_wide sum = (uint64_t)a->limb[0][lane];
    gezi_u256 out;

    EACH_LIMB (i) {
        sum += (gezi_wide)(uint64_t)a->limb[i + 1][lane] << (51 - 13 * i);
        out.limb[i] = (uint64_t)sum;
        sum >>= 64;
    }
    return out;
}
