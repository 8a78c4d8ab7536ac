/* What SM2's signatures, encryption and key exchange share. */
#pragma once

#include "hash/blocks.h"
#include "kernels/sm2.h"

#include <gezi/sm2.h>

#define SM2_CURVE(kernel) GEZI_CURVE_KERNEL(sm2, kernel)

enum { GEZI_SM2_MAX_ID = 8191 }; /* its length in bits has two bytes */

extern const gezi_modulus gezi_sm2_n;

GEZI_INLINE void sm3_start(gezi_block_hash *hash)
{
    gezi_sm3.scheme->init(hash, &gezi_sm3);
}

#define sm3_feed gezi_block_hash_update
#define sm3_finish(hash, digest) gezi_block_hash_output(hash, digest, 32)

/* Block number index, from 0, of the KDF whose input the hash has taken. */
void gezi_sm2_kdf_block(uint8_t out[32], const gezi_block_hash *input, size_t index);

/* Z, with an ID that is taken literally. */
void gezi_sm2_z(uint8_t z[32], const uint8_t *id, size_t id_len, const uint8_t pk[65]);

/* Its two steps, of which keys with one ID can share the first. */
void gezi_sm2_z_start(gezi_block_hash *hash, const uint8_t *id, size_t id_len);
void gezi_sm2_z_finish(uint8_t z[32], const gezi_block_hash *start, const uint8_t pk[65]);

#define SM2_CUSTOMARY_ID "1234567812345678"
enum { SM2_CUSTOMARY_ID_LEN = sizeof SM2_CUSTOMARY_ID - 1 };

/* Z, where an empty ID means the customary one. */
void gezi_sm2_customary_z(uint8_t z[32], const uint8_t *id, size_t id_len, const uint8_t pk[65]);

/* 1 + (48 bytes of that KDF, modulo n - gap). So many leave no usable bias. */
gezi_u256 gezi_sm2_derive_scalar(const gezi_block_hash *input, gezi_limb gap);

/* The private key for 32 bytes of coins. */
void gezi_sm2_derive_key(uint8_t sk[32], const uint8_t coins[32]);

/* Whether sk is in range. If not, *d is 1, so that work on it stays defined. */
bool gezi_sm2_load_key(gezi_u256 *d, const uint8_t sk[32]);

bool gezi_sm2_load_point(gezi_sm2_affine *point, const uint8_t pk[65]);

/* Encodes each scalar times its point, or without points times G, which is then public. */
void gezi_sm2_products(gezi_sm2_encoding *out, const gezi_u256 *scalars,
                       const gezi_sm2_affine *points, size_t count, gezi_stack_mark *mark);

/* r and s from e, and the x of kG. inverse is R / (1 + d). False if another k is needed. */
bool gezi_sm2_sign_with(uint8_t signature[64], const uint8_t e[32], gezi_u256 k,
                        const uint8_t x[32], const gezi_u256 *inverse);
gezi_u256 gezi_sm2_signing_inverse(gezi_u256 d);

/* Encryption with a given k. False if another is needed. */
bool gezi_sm2_encrypt_with(uint8_t *ct, const uint8_t *msg, size_t msg_len, gezi_u256 k,
                           const gezi_sm2_affine *pk, gezi_stack_mark *mark);

gezi_status gezi_sm2_open(uint8_t *msg, size_t msg_len, const uint8_t *ct, const uint8_t sk[32],
                          gezi_stack_mark *mark);

/* The key exchange. confirmations receives the initiator's and then the responder's. */
gezi_status gezi_sm2_agree(uint8_t *key, size_t key_len, uint8_t *const confirmations[2],
                           const gezi_sm2_party *own, const gezi_sm2_party *peer, bool is_initiator,
                           gezi_stack_mark *mark);
