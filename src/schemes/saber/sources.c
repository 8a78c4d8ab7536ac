#include "schemes/saber/sources.h"

#include "kernels/coding.h"

#define PARAMS ((const saber_params *)call->params)

/*
 * Returns the bytes, which are in `room` unless they were drawn ahead. A stretch that is skipped
 * must be no longer than the one that is then read.
 */
static const uint8_t *stretch(gezi_fo_call *call, uint8_t *room, saber_source *source,
                              size_t offset, size_t len)
{
    if (source->bytes != NULL) {
        gezi_sponge_await_all_but(&call->sponge, source->stream, source->position - offset - len);
        return source->bytes + offset;
    }
    gezi_stream_draw(NULL, source->stream, room, offset - source->position);
    gezi_stream_draw(NULL, source->stream, room, len);
    source->position = offset + len;
    return room;
}

GEZI_INLINE void copy_stretch(gezi_fo_call *call, uint8_t *out, saber_source *source, size_t offset,
                              size_t len)
{
    const uint8_t *const bytes = stretch(call, out, source, offset, len);

    if (bytes != out) {
        memcpy(out, bytes, gezi_ct_barrier((uint32_t)len));
    }
}

static size_t matrix_len(const saber_params *p)
{
    return p->l * p->l * (p->matrix == SABER_IN_PAIRS ? SABER_PAIR_BYTES / 2 : SABER_ENTRY_BYTES);
}

saber_source gezi_saber_open_secret(gezi_fo_call *call, gezi_stream *stream, uint8_t *bytes,
                                    const saber_secret_layout *layout, const uint8_t *seed)
{
    const size_t len = layout->starts[PARAMS->l - 1] + layout->gap + GEZI_N / 8 * PARAMS->mu;

    gezi_stream_open(stream, GEZI_SHAKE128, seed, GEZI_FO_SEED);
    if (bytes != NULL) {
        gezi_stream_drain_fresh(&call->sponge, stream, NULL, bytes, len);
    }
    return (saber_source){stream, bytes, bytes != NULL ? len : 0};
}

void gezi_saber_secret(gezi_fo_call *call, saber_image *out, saber_source *source,
                       const saber_secret_layout *layout, size_t i)
{
    const size_t half = GEZI_N / 16 * PARAMS->mu;
    uint8_t *const bytes = (uint8_t *)&out->small;

    gezi_stack_note(&call->stack);
    copy_stretch(call, bytes, source, layout->starts[i], half);
    copy_stretch(call, bytes + half, source, layout->starts[i] + half + layout->gap, half);
    GEZI_KERNEL(poly16, binomial)(&out->large.poly, bytes, PARAMS->mu / 2);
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
        gezi_stream_drain_fresh(&call->sponge, key->room, NULL, bytes, matrix_len(PARAMS));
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

void gezi_saber_entry(gezi_fo_call *call, saber_image *out, saber_source *source,
                      const gezi_fo_key *key, size_t i, size_t j)
{
    enum { SAVED = 80, TWO_BLOCKS = SABER_ENTRY_BYTES - SAVED };
    const size_t l = PARAMS->l, at = l * i + j, pair = at / 2 * SABER_PAIR_BYTES;
    const saber_matrix_layout layout = PARAMS->matrix;
    uint8_t *const bytes = (uint8_t *)&out->small;
    const uint8_t *found = bytes;

    gezi_stack_note(&call->stack);
    if (key->room != NULL) {
        gezi_sponge_await(&call->sponge, key->room, layout == SABER_ANY_ORDER ? l * l : 0);
        *source = (saber_source){key->room, (const uint8_t *)&key->room[l * l], matrix_len(PARAMS)};
    } else if (layout == SABER_ANY_ORDER) {
        open_entry(source->stream, key, i, j);
        source->position = at * SABER_ENTRY_BYTES;
    } else if (at == 0) {
        gezi_stream_open(source->stream, GEZI_SHAKE128, key->rho, GEZI_FO_SEED);
    }
    if (layout != SABER_IN_PAIRS || at % 2 == 0) {
        found =
            stretch(call, bytes, source, layout == SABER_IN_PAIRS ? pair : at * SABER_ENTRY_BYTES,
                    SABER_ENTRY_BYTES);
    } else {
        /* What the first entry left of the third block comes last. */
        copy_stretch(call, bytes + TWO_BLOCKS, source, pair + SABER_PAIR_BYTES - SABER_ENTRY_BYTES,
                     SAVED);
        copy_stretch(call, bytes, source, pair + SABER_PAIR_BYTES - TWO_BLOCKS, TWO_BLOCKS);
    }
    GEZI_KERNEL(coding, unpack_shifted)(&out->large.poly, found, SABER_Q_BITS, 0);
}
