/* Which bytes of SHAKE128's output make each polynomial of the matrix and of a secret. */
#pragma once

#include "schemes/saber/params.h"

/*
 * A polynomial's bytes are one or two spans of a stream, listed in the order of the stream. Fewer
 * bytes are skipped before a span than the span has.
 */
typedef struct {
    size_t count;
    struct {
        uint16_t from, len;
        uint16_t to; /* the offset in the polynomial's bytes */
    } span[2];
} saber_spans;

/* Opens the stream that holds A[i][j], which depends on i and j only with a stream per entry. */
void gezi_saber_open_matrix(gezi_stream *stream, const saber_params *params, const uint8_t *rho,
                            size_t i, size_t j);

saber_spans gezi_saber_entry_spans(const saber_params *params, size_t i, size_t j);
saber_spans gezi_saber_secret_spans(const saber_params *params, saber_secret_layout layout,
                                    size_t j);

GEZI_INLINE size_t saber_spans_end(const saber_spans *spans)
{
    return (size_t)spans->span[spans->count - 1].from + spans->span[spans->count - 1].len;
}
