/*
 * Key exchange and key encapsulation. As OpenSSL's convention has it, a call with a NULL output
 * only reports the lengths.
 */
#include "key.h"
#include "stock.h"

typedef struct {
    provider *provider;
    key *own, *peer;
} agreement;

static void *create(void *owner)
{
    agreement *const self = allocate(owner, sizeof *self);

    if (self != NULL) {
        self->provider = owner;
    }
    return self;
}

static void destroy(void *context)
{
    agreement *const self = context;

    key_free(self->own);
    key_free(self->peer);
    release(self, 0);
}

static void *duplicate(void *context)
{
    agreement *const self = context, *const copy = create(self->provider);

    if (copy != NULL) {
        key_hold(&copy->own, self->own);
        key_hold(&copy->peer, self->peer);
    }
    return copy;
}

static int begin(void *context, void *own, const OSSL_PARAM params[])
{
    agreement *const self = context;

    key_hold(&self->own, own);
    return own != NULL
               ? refuse_others(self->provider, self->own->algorithm, OF_EXCHANGE, params, NULL)
               : passed(self->provider, GEZI_ERR_ARGUMENT);
}

static int set_peer(void *context, void *peer)
{
    agreement *const self = context;

    if (peer == NULL || ((key *)peer)->algorithm != self->own->algorithm) {
        return fail(self->provider, "the peer's key is not for %s", self->own->algorithm->name);
    }
    key_hold(&self->peer, peer);
    return 1;
}

static int has_capacity(const agreement *self, size_t capacity, size_t len)
{
    return capacity >= len ||
           fail(self->provider, "the output needs %zu bytes, not %zu", len, capacity);
}

/* The arguments of an operation, once their lengths have been checked. */
typedef struct {
    const agreement *self;
    uint8_t *secret, *ct_out;
    span ct;
} operation;

static int run_derive(void *arguments)
{
    const operation *const call = arguments;
    const key *const own = call->self->own;
    const gezi_kex *const kex = own->algorithm->kex;

    return passed(own->provider, gezi_kex_derive(kex, call->secret, kex->ss_len, private_half(own),
                                                 kex->sk_len, call->self->peer->pair, kex->pk_len));
}

static int run_encapsulate(void *arguments)
{
    const operation *const call = arguments;
    const key *const own = call->self->own;
    const gezi_kem *const kem = own->algorithm->kem;

    return passed(own->provider,
                  own->prepared != NULL
                      ? gezi_kem_encaps_prepared(call->ct_out, kem->ct_len, call->secret,
                                                 kem->ss_len, own->prepared)
                      : gezi_kem_encaps(kem, call->ct_out, kem->ct_len, call->secret, kem->ss_len,
                                        own->pair, kem->pk_len));
}

static int run_decapsulate(void *arguments)
{
    const operation *const call = arguments;
    const key *const own = call->self->own;
    const gezi_kem *const kem = own->algorithm->kem;

    return passed(own->provider, gezi_kem_decaps(kem, call->secret, kem->ss_len, call->ct.data,
                                                 call->ct.len, private_half(own), kem->sk_len));
}

static int derive(void *context, unsigned char *secret, size_t *secret_len, size_t capacity)
{
    const agreement *const self = context;
    const key *const own = self->own;

    if (self->peer == NULL) {
        return fail(self->provider, "the peer's key is missing");
    }
    *secret_len = output_len(own->algorithm);
    return key_require(own, true) && key_require(self->peer, false) &&
           (secret == NULL || (has_capacity(self, capacity, *secret_len) &&
                               counted(self->provider, COUNT_DERIVE, run_derive,
                                       &(operation){self, .secret = secret})));
}

static int encapsulate(void *context, unsigned char *ct, size_t *ct_len, unsigned char *secret,
                       size_t *secret_len)
{
    const agreement *const self = context;
    const key *const own = self->own;
    const gezi_kem *const kem = own->algorithm->kem;

    /* With a NULL ct, the caller may ask for either length or for both. */
    if (ct == NULL ? ct_len == NULL && secret_len == NULL : ct_len == NULL || secret_len == NULL) {
        return passed(self->provider, GEZI_ERR_ARGUMENT);
    }
    if (ct != NULL && !(key_require(own, false) && has_capacity(self, *ct_len, kem->ct_len) &&
                        has_capacity(self, *secret_len, kem->ss_len))) {
        return 0;
    }
    if (ct_len != NULL) {
        *ct_len = kem->ct_len;
    }
    if (secret_len != NULL) {
        *secret_len = kem->ss_len;
    }
    return ct == NULL || counted(self->provider, COUNT_ENCAPS, run_encapsulate,
                                 &(operation){self, secret, .ct_out = ct});
}

static int decapsulate(void *context, unsigned char *secret, size_t *secret_len,
                       const unsigned char *ct, size_t ct_len)
{
    const agreement *const self = context;
    const gezi_kem *const kem = self->own->algorithm->kem;

    if (secret_len == NULL) {
        return passed(self->provider, GEZI_ERR_ARGUMENT);
    }
    if (secret != NULL &&
        !(key_require(self->own, true) && has_capacity(self, *secret_len, kem->ss_len))) {
        return 0;
    }
    *secret_len = kem->ss_len;
    return secret == NULL || counted(self->provider, COUNT_DECAPS, run_decapsulate,
                                     &(operation){self, secret, .ct = {ct, ct_len}});
}

const OSSL_DISPATCH exchange_functions[] = {
    FUNCTION(KEYEXCH_NEWCTX, keyexch_newctx, create),
    FUNCTION(KEYEXCH_FREECTX, keyexch_freectx, destroy),
    FUNCTION(KEYEXCH_DUPCTX, keyexch_dupctx, duplicate),
    FUNCTION(KEYEXCH_INIT, keyexch_init, begin),
    FUNCTION(KEYEXCH_SET_PEER, keyexch_set_peer, set_peer),
    FUNCTION(KEYEXCH_DERIVE, keyexch_derive, derive),
    {0, NULL},
};

const OSSL_DISPATCH kem_functions[] = {
    FUNCTION(KEM_NEWCTX, kem_newctx, create),
    FUNCTION(KEM_FREECTX, kem_freectx, destroy),
    FUNCTION(KEM_DUPCTX, kem_dupctx, duplicate),
    FUNCTION(KEM_ENCAPSULATE_INIT, kem_encapsulate_init, begin),
    FUNCTION(KEM_ENCAPSULATE, kem_encapsulate, encapsulate),
    FUNCTION(KEM_DECAPSULATE_INIT, kem_decapsulate_init, begin),
    FUNCTION(KEM_DECAPSULATE, kem_decapsulate, decapsulate),
    {0, NULL},
};
