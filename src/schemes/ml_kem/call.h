/* What every part of ML-KEM is told: the parameter set, and the state of the call in progress. */
#pragma once

#include "base/wipe.h"
#include "hash/sponge.h"

#define POLY(kernel) GEZI_KERNEL(poly16, kernel)
#define RING(kernel) GEZI_KERNEL(q3329, kernel)

/* The length of each seed and hash: d, z, rho, sigma, m, r, h and K. */
enum { ML_KEM_SEED = 32 };

/* FIPS 203, Table 2. */
typedef struct {
    size_t k;
    size_t eta1;
    size_t eta2;
    size_t du;
    size_t dv;
} ml_kem_params;

typedef struct {
    const ml_kem_params *params;
    gezi_sponge sponge;
    gezi_stack_mark stack;
} ml_kem_call;
