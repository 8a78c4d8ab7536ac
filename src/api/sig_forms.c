/* The calls of gezi/sig.h that describe and convert the forms of a scheme's keys and signatures. */
#include "formats/der_pair.h"
#include "schemes/sig.h"

int gezi_sig_has_integer_key(const gezi_sig *sig)
{
    return sig != NULL && sig->scheme->has_integer_key;
}

size_t gezi_sig_max_der_len(const gezi_sig *sig)
{
    if (sig == NULL || !sig->scheme->has_der_form) {
        return 0;
    }
    return gezi_der_size(2 * gezi_der_size(sig->signature_len / 2 + 1));
}

static bool read_der(uint8_t *signature, size_t signature_len, gezi_span der)
{
    gezi_span fields;

    return gezi_der_take(&der, GEZI_DER_SEQUENCE, &fields) && der.len == 0 &&
           gezi_der_take_pair(&fields, signature, signature_len / 2) && fields.len == 0;
}

gezi_status gezi_sig_import(const gezi_sig *sig, uint8_t *signature, size_t signature_len,
                            const uint8_t *in, size_t in_len)
{
    gezi_clear_output(signature, signature_len);
    if (sig == NULL || signature == NULL || gezi_missing(in, in_len)) {
        return GEZI_ERR_ARGUMENT;
    }
    if (signature_len != sig->signature_len) {
        return GEZI_ERR_LENGTH;
    }
    if (sig->scheme->has_der_form && read_der(signature, signature_len, (gezi_span){in, in_len})) {
        return GEZI_OK;
    }
    if (in == NULL || in_len != signature_len) {
        gezi_wipe(signature, signature_len); /* read_der may have written r before it failed */
        return GEZI_ERR_SIGNATURE;
    }
    memcpy(signature, in, signature_len);
    return GEZI_OK;
}

gezi_status gezi_sig_to_der(const gezi_sig *sig, uint8_t *der, size_t capacity, size_t *der_len,
                            const uint8_t *signature, size_t signature_len)
{
    gezi_clear_output(der, capacity);
    gezi_clear_output(der_len, sizeof *der_len);
    if (sig == NULL || !sig->scheme->has_der_form || der == NULL || der_len == NULL ||
        signature == NULL) {
        return GEZI_ERR_ARGUMENT;
    }
    if (signature_len != sig->signature_len) {
        return GEZI_ERR_LENGTH;
    }
    const size_t width = signature_len / 2;
    const size_t pair_len = gezi_der_pair_size(signature, width);

    if (gezi_der_size(pair_len) > capacity) {
        return GEZI_ERR_LENGTH;
    }
    gezi_der_put_pair(gezi_der_put_header(der, GEZI_DER_SEQUENCE, pair_len), signature, width);
    *der_len = gezi_der_size(pair_len);
    return GEZI_OK;
}
