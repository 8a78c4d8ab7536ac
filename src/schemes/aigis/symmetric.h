/* The two symmetric layers of Aigis-enc, and its matrix sampler. */
#pragma once

#include "kernels/ring16.h"
#include "schemes/fo/fo.h"

/* A stretch of the XOF or the PRF, for one seed and each of some tags. */
typedef struct {
    const uint8_t *seed, *tags;
    size_t tag_len; /* 2 for the matrix's XOF, and 1 for the PRF */
    size_t count;
    size_t offset, len; /* multiples of the layer's block, except a length from offset 0 */
} aigis_request;

typedef struct {
    /* Writes the stretches in a row, by the time that the `count` streams have been awaited. */
    void (*expand)(gezi_sponge *sponge, gezi_stream *streams, uint8_t *out,
                   const aigis_request *request);
    size_t first_read, block; /* of the matrix sampler */
} aigis_layer;

extern const aigis_layer gezi_aigis_shake, gezi_aigis_sm3;
gezi_fo_hash gezi_aigis_sm3_hash;

/* What SM3 may use beyond the stack of a kernel. */
enum { AIGIS_SM3_STACK = GEZI_SMALL ? 512 : 1024 };

/* Enough of a stream for all but one entry in 2,000. A buffer has 32 more bytes after its last. */
enum { AIGIS_ENTRY_BYTES = 480 };

/* Room for one thing after another. */
typedef union {
    gezi_stream stream;
    uint8_t bytes[sizeof(gezi_poly16)];
    struct {
        uint8_t skipped[sizeof(gezi_stream)];
        uint8_t bytes[GEZI_SHAKE128_RATE + 13]; /* a block, and less than a group of candidates */
    } window;
} aigis_room;

/*
 * An entry of the matrix from the start of its stream, or if need be from more of it. The start may
 * be in the spare room. The request names the stream, and is changed. All of this is public.
 */
void gezi_aigis_uniform_vartime(gezi_ntt16 *out, const uint8_t *start, aigis_room *spare,
                                const aigis_layer *layer, aigis_request *request);
