/* K-PKE, the encryption inside ML-KEM (FIPS 203, section 5). */
#pragma once

#include "schemes/ct_sink.h"
#include "schemes/ml_kem/matrix.h"

typedef struct {
    ml_kem_matrix a_transposed;
    ml_kem_matrix t;
} k_pke_public;

/*
 * Algorithm 13, from line 3. Feeds ek to a stream as its rows appear, so that H(ek)
 * starts early.
 */
void gezi_k_pke_keygen(ml_kem_call *call, uint8_t *ek, uint8_t *dk, gezi_stream *ek_hash,
                       const uint8_t *rho, const uint8_t *sigma);

/* Algorithm 14, from line 9. */
void gezi_k_pke_encrypt(ml_kem_call *call, gezi_ct_sink *sink, const k_pke_public *key,
                        const uint8_t *m, const uint8_t *r);

/* Algorithm 15. */
void gezi_k_pke_decrypt(ml_kem_call *call, uint8_t *m, const ml_kem_matrix *s, const uint8_t *c);
