/*
 * Signatures. pk is the public key, sk the private key, and ctx a context of up to max_ctx_len
 * bytes, which signer and verifier must agree on. Wherever sk is an input its seed serves too, told
 * apart by length, at the cost of a key generation.
 *
 * Verification gives GEZI_OK or an error: GEZI_ERR_SIGNATURE for a signature that does not verify.
 * It treats all its inputs as public.
 */
#ifndef GEZI_SIG_H
#define GEZI_SIG_H

#include <gezi/hash.h>

/* A read-only descriptor. Only the library makes these. */
typedef struct {
    const char *name;
    const char *standing; /* as in gezi_kem */
    size_t pk_len;
    size_t sk_len;
    size_t signature_len;
    size_t seed_len;  /* of a private key's seed, which is the coins of key generation */
    size_t coins_len; /* of the coins of signing */
    size_t max_ctx_len;
    size_t mu_len; /* 0 if the scheme has no mu */
    const struct gezi_sig_scheme *scheme;
} gezi_sig;

/* As gezi_kem_find and gezi_kem_at. */
GEZI_API const gezi_sig *gezi_sig_find(const char *name);
GEZI_API const gezi_sig *gezi_sig_at(size_t index);

GEZI_CHECKED gezi_status gezi_sig_keygen(const gezi_sig *sig, uint8_t *pk, size_t pk_len,
                                         uint8_t *sk, size_t sk_len);

/* Checks all of sk, and fails with GEZI_ERR_PRIVATE_KEY if its parts disagree. */
GEZI_CHECKED gezi_status gezi_sig_public_key(const gezi_sig *sig, uint8_t *pk, size_t pk_len,
                                             const uint8_t *sk, size_t sk_len);

/*
 * Signs with fresh coins. It checks only the ranges in sk, so prepare a key of unknown origin. In
 * the small profile, signature holds secrets until the call returns.
 */
GEZI_CHECKED gezi_status gezi_sig_sign(const gezi_sig *sig, uint8_t *signature,
                                       size_t signature_len, const uint8_t *msg, size_t msg_len,
                                       const uint8_t *ctx, size_t ctx_len, const uint8_t *sk,
                                       size_t sk_len);

GEZI_CHECKED gezi_status gezi_sig_verify(const gezi_sig *sig, const uint8_t *signature,
                                         size_t signature_len, const uint8_t *msg, size_t msg_len,
                                         const uint8_t *ctx, size_t ctx_len, const uint8_t *pk,
                                         size_t pk_len);

/* ---- With the caller's coins. For signing, all zeros give the deterministic variant ---- */

GEZI_CHECKED gezi_status gezi_sig_keygen_derand(const gezi_sig *sig, uint8_t *pk, size_t pk_len,
                                                uint8_t *sk, size_t sk_len, const uint8_t *coins,
                                                size_t coins_len);

GEZI_CHECKED gezi_status gezi_sig_sign_derand(const gezi_sig *sig, uint8_t *signature,
                                              size_t signature_len, const uint8_t *msg,
                                              size_t msg_len, const uint8_t *ctx, size_t ctx_len,
                                              const uint8_t *sk, size_t sk_len,
                                              const uint8_t *coins, size_t coins_len);

/* ---- Prepared keys, as in kem.h. A private key is checked as by gezi_sig_public_key ---- */

GEZI_API size_t gezi_sig_public_size(const gezi_sig *sig);
GEZI_API size_t gezi_sig_private_size(const gezi_sig *sig);

GEZI_CHECKED gezi_status gezi_sig_prepare_public(const gezi_sig *sig, void *key, size_t key_len,
                                                 const uint8_t *pk, size_t pk_len);

GEZI_CHECKED gezi_status gezi_sig_prepare_private(const gezi_sig *sig, void *key, size_t key_len,
                                                  const uint8_t *sk, size_t sk_len);

GEZI_CHECKED gezi_status gezi_sig_sign_prepared(uint8_t *signature, size_t signature_len,
                                                const uint8_t *msg, size_t msg_len,
                                                const uint8_t *ctx, size_t ctx_len,
                                                const void *key);

GEZI_CHECKED gezi_status gezi_sig_sign_prepared_derand(uint8_t *signature, size_t signature_len,
                                                       const uint8_t *msg, size_t msg_len,
                                                       const uint8_t *ctx, size_t ctx_len,
                                                       const void *key, const uint8_t *coins,
                                                       size_t coins_len);

