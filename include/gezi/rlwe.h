/*
 * Textbook ring-LWE encryption (Lyubashevsky, Peikert and Regev), for study only. To protect data,
 * use ML-KEM.
 *
 * It resists only passive attackers. Anyone who can ask for decryptions can learn the key, and an
 * altered ciphertext decrypts to an altered message with no error. Nothing checks that the
 * parameters are secure.
 *
 * Ring elements are packed as by gezi_mod_pack, with all their bits. Below, g is a uniform element,
 * and s, r and the e's are Gaussian noise.
 *  - A private key is s.
 *  - A public key is g followed by p = g*s + e.
 *  - A ciphertext starts with the message's length, in 8 little-endian bytes. Then, for each block
 *    z of n message bits, it holds g*r + e1 followed by p*r + e2 + floor(q / 2)*z.
 */
#ifndef GEZI_RLWE_H
#define GEZI_RLWE_H

#include <gezi/sample.h>

/* A parameter set. Only gezi_rlwe_create makes one. It never changes, so threads may share it. */
typedef struct {
    size_t pk_len, sk_len;
    size_t work_len;     /* bytes of scratch memory that a call needs; the call wipes them */
    double log2_failure; /* the result of gezi_rlwe_log2_failure */
} gezi_rlwe;

/*
 * Computes log2 of an upper bound on the probability that one block of n bits decrypts wrongly,
 * where sigma is the width of the noise. The result is at most 0.
 */
GEZI_CHECKED gezi_status gezi_rlwe_log2_failure(double *log2_failure, size_t n, uint64_t q,
                                                double sigma);

/*
 * Allocates a parameter set, to be released with gezi_rlwe_free. Fails with GEZI_ERR_FAILURE_RATE
 * if the bound above exceeds max_log2_failure.
 */
GEZI_CHECKED gezi_status gezi_rlwe_create(gezi_rlwe **rlwe, size_t n, uint64_t q, double sigma,
                                          double max_log2_failure);
GEZI_API void gezi_rlwe_free(gezi_rlwe *rlwe);

/* Returns the length of the ciphertext of a message, or 0 if that would not fit in a size_t. */
GEZI_API size_t gezi_rlwe_ciphertext_len(const gezi_rlwe *rlwe, size_t msg_len);

/*
 * Reads the message's length from the start of a ciphertext. Fails with GEZI_ERR_CIPHERTEXT if
 * ct_len does not match that length.
 */
GEZI_CHECKED gezi_status gezi_rlwe_message_len(const gezi_rlwe *rlwe, size_t *msg_len,
                                               const uint8_t *ct, size_t ct_len);

/*
 * Generates a key pair with randomness from the sampler. In these three calls, `work` is scratch
 * memory of at least rlwe->work_len bytes.
 */
GEZI_CHECKED gezi_status gezi_rlwe_keygen(const gezi_rlwe *rlwe, uint8_t *pk, size_t pk_len,
                                          uint8_t *sk, size_t sk_len, gezi_sampler *sampler,
                                          void *work, size_t work_len);

/* Encrypts with randomness from the sampler. ct_len comes from gezi_rlwe_ciphertext_len. */
GEZI_CHECKED gezi_status gezi_rlwe_encrypt(const gezi_rlwe *rlwe, uint8_t *ct, size_t ct_len,
                                           const uint8_t *msg, size_t msg_len, const uint8_t *pk,
                                           size_t pk_len, gezi_sampler *sampler, void *work,
                                           size_t work_len);

/* Decrypts. msg_len comes from gezi_rlwe_message_len. */
GEZI_CHECKED gezi_status gezi_rlwe_decrypt(const gezi_rlwe *rlwe, uint8_t *msg, size_t msg_len,
                                           const uint8_t *ct, size_t ct_len, const uint8_t *sk,
                                           size_t sk_len, void *work, size_t work_len);

#endif
