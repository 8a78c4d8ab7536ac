/*
 * Textbook ring-LWE encryption (Lyubashevsky, Peikert and Regev), for study. It resists only
 * passive attackers: whoever can ask for decryptions learns the key, and an altered ciphertext
 * gives an altered message with no error. Nothing checks that the parameters are secure. To protect
 * data, use ML-KEM.
 *
 * Elements are packed as in modular.h, with all their bits. A public key is g and g s + e, and a
 * private key is s. A ciphertext is the message's length, in 8 little-endian bytes, and then for
 * each n bits z of it the pair g r + e1 and (g s + e) r + e2 + floor(q / 2) z.
 */
#ifndef GEZI_RLWE_H
#define GEZI_RLWE_H

#include <gezi/sample.h>

/* Immutable, so threads may share it. Only gezi_rlwe_create makes one. */
typedef struct {
    size_t pk_len, sk_len;
    size_t work_len;     /* of the workspace that a call needs, and wipes */
    double log2_failure; /* as from gezi_rlwe_log2_failure */
} gezi_rlwe;

/* log2 of an upper bound on the chance that one block of n bits decrypts wrongly. At most 0. */
GEZI_CHECKED gezi_status gezi_rlwe_log2_failure(double *log2_failure, size_t n, uint64_t q,
                                                double sigma);

/* Allocates. Fails with GEZI_ERR_FAILURE_RATE if that bound is above max_log2_failure. */
GEZI_CHECKED gezi_status gezi_rlwe_create(gezi_rlwe **rlwe, size_t n, uint64_t q, double sigma,
                                          double max_log2_failure);
GEZI_API void gezi_rlwe_free(gezi_rlwe *rlwe);

/* 0 if it would not fit a size_t. */
GEZI_API size_t gezi_rlwe_ciphertext_len(const gezi_rlwe *rlwe, size_t msg_len);

/* Fails with GEZI_ERR_CIPHERTEXT if ct_len is not what the ciphertext's header implies. */
GEZI_CHECKED gezi_status gezi_rlwe_message_len(const gezi_rlwe *rlwe, size_t *msg_len,
                                               const uint8_t *ct, size_t ct_len);

GEZI_CHECKED gezi_status gezi_rlwe_keygen(const gezi_rlwe *rlwe, uint8_t *pk, size_t pk_len,
                                          uint8_t *sk, size_t sk_len, gezi_sampler *sampler,
                                          void *work, size_t work_len);
GEZI_CHECKED gezi_status gezi_rlwe_encrypt(const gezi_rlwe *rlwe, uint8_t *ct, size_t ct_len,
                                           const uint8_t *msg, size_t msg_len, const uint8_t *pk,
                                           size_t pk_len, gezi_sampler *sampler, void *work,
                                           size_t work_len);
GEZI_CHECKED gezi_status gezi_rlwe_decrypt(const gezi_rlwe *rlwe, uint8_t *msg, size_t msg_len,
                                           const uint8_t *ct, size_t ct_len, const uint8_t *sk,
                                           size_t sk_len, void *work, size_t work_len);

#endif
