/* The parameters of CTRU and CNTR, whose ring is Z_3457[x]/(x^n - x^(n/2) + 1). */
#pragma once

#include "kernels/e8.h"
#include "kernels/trinomial.h"

enum { CTRU_Q = 3457, CTRU_PART_BYTES = GEZI_N / 8 * GEZI_TRINOMIAL_BITS };

typedef struct {
    size_t parts; /* n / 256: an element is that many arrays of 256 coefficients */
    size_t eta;
    size_t q2_bits;     /* q2, the modulus of a ciphertext, is 2^q2_bits */
    size_t secret_bits; /* of each coefficient of f in a private key */
    bool adds_noise;    /* as CTRU does; CNTR only rounds */
} ctru_params;

GEZI_INLINE size_t ctru_pk_len(const ctru_params *params)
{
    return params->parts * CTRU_PART_BYTES;
}

/* Of the packed f. A private key is that, the public key and z. */
GEZI_INLINE size_t ctru_secret_len(const ctru_params *params)
{
    return params->parts * GEZI_N / 8 * params->secret_bits;
}

GEZI_INLINE size_t ctru_ct_len(const ctru_params *params)
{
    return params->parts * GEZI_N / 8 * params->q2_bits;
}

GEZI_INLINE size_t ctru_message_len(const ctru_params *params)
{
    return params->parts * GEZI_E8_MESSAGE_BYTES;
}

/* The XOF's bytes for one element of noise. */
GEZI_INLINE size_t ctru_noise_len(const ctru_params *params)
{
    return 64 * params->eta * params->parts;
}
