#include "schemes/saber/sources.h"

#include "lattice/coding.h"

#define PARAMS ((const saber_params *)call->params)

/* A stretch that is skipped must be no longer than the one that is then read. */
static void read_bytes(gezi_fo_call *call, uint8_t *out, saber_source *source, size_t offset,
                       size_t len)
{
    if (source->bytes != NULL) {
        gezi_sponge_await(&call->sponge, source->stream, 1);
        memcpy(out, source->bytes + offset, gezi_ct_barrier((uint32_t)len));
    } else {
        gezi_stream_draw(NULL, source->stream, out, offset - source->position);
        gezi_stream_draw(NULL, source->stream, out, len);
        source->position = offset + len;
    }
}

saber_source gezi_saber_open_secret(gezi_fo_call *call, gezi_stream *stream, uint8_t *bytes,
                                    const saber_secret_layout *layout, const uint8_t *seed)
{
    gezi_stream_open(stream, GEZI_SHAKE128, seed, GEZI_FO_SEED);
    if (bytes != NULL) {
        gezi_stream_drain_fresh(&call->sponge, stream, NULL, bytes,
                                layout->starts[PARAMS->l - 1] + layout->gap +
                                    GEZI_N / 8 * PARAMS->mu);
    }
    return (saber_source){stream, bytes, 0};
}

void gezi_saber_secret(gezi_fo_call *call, gezi_poly16 *out, saber_source *source,
                       const saber_secret_layout *layout, size_t i)
{
    const size_t half = GEZI_N / 16 * PARAMS->mu;
    uint8_t bytes[2 * half];

    gezi_stack_note(&call->stack);
    read_bytes(call, bytes, source, layout->starts[i], half);
    read_bytes(call, bytes + half, source, layout->starts[i] + half + layout->gap, half);
    GEZI_KERNEL(poly16, binomial)(out, bytes, PARAMS->mu / 2);
}

static void open_entry(gezi_stream *stream, const gezi_fo_key *key, size_t i, size_t j)
{
    gezi_stream_open(stream, GEZI_SHAKE128, key->rho, GEZI_FO_SEED);
    gezi_stream_append(stream, i);
    gezi_stream_append(stream, j);
}

void gezi_saber_start_matrix(gezi_fo_call *call, const gezi_fo_key *key)
{
    const size_t l = PARAMS->l;
    uint8_t *const bytes = (uint8_t *)&key->room[l * l];

    if (PARAMS->matrix != SABER_ANY_ORDER) {
        /* It is the longest chain of permutations in the call. */
        gezi_stream_open(key->room, GEZI_SHAKE128, key->rho, GEZI_FO_SEED);
        gezi_stream_hurry(key->room);
        gezi_stream_drain_fresh(
            &call->sponge, key->room, NULL, bytes,
            l * l * (PARAMS->matrix == SABER_IN_ORDER ? SABER_ENTRY_BYTES : SABER_PAIR_BYTES / 2));
        return;
    }
    for (size_t i = 0, at = 0; i < l; i++) {
        for (size_t j = 0; j < l; j++, at++) {
            open_entry(&key->room[at], key, i, j);
            gezi_stream_drain_fresh(&call->sponge, &key->room[at], NULL,
                                    bytes + at * SABER_ENTRY_BYTES, SABER_ENTRY_BYTES);
        }
    }
}

void gezi_saber_entry(gezi_fo_call *call, gezi_poly16 *out, saber_source *source,
                      const gezi_fo_key *key, size_t i, size_t j)
{
    enum { SAVED = 80, TWO_BLOCKS = SABER_ENTRY_BYTES - SAVED };
    const size_t l = PARAMS->l, at = l * i + j, pair = at / 2 * SABER_PAIR_BYTES;
    const saber_matrix_layout layout = PARAMS->matrix;
    uint8_t bytes[SABER_ENTRY_BYTES];

    gezi_stack_note(&call->stack);
    if (key->room != NULL) {
        gezi_sponge_await(&call->sponge, key->room, layout == SABER_ANY_ORDER ? l * l : 1);
        *source = (saber_source){key->room, (const uint8_t *)&key->room[l * l], 0};
    } else if (layout == SABER_ANY_ORDER) {
        open_entry(source->stream, key, i, j);
        source->position = at * SABER_ENTRY_BYTES;
    } else if (at == 0) {
        gezi_stream_open(source->stream, GEZI_SHAKE128, key->rho, GEZI_FO_SEED);
    }
    if (layout != SABER_IN_PAIRS || at % 2 == 0) {
        read_bytes(call, bytes, source, layout == SABER_IN_PAIRS ? pair : at * SABER_ENTRY_BYTES,
                   SABER_ENTRY_BYTES);
    } else {
        /* What the first entry left of the third block comes last. */
        read_bytes(call, bytes + TWO_BLOCKS, source, pair + SABER_PAIR_BYTES - SABER_ENTRY_BYTES,
                   SAVED);
        read_bytes(call, bytes, source, pair + SABER_PAIR_BYTES - TWO_BLOCKS, TWO_BLOCKS);
    }
    GEZI_KERNEL(coding, unpack_shifted)(out, bytes, SABER_Q_BITS, 0);
}
