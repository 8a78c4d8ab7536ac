/*
 * The formulas of the SM2 curve, whose a is -3, over any field arithmetic as in formulas25519.h.
 * Sums here have at most 16 terms. Define also fe_constant, fe_select on an fe_choice, the type
 * digit, and its choices has_magnitude and is_negative.
 */
#pragma once

typedef struct {
    fe x, y, z;
} point;

enum {
    POINT_DIGITS = 256 / GEZI_SM2_POINT_WINDOW + 1,
    MULTIPLES = 1 << (GEZI_SM2_POINT_WINDOW - 1)
};

#define SUM(a, b) fe_tighten(fe_add(fe_loosen(a), fe_loosen(b)))
#define PRODUCT(a, b) fe_tighten(fe_mul(a, b))

GEZI_INLINE fe_loose thrice(fe_loose a)
{
    return fe_add(a, fe_add(a, a));
}

GEZI_INLINE point point_select(point a, point b, fe_choice choice)
{
    return (point){fe_select(a.x, b.x, choice), fe_select(a.y, b.y, choice),
                   fe_select(a.z, b.z, choice)};
}

GEZI_INLINE fe negated_if(fe y, fe_choice choice)
{
    return fe_select(y, fe_tighten(fe_sub(fe_loosen(fe_small(0)), fe_loosen(y))), choice);
}

GEZI_INLINE point infinity(void)
{
    return (point){fe_small(0), fe_constant(SM2_ONE_TIMES_R), fe_small(0)};
}

/*
 * The sum without exceptional cases of Renes, Costello and Batina, "Complete addition formulas for
 * prime order elliptic curves". q_z is NULL for 1.
 */
static void point_add(point *p, const fe *q_x, const fe *q_y, const fe *q_z)
{
    const fe b = fe_constant(SM2_B_TIMES_R);
    const fe_loose xx = fe_mul(p->x, *q_x), yy = fe_mul(p->y, *q_y);
    const fe xy = fe_tighten(fe_sub(fe_mul(SUM(p->x, p->y), SUM(*q_x, *q_y)), fe_add(xx, yy)));
    fe zz = p->z, yz, xz;

    if (q_z != NULL) {
        zz = PRODUCT(p->z, *q_z);
        yz =
            fe_tighten(fe_sub(fe_mul(SUM(p->y, p->z), SUM(*q_y, *q_z)), fe_add(yy, fe_loosen(zz))));
        xz =
            fe_tighten(fe_sub(fe_mul(SUM(p->x, p->z), SUM(*q_x, *q_z)), fe_add(xx, fe_loosen(zz))));
    } else {
        yz = fe_tighten(fe_add(fe_mul(*q_y, p->z), fe_loosen(p->y)));
        xz = fe_tighten(fe_add(fe_mul(*q_x, p->z), fe_loosen(p->x)));
    }
    const fe_loose u = thrice(fe_sub(fe_loosen(xz), fe_mul(b, zz))), zzz = thrice(fe_loosen(zz));
    const fe v = fe_tighten(thrice(fe_sub(fe_mul(b, xz), fe_add(zzz, xx))));
    const fe w = fe_tighten(fe_sub(thrice(xx), zzz));
    const fe less = fe_tighten(fe_sub(yy, u)), more = fe_tighten(fe_add(yy, u));

    p->x = fe_tighten(fe_sub(fe_mul(xy, more), fe_mul(yz, v)));
    p->y = fe_tighten(fe_add(fe_mul(more, less), fe_mul(w, v)));
    p->z = fe_tighten(fe_add(fe_mul(yz, less), fe_mul(xy, w)));
}

/* The sum of a comb's entries so far, from its lowest row up. */
typedef struct {
    point value;
    fe_choice is_empty;
} comb_sum;

/*
 * By the cheaper formulas of Cohen, Miyaji and Ono, which fail for equal points. Those never meet:
 * an entry is a larger multiple than the sum below it, and the two could differ by n only at
 * 2^256, where they would add up to more than n.
 */
