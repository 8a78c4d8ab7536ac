/*
 * The kernels of kernels/curve25519.h, for a back end that takes the items one after another.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - fe_add, fe_sub, fe_mul, fe_square and fe_mul_a24, on any numbers below 2^256
 *  - optionally WIDE_COMB, to use the table of arch/x86/kernels.h, with arch/x86/prefetch.h
 *  - optionally FOUR_AT_ONCE(name), the symbol of a kernel that takes four items in vector lanes,
 *    and with it COMB_GAINS_FROM_LANES, whether that is faster for the fixed base too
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
#if defined(FOUR_AT_ONCE)
    for (; count >= 4; count -= 4) {
        FOUR_AT_ONCE(ladder)(&out[count - 4], &scalars[count - 4], &u[count - 4], 4);
    }
#endif
    for (size_t n = 0; n < count; n++) {
        rungs r = {fe_small(1), fe_small(0), u[n], fe_small(1)};

#if defined(FORMULA_KERNEL)
        const uint64_t *const k = scalars[n].limb;

        FORMULA_KERNEL(ladder_steps, &r, &u[n], k[3] << 1 ^ k[3], 63);
        for (size_t i = 3; i-- > 0;) {
            FORMULA_KERNEL(ladder_steps, &r, &u[n], k[i] ^ (k[i] >> 1 | k[i + 1] << 63), 64);
        }
#else
        for (size_t i = 255; i-- > 0;) {
            ladder_step(
                &r, u[n],
                gezi_limb_mask(scalar_bit(&scalars[n], i) ^ scalar_bit(&scalars[n], i + 1)));
        }
#endif
        const gezi_limb swap = gezi_limb_mask(scalar_bit(&scalars[n], 0));

        out[n] = (gezi_curve25519_point){.x = fe_select(r.x2, r.x3, swap),
                                         .z = fe_select(r.z2, r.z3, swap)};
    }
}

/* Reads the whole row, whatever the digit. */
GEZI_INLINE addend look_up(const gezi_curve25519_entry *row, uint32_t entries, int digit)
{
    typedef gezi_limb chunk __attribute__((vector_size(32), may_alias, aligned(4)));
    const uint32_t sign = (uint32_t)(digit >> 7);
    const uint32_t magnitude = gezi_ct_barrier(((uint32_t)digit ^ sign) - sign);
    chunk chosen[3] = {0};
    addend q;

#if defined(SCAN_ROW)
    SCAN_ROW(chosen, row, sizeof *row, entries, magnitude);
#else
    GEZI_UNROLL
    for (uint32_t i = 0; i < entries; i++) {
        const gezi_limb mask = gezi_limb_mask(((magnitude ^ (i + 1)) - 1) >> 31);

        GEZI_UNROLL
        for (size_t j = 0; j < 3; j++) {
            chosen[j] |= *(const chunk *)&row[i].part[j] & mask;
        }
    }
#endif
    chosen[0] |= (chunk){(magnitude - 1) >> 31};
    chosen[1] |= (chunk){(magnitude - 1) >> 31};
    const gezi_limb negative = gezi_limb_mask(sign & 1);
    const chunk change = (chosen[0] ^ chosen[1]) & negative;

    chosen[0] ^= change;
    chosen[1] ^= change;
    /* p - t is t's 255 bits flipped, less 18. The generator checks that no entry then borrows. */
    chosen[2] ^= (chunk){GEZI_WORD64(UINT64_MAX), GEZI_WORD64(UINT64_MAX), GEZI_WORD64(UINT64_MAX),
                         GEZI_WORD64(INT64_MAX)} &
                 negative;
    chosen[2] -= (chunk){18} & negative;
    memcpy(&q, chosen, sizeof q);
    return q;
}

#if defined(WIDE_COMB)
/* The start adds 16 to every digit, so a digit is five bits of the scalar, less 16. */
GEZI_INLINE point comb(const gezi_u256 *scalar)
{
    uint8_t bytes[32 + 4] = {0};
    point sum;

    gezi_u256_store(bytes, *scalar);
    memcpy(&sum, gezi_curve25519_wide_comb_start, sizeof sum);
    for (size_t row = 0; row < 51; row++) {
        const int digit = (int)(gezi_load32(&bytes[5 * row / 8]) >> 5 * row % 8 & 31) - 16;
        const addend q = look_up(&gezi_curve25519_wide_comb[16 * row], 16, digit);

        prefetch_rows(gezi_curve25519_wide_comb, 16 * sizeof(gezi_curve25519_entry), 51, row);
        point_add(&sum, &q, NULL, row < 50);
    }
    return sum;
}
#else
GEZI_INLINE point comb(const gezi_u256 *scalar)
{
    point sum = identity();
    int8_t digits[64];

    signed_nibbles(digits, scalar);
    for (size_t pass = GEZI_COMB_STRIDE; pass-- > 0;) {
        for (size_t row = 0; row < 64 / GEZI_COMB_STRIDE; row++) {
            const addend q =
                look_up(&gezi_curve25519_comb[8 * row], 8, digits[row * GEZI_COMB_STRIDE + pass]);

            point_add(&sum, &q, NULL, true);
        }
        for (size_t i = 0; pass != 0 && i < 4; i++) {
            point_double(&sum, i == 3);
        }
    }
    return sum;
}
#endif

void KERNEL(base)(gezi_curve25519_point *out, const gezi_u256 *scalars, size_t count)
{
#if defined(FOUR_AT_ONCE)
    for (; count >= 4 && COMB_GAINS_FROM_LANES; count -= 4) {
        FOUR_AT_ONCE(base)(&out[count - 4], &scalars[count - 4], 4);
    }
#endif
    for (size_t n = 0; n < count; n++) {
        const point sum = comb(&scalars[n]);

        out[n] = (gezi_curve25519_point){sum.x, sum.y, sum.z};
    }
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

#include "arch/curve/verify25519_serial.tmpl.h"
