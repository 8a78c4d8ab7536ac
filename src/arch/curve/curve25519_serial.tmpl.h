/*
 * The kernels of kernels/curve25519.h, for a back end that takes the items one after another.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - fe_add, fe_sub, fe_mul, fe_square and fe_mul_a24, on any numbers below 2^256
 *  - optionally fe_select, and SCAN_ROW, a faster constant-time table look-up
 */
#pragma once

#if !defined(KERNEL)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/curve/digits.h"

/* A back end that has its own ladder and encode defines this, to give these two other names. */
#ifndef X25519_KERNEL
#define X25519_KERNEL KERNEL
#endif

typedef gezi_u256 fe, fe_loose;
typedef gezi_limb fe_choice;
#define FE_LOOSE_TERMS SIZE_MAX /* every sum is reduced at once */
#define fe_tighten(a) (a)
#define fe_loosen(a) (a)
#define fe_small(value) ((fe){{value}})
#ifndef fe_select
#define fe_select gezi_u256_select
#endif

#include "arch/curve/formulas25519.tmpl.h"

static const gezi_modulus p = {CURVE25519_P, (gezi_limb)CURVE25519_P_INVERSE};

/* 2^256 is less than 3p. */
static fe canonical(fe a)
{
    return gezi_u256_reduce_once(gezi_u256_reduce_once(a, p.value), p.value);
}

static GEZI_NOINLINE fe product(fe a, fe b)
{
    return fe_mul(a, b);
}

void X25519_KERNEL(ladder)(gezi_curve25519_point *out, const gezi_u256 *scalars, const gezi_u256 *u,
                           size_t count)
{
    for (size_t n = 0; n < count; n++) {
        rungs r = {fe_small(1), fe_small(0), u[n], fe_small(1)};

        for (size_t i = 255; i-- > 0;) {
            ladder_step(
                &r, u[n],
                gezi_limb_mask(scalar_bit(&scalars[n], i) ^ scalar_bit(&scalars[n], i + 1)));
        }
        const gezi_limb swap = gezi_limb_mask(scalar_bit(&scalars[n], 0));

        out[n] = (gezi_curve25519_point){.x = fe_select(r.x2, r.x3, swap),
                                         .z = fe_select(r.z2, r.z3, swap)};
    }
}

/* Reads the whole row, whatever the digit. */
GEZI_INLINE addend look_up(const gezi_curve25519_entry row[8], int digit)
{
    typedef gezi_limb chunk __attribute__((vector_size(32), may_alias, aligned(4)));
    const uint32_t sign = (uint32_t)(digit >> 7);
    const uint32_t magnitude = gezi_ct_barrier(((uint32_t)digit ^ sign) - sign);
    chunk chosen[3] = {0};
    addend q;

#if defined(SCAN_ROW)
    SCAN_ROW(chosen, row, sizeof *row, 8, magnitude);
#else
    GEZI_UNROLL
    for (uint32_t i = 0; i < 8; i++) {
        const gezi_limb mask = gezi_limb_mask(((magnitude ^ (i + 1)) - 1) >> 31);

        GEZI_UNROLL
        for (size_t j = 0; j < 3; j++) {
            chosen[j] |= *(const chunk *)&row[i].part[j] & mask;
        }
    }
#endif
    chosen[0] |= (chunk){(magnitude - 1) >> 31};
    chosen[1] |= (chunk){(magnitude - 1) >> 31};
    const chunk change = (chosen[0] ^ chosen[1]) & gezi_limb_mask(sign & 1);

    chosen[0] ^= change;
    chosen[1] ^= change;
    memcpy(&q, chosen, sizeof q);
    q.t_2d = fe_select(q.t_2d, fe_sub(fe_small(0), q.t_2d), gezi_limb_mask(sign & 1));
    return q;
}

void KERNEL(base)(gezi_curve25519_point *out, const gezi_u256 *scalars, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        point sum = identity();
        int8_t digits[64];

        signed_nibbles(digits, &scalars[n]);
        for (size_t pass = GEZI_COMB_STRIDE; pass-- > 0;) {
            for (size_t row = 0; row < 64 / GEZI_COMB_STRIDE; row++) {
                const addend q =
                    look_up(&gezi_curve25519_comb[8 * row], digits[row * GEZI_COMB_STRIDE + pass]);

                point_add(&sum, &q, NULL, true);
            }
            for (size_t i = 0; pass != 0 && i < 4; i++) {
                point_double(&sum, i == 3);
            }
        }
        out[n] = (gezi_curve25519_point){sum.x, sum.y, sum.z};
    }
}

static void add_vartime(point *sum, const addend *q, const fe *q_z, bool negate, bool with_t)
{
    point_add(sum, negate ? &(addend){q->y_plus_x, q->y_minus_x, fe_sub(fe_small(0), q->t_2d)} : q,
              q_z, with_t);
}

