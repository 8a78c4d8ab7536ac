/* The encryption inside CTRU and CNTR, over Z_3457[x]/(x^n - x^(n/2) + 1). */
#pragma once

#include "kernels/e8.h"
#include "kernels/trinomial.h"
#include "schemes/ct_sink.h"
#include "schemes/research.h"

typedef struct {
    size_t parts; /* n / 256 */
    size_t eta, q2_bits, secret_bits;
    bool adds_noise; /* as CTRU does; CNTR only rounds */
} ctru_params;

typedef struct {
    const ctru_params *params;
    gezi_sponge sponge;
    gezi_stack_mark stack;
} ctru_call;

enum { CTRU_PART_BYTES = GEZI_N / 8 * GEZI_TRINOMIAL_BITS };

/* The bytes of one polynomial's noise. */
static inline size_t ctru_noise_len(const ctru_params *params)
{
    return 64 * params->eta * params->parts;
}

/* A key's bytes; or where those are NULL, the transforms that were prepared from them. */
typedef struct {
    const uint8_t *pk, *secret;
    const gezi_element16 *h_hat, *f_hats; /* f modulo 3457, and then modulo 7681 */
} ctru_key;

/* From the noise of f and g. Fails if f has no inverse. */
bool gezi_ctru_keygen(ctru_call *call, uint8_t *pk, uint8_t *secret, const uint8_t *noise);

/* These return whether the bytes are in range. Their output may be NULL, for that alone. */
bool gezi_ctru_open_public(ctru_call *call, gezi_element16 *h_hat, const uint8_t *pk);
bool gezi_ctru_open_secret(ctru_call *call, gezi_element16 *f_hats, const uint8_t *secret);

/* So do these. */
bool gezi_ctru_encrypt(ctru_call *call, gezi_ct_sink *sink, const ctru_key *key, const uint8_t *m,
                       const uint8_t *noise);
bool gezi_ctru_decrypt(ctru_call *call, uint8_t *m, const ctru_key *key, const uint8_t *ct);
