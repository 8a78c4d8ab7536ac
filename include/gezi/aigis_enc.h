/*
 * Aigis-enc, a KEM for research, for the calls of kem.h.
 *
 * Each parameter set comes in two versions, one that hashes with SHAKE and one with SM3. They have
 * the same sizes, but a key of one does not work with the other. The seed is d, from which the key
 * pair is derived, followed by z, the secret for implicit rejection.
 */
#ifndef GEZI_AIGIS_ENC_H
#define GEZI_AIGIS_ENC_H

#include <gezi/kem.h>

GEZI_API const gezi_kem gezi_aigis_enc_1;
GEZI_API const gezi_kem gezi_aigis_enc_2;
GEZI_API const gezi_kem gezi_aigis_enc_3;
GEZI_API const gezi_kem gezi_aigis_enc_4;
GEZI_API const gezi_kem gezi_aigis_enc_1_sm3;
GEZI_API const gezi_kem gezi_aigis_enc_2_sm3;
GEZI_API const gezi_kem gezi_aigis_enc_3_sm3;
GEZI_API const gezi_kem gezi_aigis_enc_4_sm3;

#define GEZI_AIGIS_ENC_SS_BYTES 32
#define GEZI_AIGIS_ENC_SEED_BYTES 64
#define GEZI_AIGIS_ENC_COINS_BYTES 32

/* Exact lengths, and upper bounds on the size of a prepared key, named as in ml_kem.h. */

#define GEZI_AIGIS_ENC_1_PK_BYTES 672
#define GEZI_AIGIS_ENC_1_SK_BYTES 1568
#define GEZI_AIGIS_ENC_1_CT_BYTES 736
#define GEZI_AIGIS_ENC_1_PUBLIC_SIZE 3328
#define GEZI_AIGIS_ENC_1_PRIVATE_SIZE 4352

#define GEZI_AIGIS_ENC_2_PK_BYTES 896
#define GEZI_AIGIS_ENC_2_SK_BYTES 2208
#define GEZI_AIGIS_ENC_2_CT_BYTES 992
#define GEZI_AIGIS_ENC_2_PUBLIC_SIZE 6400
#define GEZI_AIGIS_ENC_2_PRIVATE_SIZE 7680

#define GEZI_AIGIS_ENC_3_PK_BYTES 992
#define GEZI_AIGIS_ENC_3_SK_BYTES 2304
#define GEZI_AIGIS_ENC_3_CT_BYTES 1056
#define GEZI_AIGIS_ENC_3_PUBLIC_SIZE 6400
#define GEZI_AIGIS_ENC_3_PRIVATE_SIZE 7680

#define GEZI_AIGIS_ENC_4_PK_BYTES 1440
#define GEZI_AIGIS_ENC_4_SK_BYTES 3168
#define GEZI_AIGIS_ENC_4_CT_BYTES 1568
#define GEZI_AIGIS_ENC_4_PUBLIC_SIZE 10496
#define GEZI_AIGIS_ENC_4_PRIVATE_SIZE 12288

#endif
