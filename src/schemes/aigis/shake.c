#include "schemes/aigis/symmetric.h"

static void expand(gezi_sponge *sponge, gezi_stream *streams, uint8_t *out,
                   const aigis_request *request)
{
    for (size_t i = 0; i < request->count; i++, out += request->len) {
        gezi_stream_open(&streams[i], request->tag_len == 2 ? GEZI_SHAKE128 : GEZI_SHAKE256,
                         request->seed, GEZI_FO_SEED);
        for (size_t j = 0; j < request->tag_len; j++) {
            gezi_stream_append(&streams[i], request->tags[i * request->tag_len + j]);
        }
        if (request->offset == 0) {
            gezi_stream_drain_fresh(sponge, &streams[i], NULL, out, request->len);
        }
        for (size_t done = 0; request->offset != 0 && done <= request->offset;
             done += request->len) {
            gezi_stream_draw(NULL, &streams[i], out, request->len);
        }
    }
}

const aigis_layer gezi_aigis_shake = {expand, 3 * GEZI_SHAKE128_RATE, GEZI_SHAKE128_RATE};
