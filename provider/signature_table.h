/*
 * The functions that OpenSSL calls for every signature scheme, and a macro that makes a scheme's
 * dispatch table from them.
 */
#pragma once

#include "signature.h"

void *signature_create(provider *owner, const signature_scheme *scheme);
void signature_destroy(void *context);
void *signature_duplicate(void *context);
int signature_set_params(void *context, const OSSL_PARAM params[]);
const OSSL_PARAM *signature_gettable_params(void *self, void *owner);
int signature_get_params(void *context, OSSL_PARAM params[]);
int signature_begin_on_digest(void *self, void *with, const OSSL_PARAM params[]);
int signature_begin_on_message(void *context, void *with, const OSSL_PARAM params[]);
int signature_begin_with_hash(void *context, const char *hash, void *with,
                              const OSSL_PARAM params[]);
int signature_update(void *context, const unsigned char *data, size_t len);
int signature_sign(void *self, unsigned char *out, size_t *out_len, size_t capacity,
                   const unsigned char *data, size_t len);
int signature_verify(void *self, const unsigned char *given, size_t given_len,
                     const unsigned char *data, size_t len);
int signature_sign_stream(void *self, unsigned char *out, size_t *out_len, size_t capacity);
int signature_verify_stream(void *self, const unsigned char *given, size_t given_len);
int signature_verify_stream_as_set(void *context);

/* The IDs of the calls on messages, which OpenSSL 3.4 added. Earlier versions ignore them. */
enum { SIGN_MESSAGE_INIT = 27, SIGN_MESSAGE_UPDATE, SIGN_MESSAGE_FINAL };
enum { VERIFY_MESSAGE_INIT = 30, VERIFY_MESSAGE_UPDATE, VERIFY_MESSAGE_FINAL };
#define NEWER_FUNCTION(id, function) {id, (void (*)(void))(function)}

/*
 * Defines name_functions for the signature_scheme name_scheme. The remaining arguments are the
 * entries that only some schemes have.
 */
#define DEFINE_SIGNATURE(name, ...)                                                                \
    static void *create_##name(void *owner, const char *properties)                                \
    {                                                                                              \
        return (void)properties, signature_create(owner, &name##_scheme);                          \
    }                                                                                              \
    static const OSSL_PARAM *settable_##name(void *self, void *owner)                              \
    {                                                                                              \
        return (void)self, (void)owner, name##_scheme.settable;                                    \
    }                                                                                              \
    const OSSL_DISPATCH name##_functions[] = {                                                     \
        FUNCTION(SIGNATURE_NEWCTX, signature_newctx, create_##name),                               \
        FUNCTION(SIGNATURE_FREECTX, signature_freectx, signature_destroy),                         \
        FUNCTION(SIGNATURE_DUPCTX, signature_dupctx, signature_duplicate),                         \
        FUNCTION(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, signature_get_params),        \
        FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params,                     \
                 signature_gettable_params),                                                       \
        FUNCTION(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, signature_set_params),        \
        FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable_##name),   \
        FUNCTION(SIGNATURE_SIGN, signature_sign, signature_sign),                                  \
        FUNCTION(SIGNATURE_VERIFY, signature_verify, signature_verify),                            \
        FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init,                           \
                 signature_begin_with_hash),                                                       \
        FUNCTION(SIGNATURE_DIGEST_SIGN, signature_digest_sign, signature_sign),                    \
        FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init,                       \
                 signature_begin_with_hash),                                                       \
        FUNCTION(SIGNATURE_DIGEST_VERIFY, signature_digest_verify, signature_verify),              \
        __VA_ARGS__,                                                                               \
        {0, NULL},                                                                                 \
    }

#define ON_DIGESTS                                                                                 \
    FUNCTION(SIGNATURE_SIGN_INIT, signature_sign_init, signature_begin_on_digest),                 \
        FUNCTION(SIGNATURE_VERIFY_INIT, signature_verify_init, signature_begin_on_digest)

#define ON_MESSAGES                                                                                \
    NEWER_FUNCTION(SIGN_MESSAGE_INIT, signature_begin_on_message),                                 \
        NEWER_FUNCTION(VERIFY_MESSAGE_INIT, signature_begin_on_message)
