#include "schemes/lattice/noise.h"

_Static_assert(64 * 2 <= GEZI_SHAKE256_RATE && 64 * GEZI_NOISE_MAX_ETA <= GEZI_KECCAK_BYTES,
               "the sizes that GEZI_NOISE_BUFFER assumes");

/* Where a polynomial's bytes appear: in its stream's state, or else in a spare one. */
static uint8_t *bytes_of(const gezi_noise *noise, gezi_stream *stream, size_t spare_distance)
{
    return (uint8_t *)&stream[noise->eta > 2 ? spare_distance : 0].state;
}

/* The PRF of FIPS 203, equation 4.3. */
GEZI_INLINE void request(const gezi_noise *noise, size_t index, gezi_stream *stream, uint8_t *bytes)
{
    gezi_stream_open(stream, GEZI_SHAKE256, noise->seed, GEZI_NOISE_SEED_BYTES);
    gezi_stream_append(stream, noise->first_nonce + index);
    if (bytes == stream->state.bytes) {
        gezi_stream_drain_fresh(noise->sponge, stream, NULL, NULL, 0);
    } else {
        gezi_stream_drain_fresh(noise->sponge, stream, NULL, bytes, 64 * noise->eta);
    }
}

void gezi_noise_start(const gezi_noise *noise)
{
    for (size_t i = 0; !GEZI_SMALL && i < noise->count; i++) {
        request(noise, i, &noise->buffer[i], bytes_of(noise, &noise->buffer[i], noise->count));
    }
}

GEZI_APART void gezi_noise_bytes(uint8_t *out, const gezi_noise *noise, size_t index,
                                 gezi_stack_mark *mark)
{
    gezi_stream stream;

    gezi_stack_note(mark);
    request(noise, index, &stream, out);
}

void gezi_noise_draw(gezi_poly16 *out, const gezi_noise *noise, size_t index, gezi_stack_mark *mark)
{
    if (GEZI_SMALL) {
        uint8_t bytes[64 * noise->eta];

        gezi_noise_bytes(bytes, noise, index, mark);
        GEZI_KERNEL(poly16, binomial)(out, bytes, noise->eta);
    } else {
        gezi_sponge_await(noise->sponge, noise->buffer, noise->count);
        GEZI_KERNEL(poly16, binomial)(out, bytes_of(noise, &noise->buffer[index], noise->count),
                                      noise->eta);
    }
}
