/* A key of any of the algorithms. Every part that it has is fit to be passed to Gezi. */
#pragma once

#include "params.h"
#include "provider.h"

enum { SEED_LEN = 32 };

typedef struct {
    provider *provider;
    const algorithm *algorithm;
    _Atomic size_t references;
    bool has_public, has_private, has_seed; /* each implies those before it */
    bool halves_disagree;                   /* they were imported so, as OpenSSL allows */
    void *prepared;                         /* a signer's private key, or a peer's KEM key */
    uint8_t seed[SEED_LEN];                 /* ML-DSA's, which its key files keep */
    uint8_t pair[];                         /* the public key, and then the private one */
} key;

static inline const uint8_t *private_half(const key *self)
{
    return self->pair + public_len(self->algorithm);
}

key *key_new(provider *owner, const algorithm *which);
void key_free(void *self);

/* Makes *slot refer to that key, or to none, in place of the one before. */
void key_hold(key **slot, key *held);

/* Replaces all that the key had, and on failure changes nothing. */
int key_set_public(key *self, span pk);

/* Each replaces all that the key had, and on failure leaves it empty. ML-DSA takes its seed too. */
int key_set_private(key *self, span sk);
int key_generate(key *self, bool is_ephemeral); /* only within with_enough_stack */
void key_clear(key *self);

int key_require(const key *self, bool is_private);

/* The key manager's functions that speak in parameters. */
OSSL_FUNC_keymgmt_import_fn key_import;
OSSL_FUNC_keymgmt_export_fn key_export;
OSSL_FUNC_keymgmt_get_params_fn key_get_params;
OSSL_FUNC_keymgmt_set_params_fn key_set_params;
const OSSL_PARAM *key_parts(const algorithm *which);
OSSL_FUNC_keymgmt_gettable_params_fn key_gettable;
const OSSL_PARAM *key_settable(const algorithm *which);
