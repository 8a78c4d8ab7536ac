/* ML-DSA's side of schemes/sig.h. */
#pragma once

#include "schemes/ml_dsa/params.h"
#include "schemes/sig.h"

/*
 * A prepared key. The matrix is followed by the k transforms of t0 or of -t1 2^d, and then in a
 * private key by the l + k transforms of s.
 */
typedef struct {
    uint8_t tr[ML_DSA_HASH];
    uint8_t key[ML_DSA_HASH]; /* K, and padding that keeps the rest aligned */
    gezi_entry32 a_hat[];
} ml_dsa_prepared_key;

#define ML_DSA_PREPARED_T(k, l)                                                                    \
    (sizeof(ml_dsa_prepared_key) + (sizeof(gezi_entry32) * (k) * (l) + 63) / 64 * 64)
#define ML_DSA_PREPARED_PUBLIC(k, l) (ML_DSA_PREPARED_T(k, l) + sizeof(gezi_element32) * (k))
#define ML_DSA_PREPARED_PRIVATE(k, l)                                                              \
    (ML_DSA_PREPARED_PUBLIC(k, l) + sizeof(gezi_element16) * ((k) + (l)))

void gezi_ml_dsa_run(const void *params, gezi_sig_operation operation, gezi_sig_job *job,
                     size_t count, gezi_stack_mark *mark);