static void comb_add(comb_sum *sum, const comb_sum *entry)
{
    const point *const p = &sum->value, *const q = &entry->value;
    const fe u = fe_tighten(fe_sub(fe_mul(q->y, p->z), fe_loosen(p->y)));
    const fe v = fe_tighten(fe_sub(fe_mul(q->x, p->z), fe_loosen(p->x)));
    const fe uu = fe_tighten(fe_square(u)), vv = fe_tighten(fe_square(v));
    const fe vvv = PRODUCT(v, vv);
    const fe_loose r = fe_mul(vv, p->x);
    const fe_loose a = fe_sub(fe_sub(fe_mul(uu, p->z), fe_loosen(vvv)), fe_add(r, r));
    const point both = {PRODUCT(v, fe_tighten(a)),
                        fe_tighten(fe_sub(fe_mul(u, fe_tighten(fe_sub(r, a))), fe_mul(vvv, p->y))),
                        PRODUCT(vvv, p->z)};

    sum->value = point_select(point_select(both, *q, sum->is_empty), *p, entry->is_empty);
    sum->is_empty &= entry->is_empty;
}

/* A table's entry means nothing if its digit is 0. */
GEZI_INLINE void add_entry(comb_sum *sum, fe x, fe y, digit d, bool is_first)
{
    const comb_sum entry = {{x, negated_if(y, is_negative(d)), fe_constant(SM2_ONE_TIMES_R)},
                            has_magnitude(d, 0)};

    if (is_first) {
        *sum = entry;
    } else {
        comb_add(sum, &entry);
    }
}

GEZI_INLINE point comb_total(const comb_sum *sum)
{
    return point_select(sum->value, infinity(), sum->is_empty);
}

/* A finite point as x / z^2 and y / z^3, in which doubling costs less. */
typedef struct {
    fe x, y, z, zz;
} jacobian;

GEZI_INLINE point to_projective(jacobian p)
{
    return (point){PRODUCT(p.x, p.z), p.y, PRODUCT(p.zz, p.z)};
}

GEZI_INLINE jacobian doubled(jacobian p, size_t bits)
{
    fe x = p.x, y = p.y, z = p.z, zz = p.zz;

    for (size_t i = 0; i < bits; i++) {
        const fe_loose yy = fe_square(y), yz = fe_mul(y, z);
        const fe slope =
            fe_tighten(thrice(fe_mul(fe_tighten(fe_sub(fe_loosen(x), fe_loosen(zz))), SUM(x, zz))));
        const fe twice_yy = fe_tighten(fe_add(yy, yy));
        const fe_loose half_s = fe_mul(x, twice_yy), half_t = fe_square(twice_yy);
        const fe_loose s = fe_add(half_s, half_s);

        z = fe_tighten(fe_add(yz, yz));
        x = fe_tighten(fe_sub(fe_square(slope), fe_add(s, s)));
        zz = fe_tighten(fe_square(z));
        y = fe_tighten(
            fe_sub(fe_mul(slope, fe_tighten(fe_sub(s, fe_loosen(x)))), fe_add(half_t, half_t)));
    }
    return (jacobian){x, y, z, zz};
}

/* Doubles a finite point that many times. */
static void shift(point *p, size_t bits)
{
    const fe zz = fe_tighten(fe_square(p->z));

    *p = to_projective(doubled((jacobian){PRODUCT(p->x, p->z), PRODUCT(p->y, zz), p->z, zz}, bits));
}

/*
 * Before the last digit, the sum is infinite just while all digits were 0.
 * The table is read whole.
 */
static void point_multiply(point *sum, fe x, fe y, const digit digits[POINT_DIGITS])
{
    point multiples[MULTIPLES];
    fe_choice is_infinite = (fe_choice)-1;

    multiples[0] = (point){x, y, fe_constant(SM2_ONE_TIMES_R)};
    for (size_t i = 1; i < MULTIPLES; i++) {
        multiples[i] = multiples[i - 1];
        point_add(&multiples[i], &x, &y, NULL);
    }
    *sum = infinity();
    for (size_t n = POINT_DIGITS; n-- > 0;) {
        point q = infinity();

        for (size_t i = 0; i < MULTIPLES; i++) {
            q = point_select(q, multiples[i], has_magnitude(digits[n], i + 1));
        }
        q.y = negated_if(q.y, is_negative(digits[n]));
        if (n == POINT_DIGITS - 1) {
            *sum = q;
        } else {
            shift(sum, GEZI_SM2_POINT_WINDOW);
            *sum = point_select(*sum, infinity(), is_infinite);
            point_add(sum, &q.x, &q.y, &q.z);
        }
        is_infinite &= has_magnitude(digits[n], 0);
    }
}
