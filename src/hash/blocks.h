/* The buffering and padding that SHA-2 and SM3 share (FIPS 180-4, section 5). */
#pragma once

#include "hash/hash.h"

typedef struct __attribute__((may_alias)) gezi_block_hash {
    union {
        uint32_t narrow[8];
        uint64_t wide[8];
    } words;
    uint8_t block[128];
    uint64_t total; /* of bytes */
    size_t block_len;
    void (*compress)(struct gezi_block_hash *self, const uint8_t *blocks, size_t len);
} gezi_block_hash;

_Static_assert(sizeof(gezi_block_hash) <= GEZI_HASH_STATE_BYTES, "the state must fit");

void gezi_block_hash_update(void *state, const uint8_t *msg, size_t len);
void gezi_block_hash_pad(gezi_block_hash *self);
void gezi_block_hash_output(void *state, uint8_t *out, size_t len);
