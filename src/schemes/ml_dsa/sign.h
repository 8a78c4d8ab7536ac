/* FIPS 204, Algorithm 7. */
#pragma once

#include "schemes/ml_dsa/products.h"
#include "schemes/sig.h"

/* The results of lines 1 to 5. They depend on sk alone, so a prepared key stores them. */
typedef struct {
    const uint8_t *key, *tr; /* K and tr */
    ml_dsa_secret s_hat;
    ml_dsa_vector t0_hat;
    ml_dsa_matrix a_hat;
} ml_dsa_signing_key;

size_t gezi_ml_dsa_signing_key_workspace(const ml_dsa_params *params);

/* Lines 1 to 5. Fails if s is out of range. The workspace must last as long as the key. */
bool gezi_ml_dsa_decode_sk(gezi_call *call, ml_dsa_signing_key *key, uint8_t *workspace,
                           const uint8_t *sk);

/* Lines 6 to 34. Fails if no attempt succeeds, which takes an invalid key. It abandons the
 * hashes for later attempts, so the call can start no others afterwards. */
bool gezi_ml_dsa_sign_internal(gezi_call *call, uint8_t *signature, ml_dsa_signing_key *key,
                               const gezi_sig_message *message, const uint8_t *rnd);
