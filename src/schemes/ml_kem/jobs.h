/* ML-KEM's side of schemes/kem.h. */
#pragma once

#include "schemes/kem.h"
#include "schemes/ml_kem/params.h"

/* A prepared key. Its rows are the transpose of A_hat, then t_hat, then in a private key s_hat. */
typedef struct {
    uint8_t h[ML_KEM_SEED];
    uint8_t z[ML_KEM_SEED]; /* unused in a public key */
    gezi_ntt16 rows[];
} ml_kem_prepared_key;

#define ML_KEM_PREPARED_PUBLIC(k)                                                                  \
    (sizeof(ml_kem_prepared_key) + sizeof(gezi_ntt16) * (k) * ((k) + 1))
#define ML_KEM_PREPARED_PRIVATE(k) (ML_KEM_PREPARED_PUBLIC(k) + sizeof(gezi_ntt16) * (k))

extern gezi_kem_function *const gezi_ml_kem_functions[GEZI_KEM_OPERATIONS];
