/* OpenSSL's calls on a digest, on a message in one piece, and on a stream. */
#include "signature.h"

#include "own_stack.h"
#include "stock.h"

#include <string.h>

/* The calls on messages that came with OpenSSL 3.4. Earlier versions pass over them. */
enum { SIGN_MESSAGE_INIT = 27, SIGN_MESSAGE_UPDATE, SIGN_MESSAGE_FINAL };
enum { VERIFY_MESSAGE_INIT = 30, VERIFY_MESSAGE_UPDATE, VERIFY_MESSAGE_FINAL };
#define NEWER_FUNCTION(id, function) {id, (void (*)(void))(function)}

enum { MAX_MU_LEN = 64 };

static void forget(owned_bytes *bytes)
{
    release(bytes->data, bytes->len);
    *bytes = (owned_bytes){0};
}

static int copy_bytes(const provider *owner, owned_bytes *out, span bytes)
{
    *out = (owned_bytes){allocate(owner, bytes.len + 1), bytes.len};
    if (out->data != NULL && bytes.len > 0) {
        memcpy(out->data, bytes.data, bytes.len);
    }
    return out->data != NULL;
}

int keep_bytes(signature *self, owned_bytes *out, const OSSL_PARAM *param, size_t limit)
{
    span bytes;

    if (!read_bytes(&bytes, param) || bytes.len > limit) {
        return fail(self->provider, "%s must be a string of at most %zu bytes", param->key, limit);
    }
    forget(out);
    return copy_bytes(self->provider, out, bytes);
}

static void *create(provider *owner, const signature_scheme *scheme)
{
    signature *const self = allocate(owner, sizeof *self);

    if (self != NULL) {
        self->provider = owner;
        self->scheme = scheme;
    }
    return self;
}

static void destroy(void *context)
{
    signature *const self = context;

    key_free(self->key);
    forget(&self->context);
    forget(&self->given);
    release(self, sizeof *self);
}

static int copy_if_set(const provider *owner, owned_bytes *out, owned_bytes in)
{
    return in.data == NULL || copy_bytes(owner, out, (span){in.data, in.len});
}

static void *duplicate(void *context)
{
    const signature *const self = context;
    signature *const copy = allocate(self->provider, sizeof *copy);

    if (copy == NULL) {
        return NULL;
    }
    *copy = *self;
    copy->key = NULL;
    copy->context = copy->given = (owned_bytes){0};
    key_hold(&copy->key, self->key);
    if (!copy_if_set(self->provider, &copy->context, self->context) ||
        !copy_if_set(self->provider, &copy->given, self->given)) {
        destroy(copy);
        return NULL;
    }
    return copy;
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    signature *const self = context;

    if (self->key != NULL && !refuse_others(self->provider, self->key->algorithm, OF_SIGNATURE,
                                            params, self->scheme->settable)) {
        return 0;
    }
    for (; params != NULL && params->key != NULL; params++) {
        if (find_param(self->scheme->settable, params->key) != NULL &&
            !self->scheme->set(self, params)) {
            return 0;
        }
    }
    return 1;
}

static const OSSL_PARAM *gettable_params(void *self, void *owner)
{
    static const OSSL_PARAM gettable[] = {BYTES("algorithm-id"), TEXT("digest"),
                                          OSSL_PARAM_size_t("digest-size", NULL), OSSL_PARAM_END};

    (void)self, (void)owner;
    return gettable;
}

static int get_params(void *context, OSSL_PARAM params[])
{
    const signature *const self = context;
    const bool is_sm2 = self->scheme == &sm2_scheme;
    bool done = self->key != NULL;

    for (; done && params != NULL && params->key != NULL; params++) {
        const uint8_t *const der = self->key->algorithm->identifier;

        if (is_named(params, "algorithm-id")) {
            done = write_bytes(params, der, 2 + (size_t)der[1]);
        } else if (is_sm2 && is_named(params, "digest")) {
            done = write_text(params, "SM3");
        } else if (is_sm2 && is_named(params, "digest-size")) {
            done = write_number(params, GEZI_SM3_BYTES);
        }
    }
    return done;
}

