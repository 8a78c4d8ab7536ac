/*
 * ML-KEM (FIPS 203), for the calls of kem.h. pk is the standard's encapsulation key ek, and sk its
 * decapsulation key dk. The seed is d followed by z, and the coins of encapsulation are m.
 */
#ifndef GEZI_ML_KEM_H
#define GEZI_ML_KEM_H

#include <gezi/kem.h>

GEZI_API const gezi_kem gezi_ml_kem_512;
GEZI_API const gezi_kem gezi_ml_kem_768;
GEZI_API const gezi_kem gezi_ml_kem_1024;

#define GEZI_ML_KEM_SS_BYTES 32
#define GEZI_ML_KEM_SEED_BYTES 64
#define GEZI_ML_KEM_COINS_BYTES 32

/*
 * A macro that ends in _BYTES is an exact length, equal to the descriptor's field. _PUBLIC_SIZE and
 * _PRIVATE_SIZE are upper bounds on the size of a prepared key.
 */

#define GEZI_ML_KEM_512_PK_BYTES 800
#define GEZI_ML_KEM_512_SK_BYTES 1632
#define GEZI_ML_KEM_512_CT_BYTES 768
#define GEZI_ML_KEM_512_PUBLIC_SIZE 3328
#define GEZI_ML_KEM_512_PRIVATE_SIZE 4352

#define GEZI_ML_KEM_768_PK_BYTES 1184
#define GEZI_ML_KEM_768_SK_BYTES 2400
#define GEZI_ML_KEM_768_CT_BYTES 1088
#define GEZI_ML_KEM_768_PUBLIC_SIZE 6400
#define GEZI_ML_KEM_768_PRIVATE_SIZE 7936

#define GEZI_ML_KEM_1024_PK_BYTES 1568
#define GEZI_ML_KEM_1024_SK_BYTES 3168
#define GEZI_ML_KEM_1024_CT_BYTES 1568
#define GEZI_ML_KEM_1024_PUBLIC_SIZE 10496
#define GEZI_ML_KEM_1024_PRIVATE_SIZE 12544

#endif
