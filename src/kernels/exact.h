/*
 * The contract of exact products in Z[x]/(x^256 + 1), by one NTT modulo a 25-bit prime (Zhang's
 * thesis, section 5.5). Only some back ends have it. All is constant time.
 */
#pragma once

#include "kernels/poly16.h"

typedef union {
    gezi_poly16 poly;
    int32_t opaque[GEZI_N];
} gezi_exact;

#if GEZI_RISCV
#define GEZI_HAS_EXACT (GEZI_CHOSEN != GEZI_PORTABLE)
#else
#define GEZI_HAS_EXACT false
#endif

/* Takes coefficients in [-4096, 4096]. in may be out's own polynomial. */
void gezi_exact_ntt(gezi_exact *out, const gezi_poly16 *in);

/* out = a b, or out + a b, for results of ntt. out may be a. */
void gezi_exact_multiply(gezi_exact *out, const gezi_exact *a, const gezi_exact *b, bool adds);

/*
 * The coefficients of a sum of products, modulo 2^16, if none exceeds 256 * 4096 * 12 in size.
 * in is lost, and out may be its polynomial.
 */
void gezi_exact_inverse(gezi_poly16 *out, gezi_exact *in);
