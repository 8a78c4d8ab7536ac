/*
 * Saber's products of a matrix and a secret vector. There are two schedules, and the build picks
 * one:
 *
 * - product_buffered.c expands the matrix ahead of its use, and sums in the transform domain.
 * - product_streamed.c reads each entry from its stream when it is needed, and keeps as little as
 *   the parameter set's strategy allows.
 *
 * Results are modulo 2^16, of which the caller takes the bits that it needs.
 */
#pragma once

#include "kernels/coding.h"
#include "schemes/saber/arithmetic.h"
#include "schemes/saber/params.h"

size_t gezi_saber_matrix_workspace(const void *params);
void gezi_saber_start_matrix(gezi_call *call, const gezi_fo_key *key);

/* Writes the transforms of A, row after row, and then those of b. */
void gezi_saber_prepare(gezi_call *call, void *out, const gezi_fo_key *key);

/* A product in progress. It lives in a GEZI_ALIGNED workspace, of the size that is asked for. */
typedef struct saber_product saber_product;

/*
 * Begins A^T s, where s is sampled from sigma and also written to `secret`. The public key's
 * buffer, and as many bytes after the secret, may be used as temporary memory. Writing row 0 to the
 * start of the public key, and the other rows after it, does no harm.
 */
size_t gezi_saber_keygen_workspace(const saber_params *params);
saber_product *gezi_saber_begin_keygen(gezi_call *call, void *workspace, uint8_t *pk,
                                       uint8_t *secret, const gezi_fo_key *key,
                                       const uint8_t *sigma);

/* Begins A s', with b^T s' as one more row, where s' is sampled from the coins. */
size_t gezi_saber_encrypt_workspace(const saber_params *params);
saber_product *gezi_saber_begin_encrypt(gezi_call *call, void *workspace, const gezi_fo_key *key,
                                        const uint8_t *coins);

/* Row i, which the caller may change until it asks for the next. Rows are asked for in order. */
gezi_poly16 *gezi_saber_row(gezi_call *call, saber_product *product, size_t i);

/* out = b'^T s, from the packed b' of a ciphertext and the packed s of a private key. Returns
 * whether s is in range, as saber_unpack_secret does. */
bool gezi_saber_inner_product(gezi_call *call, gezi_poly16 *out, const uint8_t *b_prime,
                              const uint8_t *s);

/* ---- Steps that both schedules share. Polynomials come out centred ---- */

GEZI_INLINE void saber_unpack(gezi_poly16 *out, const uint8_t *vector, size_t bits, size_t j)
{
    GEZI_KERNEL(coding, unpack_shifted)(out, vector + j * (GEZI_N / 8) * bits, bits, 0);
}

/*
 * Unpacks s[j] from a private key, and returns whether it is in range, which is still secret. A
 * 13-bit secret beyond mu / 2 might not multiply exactly. Any 4-bit secret does, since b' has only
 * 10 bits.
 */
static inline bool saber_unpack_secret(const saber_params *params, gezi_poly16 *out,
                                       const uint8_t *s, size_t j)
{
    const int16_t bound = (int16_t)(params->secret_bits == 4 ? 8 : params->mu / 2);
    int16_t signs = 0; /* turns negative if a coefficient is out of range */

    saber_unpack(out, s, params->secret_bits, j);
    for (size_t i = 0; i < GEZI_N; i++) {
        signs = (int16_t)(signs | (bound - out->c[i]) | (bound + out->c[i]));
    }
    return signs >= 0;
}

GEZI_INLINE void saber_pack(uint8_t *vector, const gezi_poly16 *in, size_t bits, size_t j)
{
    GEZI_KERNEL(coding, pack_shifted)(vector + j * (GEZI_N / 8) * bits, in, bits, 0, 0);
}

GEZI_INLINE const saber_element *saber_prepared_entry(const saber_params *params,
                                                      const gezi_fo_key *key, size_t i, size_t j)
{
    return (const saber_element *)key->bytes + i * params->l + j;
}
