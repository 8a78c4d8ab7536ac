/*
 * One item at a time, with the four coordinates of its state in four lanes. Each step of a formula
 * is then one multiplication (Hisil, Wong, Carter and Dawson, "Twisted Edwards curves revisited").
 */

#include "arch/avx512/ifma_x4.h"

#include "arch/avx512/ifma25519.tmpl.h"
#include "generated/avx512/fe25519_x4.h"

#include "arch/avx512/lone_ladder.tmpl.h"
#include "arch/curve/root25519.tmpl.h"
#include "arch/curve/sum25519.h"

GEZI_INLINE word swap_neighbours(word a)
{
    return _mm256_shuffle_epi32(a, 0x4E);
}

/* In each pair (a, b), puts b - a in the lanes of one mask and b + a in those of the other. */
GEZI_INLINE fe_loose butterflies(fe_loose v, __mmask8 differences, __mmask8 sums)
{
    const fe_loose other = LIMBWISE(fe_loose, swap_neighbours(v.limb[i]));
    const fe_loose summed =
        LIMBWISE(fe_loose, _mm256_mask_add_epi64(v.limb[i], sums, other.limb[i], v.limb[i]));

    return LIMBWISE(fe_loose,
                    _mm256_mask_sub_epi64(summed.limb[i], differences, other.limb[i], v.limb[i]));
}

GEZI_INLINE fe from_numbers(const gezi_u256 *a, const gezi_u256 *b, const gezi_u256 *c,
                            const gezi_u256 *d)
{
    word w[4];

    number_words(w, a, b, c, d);
    return fe_from_words(w);
}

static const gezi_u256 zero = {{0}}, one = {{1}}, two = {{2}};

/*
 * The state is (z2, x2, z3, x3). Of the step in RFC 7748, x2 = AA^2 - E AA and z2 = a24 E^2 + E AA,
 * which makes the second multiplication a squaring and moves a24 into the third.
 */
void gezi_curve25519_x4_ladder(gezi_curve25519_point *out, const gezi_u256 *scalar,
                               const gezi_u256 *u)
{
    const fe constants = from_numbers(&(gezi_u256){{121665}}, &zero, u, &zero);
    fe_loose state = fe_loosen(from_numbers(&zero, &one, &one, u));

    for (size_t bit = 255; bit-- > 0;) {
        const word doubled = rung_to_double(scalar, bit) & (word){2, 2, 0, 0};
        const fe badc = tight_butterflies(state, false);
        const fe left =
            LIMBWISE(fe, _mm256_permutexvar_epi64(doubled | (word){0, 1, 2, 3}, badc.limb[i]));
        const fe right =
            LIMBWISE(fe, _mm256_permutexvar_epi64(doubled | (word){0, 1, 1, 0}, badc.limb[i]));
        /* From (BB, AA, DA, CB) to (E, AA, CB - DA, CB + DA). */
        const fe mixed = tight_butterflies(fe_mul(left, right), true);
        const fe_loose squares = fe_square(mixed);
        const fe tight = fe_carry(squares);
        const fe_loose third =
            fe_mul(LIMBWISE(fe, _mm256_unpacklo_epi64(tight.limb[i], mixed.limb[i])),
                   LIMBWISE(fe, _mm256_blend_epi32(constants.limb[i], mixed.limb[i], 0x0C)));
        /* third is (a24 E^2, E AA, u (CB - DA)^2, 0). */
        const fe_loose sums =
            LIMBWISE(fe_loose, add(third.limb[i], swap_neighbours(third.limb[i])));

        state = LIMBWISE(fe_loose,
                         _mm256_mask_sub_epi64(sums.limb[i], 0xA, squares.limb[i], third.limb[i]));
    }
    *out = last_rung(state, scalar);
}

/* A point is (X, Y, T, Z), and an addend (Y - X, Y + X, 2 d T, 2 Z). */

GEZI_INLINE fe_loose finish(fe_loose ehfg)
{
    const fe tight = fe_tighten(ehfg);

    return fe_mul(SHUFFLE(fe, tight, 0, 3, 0, 2), SHUFFLE(fe, tight, 2, 1, 1, 3));
}

GEZI_INLINE fe_loose point_add(fe_loose p, fe q)
{
    return finish(butterflies(fe_mul(fe_tighten(butterflies(p, 0x1, 0x2)), q), 0x5, 0xA));
}

