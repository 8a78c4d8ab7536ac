/* Key generation, and the check of a private key that repeats part of it. */
#pragma once

#include "schemes/ml_dsa/products.h"

/* FIPS 204, Algorithm 6. */
void gezi_ml_dsa_keygen_internal(gezi_call *call, uint8_t *pk, uint8_t *sk, const uint8_t *xi);

/* Writes the pk that follows from sk's A_hat and s, and says whether sk's t0 and tr agree with it.
 */
bool gezi_ml_dsa_derive_and_check(gezi_call *call, uint8_t *pk, ml_dsa_matrix *a_hat,
                                  const uint8_t *sk);
