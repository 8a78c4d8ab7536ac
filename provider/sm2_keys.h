/*
 * An SM2 key. OpenSSL allows many encodings of it, and even other curves, so the default provider
 * stores the key and handles all key management. If the key is valid and on the standard SM2 curve,
 * Gezi also keeps a copy, to sign and verify with.
 */
#pragma once

#include "key.h"

typedef struct {
    provider *provider;
    const OSSL_DISPATCH *functions; /* the default provider's key manager */
    void *stock;                    /* its key, or its key generation context */
    key *own;                       /* Gezi's copy, or NULL */
} sm2_key;

/* Finds the default provider's key manager. Call it before offering Gezi's to OpenSSL. */
void sm2_keys_prepare(const provider *owner);

extern const OSSL_DISPATCH sm2_key_functions[], sm2_router_functions[];
