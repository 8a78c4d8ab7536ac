/*
 * Work on one point, by the formulas of arch/curve/formulas_sm2.tmpl.h with four multiplications at
 * a time.
 */
#include "arch/avx512/ifma_x4.h"

#include "arch/avx512/ifma_sm2.tmpl.h"

GEZI_INLINE word scaled(word v, word factors)
{
    if (((factors[0] | factors[1] | factors[2] | factors[3]) & ~1LL) == 0) {
        return v & -factors;
    }
    return _mm256_mullo_epi64(v, factors);
}

/* Lanes a to d of v, each times a small factor. No sum of these has more than 32 terms. */
#define PICK(v, a, b, c, d, ...)                                                                   \
    LIMBWISE(fe_loose, scaled(_mm256_permute4x64_epi64((v).limb[i], _MM_SHUFFLE(d, c, b, a)),      \
                              (word){__VA_ARGS__}))

GEZI_INLINE fe blend(fe a, fe b, __mmask8 lanes_of_b)
{
    return LIMBWISE(fe, _mm256_mask_blend_epi64(lanes_of_b, a.limb[i], b.limb[i]));
}

GEZI_INLINE fe_loose sum3(fe_loose a, fe_loose b, fe_loose c)
{
    return fe_add(fe_add(a, b), c);
}

GEZI_INLINE fe from_numbers(gezi_u256 x, gezi_u256 y, gezi_u256 z)
{
    word w[4];

    number_words(w, &x, &y, &z, &z);
    return from_words(w);
}

/* Points are (X, Y, Z). b is in the upper lanes. */
static GEZI_NOINLINE void point_add(fe *sum, const fe *other, const fe *b)
{
    const fe p = *sum, q = *other;
    const fe p_first =
        fe_tighten(fe_add(PICK(p, 0, 1, 2, 0, 1, 1, 1, 1), PICK(p, 2, 2, 2, 2, 0, 0, 0, 1)));
    const fe q_first =
        fe_tighten(fe_add(PICK(q, 0, 1, 2, 0, 1, 1, 1, 1), PICK(q, 2, 2, 2, 2, 0, 0, 0, 1)));
    const fe q_second = fe_tighten(fe_add(fe_loosen(q), PICK(q, 1, 2, 2, 2, 1, 1, 0, 0)));
    const fe_loose p_sums =
        fe_add(PICK(p, 0, 1, 2, 3, 1, 1, 0, 0), PICK(p, 1, 2, 2, 2, 1, 1, 0, 0));
    /* (xx, yy, zz, xx + xz + zz), and then (xx + xy + yy, yy + yz + zz, b zz, b xz). */
    const fe_loose s = fe_mul(p_first, q_first);
    const fe_loose zz_xz =
        fe_sub(PICK(s, 0, 1, 2, 3, 0, 0, 1, 1),
               fe_add(PICK(s, 0, 0, 0, 0, 0, 0, 0, 1), PICK(s, 2, 2, 2, 2, 0, 0, 0, 1)));
    const fe_loose t = fe_mul(fe_tighten(fe_add(p_sums, zz_xz)), blend(q_second, *b, 0xC));
    /* (xy, yz, v, w) and (more, less). */
    const fe g =
        fe_tighten(sum3(PICK(t, 0, 1, 3, 3, 1, 1, 3, 0), PICK(s, 0, 1, 0, 0, -1, -1, -3, 3),
                        PICK(s, 1, 2, 2, 2, -1, -1, -9, -3)));
    const fe h =
        fe_tighten(sum3(PICK(s, 1, 1, 1, 1, 1, 1, 1, 1), PICK(zz_xz, 3, 3, 3, 3, 3, -3, 0, 0),
                        PICK(t, 2, 2, 2, 2, -3, 3, 0, 0)));
    const fe_loose first =
        fe_mul(blend(SHUFFLE(fe, g, 0, 0, 1, 1), SHUFFLE(fe, h, 0, 0, 0, 0), 0x2),
               SHUFFLE(fe, h, 0, 1, 1, 1));
    const fe_loose second = fe_mul(SHUFFLE(fe, g, 1, 3, 0, 0), SHUFFLE(fe, g, 2, 2, 3, 3));

    *sum =
        fe_tighten(LIMBWISE(fe_loose, _mm256_mask_sub_epi64(add(first.limb[i], second.limb[i]), 0x1,
                                                            first.limb[i], second.limb[i])));
}

