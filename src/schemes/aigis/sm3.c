/*
 * The SM3 layer of Aigis-enc. Each of H, G, the XOF and the PRF is SM3(0 || x) || SM3(1 || x) ||
 * ... with a big-endian counter of four bytes. All are computed at once, so nothing is left to
 * await.
 */
#include "kernels/sm3.h"
#include "hash/blocks.h"
#include "schemes/aigis/params.h"

enum {
    DIGEST = 32,
    SM3_STACK = GEZI_SMALL ? 512 : 1024 /* what SM3 may use beyond the stack of other kernels */
};

void gezi_aigis_sm3_hash(gezi_call *call, gezi_task *task, const gezi_hash_request *request)
{
    gezi_stack_note_below(&call->stack, SM3_STACK);
    for (size_t counter = 0; DIGEST * counter < request->out_len; counter++) {
        gezi_block_hash hash;

        gezi_sm3.scheme->init(&hash, &gezi_sm3);
        gezi_block_hash_update(&hash, (const uint8_t[]){0, 0, 0, (uint8_t)counter}, 4);
        gezi_block_hash_update(&hash, request->prefix, request->prefix_len);
        gezi_block_hash_update(&hash, request->message, request->message_len);
        gezi_block_hash_output(&hash, request->out + DIGEST * counter, DIGEST);
    }
    gezi_task_skip(task);
}

static void expand(gezi_call *call, gezi_stream *streams, uint8_t *out,
                   const gezi_xof_request *request)
{
    gezi_stack_note_below(&call->stack, SM3_STACK);
    GEZI_KERNEL(sm3, expand)(out, &(gezi_sm3_streams){.seed = request->seed,
                                                      .tags = request->tags,
                                                      .tag_len = request->tag_len,
                                                      .streams = request->count,
                                                      .blocks = request->len / DIGEST});
    for (size_t i = 0; i < request->count; i++) {
        streams[i].queued = false;
    }
}

static void xof_block(gezi_stream *stream, uint8_t *out, const uint8_t *rho, const uint8_t tag[2],
                      size_t offset)
{
    (void)stream;
    GEZI_KERNEL(sm3, expand)(out, &(gezi_sm3_streams){.seed = rho,
                                                      .tags = tag,
                                                      .tag_len = 2,
                                                      .streams = 1,
                                                      .first = offset / DIGEST,
                                                      .blocks = 1});
}

const aigis_layer gezi_aigis_sm3 = {.xof = expand,
                                    .prf = expand,
                                    .xof_block = xof_block,
                                    .first_read = 15 * DIGEST,
                                    .block_len = DIGEST};
