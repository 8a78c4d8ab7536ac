/*
 * Hybrid KEMs, for the calls of kem.h. Each combines ML-KEM-768 with an elliptic curve, and stays
 * secure as long as either of the two does. ml_kem.h explains the names of the macros.
 */
#ifndef GEZI_HYBRID_H
#define GEZI_HYBRID_H

#include <gezi/kem.h>

/*
 * X-Wing (draft-connolly-cfrg-xwing-kem), with X25519. Choose this one for general use. Its sk is a
 * 32-byte seed.
 */
GEZI_API const gezi_kem gezi_x_wing;

#define GEZI_X_WING_PK_BYTES 1216
#define GEZI_X_WING_SK_BYTES 32
#define GEZI_X_WING_CT_BYTES 1120
#define GEZI_X_WING_SS_BYTES 32
#define GEZI_X_WING_COINS_BYTES 64
#define GEZI_X_WING_PUBLIC_SIZE 6528
#define GEZI_X_WING_PRIVATE_SIZE 8064

/*
 * X25519MLKEM768, a key exchange group of TLS 1.3. Use it only within TLS: its shared secret is a
 * plain concatenation, which is safe only once it has been hashed with the handshake's transcript.
 * For that reason it has no key files.
 *
 * Each key, ciphertext and secret is ML-KEM's followed by X25519's. If the X25519 secret is all
 * zeros, the call fails with GEZI_ERR_PUBLIC_KEY.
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

/*
 * curveSM2MLKEM768, the corresponding TLS group with SM2's curve, also for use only within TLS.
 * Here the curve's part comes first, and its secret is that of gezi_sm2_ecdh.
 */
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
