#include "schemes/lattice/xof.h"

GEZI_INLINE void start_shake(gezi_call *call, gezi_stream *streams, uint8_t *out,
                             const gezi_xof_request *request, gezi_sponge_mode mode)
{
    const uint8_t *tag = request->tags;

    gezi_stack_note(&call->stack);
    for (size_t i = 0; i < request->count; i++) {
        gezi_stream_open(&streams[i], mode, request->seed, GEZI_XOF_SEED_BYTES);
        for (size_t j = 0; j < request->tag_len; j++) {
            gezi_stream_append(&streams[i], *tag++);
        }
        gezi_stream_draw_fresh(&call->sponge, &streams[i], out + i * request->len, request->len);
    }
}

void gezi_xof_shake128(gezi_call *call, gezi_stream *streams, uint8_t *out,
                       const gezi_xof_request *request)
{
    start_shake(call, streams, out, request, GEZI_SHAKE128);
}

void gezi_xof_shake256(gezi_call *call, gezi_stream *streams, uint8_t *out,
                       const gezi_xof_request *request)
{
    start_shake(call, streams, out, request, GEZI_SHAKE256);
}
