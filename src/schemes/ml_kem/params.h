/* The parameters of ML-KEM (FIPS 203, Table 2), and the lengths that follow from them (Table 3). */
#pragma once

#include "schemes/lattice/module.h"

enum {
    ML_KEM_Q = 3329,
    ML_KEM_SEED = 32 /* the length of each seed and hash: d, z, rho, sigma, m, r, h and K */
};

typedef struct {
    uint8_t k, eta1, eta2, du, dv;
} ml_kem_params;

/* 384 k: the length of an encoded vector, which is dk_PKE, and ek without rho. */
GEZI_INLINE size_t ml_kem_vector_len(const ml_kem_params *params)
{
    return (size_t)params->k * GEZI_Q3329_BYTES;
}

GEZI_INLINE size_t ml_kem_ek_len(const ml_kem_params *params)
{
    return ml_kem_vector_len(params) + ML_KEM_SEED;
}

GEZI_INLINE size_t ml_kem_c_len(const ml_kem_params *params)
{
    return params->k * gezi_packed_len(params->du) + gezi_packed_len(params->dv);
}