/* Without a key, this starts again with the one before, and with its instance. */
static int begin(signature *self, key *with, const OSSL_PARAM params[], bool takes_digest)
{
    if (with != NULL) {
        key_hold(&self->key, with);
        self->instance = PURE;
    }
    self->takes_digest = takes_digest;
    self->is_open = self->instance_is_fixed = false;
    return self->key != NULL ? set_params(self, params) : fail(self->provider, "no key is given");
}

static int begin_on_digest(void *self, void *with, const OSSL_PARAM params[])
{
    return begin(self, with, params, true);
}

static int begin_on_message(void *context, void *with, const OSSL_PARAM params[])
{
    signature *const self = context;

    if (find_param(params, "instance") != NULL) {
        return fail(self->provider, "the algorithm's name has already chosen the instance");
    }
    self->instance_is_fixed = begin(self, with, params, false);
    return self->instance_is_fixed;
}

static int begin_with_hash(void *context, const char *hash, void *with, const OSSL_PARAM params[])
{
    signature *const self = context;

    if (hash != NULL && hash[0] != '\0') {
        if (self->scheme != &sm2_scheme) {
            return fail(self->provider, "this algorithm hashes by itself, so name no digest");
        }
        if (!self->scheme->set(self, &TEXT_OF("digest", hash))) {
            return 0;
        }
    }
    return begin(self, with, params, false);
}

/* The arguments of an operation. */
typedef struct {
    signature *self;
    span input, given;
    bool ends_stream;
    uint8_t *out;
    size_t *out_len;
} operation;

/* Hashing takes little stack, so it stays on the caller's. */
static int update(void *context, const unsigned char *data, size_t len)
{
    signature *const self = context;

    if (self->takes_digest) {
        return fail(self->provider, "mu must be given in one piece");
    }
    if (!self->is_open) {
        self->is_open = key_require(self->key, false) &&
                        passed(self->provider, self->scheme->open(self, &self->stream));
    }
    return self->is_open && passed(self->provider, gezi_hash_update(&self->stream, data, len));
}

/*
 * Turns the input into what the scheme signs, which may lie in mu. As in OpenSSL, a message in one
 * piece leaves a stream alone.
 */
static int finish(signature *self, span *input, uint8_t mu[MAX_MU_LEN], bool ends_stream)
{
    gezi_hash_stream alone, *stream = &alone;

    if (self->takes_digest || self->scheme->open == NULL) {
        return 1;
    }
    if (self->is_open && ends_stream) {
        stream = &self->stream;
        self->is_open = false;
    } else if (!passed(self->provider, self->scheme->open(self, stream))) {
        return 0;
    }
    const span rest = *input;

    *input = (span){mu, self->key->algorithm->keys->mu_len};
    return passed(self->provider, gezi_hash_update(stream, rest.data, rest.len)) &&
           passed(self->provider, gezi_hash_final(mu, input->len, stream));
}

static int run_sign(void *arguments)
{
    operation *const call = arguments;
    signature *const self = call->self;
    uint8_t mu[MAX_MU_LEN];
    span input = call->input;

    return finish(self, &input, mu, call->ends_stream) &&
           passed(self->provider, self->scheme->sign(self, call->out, call->out_len, input));
}

static int sign_input(signature *self, unsigned char *out, size_t *out_len, size_t room, span input,
                      bool ends_stream)
{
    *out_len = output_len(self->key->algorithm);
    if (out != NULL && room < *out_len) {
        return fail(self->provider, "a signature needs %zu bytes, not %zu", *out_len, room);
    }
    return out == NULL || (key_require(self->key, true) &&
                           counted(self->provider, COUNT_SIGN, run_sign,
                                   &(operation){self, input, {0}, ends_stream, out, out_len}));
}

static int run_verify(void *arguments)
{
    operation *const call = arguments;
    signature *const self = call->self;
    uint8_t mu[MAX_MU_LEN];
    span input = call->input;

    if (!finish(self, &input, mu, call->ends_stream)) {
        return 0;
    }
    const gezi_status status = self->scheme->verify(self, call->given, input);

    /* As in OpenSSL, a wrong signature is an answer and leaves no error behind. */
    return status != GEZI_ERR_SIGNATURE && passed(self->provider, status);
}

static int verify_input(signature *self, span given, span input, bool ends_stream)
{
    return key_require(self->key, false) &&
           counted(self->provider, COUNT_VERIFY, run_verify,
                   &(operation){self, input, given, ends_stream, NULL, NULL});
}

