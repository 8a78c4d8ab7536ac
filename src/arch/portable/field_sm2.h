/* Arithmetic modulo SM2's prime on residues in Montgomery form, in portable C. */
#pragma once

#include "kernels/sm2.h"

static inline gezi_u256 fe_add(gezi_u256 a, gezi_u256 b)
{
    return gezi_add_modulo(a, b, (gezi_u256)SM2_P);
}

static inline gezi_u256 fe_sub(gezi_u256 a, gezi_u256 b)
{
    return gezi_sub_modulo(a, b, (gezi_u256)SM2_P);
}

static inline gezi_u256 fe_mul(gezi_u256 a, gezi_u256 b)
{
    return gezi_montgomery_multiply(&a, &b, &gezi_sm2_p);
}

static inline gezi_u256 fe_square(gezi_u256 a)
{
    return fe_mul(a, a);
}
