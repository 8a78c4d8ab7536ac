/* What the libFuzzer targets share. tests/security/test_fuzz.py builds and runs them. */
#pragma once

#include <gezi/gezi.h>

#include <assert.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);

/* An array of exactly that length, so that the sanitizer sees any access beyond it. */
#define EXACTLY(name, len) uint8_t name[(len) + ((len) == 0)]

static inline bool same_key(gezi_key a, gezi_key b)
{
    return strcmp(a.algorithm, b.algorithm) == 0 && a.kind == b.kind && a.raw_len == b.raw_len &&
           memcmp(a.raw, b.raw, a.raw_len) == 0;
}
