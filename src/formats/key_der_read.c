/* Reading keys from DER. */
#include "formats/key_der.h"

#include "base/ct.h"
#include "formats/key_algorithm.h"
#include "formats/pem.h"

#include <gezi/sm2.h>

gezi_status gezi_der_classify(gezi_der_document *document, gezi_span der)
{
    gezi_span first, field;
    size_t len;

    *document = GEZI_DER_UNKNOWN;
    if (!gezi_der_take_header(&der, GEZI_DER_SEQUENCE, &len) || len < der.len) {
        return GEZI_ERR_FILE_MALFORMED;
    }
    if (len > der.len) {
        return GEZI_ERR_FILE_TRUNCATED;
    }
    if (gezi_der_take(&der, GEZI_DER_INTEGER, &first)) {
        if (first.len != 1) { /* too long for a version; it may be a signature's r */
            return GEZI_ERR_FILE_MALFORMED;
        }
        *document = gezi_der_take(&der, GEZI_DER_SEQUENCE, &field) ? GEZI_DER_PRIVATE_KEY
                    : gezi_der_take(&der, GEZI_DER_OCTET_STRING, &field)
                        ? GEZI_DER_EC_PRIVATE_KEY
                        : GEZI_DER_OTHER_PRIVATE_KEY;
    } else if (!gezi_der_take(&der, GEZI_DER_SEQUENCE, &first)) {
        return GEZI_ERR_FILE_MALFORMED;
    } else if (gezi_der_take(&der, GEZI_DER_BIT_STRING, &field)) {
        *document = GEZI_DER_PUBLIC_KEY;
    } else if (gezi_der_take(&der, GEZI_DER_OCTET_STRING, &field)) {
        *document = GEZI_DER_ENCRYPTED_KEY;
    } else if (gezi_der_take(&der, GEZI_DER_SEQUENCE, &field)) {
        *document = GEZI_DER_CERTIFICATE;
    }
    return *document == GEZI_DER_UNKNOWN ? GEZI_ERR_FILE_MALFORMED : GEZI_OK;
}

static gezi_status take_algorithm(gezi_key_algorithm *algorithm, gezi_span *in)
{
    gezi_span identifier, oid;

    if (!gezi_der_take(in, GEZI_DER_SEQUENCE, &identifier) ||
        !gezi_der_take(&identifier, GEZI_DER_OID, &oid)) {
        return GEZI_ERR_FILE_MALFORMED;
    }
    for (size_t i = 0; gezi_key_algorithm_at(algorithm, i); i++) {
        if (oid.len != 0 &&
            gezi_span_equal(oid, (gezi_span){algorithm->file.oid, algorithm->file.oid_len})) {
            if (algorithm->file.private_key == GEZI_PRIVATE_SEC1) {
                return gezi_span_equal(identifier, GEZI_DER_SM2_CURVE) ? GEZI_OK
                                                                       : GEZI_ERR_FILE_ALGORITHM;
            }
            return identifier.len == 0 ? GEZI_OK : GEZI_ERR_FILE_MALFORMED;
        }
    }
    return GEZI_ERR_FILE_ALGORITHM;
}

/* Takes a BIT STRING of whole bytes. */
static bool take_bits(gezi_span *in, uint8_t tag, gezi_span *bytes)
{
    gezi_span rest = *in;
    gezi_span field;

    if (!gezi_der_take(&rest, tag, &field) || field.len == 0 ||
        gezi_declassified(field.bytes[0]) != 0) {
        return false;
    }
    *bytes = (gezi_span){field.bytes + 1, field.len - 1};
    *in = rest;
    return true;
}

/* Reads the CHOICE of seed, expanded key or both that RFC 9881, section 6, defines for ML-DSA. */
static bool read_private_choice(gezi_key_parts *parts, gezi_span in)
{
    gezi_span both;

    if (gezi_der_take(&in, GEZI_DER_SEQUENCE, &both)) {
        return gezi_der_take(&both, GEZI_DER_OCTET_STRING, &parts->seed) &&
               gezi_der_take(&both, GEZI_DER_OCTET_STRING, &parts->sk) && both.len == 0 &&
               in.len == 0;
    }
    return (gezi_der_take(&in, GEZI_DER_IMPLICIT, &parts->seed) ||
            gezi_der_take(&in, GEZI_DER_OCTET_STRING, &parts->sk)) &&
           in.len == 0;
}