static int sign(void *self, unsigned char *out, size_t *out_len, size_t room,
                const unsigned char *data, size_t len)
{
    return sign_input(self, out, out_len, room, (span){data, len}, false);
}

static int verify(void *self, const unsigned char *given, size_t given_len,
                  const unsigned char *data, size_t len)
{
    return verify_input(self, (span){given, given_len}, (span){data, len}, false);
}

static int sign_stream(void *self, unsigned char *out, size_t *out_len, size_t room)
{
    return sign_input(self, out, out_len, room, (span){0}, true);
}

static int verify_stream(void *self, const unsigned char *given, size_t given_len)
{
    return verify_input(self, (span){given, given_len}, (span){0}, true);
}

static int verify_stream_as_set(void *context)
{
    signature *const self = context;

    return verify_stream(self, self->given.data, self->given.len);
}

#define DEFINE_SIGNATURE(name, ...)                                                                \
    static void *create_##name(void *owner, const char *properties)                                \
    {                                                                                              \
        return (void)properties, create(owner, &name##_scheme);                                    \
    }                                                                                              \
    static const OSSL_PARAM *settable_##name(void *self, void *owner)                              \
    {                                                                                              \
        return (void)self, (void)owner, name##_scheme.settable;                                    \
    }                                                                                              \
    const OSSL_DISPATCH name##_functions[] = {                                                     \
        FUNCTION(SIGNATURE_NEWCTX, signature_newctx, create_##name),                               \
        FUNCTION(SIGNATURE_FREECTX, signature_freectx, destroy),                                   \
        FUNCTION(SIGNATURE_DUPCTX, signature_dupctx, duplicate),                                   \
        FUNCTION(SIGNATURE_GET_CTX_PARAMS, signature_get_ctx_params, get_params),                  \
        FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, signature_gettable_ctx_params, gettable_params),   \
        FUNCTION(SIGNATURE_SET_CTX_PARAMS, signature_set_ctx_params, set_params),                  \
        FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, signature_settable_ctx_params, settable_##name),   \
        FUNCTION(SIGNATURE_SIGN, signature_sign, sign),                                            \
        FUNCTION(SIGNATURE_VERIFY, signature_verify, verify),                                      \
        FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, signature_digest_sign_init, begin_with_hash),         \
        FUNCTION(SIGNATURE_DIGEST_SIGN, signature_digest_sign, sign),                              \
        FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, signature_digest_verify_init, begin_with_hash),     \
        FUNCTION(SIGNATURE_DIGEST_VERIFY, signature_digest_verify, verify),                        \
        __VA_ARGS__,                                                                               \
        {0, NULL},                                                                                 \
    }

#define ON_DIGESTS                                                                                 \
    FUNCTION(SIGNATURE_SIGN_INIT, signature_sign_init, begin_on_digest),                           \
        FUNCTION(SIGNATURE_VERIFY_INIT, signature_verify_init, begin_on_digest)

#define ON_MESSAGES                                                                                \
    NEWER_FUNCTION(SIGN_MESSAGE_INIT, begin_on_message),                                           \
        NEWER_FUNCTION(VERIFY_MESSAGE_INIT, begin_on_message)

DEFINE_SIGNATURE(ed25519, ON_DIGESTS, ON_MESSAGES);

DEFINE_SIGNATURE(sm2, ON_DIGESTS,
                 FUNCTION(SIGNATURE_DIGEST_SIGN_UPDATE, signature_digest_sign_update, update),
                 FUNCTION(SIGNATURE_DIGEST_SIGN_FINAL, signature_digest_sign_final, sign_stream),
                 FUNCTION(SIGNATURE_DIGEST_VERIFY_UPDATE, signature_digest_verify_update, update),
                 FUNCTION(SIGNATURE_DIGEST_VERIFY_FINAL, signature_digest_verify_final,
                          verify_stream));

DEFINE_SIGNATURE(ml_dsa, ON_MESSAGES, NEWER_FUNCTION(SIGN_MESSAGE_UPDATE, update),
                 NEWER_FUNCTION(SIGN_MESSAGE_FINAL, sign_stream),
                 NEWER_FUNCTION(VERIFY_MESSAGE_UPDATE, update),
                 NEWER_FUNCTION(VERIFY_MESSAGE_FINAL, verify_stream_as_set));
