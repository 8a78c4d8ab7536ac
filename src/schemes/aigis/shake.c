/* The SHA-3 layer of Aigis-enc: its XOF is SHAKE128, and its PRF is SHAKE256. */
#include "schemes/aigis/params.h"

static void xof_block(gezi_stream *stream, uint8_t *out, const uint8_t *rho, const uint8_t tag[2],
                      size_t offset)
{
    gezi_stream_open(stream, GEZI_SHAKE128, rho, GEZI_XOF_SEED_BYTES);
    gezi_stream_absorb(stream, tag, 2);
    for (size_t done = 0; done <= offset; done += GEZI_SHAKE128_RATE) {
        gezi_stream_squeeze(stream, out, GEZI_SHAKE128_RATE);
    }
}

const aigis_layer gezi_aigis_shake = {.xof = gezi_xof_shake128,
                                      .prf = gezi_xof_shake256,
                                      .xof_block = xof_block,
                                      .first_read = 3 * GEZI_SHAKE128_RATE,
                                      .block_len = GEZI_SHAKE128_RATE};
