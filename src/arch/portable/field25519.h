/*
 * Arithmetic modulo 2^255 - 19 on any numbers below 2^256, in portable C. It reduces by the fact
 * that 2^256 is 38 modulo that prime.
 */
#pragma once

#include "base/u256.h"

/* a + 2^256 top, for top < 2^20. After a second carry a is small, so there is no third. */
GEZI_INLINE gezi_u256 fold(gezi_u256 a, gezi_limb top)
{
    const gezi_limb carry = gezi_u256_add(&a, (gezi_u256){{38 * top}});

    a.limb[0] += 38 * carry;
    return a;
}

static inline gezi_u256 fe_add(gezi_u256 a, gezi_u256 b)
{
    const gezi_limb carry = gezi_u256_add(&a, b);

    return fold(a, carry);
}

static inline gezi_u256 fe_sub(gezi_u256 a, gezi_u256 b)
{
    gezi_limb borrow = gezi_u256_sub(&a, b);

    borrow = gezi_u256_sub(&a, (gezi_u256){{38 * borrow}});
    a.limb[0] -= 38 * borrow;
    return a;
}

static GEZI_NOINLINE gezi_u256 fe_mul(gezi_u256 a, gezi_u256 b)
{
    gezi_limb sum[2 * GEZI_LIMBS] = {0};

    EACH_LIMB (i) {
        sum[i + GEZI_LIMBS] = gezi_limbs_add_product(&sum[i], b.limb, a.limb[i]);
    }
    memcpy(a.limb, sum, sizeof a);
    const gezi_limb top = gezi_limbs_add_product(a.limb, &sum[GEZI_LIMBS], 38);

    return fold(a, top);
}

GEZI_INLINE gezi_u256 fe_square(gezi_u256 a)
{
    return fe_mul(a, a);
}

/* By (A - 2) / 4, for the curve's A = 486662. */
GEZI_INLINE gezi_u256 fe_mul_a24(gezi_u256 a)
{
    gezi_u256 low = {{0}};
    const gezi_limb top = gezi_limbs_add_product(low.limb, a.limb, 121665);

    return fold(low, top);
}
