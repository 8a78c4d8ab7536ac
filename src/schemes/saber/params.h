/* The parameters of Saber and Saber+. */
#pragma once

#include "kernels/poly16.h"
#include "schemes/fo/fo.h"

enum {
    SABER_MAX_L = 4,
    SABER_Q_BITS = 13, /* q = 2^13 */
    SABER_P_BITS = 10, /* p = 2^10 */
    SABER_P_BYTES = GEZI_N / 8 * SABER_P_BITS,
    SABER_ENTRY_BYTES = GEZI_N / 8 * SABER_Q_BITS
};

/* The next three enums have disjoint values, so that params.c can refuse a mix-up in a row. */

/* How the entries of the matrix are cut from SHAKE128's output. Saber+ differs from Saber here. */
typedef enum {
    SABER_ONE_STREAM = 100, /* from XOF(rho), one after another */
    SABER_PAIRED,           /* from XOF(rho), with five whole blocks for each two entries */
    SABER_STREAM_PER_ENTRY  /* from XOF(rho || i || j) */
} saber_matrix_layout;

/* And how the polynomials of a secret are. layout.c has the offsets. */
typedef enum {
    SABER_CONTIGUOUS = 110,
    SABER_SKIP_BLOCK_ENDS, /* each half of a polynomial starts a new block */
    SABER_SKIP_BEFORE_SECOND,
    SABER_SKIP_BEFORE_THIRD
} saber_secret_layout;

/* What the streamed schedule keeps while it encrypts (Zhang's thesis, section 5.5.4). */
typedef enum {
    SABER_KEEP_BYTES = 120, /* strategy 1: the packed secret, transformed again for each row */
    SABER_KEEP_TRANSFORMS,  /* strategy 2: the transforms of the secret */
    SABER_KEEP_SUMS         /* strategy 3: the sums of all rows, going column by column */
} saber_strategy;

typedef struct {
    gezi_fo_params fo;
    size_t l;
    size_t mu;          /* secrets lie in [-mu / 2, mu / 2] */
    size_t t_bits;      /* T = 2^t_bits, the modulus of a ciphertext's last part */
    size_t secret_bits; /* of each coefficient in a private key */
    saber_matrix_layout matrix;
    saber_secret_layout keygen_secret, encrypt_secret;
    saber_strategy strategy;
} saber_params;

extern const gezi_fo_encryption gezi_saber_encryption;
