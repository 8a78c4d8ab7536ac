/*
 * Reading and writing OSSL_PARAM without libcrypto. Each function fails if the parameter has the
 * wrong type, or if its buffer is too small.
 */
#pragma once

#include <openssl/core.h>
#include <openssl/params.h>

#include <stdbool.h>
#include <stdint.h>

/* For lists that describe which parameters may be read or set. */
#define BYTES(name) OSSL_PARAM_octet_string(name, NULL, 0)
#define TEXT(name) OSSL_PARAM_utf8_string(name, NULL, 0)
#define NUMBER(name) OSSL_PARAM_int(name, NULL)

/* For lists that pass values to OpenSSL, which does not write to them. */
#define BYTES_OF(name, bytes, len) ((OSSL_PARAM)OSSL_PARAM_octet_string(name, (void *)(bytes), len))
#define TEXT_OF(name, text) ((OSSL_PARAM)OSSL_PARAM_utf8_string(name, (char *)(text), strlen(text)))

typedef struct {
    const uint8_t *data;
    size_t len;
} span;

bool is_named(const OSSL_PARAM *param, const char *name);

/* Returns NULL if the parameter is absent, or if the list is NULL. */
const OSSL_PARAM *find_param(const OSSL_PARAM *params, const char *name);

bool read_bytes(span *out, const OSSL_PARAM *param);
bool read_number(uint64_t *out, const OSSL_PARAM *param);

/* Whether the parameter's value is that text, ignoring case. */
bool says(const OSSL_PARAM *param, const char *text);

/* Converts a bignum, which is in the host's byte order, to 32 big-endian bytes in constant time. */
bool read_bignum(uint8_t out[32], const OSSL_PARAM *param);

bool write_bytes(OSSL_PARAM *param, const void *bytes, size_t len);
bool write_text(OSSL_PARAM *param, const char *text);
bool write_number(OSSL_PARAM *param, uint64_t number);
