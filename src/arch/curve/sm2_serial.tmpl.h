/*
 * The kernels of kernels/sm2.h, for a back end that takes the items one after another.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - fe_add, fe_sub, fe_mul and fe_square, on residues below p in Montgomery form
 *  - optionally fe_select, and SCAN_ROW, a faster constant-time table look-up
 *  - optionally fe_canonical, which reduces below p, if the field allows any 256-bit residue
 *  - optionally PREFETCH_ROWS, as in arch/x86/prefetch.h
 */
#pragma once

#if !defined(KERNEL)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/curve/digits.h"

typedef gezi_u256 fe, fe_loose;
typedef gezi_limb fe_choice;
typedef int8_t digit;
#define FE_LOOSE_TERMS SIZE_MAX /* every sum is reduced at once */
#define fe_tighten(a) (a)
#define fe_loosen(a) (a)
#define fe_small(value) ((fe){{value}})
#define fe_constant(...) ((fe)__VA_ARGS__)
#ifndef fe_select
#define fe_select gezi_u256_select
#endif
#ifndef fe_canonical
#define fe_canonical(a) (a)
#endif
#define RESULT(p) ((gezi_sm2_point){fe_canonical((p).x), fe_canonical((p).y), fe_canonical((p).z)})

GEZI_INLINE fe_choice is_negative(digit d)
{
    return gezi_limb_mask((uint8_t)d >> 7);
}

GEZI_INLINE uint32_t magnitude_of(digit d)
{
    const uint32_t sign = (uint32_t)is_negative(d);

    return ((uint32_t)(int32_t)d ^ sign) - sign; /* NOLINT: it is a number */
}

GEZI_INLINE fe_choice has_magnitude(digit d, size_t magnitude)
{
    return gezi_limb_mask(((magnitude_of(d) ^ (uint32_t)magnitude) - 1) >> 31);
}

#include "arch/curve/formulas_sm2.tmpl.h"

void KERNEL(multiply)(gezi_sm2_point *out, const gezi_u256 *scalars, const gezi_sm2_affine *points,
                      size_t count)
{
    for (size_t n = 0; n < count; n++) {
        digit digits[POINT_DIGITS];
        point sum;

        signed_windows(digits, 1, &scalars[n], GEZI_SM2_POINT_WINDOW);
        point_multiply(&sum, points[n].x, points[n].y, digits);
        out[n] = RESULT(sum);
    }
}

/*
 * Multiplies by the non-adjacent form of the scalar t or of n - t, whichever is below 2^255. Each
 * partial sum is then a larger multiple than any digit, and too small to equal one modulo n, so the
 * incomplete addition is safe.
 */
static point product_vartime(gezi_u256 scalar, const gezi_sm2_affine *affine)
{
    const bool negates = scalar_bit(&scalar, 255) != 0;
    jacobian odd[MULTIPLES / 2] = {{affine->x, affine->y, SM2_ONE_TIMES_R, SM2_ONE_TIMES_R}};
    jacobian sum = odd[0];
    digit digits[256];
    size_t level = 255; /* the sum so far is to be doubled this often */

    if (gezi_u256_mask_zero(scalar) != 0) {
        return infinity();
    }
    if (negates) {
        scalar = gezi_sub_modulo((gezi_u256){{0}}, scalar, (gezi_u256)SM2_N);
    }
    sparse_digits_vartime(digits, &scalar, GEZI_SM2_POINT_WINDOW);
    shift(&sum, 1);
    for (size_t i = 1; i < GEZI_COUNT(odd); i++) {
        odd[i] = odd[i - 1];
        add_distinct(&odd[i], &sum);
    }
    while (digits[level] == 0) {
        level--;
    }
    sum = odd[magnitude_of(digits[level]) / 2];
    for (size_t i = level; i-- > 0;) {
        if (digits[i] != 0) {
            jacobian q = odd[magnitude_of(digits[i]) / 2];

            q.y = digits[i] < 0 ? fe_sub(fe_small(0), q.y) : q.y;
            shift(&sum, level - i);
            add_distinct(&sum, &q);
            level = i;
        }
    }
    shift(&sum, level);
    sum.y = negates ? fe_sub(fe_small(0), sum.y) : sum.y;
    return to_projective(sum);
}

void KERNEL(multiply_vartime)(gezi_sm2_point *out, const gezi_u256 *scalars,
                              const gezi_sm2_affine *points, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        const point product = product_vartime(scalars[n], &points[n]);

        out[n] = RESULT(product);
    }
}

/* Reads the whole row, whatever the digit. */
GEZI_INLINE gezi_sm2_affine look_up(const gezi_sm2_affine *row, digit d)
{
    gezi_sm2_affine entry;

#if defined(SCAN_ROW)
    SCAN_ROW(&entry, row, sizeof entry, GEZI_SM2_COLUMNS, magnitude_of(d));
#else
    typedef uint32_t chunk __attribute__((vector_size(32), may_alias, aligned(4)));
    chunk chosen[2] = {0}, distance = (chunk){0} + magnitude_of(d);

    for (size_t i = 0; i < GEZI_SM2_COLUMNS; i++) {
        distance -= 1;
        /*
         * All ones where distance is 0: for any other value, it or its negative has the top bit
         * set.
         */
        const chunk mask = ((distance | -distance) >> 31) - 1;

        chosen[0] |= *(const chunk *)&row[i].x & mask;
        chosen[1] |= *(const chunk *)&row[i].y & mask;
    }
    memcpy(&entry, chosen, sizeof entry);
#endif
    gezi_spread_taint(&entry, sizeof entry);
    return entry;
}

static void base(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count, bool is_public)
{
    for (size_t n = 0; GEZI_SMALL && n < count; n++) {
        KERNEL(multiply)(&out[n], &scalars[n], &(gezi_sm2_affine){SM2_GX_TIMES_R, SM2_GY_TIMES_R},
                         1);
    }
    for (size_t n = 0; !GEZI_SMALL && n < count; n++) {
        digit digits[GEZI_SM2_ROWS];
        comb_sum sum = {0};

        signed_windows(digits, 1, &scalars[n], GEZI_SM2_BASE_WINDOW);
        for (size_t row = 0; row < GEZI_SM2_ROWS; row++) {
            const gezi_sm2_affine *const entries = &gezi_sm2_comb[row * GEZI_SM2_COLUMNS];
            const gezi_sm2_affine entry =
                is_public ? entries[gezi_sm2_column(digits[row])] : look_up(entries, digits[row]);

#if defined(PREFETCH_ROWS)
            if (!is_public) {
                PREFETCH_ROWS(gezi_sm2_comb, GEZI_SM2_COLUMNS * sizeof entry, GEZI_SM2_ROWS, row);
            }
#endif
            add_entry(&sum, entry.x, entry.y, digits[row], row == 0);
        }
        const point total = comb_total(&sum);

        out[n] = RESULT(total);
    }
}

void KERNEL(base)(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count)
{
    base(out, scalars, count, false);
}

void KERNEL(base_vartime)(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count)
{
    base(out, scalars, count, true);
}

void KERNEL(add)(gezi_sm2_point *a, const gezi_sm2_point *b, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        point sum = {a[n].x, a[n].y, a[n].z};

        point_add(&sum, &b[n].x, &b[n].y, &b[n].z);
        a[n] = RESULT(sum);
    }
}
