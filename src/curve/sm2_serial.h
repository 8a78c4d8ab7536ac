/*
 * The kernels of sm2.h, one item after another. Define first SM2_KERNEL(name), and fe_add, fe_sub,
 * fe_mul and fe_square on residues below p in Montgomery form.
 */
#pragma once

#include "curve/digits.h"

typedef gezi_u256 fe, fe_loose;
typedef gezi_limb fe_choice;
typedef int8_t digit;
#define fe_tighten(a) (a)
#define fe_loosen(a) (a)
#define fe_small(value) ((fe){{value}})
#define fe_constant(...) ((fe)__VA_ARGS__)
#define fe_select gezi_u256_select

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

#include "curve/formulas_sm2.h"

void SM2_KERNEL(multiply)(gezi_sm2_point *out, const gezi_u256 *scalars,
                          const gezi_sm2_affine *points, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        digit digits[POINT_DIGITS];
        point sum;

        signed_windows(digits, 1, &scalars[n], GEZI_SM2_POINT_WINDOW);
        point_multiply(&sum, points[n].x, points[n].y, digits);
        out[n] = (gezi_sm2_point){sum.x, sum.y, sum.z};
    }
}

/* Reads the whole row, whatever the digit. */
GEZI_INLINE gezi_sm2_affine look_up(const gezi_sm2_affine *row, digit d)
{
    typedef uint32_t chunk __attribute__((vector_size(32), may_alias, aligned(4)));
    chunk chosen[2] = {0}, distance = (chunk){0} + magnitude_of(d);
    gezi_sm2_affine entry;

    for (size_t i = 0; i < GEZI_SM2_COLUMNS; i++) {
        distance -= 1;
        /* Only for 0 is neither it nor its negative below zero. */
        const chunk mask = ((distance | -distance) >> 31) - 1;

        chosen[0] |= *(const chunk *)&row[i].x & mask;
        chosen[1] |= *(const chunk *)&row[i].y & mask;
    }
    memcpy(&entry, chosen, sizeof entry);
    gezi_spread_taint(&entry, sizeof entry);
    return entry;
}

static void base(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count, bool is_public)
{
    for (size_t n = 0; GEZI_SMALL && n < count; n++) {
        SM2_KERNEL(multiply)(&out[n], &scalars[n],
                             &(gezi_sm2_affine){SM2_GX_TIMES_R, SM2_GY_TIMES_R}, 1);
    }
    for (size_t n = 0; !GEZI_SMALL && n < count; n++) {
        digit digits[GEZI_SM2_ROWS];
        point sum = infinity();

        signed_windows(digits, 1, &scalars[n], GEZI_SM2_BASE_WINDOW);
        for (size_t row = 0; row < GEZI_SM2_ROWS; row++) {
            const gezi_sm2_affine *const entries = &gezi_sm2_comb[row * GEZI_SM2_COLUMNS];
            const gezi_sm2_affine entry =
                is_public ? entries[gezi_sm2_column(digits[row])] : look_up(entries, digits[row]);

            add_entry(&sum, entry.x, entry.y, digits[row]);
        }
        out[n] = (gezi_sm2_point){sum.x, sum.y, sum.z};
    }
}

void SM2_KERNEL(base)(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count)
{
    base(out, scalars, count, false);
}

void SM2_KERNEL(base_vartime)(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count)
{
    base(out, scalars, count, true);
}

void SM2_KERNEL(add)(gezi_sm2_point *a, const gezi_sm2_point *b, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        point sum = {a[n].x, a[n].y, a[n].z};

        point_add(&sum, &b[n].x, &b[n].y, &b[n].z);
        a[n] = (gezi_sm2_point){sum.x, sum.y, sum.z};
    }
}