/* In Jacobian coordinates the fourth lane holds Z^2. */
static GEZI_NOINLINE void shift_window(fe *point)
{
    const fe xz_zz =
        fe_tighten(fe_mul(SHUFFLE(fe, *point, 0, 2, 2, 2), SHUFFLE(fe, *point, 2, 2, 2, 2)));
    const fe_loose y = fe_mul(xz_zz, *point);
    const fe others = blend(xz_zz, *point, 0x4);
    fe_loose p = LIMBWISE(fe_loose, _mm256_mask_blend_epi64(0x2, others.limb[i], y.limb[i]));

    for (size_t n = 0; n < GEZI_SM2_POINT_WINDOW; n++) {
        const fe_loose zz = PICK(p, 3, 3, 3, 3, 1, 0, 0, 0);
        const fe left = fe_tighten(fe_sub(SHUFFLE(fe_loose, p, 0, 1, 1, 0), zz));
        const fe_loose first = fe_mul(left, fe_tighten(fe_add(p, zz)));
        /* (slope, 2 Y^2, the new Z, 2 Y^2), and then (slope^2, s / 2, the new Z^2, t / 2). */
        const fe_loose moved = SHUFFLE(fe_loose, first, 0, 1, 2, 1);
        const fe right = fe_tighten(sum3(moved, moved, PICK(first, 0, 1, 2, 3, 1, 0, 0, 0)));
        const fe_loose second = fe_mul(blend(right, SHUFFLE(fe, left, 3, 3, 3, 3), 0x2), right);
        const fe_loose s_less_x =
            fe_sub(PICK(second, 0, 1, 2, 3, 0, 6, 0, 0), SHUFFLE(fe_loose, second, 0, 0, 0, 0));
        const fe_loose third = fe_mul(SHUFFLE(fe, right, 0, 0, 0, 0), fe_tighten(s_less_x));
        const fe_loose rest =
            sum3(PICK(second, 0, 3, 2, 2, 1, -2, 0, 1), PICK(second, 1, 1, 1, 1, -4, 0, 0, 0),
                 PICK(right, 0, 1, 2, 3, 0, 0, 1, 0));

        p = LIMBWISE(fe_loose,
                     _mm256_mask_add_epi64(rest.limb[i], 0x2, rest.limb[i], third.limb[i]));
    }
    const fe last = fe_tighten(p);
    const fe projective =
        fe_tighten(fe_mul(SHUFFLE(fe, last, 0, 0, 3, 3), SHUFFLE(fe, last, 2, 2, 2, 2)));

    *point = blend(projective, last, 0x2);
}

GEZI_INLINE fe chosen(fe a, fe b, word mask)
{
    return LIMBWISE(fe, a.limb[i] ^ (mask & (a.limb[i] ^ b.limb[i])));
}

void gezi_sm2_x4_multiply(gezi_sm2_point *out, const gezi_u256 *scalar,
                          const gezi_sm2_affine *point)
{
    enum { DIGITS = 256 / GEZI_SM2_POINT_WINDOW + 1, MULTIPLES = 1 << (GEZI_SM2_POINT_WINDOW - 1) };
    const gezi_u256 zero = {{0}}, one = SM2_ONE_TIMES_R;
    const fe b = from_numbers(zero, zero, (gezi_u256)SM2_B_TIMES_R),
             infinity = from_numbers(zero, one, zero);
    fe multiples[MULTIPLES], sum = infinity;
    word is_infinite = constant(-1);
    int8_t digits[DIGITS];

    multiples[0] = from_numbers(point->x, point->y, one);
    for (size_t n = 1; n < MULTIPLES; n++) {
        multiples[n] = multiples[n - 1];
        point_add(&multiples[n], &multiples[0], &b);
    }
    signed_windows(digits, 1, scalar, GEZI_SM2_POINT_WINDOW);
    for (size_t n = DIGITS; n-- > 0;) {
        const word digit = constant((int64_t)digits[n]), magnitude = _mm256_abs_epi64(digit);
        const word negates = shift_signed(digit, 63) & (word){0, -1, 0, 0};
        fe q = infinity;

        for (size_t entry = 0; entry < MULTIPLES; entry++) {
            q = chosen(q, multiples[entry],
                       opaque(_mm256_cmpeq_epi64(magnitude, constant(entry + 1))));
        }
        q = fe_tighten(LIMBWISE(fe_loose, subtract(q.limb[i] ^ negates, negates)));
        if (n == DIGITS - 1) {
            sum = q;
        } else {
            shift_window(&sum);
            sum = chosen(sum, infinity, opaque(is_infinite));
            point_add(&sum, &q, &b);
        }
        is_infinite &= _mm256_cmpeq_epi64(digit, constant(0));
    }
    *out = (gezi_sm2_point){lane_of(&sum, 0), lane_of(&sum, 1), lane_of(&sum, 2)};
}

void gezi_sm2_x4_sum_of_four(gezi_sm2_point *out, const gezi_sm2_lanes *points)
{
    const gezi_u256 zero = {{0}};
    const fe b = from_numbers(zero, zero, (gezi_u256)SM2_B_TIMES_R);
    fe p[4];

    for (size_t n = 0; n < 4; n++) {
        p[n] = LIMBWISE(fe, ((word){points->coordinate[0][i][n], points->coordinate[1][i][n],
                                    points->coordinate[2][i][n], 0}));
    }
    point_add(&p[0], &p[1], &b);
    point_add(&p[2], &p[3], &b);
    point_add(&p[0], &p[2], &b);
    *out = (gezi_sm2_point){lane_of(p, 0), lane_of(p, 1), lane_of(p, 2)};
}
