/*
 * A source of noise: the polynomials CBD_eta(SHAKE256(seed, nonce)) for consecutive nonces. The
 * default profile hashes ahead, in spare lanes. The small one hashes when a polynomial is drawn.
 */
#pragma once

#include "base/wipe.h"
#include "hash/sponge.h"
#include "kernels/poly16.h"

enum { GEZI_NOISE_SEED_BYTES = 32, GEZI_NOISE_MAX_ETA = 3 };

/* Room for each polynomial's stream, and for its bytes if one block does not hold them. */
#define GEZI_NOISE_BUFFER(name, count, eta)                                                        \
    GEZI_BUFFER(gezi_stream, name, ((eta) > 2 ? 2 : 1) * (count))

typedef struct {
    gezi_sponge *sponge;
    gezi_stream *buffer; /* from GEZI_NOISE_BUFFER */
    const uint8_t *seed;
    size_t first_nonce;
    size_t count;
    size_t eta;
} gezi_noise;

/* Starts hashing. At least one polynomial must then be drawn. */
void gezi_noise_start(const gezi_noise *noise);

/* The polynomial for the nonce first_nonce + index. */
void gezi_noise_draw(gezi_poly16 *out, const gezi_noise *noise, size_t index,
                     gezi_stack_mark *mark);

/* For the small profile: the 64 eta bytes that it is sampled from, which take less room. */
void gezi_noise_bytes(uint8_t *out, const gezi_noise *noise, size_t index, gezi_stack_mark *mark);