GEZI_CHECKED gezi_status gezi_sig_verify_prepared(const uint8_t *signature, size_t signature_len,
                                                  const uint8_t *msg, size_t msg_len,
                                                  const uint8_t *ctx, size_t ctx_len,
                                                  const void *key);

/*
 * ---- In two steps: for streams, for pre-hashing, and for a message held elsewhere ----
 *
 * mu is a digest of mu_len bytes that binds the public key, the context and the message. To make it
 * takes no secret. To sign it gives the signature of that message.
 */

/* Starts a hash stream. Feed it the message with gezi_hash_update; gezi_hash_final gives mu. */
GEZI_CHECKED gezi_status gezi_sig_mu_init(const gezi_sig *sig, gezi_hash_stream *stream,
                                          const uint8_t *ctx, size_t ctx_len, const uint8_t *pk,
                                          size_t pk_len);

/*
 * 1 if gezi_sig_mu_prehashed takes that hash and it is as strong as the scheme, and otherwise 0.
 * ML-DSA-44, 65 and 87 need 32, 48 and 64 bytes of digest (FIPS 204, section 5.4).
 */
GEZI_API int gezi_sig_prehash_suffices(const gezi_sig *sig, const gezi_hash *hash);

/*
 * The mu of the scheme's pre-hash variant, from the message's digest under that hash. It has 32
 * bytes for SHAKE128 and 64 for SHAKE256. Such signatures verify only as that variant. Weaker
 * hashes are taken too, for verifying and for NIST's tests: sign only with one that suffices.
 */
GEZI_CHECKED gezi_status gezi_sig_mu_prehashed(const gezi_sig *sig, uint8_t *mu, size_t mu_len,
                                               const gezi_hash *hash, const uint8_t *digest,
                                               size_t digest_len, const uint8_t *ctx,
                                               size_t ctx_len, const uint8_t *pk, size_t pk_len);

/* In these two, if coins is NULL and coins_len is 0, the coins come from the system. */
GEZI_CHECKED gezi_status gezi_sig_sign_mu(const gezi_sig *sig, uint8_t *signature,
                                          size_t signature_len, const uint8_t *mu, size_t mu_len,
                                          const uint8_t *sk, size_t sk_len, const uint8_t *coins,
                                          size_t coins_len);

GEZI_CHECKED gezi_status gezi_sig_sign_mu_prepared(uint8_t *signature, size_t signature_len,
                                                   const uint8_t *mu, size_t mu_len,
                                                   const void *key, const uint8_t *coins,
                                                   size_t coins_len);

GEZI_CHECKED gezi_status gezi_sig_verify_mu(const gezi_sig *sig, const uint8_t *signature,
                                            size_t signature_len, const uint8_t *mu, size_t mu_len,
                                            const uint8_t *pk, size_t pk_len);

GEZI_CHECKED gezi_status gezi_sig_verify_mu_prepared(const uint8_t *signature, size_t signature_len,
                                                     const uint8_t *mu, size_t mu_len,
                                                     const void *key);

/* ---- Batches, as in kem.h. ML-DSA gains only where neighbours verify under one key ---- */

typedef struct {
    uint8_t *pk;
    size_t pk_len;
    uint8_t *sk;
    size_t sk_len;
    const uint8_t *coins;
    size_t coins_len;
    gezi_status status;
} gezi_sig_keygen_item;

typedef struct {
    uint8_t *signature;
    size_t signature_len;
    const uint8_t *msg;
    size_t msg_len;
    const uint8_t *ctx;
    size_t ctx_len;
    const void *key; /* a private key, prepared for the batch's algorithm */
    const uint8_t *coins;
    size_t coins_len;
    gezi_status status;
} gezi_sig_sign_item;

typedef struct {
    const uint8_t *signature;
    size_t signature_len;
    const uint8_t *msg;
    size_t msg_len;
    const uint8_t *ctx;
    size_t ctx_len;
    const uint8_t *pk;
    size_t pk_len;
    gezi_status status;
} gezi_sig_verify_item;

GEZI_CHECKED gezi_status gezi_sig_keygen_batch(const gezi_sig *sig, gezi_sig_keygen_item *items,
                                               size_t count);

GEZI_CHECKED gezi_status gezi_sig_sign_batch(const gezi_sig *sig, gezi_sig_sign_item *items,
                                             size_t count);

GEZI_CHECKED gezi_status gezi_sig_verify_batch(const gezi_sig *sig, gezi_sig_verify_item *items,
                                               size_t count);

#endif
