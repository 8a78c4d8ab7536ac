#include "lattice/noise.h"

/* The PRF of FIPS 203, equation 4.3. */
static void request(const gezi_noise *noise, size_t index, gezi_stream *stream, uint8_t *bytes)
{
    gezi_stream_open(stream, GEZI_SHAKE256, noise->seed, GEZI_NOISE_SEED_BYTES);
    gezi_stream_append(stream, noise->first_nonce + index);
    gezi_stream_draw(noise->sponge, stream, bytes, 64 * (size_t)noise->eta);
}

void gezi_noise_open(gezi_noise *noise, gezi_sponge *sponge, const uint8_t *seed,
                     size_t first_nonce, size_t count, size_t eta)
{
    noise->sponge = sponge;
    noise->seed = seed;
    noise->first_nonce = (uint8_t)first_nonce;
    noise->count = (uint8_t)count;
    noise->eta = (uint8_t)eta;
#if !GEZI_SMALL
    for (size_t i = 0; i < count; i++) {
        request(noise, i, &noise->streams[i], noise->bytes[i]);
    }
#endif
}

void gezi_noise_draw(gezi_poly16 *out, gezi_noise *noise, size_t index, gezi_stack_mark *mark)
{
#if GEZI_SMALL
    gezi_stream stream;
    uint8_t bytes[64 * GEZI_MAX_ETA];

    gezi_stack_note(mark);
    request(noise, index, &stream, bytes);
#else
    const uint8_t *const bytes = noise->bytes[index];

    (void)mark;
    gezi_sponge_await(noise->sponge, noise->streams, noise->count);
#endif
    GEZI_KERNEL(poly16, binomial)(out, bytes, noise->eta);
}
