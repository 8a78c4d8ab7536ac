/* Where a ciphertext goes: it is written to out, or if that is NULL compared with expected. */
#pragma once

#include "base/ct.h"
#include "hash/sponge.h"
#include "kernels/poly16.h"

typedef struct {
    uint8_t *out;
    const uint8_t *expected;
    uint32_t mismatch; /* a secret mask */
    gezi_sponge *sponge;
    gezi_stream *hash; /* NULL, or fed with each polynomial that is written */
} gezi_ct_sink;

/* Where to pack the next polynomial. */
GEZI_INLINE uint8_t *gezi_ct_room(const gezi_ct_sink *sink, gezi_poly16 *scratch)
{
    return sink->out != NULL ? sink->out : (uint8_t *)scratch;
}

/* Takes it, once it is there. */
GEZI_INLINE void gezi_ct_advance(gezi_ct_sink *sink, const gezi_poly16 *scratch, size_t bits)
{
    const size_t len = GEZI_N / 8 * bits;

    if (sink->out != NULL) {
        if (sink->hash != NULL) {
            gezi_stream_feed(sink->sponge, sink->hash, sink->out, len);
        }
        sink->out += len;
    } else {
        sink->mismatch |= gezi_ct_mask_differ((const uint8_t *)scratch, sink->expected, len);
        sink->expected += len;
    }
}
