/* Saber+'s layouts are those of its authors' code, which avoids keeping parts of blocks. */
#include "schemes/saber/layout.h"

enum { BLOCK = GEZI_SHAKE128_RATE };

void gezi_saber_open_matrix(gezi_stream *stream, const saber_params *params, const uint8_t *rho,
                            size_t i, size_t j)
{
    gezi_stream_open(stream, GEZI_SHAKE128, rho, GEZI_FO_SEED);
    if (params->matrix == SABER_STREAM_PER_ENTRY) {
        gezi_stream_append(stream, i);
        gezi_stream_append(stream, j);
    }
}

static saber_spans one_span(size_t from, size_t len)
{
    return (saber_spans){1, {{.from = (uint16_t)from, .len = (uint16_t)len}}};
}

saber_spans gezi_saber_entry_spans(const saber_params *params, size_t i, size_t j)
{
    enum { LEFT_OVER = SABER_ENTRY_BYTES - 2 * BLOCK };
    const size_t index = i * params->l + j, pair = index / 2 * 5 * BLOCK;

    if (params->matrix == SABER_STREAM_PER_ENTRY) {
        return one_span(0, SABER_ENTRY_BYTES);
    }
    if (params->matrix == SABER_ONE_STREAM) {
        return one_span(index * SABER_ENTRY_BYTES, SABER_ENTRY_BYTES);
    }
    if (index % 2 == 0) {
        return one_span(pair, SABER_ENTRY_BYTES);
    }
    /* The second of a pair is blocks four and five, followed by the end of the third block. */
    return (saber_spans){
        2,
        {{.from = (uint16_t)(pair + 3 * BLOCK - LEFT_OVER), .len = LEFT_OVER, .to = 2 * BLOCK},
         {.from = (uint16_t)(pair + 3 * BLOCK), .len = 2 * BLOCK, .to = 0}}};
}

saber_spans gezi_saber_secret_spans(const saber_params *params, saber_secret_layout layout,
                                    size_t j)
{
    enum { END_OF_BLOCK = 8, SKIPPED = 72 };
    const size_t len = GEZI_N / 8 * params->mu;

    if (layout == SABER_SKIP_BLOCK_ENDS) {
        const uint16_t half = (uint16_t)(len / 2), stride = (uint16_t)(half + END_OF_BLOCK);

        return (saber_spans){2,
                             {{.from = (uint16_t)(2 * j * stride), .len = half, .to = 0},
                              {.from = (uint16_t)((2 * j + 1) * stride), .len = half, .to = half}}};
    }
    const bool is_after_skip = (layout == SABER_SKIP_BEFORE_SECOND && j >= 1) ||
                               (layout == SABER_SKIP_BEFORE_THIRD && j >= 2);

    return one_span(j * len + (is_after_skip ? SKIPPED : 0), len);
}
