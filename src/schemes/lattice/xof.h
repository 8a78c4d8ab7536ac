/*
 * Expands one 32-byte seed into several byte strings, each named by a tag of one or two bytes. This
 * is the PRF for noise, and Aigis-enc's XOF for its matrix.
 */
#pragma once

#include "schemes/lattice/call.h"

enum { GEZI_XOF_SEED_BYTES = 32 };

typedef struct {
    const uint8_t *seed;
    const uint8_t *tags; /* `count` tags of tag_len bytes */
    size_t tag_len;
    size_t count;
    size_t len; /* of each string; a multiple of 32 */
} gezi_xof_request;

/*
 * Starts the request, with one stream for each string. Once those streams have been awaited, the
 * strings lie one after another in `out`.
 */
typedef void gezi_xof(gezi_call *call, gezi_stream *streams, uint8_t *out,
                      const gezi_xof_request *request);

/* SHAKE128(seed || tag) and SHAKE256(seed || tag). */
gezi_xof gezi_xof_shake128, gezi_xof_shake256;
