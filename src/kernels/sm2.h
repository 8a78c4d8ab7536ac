/*
 * The contract of the SM2 kernels, which take from 1 to GEZI_CURVE_GROUP independent items, and the
 * portable functions around them. Coordinates are below p and carry the factor R = 2^256.
 */
#pragma once

#include "generated/common/sm2_constants.h"
#include "kernels/curves.h"

typedef struct {
    gezi_u256 x, y;
} gezi_sm2_affine;

/* Projective coordinates. Infinity has z = 0. */
typedef struct {
    gezi_u256 x, y, z;
} gezi_sm2_point;

/* Scalars are cut into signed digits of these widths (Zhang's thesis, chapter 3). */
enum { GEZI_SM2_BASE_WINDOW = 7, GEZI_SM2_POINT_WINDOW = GEZI_SMALL ? 3 : 5 };
enum {
    GEZI_SM2_ROWS = 256 / GEZI_SM2_BASE_WINDOW + 1,
    GEZI_SM2_COLUMNS = 1 << (GEZI_SM2_BASE_WINDOW - 1)
};

/* 1 to 64 times 128^row G. The small profile has no table. */
extern const gezi_sm2_affine gezi_sm2_comb[GEZI_SM2_ROWS * GEZI_SM2_COLUMNS];

/*
 * The column of a public digit's entry. A digit of 0 gets a valid column, whose entry is then not
 * used.
 */
static inline size_t gezi_sm2_column(int8_t digit)
{
    return (size_t)((digit < 0 ? -digit : digit) + GEZI_SM2_COLUMNS - 1) % GEZI_SM2_COLUMNS;
}

/* scalar G, and scalar P for P on the curve. Scalars are below n; public for the vartime ones. */
typedef void gezi_sm2_base(gezi_sm2_point *out, const gezi_u256 *scalars, size_t count);
typedef void gezi_sm2_multiply(gezi_sm2_point *out, const gezi_u256 *scalars,
                               const gezi_sm2_affine *points, size_t count);

/* a[i] += b[i], for any points: they may be equal, opposite or infinite. */
typedef void gezi_sm2_add(gezi_sm2_point *a, const gezi_sm2_point *b, size_t count);

/* gezi_montgomery_multiply modulo n, the order of the group. */
typedef gezi_u256 gezi_sm2_multiply_scalars(const gezi_u256 *a, const gezi_u256 *b);

typedef struct {
    gezi_sm2_base *base;
    gezi_sm2_base *base_vartime;
    gezi_sm2_multiply *multiply;
    gezi_sm2_multiply *multiply_vartime;
    gezi_sm2_add *add;
    gezi_sm2_multiply_scalars *scalar_product;
} gezi_sm2_kernels;

extern const gezi_modulus gezi_sm2_p;

static inline gezi_u256 gezi_sm2_portable_scalar_product(const gezi_u256 *a, const gezi_u256 *b)
{
    static const gezi_modulus n = {SM2_N, (gezi_limb)SM2_N_INVERSE};

    return gezi_montgomery_multiply(a, b, &n);
}

#define gezi_sm2_scalar_product GEZI_KERNEL(sm2, scalar_product)

/* The uncompressed form of a point: the byte 04, then x and y. */
typedef uint8_t gezi_sm2_encoding[65];

/* Encodes the points, with one inversion for all. Infinity comes out as zeros, without the 04. */
void gezi_sm2_encode(gezi_sm2_encoding *out, const gezi_sm2_point *points, size_t count);

/* Reads x and y. Returns whether both are below p and the point is on the curve. */
bool gezi_sm2_decode_vartime(gezi_sm2_affine *out, const uint8_t xy[64]);

/* Finds the y of that parity for x. If x is on no point, it gives a y that decoding refuses. */
void gezi_sm2_recover_y_vartime(uint8_t y[32], const uint8_t x[32], unsigned parity);

#include "generated/dispatch/sm2.h"
