/*
 * SM2 (GB/T 32918) on its recommended curve. sk is d in [1, n - 2], as 32 big-endian bytes. pk is
 * 04, x and y. A key outside these rules gives GEZI_ERR_PRIVATE_KEY or GEZI_ERR_PUBLIC_KEY.
 */
#ifndef GEZI_SM2_H
#define GEZI_SM2_H

#include <gezi/sig.h>

/*
 * For the calls of sig.h. A signature is r and s. ctx is the signer's ID, and an empty one means
 * the customary "1234567812345678". mu is the standard's e. The coins of key generation are not sk.
 */
GEZI_API const gezi_sig gezi_sm2;

#define GEZI_SM2_PK_BYTES 65
#define GEZI_SM2_SK_BYTES 32
#define GEZI_SM2_SIGNATURE_BYTES 64
#define GEZI_SM2_COINS_BYTES 32
#define GEZI_SM2_PUBLIC_SIZE 512
#define GEZI_SM2_PRIVATE_SIZE 512

/* As gezi_sig_mu_init, except that an empty ID is truly empty, as in OpenSSL 3.0's command line. It
 * only hashes pk; verification checks it. */
GEZI_CHECKED gezi_status gezi_sm2_mu_init(gezi_hash_stream *stream, const uint8_t *id,
                                          size_t id_len, const uint8_t pk[65]);

/* ---- Encryption, of at least one byte. A ciphertext is C1 with its 04, C3 and C2 ---- */

#define GEZI_SM2_CT_BYTES(msg_len) ((msg_len) + 97)

GEZI_CHECKED gezi_status gezi_sm2_encrypt(uint8_t *ct, size_t ct_len, const uint8_t *msg,
                                          size_t msg_len, const uint8_t pk[65]);

/* Fails with GEZI_ERR_CIPHERTEXT, and writes no part of the message, unless C3 matches. */
GEZI_CHECKED gezi_status gezi_sm2_decrypt(uint8_t *msg, size_t msg_len, const uint8_t *ct,
                                          size_t ct_len, const uint8_t sk[32]);

/* ---- Key agreement ---- */

/* Plain ECDH: the x of the product. Hash it, with both public keys, before using it as a key. */
GEZI_CHECKED gezi_status gezi_sm2_ecdh(uint8_t shared[32], const uint8_t sk[32],
                                       const uint8_t peer[65]);

/* One side's static and ephemeral keys: its own private ones, or the peer's public ones. */
typedef struct {
    const uint8_t *id; /* empty means the customary one */
    size_t id_len;
    const uint8_t *key;
    const uint8_t *ephemeral_key;
} gezi_sm2_party;

/*
 * The standard's key exchange. Send own_confirmation, and use the key only once the peer's has
 * arrived and equals peer_confirmation, compared in constant time.
 */
GEZI_CHECKED gezi_status gezi_sm2_exchange(uint8_t *key, size_t key_len,
                                           uint8_t own_confirmation[32],
                                           uint8_t peer_confirmation[32], const gezi_sm2_party *own,
                                           const gezi_sm2_party *peer, int is_initiator);

/* ---- The forms that other libraries use ---- */

/* Reads a public key with or without its 04, or compressed. */
GEZI_CHECKED gezi_status gezi_sm2_import_public(uint8_t pk[65], const uint8_t *in, size_t in_len);

/* Reads DER if in is that, and otherwise 64 raw bytes. Fails with GEZI_ERR_SIGNATURE. */
GEZI_CHECKED gezi_status gezi_sm2_import_signature(uint8_t signature[64], const uint8_t *in,
                                                   size_t in_len);

GEZI_CHECKED gezi_status gezi_sm2_signature_to_der(uint8_t der[72], size_t *der_len,
                                                   const uint8_t signature[64]);

typedef enum {
    GEZI_SM2_C1C3C2 = 1, /* the order of 2016, and of the calls above */
    GEZI_SM2_C1C2C3 = 2, /* the order of 2010 */
    GEZI_SM2_DER = 3     /* GM/T 0009, as in OpenSSL */
} gezi_sm2_form;

/*
 * Rewrites a ciphertext into *out_len of the capacity bytes; in_len + 32 is enough. Raw input may
 * lack its 04. Fails with GEZI_ERR_CIPHERTEXT unless it has that form and C1 is on the curve.
 */
GEZI_CHECKED gezi_status gezi_sm2_convert_ciphertext(uint8_t *out, size_t capacity, size_t *out_len,
                                                     gezi_sm2_form to, const uint8_t *in,
                                                     size_t in_len, gezi_sm2_form from);

#endif
