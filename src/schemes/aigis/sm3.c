/* Every function of this layer is SM3(0 || x) || SM3(1 || x) || ..., with four bytes of counter. */
#include "kernels/sm3.h"
#include "hash/blocks.h"
#include "schemes/aigis/symmetric.h"

void gezi_aigis_sm3_hash(gezi_sponge *sponge, gezi_stream *stream, uint8_t *out, size_t out_len,
                         const uint8_t *in, size_t in_len)
{
    (void)sponge;
    for (size_t counter = 0; 32 * counter < out_len; counter++) {
        gezi_block_hash hash;

        gezi_sm3.scheme->init(&hash, &gezi_sm3);
        gezi_block_hash_update(&hash, (const uint8_t[]){0, 0, 0, (uint8_t)counter}, 4);
        gezi_block_hash_update(&hash, in, in_len);
        gezi_block_hash_output(&hash, out + 32 * counter, 32);
    }
    stream->queued = false;
}

static void expand(gezi_sponge *sponge, gezi_stream *streams, uint8_t *out,
                   const aigis_request *request)
{
    (void)sponge;
    GEZI_KERNEL(sm3, expand)(out, &(gezi_sm3_streams){request->seed, request->tags,
                                                      request->tag_len, request->count,
                                                      request->offset / 32, request->len / 32});
    for (size_t i = 0; i < request->count; i++) {
        streams[i].queued = false;
    }
}

const aigis_layer gezi_aigis_sm3 = {expand, AIGIS_ENTRY_BYTES, 32};
