/*
 * A source of noise: the polynomials CBD_eta(SHAKE256(seed, nonce)) for consecutive nonces. The
 * default profile hashes ahead, in spare lanes. The small one hashes when a polynomial is drawn.
 */
#pragma once

#include "base/wipe.h"
#include "hash/sponge.h"
#include "lattice/poly16.h"

enum { GEZI_NOISE_SEED_BYTES = 32, GEZI_NOISE_MAX_COUNT = 5 };

typedef struct {
    gezi_sponge *sponge;
    const uint8_t *seed;
    uint8_t first_nonce;
    uint8_t count;
    uint8_t eta;
#if !GEZI_SMALL
    GEZI_ALIGNED gezi_stream streams[GEZI_NOISE_MAX_COUNT];
    uint8_t bytes[GEZI_NOISE_MAX_COUNT][64 * GEZI_MAX_ETA];
#endif
} gezi_noise;

/* The seed is borrowed. At least one polynomial must be drawn. */
void gezi_noise_open(gezi_noise *noise, gezi_sponge *sponge, const uint8_t *seed,
                     size_t first_nonce, size_t count, size_t eta);

/* The polynomial for the nonce first_nonce + index. */
void gezi_noise_draw(gezi_poly16 *out, gezi_noise *noise, size_t index, gezi_stack_mark *mark);
