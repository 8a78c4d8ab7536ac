/* A signature in progress, in the terms that OpenSSL's three kinds of call share. */
#pragma once

#include "key.h"

typedef struct signature signature;

/* What is particular to Ed25519, SM2 or ML-DSA. */
typedef struct {
    const OSSL_PARAM *settable;
    /* Takes one of those. Returns as fail does. */
    int (*set)(signature *self, const OSSL_PARAM *param);
    /* Starts the hash of a message, for a scheme that can stream. */
    gezi_status (*open)(const signature *self, gezi_hash_stream *stream);
    /* Their input is mu if the scheme streams, and otherwise as the caller gave it. */
    gezi_status (*sign)(signature *self, uint8_t *out, size_t *out_len, span input);
    gezi_status (*verify)(signature *self, span given, span input);
} signature_scheme;

typedef struct {
    uint8_t *data; /* NULL until it is set */
    size_t len;
} owned_bytes;

typedef enum { PURE, WITH_CONTEXT, PREHASHED } ed25519_instance;

struct signature {
    provider *provider;
    const signature_scheme *scheme;
    key *key;
    bool takes_digest; /* the caller has hashed the message */
    bool is_open;      /* stream holds the message so far */
    gezi_hash_stream stream;
    owned_bytes context; /* or SM2's ID */
    owned_bytes given;   /* the signature that a stream will be verified against */

    ed25519_instance instance;
    bool instance_is_fixed;
    bool is_deterministic, has_coins, is_unframed; /* ML-DSA */
    uint8_t coins[32];
};

extern const signature_scheme ed25519_scheme, sm2_scheme, ml_dsa_scheme;

/* Copies a parameter of up to limit bytes. */
int keep_bytes(signature *self, owned_bytes *out, const OSSL_PARAM *param, size_t limit);
