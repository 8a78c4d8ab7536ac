/* K-PKE, the encryption inside ML-KEM (FIPS 203, section 5). */
#pragma once

#include "schemes/lattice/output.h"
#include "schemes/ml_kem/params.h"

/*
 * Encryption and decryption take their keys in decoded form. Decoding depends on the key alone, so
 * it can begin before the message is known, and a prepared key does it only once.
 */
typedef struct {
    gezi_matrix t_hat;
    gezi_matrix a_hat_transposed;
} k_pke_encryption_key;

typedef struct {
    gezi_matrix s_hat;
} k_pke_decryption_key;

/* Algorithm 13, from line 2. Line 1 is gezi_ml_kem_start_seeds. */
void gezi_k_pke_keygen(gezi_call *call, gezi_output *ek, uint8_t *dk, const uint8_t *rho,
                       const uint8_t *sigma);

/* Algorithm 14, with lines 2 to 8 done by gezi_k_pke_decode_ek. */
void gezi_k_pke_encrypt(gezi_call *call, gezi_output *c, const k_pke_encryption_key *ek,
                        const uint8_t *m, const uint8_t *r);

/* Algorithm 15, with line 5 done by gezi_k_pke_decode_dk. */
void gezi_k_pke_decrypt(gezi_call *call, uint8_t *m, const k_pke_decryption_key *dk,
                        const uint8_t *c);

/* ---- Decoding keys. A workspace is GEZI_ALIGNED, and must last as long as its key ---- */

size_t gezi_k_pke_ek_workspace(const ml_kem_params *params);
size_t gezi_k_pke_dk_workspace(const ml_kem_params *params);

/* The key must then be used to encrypt, or be stored. */
void gezi_k_pke_decode_ek(gezi_call *call, k_pke_encryption_key *key, uint8_t *workspace,
                          const uint8_t *ek);

/* The same, with the modulus check of section 7.2. If ek fails that, there is no key. */
bool gezi_k_pke_check_and_decode_ek(gezi_call *call, k_pke_encryption_key *key, uint8_t *workspace,
                                    const uint8_t *ek);

void gezi_k_pke_decode_dk(gezi_call *call, k_pke_decryption_key *key, uint8_t *workspace,
                          const uint8_t *dk);

/* Writes the first rows of one of these keys' matrices, for a prepared key. */
void gezi_k_pke_store(gezi_call *call, gezi_ntt16 *out, const gezi_matrix *matrix, size_t rows);