/* Reads an ECPrivateKey (RFC 5915). If it names no curve, *curve keeps its value. */
static bool read_sec1(gezi_key_parts *parts, gezi_span *curve, gezi_span in)
{
    gezi_span fields, version, wrapped;

    if (!gezi_der_take(&in, GEZI_DER_SEQUENCE, &fields) || in.len != 0 ||
        !gezi_der_take(&fields, GEZI_DER_INTEGER, &version) ||
        !gezi_span_equal(version, GEZI_TEXT("\1")) ||
        !gezi_der_take(&fields, GEZI_DER_OCTET_STRING, &parts->seed)) {
        return false;
    }
    gezi_der_take(&fields, GEZI_DER_CONSTRUCTED, curve);
    return (!gezi_der_take(&fields, GEZI_DER_CONSTRUCTED + 1, &wrapped) ||
            (take_bits(&wrapped, GEZI_DER_BIT_STRING, &parts->pk) && wrapped.len == 0)) &&
           fields.len == 0;
}

/*
 * Some libraries drop the leading zeros of d or add one, and some compress the point. This writes
 * the usual forms of both to the buffer, and points the parts at them.
 */
static gezi_status normalise_sm2(gezi_key_parts *parts,
                                 uint8_t buffer[GEZI_SM2_SK_BYTES + GEZI_SM2_PK_BYTES])
{
    gezi_span d = parts->seed;

    if (d.len == 33 && gezi_declassified(d.bytes[0]) == 0) {
        d = (gezi_span){d.bytes + 1, 32};
    }
    if (d.len != 0 && d.len <= 32) {
        memset(buffer, 0, 32);
        memcpy(buffer + 32 - d.len, d.bytes, d.len);
        parts->seed = (gezi_span){buffer, 32};
    }
    if (parts->pk.bytes == NULL) {
        return GEZI_OK;
    }
    gezi_declassify(parts->pk.bytes, parts->pk.len); /* it is the public key */
    const gezi_status status = gezi_sm2_import_public(buffer + 32, parts->pk.bytes, parts->pk.len);

    parts->pk = (gezi_span){buffer + 32, GEZI_SM2_PK_BYTES};
    return status == GEZI_ERR_LENGTH ? GEZI_ERR_FILE_KEY_LENGTH : status;
}

/*
 * Reads the fields of PKCS#8 that follow the algorithm identifier. Attributes are skipped.
 * Version 2, which is encoded as 1, may add the public key.
 */
static bool read_private_fields(gezi_key_parts *parts, gezi_span in, gezi_span version,
                                const gezi_key_form *form)
{
    const bool is_version_2 = gezi_span_equal(version, GEZI_TEXT("\1"));
    gezi_span choice, attributes;

    if (!gezi_der_take(&in, GEZI_DER_OCTET_STRING, &choice) ||
        !(is_version_2 || gezi_span_equal(version, GEZI_TEXT("\0")))) {
        return false;
    }
    gezi_der_take(&in, GEZI_DER_CONSTRUCTED, &attributes);
    if (is_version_2) {
        take_bits(&in, GEZI_DER_IMPLICIT + 1, &parts->pk);
    }
    if (form->private_key == GEZI_PRIVATE_SEC1) {
        gezi_span curve = GEZI_DER_SM2_CURVE;

        return in.len == 0 && read_sec1(parts, &curve, choice) &&
               gezi_span_equal(curve, GEZI_DER_SM2_CURVE);
    }
    if (form->private_key == GEZI_PRIVATE_BARE) {
        parts->seed = choice;
        return in.len == 0;
    }
    if (form->private_key == GEZI_PRIVATE_OCTETS) {
        return in.len == 0 && gezi_der_take(&choice, GEZI_DER_OCTET_STRING, &parts->seed) &&
               choice.len == 0;
    }
    return in.len == 0 && read_private_choice(parts, choice);
}

