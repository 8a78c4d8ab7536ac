/*
 * X25519's ladder for one item on Zen 5, where eight lanes cost no more than four and a step waits
 * only for its products. The upper four lanes hold u times the lower four. That takes the product
 * by u out of the step of RFC 7748, which is then two multiplications deep instead of three.
 */

#include "arch/avx512/ifma_x8.h"

#include "arch/avx512/ifma25519.tmpl.h"
#include "generated/avx512/fe25519_x4.h" /* the form with short chains, for any number of lanes */

#include "arch/avx512/lone_ladder.tmpl.h"

GEZI_INLINE fe permuted(fe a, word places)
{
    return LIMBWISE(fe, _mm512_permutexvar_epi64(places, a.limb[i]));
}

static fe_loose first_rungs(const gezi_u256 *u)
{
    const fe zero = fe_small(0), one = fe_small(1);
    word words[4];

    EACH_LIMB (i) {
        words[i] = constant(u->limb[i]);
    }
    const fe each_u = fe_from_words(words);
    /* (0, 1, 1, u) in both halves. */
    const fe rungs = fe_select(fe_select(one, each_u, 0x88), zero, 0x11);

    return fe_mul(rungs, fe_select(one, each_u, 0xF0));
}

void gezi_curve25519_zen5_ladder(gezi_curve25519_point *out, const gezi_u256 *scalar,
                                 const gezi_u256 *u)
{
    fe_loose state = first_rungs(u);

    for (size_t bit = 255; bit-- > 0;) {
        const word doubled = rung_to_double(scalar, bit) & (word){2, 2, 0, 0, 2, 2, 0, 0};
        const fe badc = tight_butterflies(state, false);
        const fe_loose products = fe_mul(permuted(badc, doubled | (word){0, 1, 2, 3, 4, 5, 6, 7}),
                                         permuted(badc, doubled | (word){0, 1, 1, 0, 0, 1, 1, 0}));
        /* From (BB, AA, DA, CB) to (E, AA, CB - DA, CB + DA). */
        const fe mixed = tight_butterflies(products, true);
        const fe_loose a24_e = fe_mul_a24(mixed);
        fe_loose factors; /* mixed, but with AA + a24 E and BB in the first two lanes */

        EACH_OF (i, 5) {
            const word aa_bb =
                _mm512_mask_shuffle_epi32(mixed.limb[i], 0xF, products.limb[i], 0x4E);

            factors.limb[i] = _mm512_mask_add_epi64(aa_bb, 0x1, aa_bb, a24_e.limb[i]);
        }
        /* Lane 6 has u (CB - DA). */
        state = fe_mul(mixed, permuted(fe_carry(factors), (word){0, 1, 6, 3, 0, 1, 6, 3}));
    }
    *out = last_rung(state, scalar);
}
