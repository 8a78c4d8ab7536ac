/* The contract of the SM3 kernels, which are constant time. */
#pragma once

#include "kernels/dispatch.h"

/* The initial value (GB/T 32905, section 4.1). */
static const uint32_t sm3_start_words[8] = {0x7380166F, 0x4914B2B9, 0x172442D7, 0xDA8A0600,
                                            0xA96F30BC, 0x163138AA, 0xE38DEE4D, 0xB0FB0E4E};

/* Compresses count blocks of 64 bytes into the eight words of a state. */
typedef void gezi_sm3_compress(uint32_t state[8], const uint8_t *blocks, size_t count);

/*
 * Counter mode hashes many short messages in lanes. Stream s is SM3(c || seed || tag s) for c =
 * first, first + 1, ... as four big-endian bytes. A seed has 32 bytes, and a tag 1 or 2.
 */
typedef struct {
    const uint8_t *seed, *tags;
    size_t tag_len, streams;
    size_t first, blocks; /* of each stream */
} gezi_sm3_streams;

/* Writes all the digests of the first stream, then those of the second, and so on. */
typedef void gezi_sm3_expand(uint8_t *out, const gezi_sm3_streams *request);

typedef struct {
    gezi_sm3_expand *expand;
    gezi_sm3_compress *compress;
} gezi_sm3_kernels;

#include "generated/dispatch/sm3.h"
