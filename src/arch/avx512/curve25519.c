/*
 * Chooses between the kernels for eight items and those for one. Eight lanes cost the same however
 * few are used, so a small batch is faster item by item.
 */
#include "arch/x86/kernels.h"
#include "arch/x86/wake.h"

void gezi_curve25519_avx512_wake(void)
{
    wake_multipliers512();
}

void gezi_curve25519_avx512_ladder(gezi_curve25519_point *out, const gezi_u256 *scalars,
                                   const gezi_u256 *u, size_t count)
{
    if (count > 3) {
        gezi_curve25519_x8_ladder(out, scalars, u, count);
    }
    for (size_t n = 0; count <= 3 && n < count; n++) {
        if (gezi_cpu_get().zen5) {
            gezi_curve25519_zen5_ladder(&out[n], &scalars[n], &u[n]);
        } else {
            gezi_curve25519_x4_ladder(&out[n], &scalars[n], &u[n]);
        }
    }
}

void gezi_curve25519_avx512_base(gezi_curve25519_point *out, const gezi_u256 *scalars, size_t count)
{
    if (count > 4) {
        gezi_curve25519_x8_base(out, scalars, count);
    }
    for (size_t n = 0; count <= 4 && n < count; n++) {
        gezi_curve25519_x8_base_alone(&out[n], &scalars[n]);
    }
}

void gezi_curve25519_avx512_evaluate_vartime(gezi_curve25519_point *out,
                                             const gezi_curve25519_sum *sums, size_t count)
{
    if (count > 4) {
        gezi_curve25519_x8_evaluate_vartime(out, sums, count);
    }
    for (size_t n = 0; count <= 4 && n < count; n++) {
        gezi_curve25519_x4_evaluate_vartime(&out[n], &sums[n]);
    }
}

void gezi_curve25519_avx512_decode_vartime(gezi_curve25519_point *out, const gezi_u256 *encoded,
                                           size_t count)
{
    if (count > 1) {
        gezi_curve25519_avx2_decode_with_vartime(
            out, encoded, count, count > 4 ? gezi_curve25519_x8_powers : gezi_curve25519_x4_powers);
    } else {
        gezi_curve25519_avx2_decode_vartime(out, encoded, count);
    }
}
