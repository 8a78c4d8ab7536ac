/* What every part of ML-DSA is told: the parameter set, the layouts and the call in progress. */
#pragma once

#include "hash/sponge.h"
#include "kernels/ring16.h"
#include "kernels/ring32.h"
#include "kernels/rounding.h"
#include "schemes/sig.h"

#define CODING(kernel) GEZI_KERNEL(coding, kernel)
#define RING(kernel) GEZI_KERNEL(q8380417, kernel)
#define SMALL_RING(kernel) GEZI_KERNEL(q3329, kernel)
#define ROUNDING(kernel) GEZI_KERNEL(rounding, kernel)

/* The lengths of xi, rho, K and rnd; and of rho', rho'', tr, mu and the longest c~. */
enum { ML_DSA_SEED = 32, ML_DSA_HASH = 64 };

/* FIPS 204, Table 1. */
typedef struct {
    size_t k, l;
    size_t tau;
    size_t omega;
    size_t c_tilde_len;
    gezi_coding s; /* its offset is eta */
    gezi_coding z; /* its offset is gamma1 */
    gezi_rounding rounding;
} ml_dsa_params;

typedef struct {
    const ml_dsa_params *params;
    gezi_stack_mark *stack;
    gezi_sponge sponge;
} ml_dsa_call;

#define ML_DSA_T0 ((gezi_coding){1 << (GEZI_DROPPED_BITS - 1), GEZI_DROPPED_BITS, 0})
#define ML_DSA_MINUS_T1 ((gezi_coding){0, GEZI_T1_BITS, GEZI_DROPPED_BITS}) /* times 2^d */

GEZI_INLINE int32_t ml_dsa_beta(const ml_dsa_params *params)
{
    return (int32_t)params->tau * params->s.offset;
}

GEZI_INLINE size_t ml_dsa_w1_row_len(const ml_dsa_params *params)
{
    return GEZI_N / 8 * params->rounding.bits;
}

/* pk is rho and t1. */
GEZI_INLINE size_t ml_dsa_pk_len(const ml_dsa_params *params)
{
    return ML_DSA_SEED + params->k * gezi_coded_len(ML_DSA_MINUS_T1);
}

/* sk is rho, K, tr, s1, s2 and t0. s1 and s2 count as one vector s. */
enum { ML_DSA_SK_KEY = 32, ML_DSA_SK_TR = 64, ML_DSA_SK_S = 128 };

GEZI_INLINE size_t ml_dsa_sk_t0(const ml_dsa_params *params)
{
    return ML_DSA_SK_S + (params->l + params->k) * gezi_coded_len(params->s);
}

/* A signature is c~, z and the hint. */
GEZI_INLINE size_t ml_dsa_z_len(const ml_dsa_params *params)
{
    return params->l * gezi_coded_len(params->z);
}

/* A prepared key. After the matrix come t0 or -t1 2^d, and then in a private key s. */
typedef struct {
    uint8_t tr[ML_DSA_HASH];
    uint8_t key[ML_DSA_HASH]; /* K, and padding that keeps the rest aligned */
    gezi_entry32 matrix[];
} ml_dsa_prepared;

#define ML_DSA_T_OFFSET(k, l)                                                                      \
    (sizeof(ml_dsa_prepared) + (sizeof(gezi_entry32) * (k) * (l) + 63) / 64 * 64)
#define ML_DSA_PUBLIC_SIZE(k, l) (ML_DSA_T_OFFSET(k, l) + sizeof(gezi_element32) * (k))
#define ML_DSA_PRIVATE_SIZE(k, l) (ML_DSA_PUBLIC_SIZE(k, l) + sizeof(gezi_element16) * ((k) + (l)))

GEZI_INLINE gezi_element32 *ml_dsa_prepared_t(const ml_dsa_params *params, const void *key)
{
    return (gezi_element32 *)((uint8_t *)key + ML_DSA_T_OFFSET(params->k, params->l));
}

GEZI_INLINE gezi_element16 *ml_dsa_prepared_s(const ml_dsa_params *params, const void *key)
{
    return (gezi_element16 *)(ml_dsa_prepared_t(params, key) + params->k);
}

typedef gezi_status ml_dsa_function(const void *params, const gezi_sig_job *job,
                                    gezi_stack_mark *mark);

ml_dsa_function gezi_ml_dsa_keygen, gezi_ml_dsa_public_key, gezi_ml_dsa_prepare_public,
    gezi_ml_dsa_prepare_private, gezi_ml_dsa_sign, gezi_ml_dsa_sign_prepared, gezi_ml_dsa_verify,
    gezi_ml_dsa_verify_prepared;
