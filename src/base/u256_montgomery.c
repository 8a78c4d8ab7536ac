/* Montgomery multiplication modulo any odd number of 256 bits. */
#include "base/u256.h"

/* Each step adds the multiple of the modulus that clears one more low limb. */
gezi_u256 gezi_montgomery_multiply(const gezi_u256 *a, const gezi_u256 *b,
                                   const gezi_modulus *modulus)
{
    gezi_limb sum[2 * GEZI_LIMBS] = {0};
    gezi_wide top = 0;
    gezi_u256 result;

    EACH_LIMB (i) {
        top += gezi_limbs_add_product(&sum[i], b->limb, a->limb[i]);
        top +=
            gezi_limbs_add_product(&sum[i], modulus->value.limb, (0 - sum[i]) * modulus->inverse);
        sum[i + GEZI_LIMBS] = (gezi_limb)top;
        top >>= GEZI_LIMB_BITS;
    }
    memcpy(result.limb, &sum[GEZI_LIMBS], sizeof result);
    gezi_u256 less = result;
    const gezi_limb borrow = gezi_u256_sub(&less, modulus->value);

    return gezi_u256_select(less, result, gezi_limb_mask(borrow & ~(gezi_limb)top));
}
