/* Keys as DER: PKCS#8 (RFC 5958), SubjectPublicKeyInfo and certificates (RFC 5280). */
#pragma once

#include "api/der.h"

#include <gezi/key_file.h>

typedef enum {
    GEZI_DER_UNKNOWN,
    GEZI_DER_PRIVATE_KEY,
    GEZI_DER_ENCRYPTED_KEY,
    GEZI_DER_OTHER_PRIVATE_KEY, /* PKCS#1, SEC 1 or OpenSSH */
    GEZI_DER_PUBLIC_KEY,
    GEZI_DER_CERTIFICATE,
} gezi_der_document;

/* What der is, by its first few tags. Fails unless der is exactly one SEQUENCE. */
gezi_status gezi_der_classify(gezi_der_document *document, gezi_span der);

/* Reads and checks the key of a classified document. key points into der. */
gezi_status gezi_der_read_key(gezi_key *key, gezi_der_document document, gezi_span der);

/* Writes a checked key, unless out is NULL. Returns the length. */
size_t gezi_der_write_key(uint8_t *out, const gezi_key *key);
