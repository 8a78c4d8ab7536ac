/* KEMs that stay secure while either ML-KEM-768 or a curve does, for the calls of kem.h. */
#ifndef GEZI_HYBRID_H
#define GEZI_HYBRID_H

#include <gezi/kem.h>

/* X-Wing (draft-connolly-cfrg-xwing-kem), the one for general use. sk is a 32-byte seed. */
GEZI_API const gezi_kem gezi_x_wing;

#define GEZI_X_WING_PK_BYTES 1216
#define GEZI_X_WING_SK_BYTES 32
#define GEZI_X_WING_CT_BYTES 1120
#define GEZI_X_WING_SS_BYTES 32
#define GEZI_X_WING_COINS_BYTES 64
#define GEZI_X_WING_PUBLIC_SIZE 6528
#define GEZI_X_WING_PRIVATE_SIZE 8064

/*
 * The TLS group, for TLS only: its secret is a bare concatenation, which is safe only when hashed
 * with the handshake's transcript. Every value is ML-KEM's and then X25519's. An X25519 secret of
 * all zeros gives GEZI_ERR_PUBLIC_KEY. It has no key files.
 */
GEZI_API const gezi_kem gezi_x25519_ml_kem_768;

#define GEZI_X25519_ML_KEM_768_PK_BYTES 1216
#define GEZI_X25519_ML_KEM_768_SK_BYTES 2432
#define GEZI_X25519_ML_KEM_768_CT_BYTES 1120
#define GEZI_X25519_ML_KEM_768_SS_BYTES 64
#define GEZI_X25519_ML_KEM_768_SEED_BYTES 96
#define GEZI_X25519_ML_KEM_768_COINS_BYTES 64
#define GEZI_X25519_ML_KEM_768_PUBLIC_SIZE 6528
#define GEZI_X25519_ML_KEM_768_PRIVATE_SIZE 8064

/* The same for SM2, whose half comes first. Its secret is that of gezi_sm2_ecdh. */
GEZI_API const gezi_kem gezi_sm2_ml_kem_768;

#define GEZI_SM2_ML_KEM_768_PK_BYTES 1249
#define GEZI_SM2_ML_KEM_768_SK_BYTES 2432
#define GEZI_SM2_ML_KEM_768_CT_BYTES 1153
#define GEZI_SM2_ML_KEM_768_SS_BYTES 64
#define GEZI_SM2_ML_KEM_768_SEED_BYTES 96
#define GEZI_SM2_ML_KEM_768_COINS_BYTES 64
#define GEZI_SM2_ML_KEM_768_PUBLIC_SIZE 6528
#define GEZI_SM2_ML_KEM_768_PRIVATE_SIZE 8064

#endif