GEZI_INLINE fe_loose point_double(fe_loose p)
{
    /* The squares of (X, Y, X + Y, Z). */
    const fe_loose x_then_y = LIMBWISE(fe_loose, _mm256_maskz_permutex_epi64(0x4, p.limb[i], 0x55));
    const fe_loose s = fe_square(fe_tighten(fe_add(SHUFFLE(fe_loose, p, 0, 1, 0, 3), x_then_y)));
    const fe_loose xx = SHUFFLE(fe_loose, s, 0, 0, 0, 0), yy = SHUFFLE(fe_loose, s, 1, 1, 1, 1);
    const fe_loose rest = SHUFFLE(fe_loose, s, 2, 2, 3, 3);
    const fe_loose hhgg = LIMBWISE(
        fe_loose, _mm256_mask_sub_epi64(add(xx.limb[i], yy.limb[i]), 0xC, xx.limb[i], yy.limb[i]));
    const fe_loose twice_zz =
        LIMBWISE(fe_loose, _mm256_maskz_add_epi64(0x4, rest.limb[i], rest.limb[i]));

    return finish(LIMBWISE(fe_loose, _mm256_mask_sub_epi64(add(hhgg.limb[i], twice_zz.limb[i]), 0x1,
                                                           hhgg.limb[i], rest.limb[i])));
}

static GEZI_NOINLINE fe to_addend(fe_loose p)
{
    const fe factors = from_numbers(&one, &one, &(gezi_u256)CURVE25519_TWO_D, &two);

    return fe_tighten(fe_mul(fe_tighten(butterflies(p, 0x1, 0x2)), factors));
}

GEZI_INLINE fe negated(fe q)
{
    const fe_loose swapped = SHUFFLE(fe_loose, q, 1, 0, 2, 3);

    return fe_tighten(LIMBWISE(
        fe_loose, _mm256_mask_sub_epi64(swapped.limb[i], 0x4, constant(0), swapped.limb[i])));
}

void gezi_curve25519_x4_evaluate_vartime(gezi_curve25519_point *out,
                                         const gezi_curve25519_sum *terms)
{
    fe_loose multiple[POINT_TERMS];
    fe twice[POINT_TERMS], odd[POINT_TERMS][POINT_MULTIPLES][2];
    schedule plan;

    for (size_t term = 0; term < POINT_TERMS; term++) {
        const gezi_curve25519_point *const a = &terms->points[term];

        multiple[term] =
            fe_mul(from_numbers(&a->x, &a->y, &a->x, &one), from_numbers(&one, &one, &a->y, &one));
        twice[term] = to_addend(point_double(multiple[term]));
    }
    /* The two tables grow in turn, so that the processor can overlap them. */
    for (size_t n = 0; n < POINT_MULTIPLES; n++) {
        for (size_t term = 0; term < POINT_TERMS; term++) {
            if (n != 0) {
                multiple[term] = point_add(multiple[term], twice[term]);
            }
            odd[term][n][0] = to_addend(multiple[term]);
            odd[term][n][1] = negated(odd[term][n][0]);
        }
    }
    fe_loose sum = fe_loosen(from_numbers(&zero, &one, &zero, &one));

    for (start_schedule(&plan, terms); has_addition(&plan);) {
        const addition step = next_addition(&plan);
        fe q;

        if (step.term < POINT_TERMS) {
            q = odd[step.term][step.index][step.is_negative];
        } else {
            const gezi_u256 *const part = base_multiple(step)->part;

            q = from_numbers(&part[0], &part[1], &part[2], &two);
            q = step.is_negative ? negated(q) : q;
        }
        sum = point_add(sum, q);
        for (int left = step.doublings; left > 0; left--) {
            sum = point_double(sum);
        }
    }
    const fe last = fe_tighten(sum);

    *out = (gezi_curve25519_point){fe_lane(&last, 0), fe_lane(&last, 1), fe_lane(&last, 3)};
}

void gezi_curve25519_x4_powers(gezi_u256 *values, size_t count)
{
    fe powers = from_numbers(&values[0], &values[count > 1 ? 1 : 0], &values[count > 2 ? 2 : 0],
                             &values[count - 1]);

    power_for_root(&powers, false);
    for (size_t lane = 0; lane < count; lane++) {
        values[lane] = fe_lane(&powers, lane);
    }
}
