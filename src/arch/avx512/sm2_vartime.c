/*
 * Chooses how a point is multiplied by a public scalar. Lanes cannot skip their zero digits
 * separately, so they save nothing over a secret one. The scalar code can, and on Zen 5 that makes
 * it faster than four lanes for one point.
 */
#include "arch/x86/kernels.h"

void gezi_sm2_avx512_multiply_vartime(gezi_sm2_point *out, const gezi_u256 *scalars,
                                      const gezi_sm2_affine *points, size_t count)
{
    const bool is_zen5 = gezi_cpu_get().zen5;

    if (is_zen5 && count <= 2) {
        gezi_sm2_avx2_multiply_vartime(out, scalars, points, count);
    } else {
        gezi_sm2_avx512_multiply(out, scalars, points, count);
    }
}
