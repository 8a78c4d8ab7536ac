/*
 * PEM (RFC 7468). Whether a character is a base64 digit may steer a branch, but never which digit
 * it is: table lookups here have leaked keys (Sieck et al., "Util::Lookup", CCS 2021).
 */
#pragma once

#include "formats/der.h"

#include <gezi/common.h>

typedef struct {
    gezi_span label;
    gezi_span body;
    gezi_status status; /* whether an END line with the same label closes it, unencrypted */
} gezi_pem_block;

/* Removes the next block, and all before it, from the front of text. False if there is none. */
bool gezi_pem_take(gezi_span *text, gezi_pem_block *block);

/* Decodes a block's body into at most body.len bytes. */
gezi_status gezi_pem_decode(uint8_t *out, size_t *out_len, gezi_span body);

size_t gezi_pem_size(gezi_span label, size_t der_len);

/* Writes gezi_pem_size bytes. der may be the last bytes of that same space. */
void gezi_pem_encode(uint8_t *out, gezi_span label, gezi_span der);

/* The span of a string literal. */
#define GEZI_TEXT(literal) ((gezi_span){(const uint8_t *)(literal), sizeof(literal) - 1})

bool gezi_span_equal(gezi_span a, gezi_span b);