void KERNEL(recommit_vartime)(gezi_curve25519_point *out, const gezi_u256 *s, const gezi_u256 *k,
                              const gezi_curve25519_point *a, size_t count)
{
    enum { MULTIPLES = 1 << (GEZI_POINT_WINDOW - 2) };
    const fe two_d = CURVE25519_TWO_D;

    for (size_t n = 0; n < count; n++) {
        point sum = {a[n].x, a[n].y, a[n].z, product(a[n].x, a[n].y)};
        point twice = sum;
        addend odd[MULTIPLES];
        fe odd_z[MULTIPLES];
        int8_t s_digits[256], k_digits[256];

        point_double(&twice, true);
        const addend step = to_addend(&twice, two_d);

        for (size_t i = 0; i < MULTIPLES; i++) {
            if (i != 0) {
                point_add(&sum, &step, &twice.z, true);
            }
            odd[i] = to_addend(&sum, two_d);
            odd_z[i] = sum.z;
        }
        sparse_digits_vartime(s_digits, &s[n], GEZI_BASE_WINDOW);
        sparse_digits_vartime(k_digits, &k[n], GEZI_POINT_WINDOW);
        sum = identity();
        for (size_t i = 254; i-- > 0;) {
            const int of_a = k_digits[i], of_b = s_digits[i]; /* NOLINT: these are numbers */

            point_double(&sum, (of_a | of_b) != 0);
            if (of_a != 0) {
                add_vartime(&sum, &odd[__builtin_abs(of_a) >> 1], &odd_z[__builtin_abs(of_a) >> 1],
                            of_a > 0, of_b != 0);
            }
            if (of_b != 0) {
                const fe *const part = gezi_curve25519_odd_multiples[__builtin_abs(of_b) >> 1].part;

                add_vartime(&sum, &(addend){part[0], part[1], part[2]}, NULL, of_b < 0, false);
            }
        }
        out[n] = (gezi_curve25519_point){sum.x, sum.y, sum.z};
    }
}

static bool is_zero_vartime(fe a)
{
    return gezi_u256_mask_zero(canonical(a)) != 0;
}

/*
 * Decodes the points. The exponentiations, which take most of the time, are left to take_powers,
 * which may do them all at once.
 */
void KERNEL(decode_with_vartime)(gezi_curve25519_point *out, const gezi_u256 *encoded, size_t count,
                                 gezi_curve25519_powers *take_powers)
{
    fe u[GEZI_CURVE_GROUP], v[GEZI_CURVE_GROUP], powers[GEZI_CURVE_GROUP] = {0};

    for (size_t n = 0; n < count; n++) {
        out[n].y = encoded[n];
        out[n].y.limb[GEZI_LIMBS - 1] &= (gezi_limb)-1 >> 1;
        const fe yy = product(out[n].y, out[n].y);

        u[n] = fe_sub(yy, fe_small(1));
        v[n] = fe_add(product(yy, (fe)CURVE25519_D), fe_small(1));
        powers[n] = canonical(product(u[n], v[n]));
    }
    take_powers(powers, count);
    for (size_t n = 0; n < count; n++) {
        /* The square of u (u v)^((p - 5) / 8) is u / v times a fourth root of 1. */
        fe x = product(u[n], powers[n]);
        const fe vxx = product(v[n], product(x, x));
        const bool is_root = is_zero_vartime(fe_sub(vxx, u[n]));
        const gezi_limb sign = scalar_bit(&encoded[n], 255);

        x = canonical(is_root ? x : product(x, (fe)CURVE25519_ROOT_OF_MINUS_ONE));
        out[n].x = (x.limb[0] & 1) == sign ? x : canonical(fe_sub(fe_small(0), x));
        fe y = out[n].y;

        out[n].z = fe_small(gezi_u256_sub(&y, p.value) != 0 && (out[n].x.limb[0] & 1) == sign &&
                            (is_root || is_zero_vartime(fe_add(vxx, u[n]))));
    }
}

static void powers_in_turn(gezi_u256 *values, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        values[n] = power_for_root(values[n]);
    }
}

void KERNEL(decode_vartime)(gezi_curve25519_point *out, const gezi_u256 *encoded, size_t count)
{
    KERNEL(decode_with_vartime)(out, encoded, count, powers_in_turn);
}

/*
 * One inversion serves all, by Montgomery's trick.
 * A zero would spoil the others, so it becomes 1.
 */
void X25519_KERNEL(encode)(gezi_bytes32 *out, const gezi_curve25519_point *points,
                           gezi_curve25519_form form, size_t count)
{
    fe denominators[GEZI_CURVE_GROUP], before[GEZI_CURVE_GROUP], all = fe_small(1);
    gezi_limb is_infinite[GEZI_CURVE_GROUP] = {0};

    for (size_t n = 0; n < count; n++) {
        const fe z = canonical(form == GEZI_AS_U_OF_EDWARDS ? fe_sub(points[n].z, points[n].y)
                                                            : points[n].z);

        is_infinite[n] = gezi_u256_mask_zero(z);
        denominators[n] = fe_select(z, fe_small(1), is_infinite[n]);
        before[n] = all;
        all = product(all, denominators[n]);
    }
    all = canonical(all);
    all = gezi_modular_inverse(&all, &p);
    for (size_t n = count; n-- > 0; all = product(all, denominators[n])) {
        const fe inverse = fe_select(product(all, before[n]), fe_small(0), is_infinite[n]);
        const fe numerator =
            form == GEZI_AS_U_OF_EDWARDS ? fe_add(points[n].z, points[n].y) : points[n].x;
        const fe x = canonical(product(numerator, inverse));

        gezi_u256_store(out[n],
                        form == GEZI_AS_EDWARDS ? canonical(product(points[n].y, inverse)) : x);
        out[n][31] |= (uint8_t)(form == GEZI_AS_EDWARDS ? x.limb[0] << 7 : 0);
    }
}
