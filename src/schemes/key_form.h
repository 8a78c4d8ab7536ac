/* How a scheme's keys appear in files. */
#pragma once

#include "base/config.h"

typedef struct {
    const uint8_t *oid; /* the contents of its DER encoding; NULL if the scheme has no files */
    size_t oid_len;
    /* What PKCS#8's privateKey holds: seed, expanded key or both; an OCTET STRING; the seed alone;
     * or the ECPrivateKey of SM2. */
    enum {
        GEZI_PRIVATE_CHOICE,
        GEZI_PRIVATE_OCTETS,
        GEZI_PRIVATE_BARE,
        GEZI_PRIVATE_SEC1
    } private_key;
} gezi_key_form;

#define GEZI_KEY_FILE_FORM(private_key, ...)                                                       \
    {(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}), private_key}
