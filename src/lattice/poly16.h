/*
 * Polynomials of 256 16-bit coefficients, and the contract of the kernels that need no modulus.
 * All are constant time. An output may be the same object as an input.
 */
#pragma once

#include "base/backend.h"

enum { GEZI_N = 256, GEZI_MAX_ETA = 3 };

/* Coefficients in natural order, as any representatives that the next kernel accepts. */
typedef struct {
    int16_t c[GEZI_N];
} gezi_poly16;

/* Plain sums and differences. The results must fit 16 bits. */
typedef void gezi_poly16_combine(gezi_poly16 *out, const gezi_poly16 *a, const gezi_poly16 *b);

/*
 * The centred binomial distribution, from 64 eta bytes (FIPS 203, Algorithm 8).
 * 1 <= eta <= GEZI_MAX_ETA, and out is in [-eta, eta].
 */
typedef void gezi_poly16_binomial(gezi_poly16 *out, const uint8_t *bytes, size_t eta);

#define GEZI_POLY16(X, prefix)                                                                     \
    X(gezi_poly16_combine, add, prefix)                                                            \
    X(gezi_poly16_combine, sub, prefix)                                                            \
    X(gezi_poly16_binomial, binomial, prefix)

typedef struct {
    GEZI_POLY16(GEZI_MEMBER, )
} gezi_poly16_kernels;

extern const gezi_poly16_kernels gezi_poly16_backends[GEZI_BACKENDS];
GEZI_POLY16(GEZI_DECLARE, gezi_poly16_portable)
