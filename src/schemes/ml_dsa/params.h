/* The parameters of ML-DSA (FIPS 204, Table 1), and the encodings of section 7.2. */
#pragma once

#include "kernels/ring16.h"
#include "kernels/ring32.h"
#include "kernels/rounding.h"

#define CODING(kernel) GEZI_KERNEL(coding, kernel)
#define RING(kernel) GEZI_KERNEL(q8380417, kernel)
#define ROUNDING(kernel) GEZI_KERNEL(rounding, kernel)

enum {
    ML_DSA_SEED = 32, /* the length of xi, rho, K and rnd */
    ML_DSA_HASH = 64  /* of rho', rho'', tr and mu, and at most of c~ */
};

typedef struct {
    size_t k, l;
    size_t tau;
    size_t omega;
    int32_t eta, beta, gamma1, gamma2;
    size_t c_tilde_len; /* lambda / 4 */

    /* The same parameters, in the form that kernels take. */
    gezi_coding s_coding;   /* BitPack(s, eta, eta) */
    gezi_coding z_coding;   /* BitPack(z, gamma1 - 1, gamma1), which is also ExpandMask's for y */
    gezi_rounding rounding; /* Decompose, by gamma2 */
} ml_dsa_params;

/* BitPack(t0, 2^(d-1) - 1, 2^(d-1)). */
#define ML_DSA_T0 ((gezi_coding){.offset = 1 << (GEZI_DROPPED_BITS - 1), .bits = GEZI_DROPPED_BITS})

/* Reads the packed t1 as -t1 2^d, which is the form that verification needs. */
#define ML_DSA_MINUS_T1_SCALED ((gezi_coding){.bits = GEZI_T1_BITS, .shift = GEZI_DROPPED_BITS})

/* The challenge c is kept packed, as 1 - c in two bits. */
#define ML_DSA_C ((gezi_coding){.offset = 1, .bits = 2})

enum {
    ML_DSA_T0_BYTES = GEZI_N / 8 * GEZI_DROPPED_BITS,
    ML_DSA_T1_BYTES = GEZI_N / 8 * GEZI_T1_BITS
};

/* w1Encode (Algorithm 28), of one element. */
GEZI_INLINE size_t ml_dsa_w1_len(const ml_dsa_params *params)
{
    return GEZI_N / 8 * params->rounding.bits;
}

/* pkEncode (Algorithm 22): pk = rho || t1. */
enum { ML_DSA_PK_RHO = 0, ML_DSA_PK_T1 = 32 };

GEZI_INLINE size_t ml_dsa_pk_len(const ml_dsa_params *params)
{
    return ML_DSA_PK_T1 + params->k * ML_DSA_T1_BYTES;
}

/* skEncode (Algorithm 24): sk = rho || K || tr || s1 || s2 || t0. s is s1 followed by s2. */
enum { ML_DSA_SK_RHO = 0, ML_DSA_SK_K = 32, ML_DSA_SK_TR = 64, ML_DSA_SK_S = 128 };

GEZI_INLINE size_t ml_dsa_sk_t0(const ml_dsa_params *params)
{
    return ML_DSA_SK_S + (params->l + params->k) * gezi_coded_len(params->s_coding);
}

/* sigEncode (Algorithm 26): a signature is c~ || z || h. */
GEZI_INLINE size_t ml_dsa_z_len(const ml_dsa_params *params)
{
    return params->l * gezi_coded_len(params->z_coding);
}
