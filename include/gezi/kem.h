/*
 * Key encapsulation. pk is the public key, sk the private key, ct the ciphertext and ss the shared
 * secret. Wherever sk is an input its seed serves too, told apart by length, at the cost of a key
 * generation.
 */
#ifndef GEZI_KEM_H
#define GEZI_KEM_H

#include <gezi/common.h>

/* A read-only descriptor. Only the library makes these. */
typedef struct {
    const char *name;
    const char *standing; /* "standard", "draft", "research" or "TLS only" */
    size_t pk_len;
    size_t sk_len;
    size_t ct_len;
    size_t ss_len;
    size_t seed_len;  /* of a private key's seed, which is the coins of key generation */
    size_t coins_len; /* of the coins of encapsulation */
    const struct gezi_kem_scheme *scheme;
} gezi_kem;

/*
 * The KEM of that name, in any case, or NULL. This links every KEM; taking the address of one
 * descriptor, such as &gezi_ml_kem_768, links that scheme alone.
 */
GEZI_API const gezi_kem *gezi_kem_find(const char *name);

/* Lists the KEMs: counts from 0, and gives NULL after the last. */
GEZI_API const gezi_kem *gezi_kem_at(size_t index);

GEZI_CHECKED gezi_status gezi_kem_keygen(const gezi_kem *kem, uint8_t *pk, size_t pk_len,
                                         uint8_t *sk, size_t sk_len);

/* Fails with GEZI_ERR_PUBLIC_KEY if pk is not a valid encoding. */
GEZI_CHECKED gezi_status gezi_kem_encaps(const gezi_kem *kem, uint8_t *ct, size_t ct_len,
                                         uint8_t *ss, size_t ss_len, const uint8_t *pk,
                                         size_t pk_len);

/*
 * A ciphertext that was altered, or made for another key, is no error: it gives an unrelated
 * secret. Fails with GEZI_ERR_PRIVATE_KEY if sk is inconsistent.
 */
GEZI_CHECKED gezi_status gezi_kem_decaps(const gezi_kem *kem, uint8_t *ss, size_t ss_len,
                                         const uint8_t *ct, size_t ct_len, const uint8_t *sk,
                                         size_t sk_len);

/* The public key of sk, which is checked as for decapsulation. */
GEZI_CHECKED gezi_status gezi_kem_public_key(const gezi_kem *kem, uint8_t *pk, size_t pk_len,
                                             const uint8_t *sk, size_t sk_len);

/* ---- With the caller's coins, which must be secret, uniform and used for nothing else ---- */

GEZI_CHECKED gezi_status gezi_kem_keygen_derand(const gezi_kem *kem, uint8_t *pk, size_t pk_len,
                                                uint8_t *sk, size_t sk_len, const uint8_t *coins,
                                                size_t coins_len);

GEZI_CHECKED gezi_status gezi_kem_encaps_derand(const gezi_kem *kem, uint8_t *ct, size_t ct_len,
                                                uint8_t *ss, size_t ss_len, const uint8_t *pk,
                                                size_t pk_len, const uint8_t *coins,
                                                size_t coins_len);

/*
 * ---- Prepared keys: parsed, checked and expanded once, for a key that is used often ----
 *
 * key is the caller's memory, aligned as by malloc, and key_len is at least the size given below.
 * Threads may share a prepared key. It means nothing outside its process, so never store one.
 */

/* The size of a prepared key, or 0 for NULL. Each scheme's header has upper bounds as macros. */
GEZI_API size_t gezi_kem_public_size(const gezi_kem *kem);
GEZI_API size_t gezi_kem_private_size(const gezi_kem *kem);

GEZI_CHECKED gezi_status gezi_kem_prepare_public(const gezi_kem *kem, void *key, size_t key_len,
                                                 const uint8_t *pk, size_t pk_len);

GEZI_CHECKED gezi_status gezi_kem_prepare_private(const gezi_kem *kem, void *key, size_t key_len,
                                                  const uint8_t *sk, size_t sk_len);

/* key is a prepared public key. */
GEZI_CHECKED gezi_status gezi_kem_encaps_prepared(uint8_t *ct, size_t ct_len, uint8_t *ss,
                                                  size_t ss_len, const void *key);

GEZI_CHECKED gezi_status gezi_kem_encaps_prepared_derand(uint8_t *ct, size_t ct_len, uint8_t *ss,
                                                         size_t ss_len, const void *key,
                                                         const uint8_t *coins, size_t coins_len);

/* key is a prepared private key. */
GEZI_CHECKED gezi_status gezi_kem_decaps_prepared(uint8_t *ss, size_t ss_len, const uint8_t *ct,
                                                  size_t ct_len, const void *key);

/*
 * ---- Batches: any number of independent calls, which share the work of hashing ----
 *
 * An item holds the arguments of one call and receives its status. A bad item fails alone. The
 * result is the status of the first item that failed, or GEZI_OK. Where coins is NULL and
 * coins_len is 0, the coins come from the system.
 */

typedef struct {
    uint8_t *pk;
    size_t pk_len;
    uint8_t *sk;
    size_t sk_len;
    const uint8_t *coins;
    size_t coins_len;
    gezi_status status;
} gezi_kem_keygen_item;

typedef struct {
    uint8_t *ct;
    size_t ct_len;
    uint8_t *ss;
    size_t ss_len;
    const uint8_t *pk;
    size_t pk_len;
    const uint8_t *coins;
    size_t coins_len;
    gezi_status status;
} gezi_kem_encaps_item;

typedef struct {
    uint8_t *ss;
    size_t ss_len;
    const uint8_t *ct;
    size_t ct_len;
    const uint8_t *sk;
    size_t sk_len;
    gezi_status status;
} gezi_kem_decaps_item;

GEZI_CHECKED gezi_status gezi_kem_keygen_batch(const gezi_kem *kem, gezi_kem_keygen_item *items,
                                               size_t count);

GEZI_CHECKED gezi_status gezi_kem_encaps_batch(const gezi_kem *kem, gezi_kem_encaps_item *items,
                                               size_t count);

GEZI_CHECKED gezi_status gezi_kem_decaps_batch(const gezi_kem *kem, gezi_kem_decaps_item *items,
                                               size_t count);

#endif
