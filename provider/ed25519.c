/* Ed25519 and its instances, as EVP_SIGNATURE-ED25519(7) describes them. */
#include "signature_table.h"

static const OSSL_PARAM settable[] = {TEXT("instance"), BYTES("context-string"),
                                      NUMBER("tls-version"), OSSL_PARAM_END};

static int set(signature *self, const OSSL_PARAM *param)
{
    static const char *const instances[] = {"Ed25519", "Ed25519ctx", "Ed25519ph"};

    if (is_named(param, "tls-version")) {
        return 1;
    }
    if (self->provider->version < 302) {
        return fail(self->provider, "%s needs OpenSSL 3.2", param->key);
    }
    if (is_named(param, "context-string")) {
        return keep_bytes(self, &self->context, param, gezi_ed25519.max_ctx_len);
    }
    for (signature_instance instance = PURE; instance <= PREHASHED; instance++) {
        if (!self->instance_is_fixed && says(param, instances[instance])) {
            self->instance = instance;
            return 1;
        }
    }
    return fail(self->provider, "the instance is chosen once: Ed25519, Ed25519ctx or Ed25519ph");
}

/* Checks that the settings agree, and hashes the message if the instance asks for that. */
static gezi_status frame(const signature *self, span *input, uint8_t digest[GEZI_SHA512_BYTES])
{
    const span message = *input;

    if (self->instance != PREHASHED) {
        if (self->takes_digest || (self->instance == WITH_CONTEXT) != (self->context.len > 0)) {
            (void)fail(self->provider, "a digest needs the instance Ed25519ph; a context-string "
                                       "needs that or Ed25519ctx, which must have one");
            return GEZI_ERR_ARGUMENT;
        }
        return GEZI_OK;
    }
    if (self->takes_digest) {
        return GEZI_OK;
    }
    *input = (span){digest, GEZI_SHA512_BYTES};
    return gezi_hash_digest(&gezi_sha512, digest, GEZI_SHA512_BYTES, message.data, message.len);
}

static gezi_status sign(signature *self, uint8_t *out, size_t *out_len, span input)
{
    uint8_t digest[GEZI_SHA512_BYTES];
    const gezi_status status = frame(self, &input, digest);

    if (status != GEZI_OK) {
        return status;
    }
    if (self->instance == PREHASHED) {
        return gezi_sig_sign(&gezi_ed25519ph, out, *out_len, input.data, input.len,
                             self->context.data, self->context.len, private_half(self->key),
                             GEZI_ED25519_SK_BYTES);
    }
    return gezi_sig_sign_prepared(out, *out_len, input.data, input.len, self->context.data,
                                  self->context.len, self->key->prepared);
}

static gezi_status verify(signature *self, span given, span input)
{
    uint8_t digest[GEZI_SHA512_BYTES];
    const gezi_status status = frame(self, &input, digest);

    if (status != GEZI_OK || given.len != GEZI_ED25519_SIGNATURE_BYTES) {
        return status != GEZI_OK ? status : GEZI_ERR_SIGNATURE;
    }
    return gezi_sig_verify(self->instance == PREHASHED ? &gezi_ed25519ph : &gezi_ed25519,
                           given.data, given.len, input.data, input.len, self->context.data,
                           self->context.len, self->key->pair, GEZI_ED25519_PK_BYTES);
}

static const signature_scheme ed25519_scheme = {
    .settable = settable, .set = set, .sign = sign, .verify = verify};

DEFINE_SIGNATURE(ed25519, ON_DIGESTS, ON_MESSAGES);
