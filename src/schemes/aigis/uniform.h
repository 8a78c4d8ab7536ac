/* Samples one entry of Aigis-enc's matrix from its XOF. All of this is public. */
#pragma once

#include "kernels/ring16.h"
#include "schemes/aigis/params.h"

/*
 * How much of the XOF is computed in advance. The kernel examines the first 468 bytes, which
 * suffice for all but one entry in 2,000. For that one, the rest is computed again with what
 * follows.
 */
enum { AIGIS_ENTRY_BYTES = 480 };

/* Temporary memory for the sampler, which uses one member after another. */
typedef union {
    uint8_t bytes[AIGIS_ENTRY_BYTES + 32];
    struct {
        gezi_stream stream;
        uint8_t window[GEZI_SHAKE128_RATE + 13]; /* a block, and less than a group of candidates */
    };
} aigis_sampler_memory;

/*
 * `start` holds the first AIGIS_ENTRY_BYTES of XOF(rho || tag), with 32 readable bytes after them,
 * and may be memory->bytes. If they do not suffice, more are computed.
 */
void gezi_aigis_uniform_vartime(gezi_ntt16 *out, const uint8_t *start, aigis_sampler_memory *memory,
                                const aigis_layer *layer, const uint8_t *rho, const uint8_t tag[2]);
