/* Keys as DER: PKCS#8 (RFC 5958), SubjectPublicKeyInfo and certificates (RFC 5280). */
#pragma once

#include "formats/der.h"

#include <gezi/key_file.h>

typedef enum {
    GEZI_DER_UNKNOWN,
    GEZI_DER_PRIVATE_KEY,
    GEZI_DER_EC_PRIVATE_KEY, /* SEC 1 */
    GEZI_DER_ENCRYPTED_KEY,
    GEZI_DER_OTHER_PRIVATE_KEY, /* PKCS#1 or OpenSSH */
    GEZI_DER_PUBLIC_KEY,
    GEZI_DER_CERTIFICATE,
    GEZI_DER_OTHER_PUBLIC_KEY, /* PKCS#1 */
    GEZI_DER_DOCUMENTS
} gezi_der_document;

/* What der is, by its first few tags. Fails unless der is exactly one SEQUENCE. */
gezi_status gezi_der_classify(gezi_der_document *document, gezi_span der);

/*
 * Reads and checks the key of a classified document, which begins the buffer.
 * key points into that.
 */
gezi_status gezi_der_read_key(gezi_key *key, gezi_der_document document, uint8_t *buffer,
                              size_t buffer_len, size_t der_len);

/* Writes a checked key, unless out is NULL. Returns the length. */
size_t gezi_der_write_key(uint8_t *out, const gezi_key *key);