/* Narrows a certificate's fields to those of its SubjectPublicKeyInfo. */
static bool enter_certificate(gezi_span *fields)
{
    gezi_span signed_part, skipped;
    bool found = gezi_der_take(fields, GEZI_DER_SEQUENCE, &signed_part);

    if (found) {
        gezi_der_take(&signed_part, GEZI_DER_CONSTRUCTED, &skipped); /* the version */
        found = gezi_der_take(&signed_part, GEZI_DER_INTEGER, &skipped);
    }
    /* The key is the fifth SEQUENCE, after the signature algorithm, issuer, validity and subject.
     */
    for (size_t i = 0; found && i < 5; i++) {
        found = gezi_der_take(&signed_part, GEZI_DER_SEQUENCE, fields);
    }
    return found;
}

static gezi_status read_parts(gezi_key_algorithm *algorithm, gezi_key_parts *parts,
                              gezi_der_document document, gezi_span der)
{
    const bool is_private = document == GEZI_DER_PRIVATE_KEY;
    gezi_span curve = {0}, fields, version = {0};

    if (document == GEZI_DER_EC_PRIVATE_KEY) {
        if (!read_sec1(parts, &curve, der)) {
            return GEZI_ERR_FILE_MALFORMED;
        }
        return gezi_span_equal(curve, GEZI_DER_SM2_CURVE) &&
                       gezi_key_algorithm_find(algorithm, "SM2")
                   ? GEZI_OK
                   : GEZI_ERR_FILE_ALGORITHM;
    }
    if (!gezi_der_take(&der, GEZI_DER_SEQUENCE, &fields) ||
        (is_private && !gezi_der_take(&fields, GEZI_DER_INTEGER, &version)) ||
        (document == GEZI_DER_CERTIFICATE && !enter_certificate(&fields))) {
        return GEZI_ERR_FILE_MALFORMED;
    }
    const gezi_status status = take_algorithm(algorithm, &fields);

    if (status != GEZI_OK) {
        return status;
    }
    if (is_private ? !read_private_fields(parts, fields, version, &algorithm->file)
                   : !take_bits(&fields, GEZI_DER_BIT_STRING, &parts->pk) || fields.len != 0) {
        return GEZI_ERR_FILE_MALFORMED;
    }
    return GEZI_OK;
}

gezi_status gezi_der_read_key(gezi_key *key, gezi_der_document document, uint8_t *buffer,
                              size_t buffer_len, size_t der_len)
{
    const bool is_private = document < GEZI_DER_PUBLIC_KEY;
    uint8_t sm2_key[GEZI_SM2_SK_BYTES + GEZI_SM2_PK_BYTES];
    gezi_key_algorithm algorithm;
    gezi_key_parts parts = {0};
    gezi_status status = read_parts(&algorithm, &parts, document, (gezi_span){buffer, der_len});

    if (status == GEZI_OK && algorithm.file.private_key == GEZI_PRIVATE_SEC1) {
        status = normalise_sm2(&parts, sm2_key);
    }
    if (status == GEZI_OK) {
        status = gezi_key_parts_check(&algorithm, &parts);
    }
    const gezi_span secret = parts.seed.bytes != NULL ? parts.seed : parts.sk;
    const gezi_span raw = is_private ? secret : parts.pk;

    if (status != GEZI_OK || raw.len > buffer_len) {
        return status != GEZI_OK ? status : GEZI_ERR_LENGTH;
    }
    for (size_t i = 0; i < raw.len; i++) {
        buffer[i] = raw.bytes[i]; /* forward, since the key may lie later in the same buffer */
    }
    *key = (gezi_key){algorithm.name, is_private ? GEZI_KEY_PRIVATE : GEZI_KEY_PUBLIC, buffer,
                      raw.len};
    return GEZI_OK;
}
