/*
 * An SM2 key. OpenSSL allows it many encodings and even other curves, so the default provider keeps
 * the key and answers for it. Gezi has a copy to sign and verify with, if it is a usual one.
 */
#pragma once

#include "key.h"

typedef struct {
    provider *provider;
    const OSSL_DISPATCH *functions; /* the default provider's key manager */
    void *stock;                    /* its key, or its generator */
    key *own;                       /* or NULL */
} sm2_key;

/* Call this before OpenSSL is offered the key manager. */
void sm2_keys_prepare(const provider *owner);

extern const OSSL_DISPATCH sm2_key_functions[], sm2_router_functions[];
