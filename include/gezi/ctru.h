/*
 * CTRU and CNTR, KEMs for research, for the calls of kem.h.
 *
 * The seed is d, from which the key pair is derived, followed by z, the secret for implicit
 * rejection. Never use the same seed with two parameter sets. Only the first 33 bytes of the public
 * key are hashed into the shared secret, so the secret is not bound to the whole key.
 */
#ifndef GEZI_CTRU_H
#define GEZI_CTRU_H

#include <gezi/kem.h>

GEZI_API const gezi_kem gezi_ctru_512;
GEZI_API const gezi_kem gezi_ctru_768;
GEZI_API const gezi_kem gezi_ctru_1024;
GEZI_API const gezi_kem gezi_cntr_512;
GEZI_API const gezi_kem gezi_cntr_768;
GEZI_API const gezi_kem gezi_cntr_1024;

#define GEZI_CTRU_SS_BYTES 32
#define GEZI_CTRU_SEED_BYTES 64
#define GEZI_CTRU_COINS_BYTES 32

/* Exact lengths, and upper bounds on the size of a prepared key, named as in ml_kem.h. */

#define GEZI_CTRU_512_PK_BYTES 768
#define GEZI_CTRU_512_SK_BYTES 1056
#define GEZI_CTRU_512_CT_BYTES 640
#define GEZI_CTRU_512_PUBLIC_SIZE 1280
#define GEZI_CTRU_512_PRIVATE_SIZE 3328

#define GEZI_CTRU_768_PK_BYTES 1152
#define GEZI_CTRU_768_SK_BYTES 1568
#define GEZI_CTRU_768_CT_BYTES 960
#define GEZI_CTRU_768_PUBLIC_SIZE 1792
#define GEZI_CTRU_768_PRIVATE_SIZE 4864

#define GEZI_CTRU_1024_PK_BYTES 1536
#define GEZI_CTRU_1024_SK_BYTES 2080
#define GEZI_CTRU_1024_CT_BYTES 1408
#define GEZI_CTRU_1024_PUBLIC_SIZE 2304
#define GEZI_CTRU_1024_PRIVATE_SIZE 6400

#define GEZI_CNTR_512_PK_BYTES 768
#define GEZI_CNTR_512_SK_BYTES 1120
#define GEZI_CNTR_512_CT_BYTES 640
#define GEZI_CNTR_512_PUBLIC_SIZE 1280
#define GEZI_CNTR_512_PRIVATE_SIZE 3328

#define GEZI_CNTR_768_PK_BYTES 1152
#define GEZI_CNTR_768_SK_BYTES 1568
#define GEZI_CNTR_768_CT_BYTES 960
#define GEZI_CNTR_768_PUBLIC_SIZE 1792
#define GEZI_CNTR_768_PRIVATE_SIZE 4864

#define GEZI_CNTR_1024_PK_BYTES 1536
#define GEZI_CNTR_1024_SK_BYTES 2080
#define GEZI_CNTR_1024_CT_BYTES 1280
#define GEZI_CNTR_1024_PUBLIC_SIZE 2304
#define GEZI_CNTR_1024_PRIVATE_SIZE 6400

#endif
