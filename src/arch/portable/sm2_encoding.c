/* Conversions between SM2 points and bytes, which every back end shares. */
#include "arch/curve/digits.h"
#include "kernels/sm2.h"

const gezi_modulus gezi_sm2_p = {SM2_P, (gezi_limb)SM2_P_INVERSE};
static const gezi_u256 one = SM2_ONE_TIMES_R, r_squared = SM2_R_SQUARED_MOD_P, plain_one = {{1}};

static gezi_u256 product(gezi_u256 a, gezi_u256 b)
{
    return gezi_montgomery_multiply(&a, &b, &gezi_sm2_p);
}

/*
 * One inversion serves all the points, by Montgomery's trick. It inverts the stored number z R, and
 * is scaled to give plain 1 / z. The product with x R is then plain x / z, out of Montgomery form.
 */
void gezi_sm2_encode(gezi_sm2_encoding *out, const gezi_sm2_point *points, size_t count)
{
    gezi_u256 denominators[GEZI_CURVE_GROUP], before[GEZI_CURVE_GROUP], all = one;

    for (size_t n = 0; n < count; n++) {
        denominators[n] = gezi_u256_select(points[n].z, one, gezi_u256_mask_zero(points[n].z));
        before[n] = all;
        all = product(all, denominators[n]);
    }
    all = product(gezi_modular_inverse(&all, &gezi_sm2_p), r_squared);
    for (size_t n = count; n-- > 0; all = product(all, denominators[n])) {
        const gezi_limb is_infinite = gezi_u256_mask_zero(points[n].z);
        const gezi_u256 inverse =
            gezi_u256_select(product(all, before[n]), (gezi_u256){{0}}, is_infinite);

        out[n][0] = (uint8_t)(4 & ~is_infinite);
        gezi_u256_store_big(out[n] + 1, product(points[n].x, inverse));
        gezi_u256_store_big(out[n] + 33, product(points[n].y, inverse));
    }
}

/* x^3 - 3x + b. */
static gezi_u256 right_side(gezi_u256 x)
{
    gezi_u256 sum =
        gezi_add_modulo(product(product(x, x), x), (gezi_u256)SM2_B_TIMES_R, gezi_sm2_p.value);

    for (int i = 0; i < 3; i++) {
        sum = gezi_sub_modulo(sum, x, gezi_sm2_p.value);
    }
    return sum;
}

bool gezi_sm2_decode_vartime(gezi_sm2_affine *out, const uint8_t xy[64])
{
    gezi_u256 x = gezi_u256_load_big(xy), y = gezi_u256_load_big(xy + 32);

    *out = (gezi_sm2_affine){product(x, r_squared), product(y, r_squared)};
    const gezi_u256 left = product(out->y, out->y), right = right_side(out->x);

    return gezi_u256_sub(&x, gezi_sm2_p.value) != 0 && gezi_u256_sub(&y, gezi_sm2_p.value) != 0 &&
           memcmp(&left, &right, sizeof left) == 0;
}

/* p is 3 modulo 4, so a square's root is its power (p + 1) / 4. */
void gezi_sm2_recover_y_vartime(uint8_t y[32], const uint8_t x[32], unsigned parity)
{
    const gezi_u256 square = right_side(product(gezi_u256_load_big(x), r_squared));
    gezi_u256 exponent = gezi_sm2_p.value, root = one;

    gezi_u256_add(&exponent, plain_one);
    for (size_t i = 256; i-- > 2;) {
        root = product(root, root);
        root = scalar_bit(&exponent, i) != 0 ? product(root, square) : root;
    }
    root = product(root, plain_one);
    gezi_u256_store_big(y, (root.limb[0] & 1) == parity
                               ? root
                               : gezi_sub_modulo((gezi_u256){{0}}, root, gezi_sm2_p.value));
}
