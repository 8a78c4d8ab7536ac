/*
 * The state of signing or verifying. OpenSSL has three styles of call: on a digest, on a whole
 * message, and on a stream. All three use this state.
 */
#pragma once

#include "key.h"

typedef struct signature signature;

/* What is particular to Ed25519, SM2 or ML-DSA. */
typedef struct {
    const OSSL_PARAM *settable;
    /* Applies one of those parameters. Returns 1, or 0 after queuing an error. */
    int (*set)(signature *self, const OSSL_PARAM *param);
    /* Starts the hash that gives mu. It is NULL if the scheme cannot stream its message. */
    gezi_status (*open)(const signature *self, gezi_hash_stream *stream);
    /* input is mu if the scheme streams, and otherwise what the caller gave. */
    gezi_status (*sign)(signature *self, uint8_t *out, size_t *out_len, span input);
    gezi_status (*verify)(signature *self, span given, span input);
    const gezi_hash *digest; /* the one digest that a caller may name, or NULL if none */
} signature_scheme;

typedef struct {
    uint8_t *data; /* NULL until it is set */
    size_t len;
} owned_bytes;

/* The variants of EdDSA, which OpenSSL calls instances. */
typedef enum { PURE, WITH_CONTEXT, PREHASHED } signature_instance;

struct signature {
    provider *provider;
    const signature_scheme *scheme;
    key *key;
    bool takes_digest; /* the caller has hashed the message */
    bool is_open;      /* stream holds the message so far */
    gezi_hash_stream stream;
    owned_bytes context; /* which for SM2 is the signer's ID */
    owned_bytes given;   /* the signature that a stream will be verified against */

    signature_instance instance;
    bool instance_is_fixed;
    bool is_deterministic, has_coins, is_unframed; /* ML-DSA */
    uint8_t coins[32];
};

/* Replaces *out with a copy of the parameter, which may have at most limit bytes. */
int keep_bytes(signature *self, owned_bytes *out, const OSSL_PARAM *param, size_t limit);
