#include "schemes/aigis/symmetric.h"

enum { BITS = 13, GROUP = 8, SINK_BLOCK = GEZI_UNIFORM_BLOCK(BITS) };
enum { PLAIN_BYTES = AIGIS_ENTRY_BYTES / SINK_BLOCK * SINK_BLOCK };

/*
 * Takes `count` candidates, and returns how many values are then missing. The rest of the sink's
 * block is ones, which it rejects even after seven other bits.
 */
static size_t examine(gezi_ntt16 *out, size_t missing, aigis_room *spare, const uint8_t *bytes,
                      size_t count)
{
    memcpy(memset(spare->bytes, 0xFF, SINK_BLOCK + 32), bytes, (BITS * count + 7) / 8);
    return missing == 0 ? 0
                        : GEZI_KERNEL(q7681_8layer, uniform_vartime)(out, missing, spare->bytes);
}

/*
 * The designers' sampler, from the last block of its first read. It examines whole groups of 13
 * bytes, and the bytes left over only when fewer than a group's values are missing. A new block
 * then goes before what is left.
 */
static void sample_the_rest(gezi_ntt16 *out, size_t missing, aigis_room *spare,
                            const aigis_layer *layer, aigis_request *request)
{
    uint8_t *const window = spare->window.bytes;
    size_t left = 0;

    request->len = layer->block;
    request->offset = layer->first_read - layer->block;
    for (size_t skip = PLAIN_BYTES - request->offset; missing != 0;
         request->offset += layer->block, skip = 0) {
        const uint8_t *next = window + skip;

        layer->expand(NULL, &spare->stream, window, request);
        for (left += layer->block - skip; left >= BITS; left -= BITS, next += BITS) {
            missing = examine(out, missing, spare, next, GROUP);
        }
        if (missing < GROUP) {
            const size_t count = left * 158 >> 8; /* 8 / 13 of them */
            const size_t used = (BITS * count + 7) / 8;

            missing = examine(out, missing, spare, next, count);
            next += used;
            left -= used;
        }
        memmove(window + layer->block, next, left);
    }
}

/* Within the first read, that is plain rejection sampling. */
void gezi_aigis_uniform_vartime(gezi_ntt16 *out, const uint8_t *start, aigis_room *spare,
                                const aigis_layer *layer, aigis_request *request)
{
    size_t missing = GEZI_N;

    for (size_t at = 0; at < PLAIN_BYTES; at += SINK_BLOCK) {
        missing = GEZI_KERNEL(q7681_8layer, uniform_vartime)(out, missing, start + at);
    }
    if (missing != 0) {
        sample_the_rest(out, missing, spare, layer, request);
    }
}
