/* A ring, as gezi_ring_create makes it. Its tables follow it in the same allocation. */
#pragma once

#include "toolkit/crt.h"

#include <gezi/ring.h>

typedef struct {
    gezi_ring shown;
    union {
        gezi_transform transform;
        gezi_crt crt;
    };
} gezi_whole_ring;

static inline const gezi_crt *gezi_ring_crt(const gezi_ring *ring)
{
    return &((const gezi_whole_ring *)ring)->crt;
}

/*
 * The number of primes in an image, or 0 if the ring has a transform of its own. An image is the
 * form in which elements are multiplied: the planes of that transform, or one transform for each
 * prime.
 */
static inline size_t gezi_ring_primes(const gezi_ring *ring, size_t columns)
{
    return ring->method == GEZI_RING_CRT
               ? gezi_crt_count(&ring->mod, gezi_ring_crt(ring)->word_len, ring->n, columns)
               : 0;
}

static inline size_t gezi_ring_image_len(const gezi_ring *ring, size_t primes)
{
    return ring->n * (primes != 0 ? gezi_ring_crt(ring)->word_len * primes : ring->mod.word_len);
}

/*
 * The bytes of workspace for a product with that many columns, or 0 if that is out of range. It
 * holds the images of the vector, of one matrix entry, of a sum and of scratch, and slack for
 * alignment.
 */
static inline size_t gezi_ring_workspace_bytes(const gezi_ring *ring, size_t columns)
{
    size_t len;

    if (columns == 0 || columns > GEZI_RING_MAX_COLUMNS ||
        __builtin_mul_overflow(columns + 3,
                               gezi_ring_image_len(ring, gezi_ring_primes(ring, columns)), &len)) {
        return 0;
    }
    return len + 63;
}

/* The first address from there on that starts a cache line. */
static inline uint8_t *gezi_line_from(void *memory)
{
    return (uint8_t *)memory + (0 - (uintptr_t)memory) % 64;
}
