/*
 * Saber and its low-memory variant Saber+, KEMs for research, for the calls of kem.h. The two do
 * not interoperate.
 *
 * The seed is three strings of 32 bytes: d, from which the public matrix is derived; sigma, from
 * which the secret vector is; and z, the secret for implicit rejection.
 *
 * In a RISC-V build with the small memory profile, key generation keeps secret intermediate values
 * in the public key's buffer. Do not let others read it before the call returns.
 */
#ifndef GEZI_SABER_H
#define GEZI_SABER_H

#include <gezi/kem.h>

GEZI_API const gezi_kem gezi_lightsaber;
GEZI_API const gezi_kem gezi_saber;
GEZI_API const gezi_kem gezi_firesaber;
GEZI_API const gezi_kem gezi_lightsaber_plus;
GEZI_API const gezi_kem gezi_saber_plus;
GEZI_API const gezi_kem gezi_firesaber_plus;

#define GEZI_SABER_SS_BYTES 32
#define GEZI_SABER_SEED_BYTES 96
#define GEZI_SABER_COINS_BYTES 32

/* Exact lengths, and upper bounds on the size of a prepared key, named as in ml_kem.h. */

#define GEZI_LIGHTSABER_PK_BYTES 672
#define GEZI_LIGHTSABER_SK_BYTES 1568
#define GEZI_LIGHTSABER_CT_BYTES 736
#define GEZI_LIGHTSABER_PUBLIC_SIZE 6400
#define GEZI_LIGHTSABER_PRIVATE_SIZE 7424

#define GEZI_SABER_PK_BYTES 992
#define GEZI_SABER_SK_BYTES 2304
#define GEZI_SABER_CT_BYTES 1088
#define GEZI_SABER_PUBLIC_SIZE 12544
#define GEZI_SABER_PRIVATE_SIZE 13824

#define GEZI_FIRESABER_PK_BYTES 1312
#define GEZI_FIRESABER_SK_BYTES 3040
#define GEZI_FIRESABER_CT_BYTES 1472
#define GEZI_FIRESABER_PUBLIC_SIZE 20736
#define GEZI_FIRESABER_PRIVATE_SIZE 22528

#define GEZI_LIGHTSABER_PLUS_PK_BYTES 672
#define GEZI_LIGHTSABER_PLUS_SK_BYTES 992
#define GEZI_LIGHTSABER_PLUS_CT_BYTES 736
#define GEZI_LIGHTSABER_PLUS_PUBLIC_SIZE 6400
#define GEZI_LIGHTSABER_PLUS_PRIVATE_SIZE 6656

#define GEZI_SABER_PLUS_PK_BYTES 992
#define GEZI_SABER_PLUS_SK_BYTES 1440
#define GEZI_SABER_PLUS_CT_BYTES 1088
#define GEZI_SABER_PLUS_PUBLIC_SIZE 12544
#define GEZI_SABER_PLUS_PRIVATE_SIZE 13056

#define GEZI_FIRESABER_PLUS_PK_BYTES 1312
#define GEZI_FIRESABER_PLUS_SK_BYTES 1888
#define GEZI_FIRESABER_PLUS_CT_BYTES 1472
#define GEZI_FIRESABER_PLUS_PUBLIC_SIZE 20736
#define GEZI_FIRESABER_PLUS_PRIVATE_SIZE 21248

#endif
