/* SM2 signatures, with SM3 and in DER. */
#include "signature_table.h"

#include <openssl/prov_ssl.h>

#include <string.h>

static const OSSL_PARAM settable[] = {BYTES("distid"), TEXT("digest"),
                                      OSSL_PARAM_size_t("digest-size", NULL), NUMBER("tls-version"),
                                      OSSL_PARAM_END};

static int set_id(signature *self, const OSSL_PARAM *param)
{
    return self->is_open ? fail(self->provider, "the ID must be set before the message")
                         : keep_bytes(self, &self->context, param, gezi_sm2.max_ctx_len);
}

static int set(signature *self, const OSSL_PARAM *param)
{
    static const char tls_id[] = "TLSv1.3+GM+Cipher+Suite"; /* RFC 8998, section 3.2.1 */
    uint64_t number;

    if (is_named(param, "distid")) {
        return set_id(self, param);
    }
    if (is_named(param, "tls-version")) {
        return read_number(&number, param) &&
               (number != TLS1_3_VERSION ||
                set_id(self, &BYTES_OF("distid", tls_id, strlen(tls_id))));
    }
    return (is_named(param, "digest") ? says(param, "SM3") || says(param, "1.2.156.10197.1.401")
                                      : read_number(&number, param) && number == GEZI_SM3_BYTES) ||
           fail(self->provider, "SM2 signs with no digest but SM3");
}

/* With no ID set, OpenSSL 3 takes the empty one and OpenSSL 4 the customary one. */
static gezi_status open_stream(const signature *self, gezi_hash_stream *stream)
{
    if (self->context.data == NULL && self->provider->version >= 400) {
        return gezi_sig_mu_init(&gezi_sm2, stream, NULL, 0, self->key->pair, GEZI_SM2_PK_BYTES);
    }
    return gezi_sm2_mu_init(stream, self->context.data, self->context.len, self->key->pair);
}

static gezi_status sign(signature *self, uint8_t *out, size_t *out_len, span e)
{
    uint8_t raw[GEZI_SM2_SIGNATURE_BYTES];
    const gezi_status status =
        gezi_sig_sign_mu_prepared(raw, sizeof raw, e.data, e.len, self->key->prepared, NULL, 0);

    return status != GEZI_OK ? status : gezi_sm2_signature_to_der(out, out_len, raw);
}

static gezi_status verify(signature *self, span given, span e)
{
    uint8_t raw[GEZI_SM2_SIGNATURE_BYTES], der[72];
    size_t der_len;

    /* Gezi would read a raw signature too, which OpenSSL does not. */
    if (gezi_sm2_import_signature(raw, given.data, given.len) != GEZI_OK ||
        gezi_sm2_signature_to_der(der, &der_len, raw) != GEZI_OK || der_len != given.len ||
        memcmp(der, given.data, der_len) != 0) {
        return GEZI_ERR_SIGNATURE;
    }
    return gezi_sig_verify_mu(&gezi_sm2, raw, sizeof raw, e.data, e.len, self->key->pair,
                              GEZI_SM2_PK_BYTES);
}

static const signature_scheme sm2_scheme = {.settable = settable,
                                            .set = set,
                                            .open = open_stream,
                                            .sign = sign,
                                            .verify = verify,
                                            .digest = &gezi_sm3};

DEFINE_SIGNATURE(
    sm2, ON_DIGESTS,
    FUNCTION(SIGNATURE_DIGEST_SIGN_UPDATE, signature_digest_sign_update, signature_update),
    FUNCTION(SIGNATURE_DIGEST_SIGN_FINAL, signature_digest_sign_final, signature_sign_stream),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_UPDATE, signature_digest_verify_update, signature_update),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_FINAL, signature_digest_verify_final,
             signature_verify_stream));
