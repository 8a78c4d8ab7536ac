/* Routes SM2 signing and verifying to Gezi if it has a copy of the key, or else to OpenSSL. */
#include "sm2_keys.h"
#include "stock.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    provider *provider;
    char *properties;               /* with which the default provider fetches SM3, or NULL */
    const OSSL_DISPATCH *functions; /* of the provider that owns `operation` */
    void *operation;
} router;

#define CHOSEN(self, id, type) FUNCTION_IN((self)->functions, SIGNATURE_##id, signature_##type)

static void destroy(void *context)
{
    router *const self = context;

    if (self->operation != NULL) {
        CHOSEN(self, FREECTX, freectx)(self->operation);
    }
    free(self->properties);
    release(self, 0);
}

/* Wraps an operation in a router, or frees it on failure. A NULL operation gives NULL. */
static router *around(provider *owner, const char *properties, const OSSL_DISPATCH *functions,
                      void *operation)
{
    router *const self = operation != NULL ? allocate(owner, sizeof *self) : NULL;

    if (self == NULL) {
        if (operation != NULL) {
            FUNCTION_IN(functions, SIGNATURE_FREECTX, signature_freectx)(operation);
        }
        return NULL;
    }
    *self = (router){owner, properties != NULL ? strdup(properties) : NULL, functions, operation};
    if (properties != NULL && self->properties == NULL) {
        destroy(self);
        return NULL;
    }
    return self;
}

static void *create(void *owner, const char *properties)
{
    return around(owner, properties, sm2_functions,
                  FUNCTION_IN(sm2_functions, SIGNATURE_NEWCTX, signature_newctx)(owner, NULL));
}

static void *duplicate(void *context)
{
    const router *const self = context;

    return around(self->provider, self->properties, self->functions,
                  CHOSEN(self, DUPCTX, dupctx)(self->operation));
}

/* Switches to the provider that can use the key *with, and replaces *with by its own key object. */
static bool route(router *self, void **with)
{
    const sm2_key *const given = *with;

    if (given == NULL) { /* the operation starts again with the key that it has */
        return true;
    }
    const bool is_own = given->own != NULL;
    const OSSL_DISPATCH *const functions =
        is_own ? sm2_functions : stock_functions(self->provider, OSSL_OP_SIGNATURE, "SM2");

    *with = is_own ? given->own : given->stock;
    if (functions == self->functions) {
        return true;
    }
    void *const operation =
        functions == NULL
            ? NULL
            : FUNCTION_IN(functions, SIGNATURE_NEWCTX, signature_newctx)(
                  is_own ? self->provider : self->provider->stock_context, self->properties);

    if (operation != NULL) {
        CHOSEN(self, FREECTX, freectx)(self->operation);
        self->functions = functions;
        self->operation = operation;
    }
    return operation != NULL;
}

static int sign_init(void *context, void *with, const OSSL_PARAM params[])
{
    router *const self = context;

    return route(self, &with) && CHOSEN(self, SIGN_INIT, sign_init)(self->operation, with, params);
}

static int verify_init(void *context, void *with, const OSSL_PARAM params[])
{
    router *const self = context;

    return route(self, &with) &&
           CHOSEN(self, VERIFY_INIT, verify_init)(self->operation, with, params);
}

static int digest_sign_init(void *context, const char *hash, void *with, const OSSL_PARAM params[])
{
    router *const self = context;

    return route(self, &with) &&
           CHOSEN(self, DIGEST_SIGN_INIT, digest_sign_init)(self->operation, hash, with, params);
}

static int digest_verify_init(void *context, const char *hash, void *with,
                              const OSSL_PARAM params[])
{
    router *const self = context;

    return route(self, &with) && CHOSEN(self, DIGEST_VERIFY_INIT,
                                        digest_verify_init)(self->operation, hash, with, params);
}

/* Defines a function that forwards its arguments to the chosen provider. */
#define PASS_ON(id, type, parameters, ...)                                                         \
    static int type parameters                                                                     \
    {                                                                                              \
        return CHOSEN((router *)self, id, type)(((router *)self)->operation, __VA_ARGS__);         \
    }

typedef unsigned char byte;

PASS_ON(SIGN, sign,
        (void *self, byte *out, size_t *out_len, size_t size, const byte *e, size_t len), out,
        out_len, size, e, len)
PASS_ON(VERIFY, verify,
        (void *self, const byte *given, size_t given_len, const byte *e, size_t len), given,
        given_len, e, len)
PASS_ON(DIGEST_SIGN_UPDATE, digest_sign_update, (void *self, const byte *data, size_t len), data,
        len)
PASS_ON(DIGEST_VERIFY_UPDATE, digest_verify_update, (void *self, const byte *data, size_t len),
        data, len)
PASS_ON(DIGEST_SIGN_FINAL, digest_sign_final, (void *self, byte *out, size_t *out_len, size_t size),
        out, out_len, size)
PASS_ON(DIGEST_VERIFY_FINAL, digest_verify_final, (void *self, const byte *given, size_t given_len),
        given, given_len)
PASS_ON(GET_CTX_PARAMS, get_ctx_params, (void *self, OSSL_PARAM params[]), params)
PASS_ON(SET_CTX_PARAMS, set_ctx_params, (void *self, const OSSL_PARAM params[]), params)

static const OSSL_PARAM *gettable(void *self, void *owner)
{
    return (void)self, FUNCTION_IN(sm2_functions, SIGNATURE_GETTABLE_CTX_PARAMS,
                                   signature_gettable_ctx_params)(NULL, owner);
}

static const OSSL_PARAM *settable(void *self, void *owner)
{
    return (void)self, FUNCTION_IN(sm2_functions, SIGNATURE_SETTABLE_CTX_PARAMS,
                                   signature_settable_ctx_params)(NULL, owner);
}

const OSSL_DISPATCH sm2_router_functions[] = {
    FUNCTION(SIGNATURE_NEWCTX, signature_newctx, create),
    FUNCTION(SIGNATURE_FREECTX, signature_freectx, destroy),
    FUNCTION(SIGNATURE_DUPCTX, signature_dupctx, duplicate),
    FUNCTION(SIGNATURE_SIGN_INIT, signature_sign_init, sign_init),
    FUNCTION(SIGNATURE_SIGN, signature_sign, sign),
    FUNCTION(SIGNATURE_VERIFY_INIT, signature_verify_init, verify_init),
    FUNCTION(SIGNATURE_VERIFY, signature_verify, verify),
    FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, digest_sign_init),
    FUNCTION(SIGNATURE_DIGEST_SIGN_UPDATE, signature_digest_sign_update, digest_sign_update),
    FUNCTION(SIGNATURE_DIGEST_SIGN_FINAL, signature_digest_sign_final, digest_sign_final),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, digest_verify_init),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_UPDATE, signature_digest_verify_update, digest_verify_update),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_FINAL, signature_digest_verify_final, digest_verify_final),
    FUNCTION(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get_ctx_params),
    FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params, gettable),
    FUNCTION(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set_ctx_params),
    FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable),
    {0, NULL},
};
