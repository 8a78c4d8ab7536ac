/*
 * Elements modulo 2^255 - 19 in IFMA lanes, as five limbs of 51 bits (Zhang's thesis, chapter 4).
 * Define first the vector type word, WORD(name) as its intrinsic, and constant(value).
 *
 * A limb of fe is at most 2^51 + 2^18, and of a product at most 2^59. fe_loose is a sum of up to
 * eight of either, with any signs. tools/prove_ifma.py proves the kernels for these ranges.
 */
#pragma once

#include "arch/x86/kernels.h"
#include "curve/digits.h"

typedef struct {
    word limb[5];
} fe;

typedef struct {
    word limb[5];
} fe_loose;

#define add WORD(add_epi64)
#define madd_low WORD(madd52lo_epu64)
#define madd_high WORD(madd52hi_epu64)
#define shift_left WORD(slli_epi64)
#define shift_right WORD(srli_epi64)
#define low_bits(a, bits) ((a) & constant((1ULL << (bits)) - 1))

/* The element of that type whose limb i is the expression. */
#define LIMBWISE(type, expression)                                                                 \
    __extension__({                                                                                \
        type result;                                                                               \
        GEZI_UNROLL                                                                                \
        for (size_t i = 0; i < 5; i++) {                                                           \
            result.limb[i] = (expression);                                                         \
        }                                                                                          \
        result;                                                                                    \
    })

GEZI_INLINE fe_loose fe_add(fe_loose a, fe_loose b)
{
    return LIMBWISE(fe_loose, add(a.limb[i], b.limb[i]));
}

GEZI_INLINE fe_loose fe_sub(fe_loose a, fe_loose b)
{
    return LIMBWISE(fe_loose, WORD(sub_epi64)(a.limb[i], b.limb[i]));
}

GEZI_INLINE fe_loose fe_loosen(fe a)
{
    return LIMBWISE(fe_loose, a.limb[i]);
}

GEZI_INLINE fe fe_small(uint64_t value)
{
    return (fe){{constant(value)}};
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
