/* OSSL_PARAM without libcrypto. Each reader and writer fails on a wrong type or too little room. */
#pragma once

#include <openssl/core.h>
#include <openssl/params.h>

#include <stdbool.h>
#include <stdint.h>

/* For lists of what may be got or set. */
#define BYTES(name) OSSL_PARAM_octet_string(name, NULL, 0)
#define TEXT(name) OSSL_PARAM_utf8_string(name, NULL, 0)
#define NUMBER(name) OSSL_PARAM_int(name, NULL)

/* For lists that OpenSSL only reads. */
#define BYTES_OF(name, bytes, len) ((OSSL_PARAM)OSSL_PARAM_octet_string(name, (void *)(bytes), len))
#define TEXT_OF(name, text) ((OSSL_PARAM)OSSL_PARAM_utf8_string(name, (char *)(text), strlen(text)))

typedef struct {
    const uint8_t *data;
    size_t len;
} span;

bool is_named(const OSSL_PARAM *param, const char *name);

/* NULL if it is absent, as it is from a NULL list. */
const OSSL_PARAM *find_param(const OSSL_PARAM *params, const char *name);

bool read_bytes(span *out, const OSSL_PARAM *param);
bool read_number(uint64_t *out, const OSSL_PARAM *param);

/* Whether it is that text, in any case. */
bool says(const OSSL_PARAM *param, const char *text);

/* A bignum is in the host's byte order; Gezi's integers are 32 big-endian bytes. Constant time. */
bool read_bignum(uint8_t out[32], const OSSL_PARAM *param);

bool write_bytes(OSSL_PARAM *param, const void *bytes, size_t len);
bool write_text(OSSL_PARAM *param, const char *text);
bool write_number(OSSL_PARAM *param, uint64_t number);
