/*
 * The matrix A_hat, in the form that lattice/module.tmpl.h asks for. Its entry (i, j) is sampled
 * from XOF(rho || i || j): the row comes first, unlike in ML-KEM.
 */
#pragma once

#include "schemes/aigis/uniform.h"
#include "schemes/lattice/module.h"

GEZI_INLINE const aigis_layer *layer_of(const gezi_call *call)
{
    return ((const aigis_params *)call->params)->layer;
}

/* The tag of entry (row, column) of A_hat or of its transpose. */
GEZI_INLINE void write_tag(uint8_t tag[2], const gezi_matrix *matrix, size_t row, size_t column)
{
    const bool is_transposed = matrix->source == GEZI_UNIFORM_TRANSPOSED;

    tag[0] = (uint8_t)(is_transposed ? column : row);
    tag[1] = (uint8_t)(is_transposed ? row : column);
}

/* The workspace holds k * k streams, one row of entries, and then the XOF's output. */
static inline size_t uniform_size(size_t k)
{
    return k * k * (sizeof(gezi_stream) + AIGIS_ENTRY_BYTES) + k * sizeof(gezi_ntt16) + 32;
}

GEZI_INLINE gezi_ntt16 *row_in(const gezi_matrix *matrix)
{
    return (gezi_ntt16 *)((gezi_stream *)matrix->workspace + (size_t)matrix->k * matrix->k);
}

GEZI_INLINE uint8_t *xof_output_in(const gezi_matrix *matrix)
{
    return (uint8_t *)(row_in(matrix) + matrix->k);
}

static inline void uniform_start(gezi_call *call, const gezi_matrix *matrix)
{
    const size_t k = matrix->k;
    uint8_t tags[2 * GEZI_MAX_DOT_LENGTH * GEZI_MAX_DOT_LENGTH];

    for (size_t i = 0; i < k; i++) {
        for (size_t j = 0; j < k; j++) {
            write_tag(&tags[2 * (i * k + j)], matrix, i, j);
        }
    }
    layer_of(call)->xof(call, matrix->workspace, xof_output_in(matrix),
                        &(gezi_xof_request){.seed = matrix->data,
                                            .tags = tags,
                                            .tag_len = 2,
                                            .count = k * k,
                                            .len = AIGIS_ENTRY_BYTES});
}

/* Each row overwrites the one before. */
static inline gezi_ntt16 *uniform_row(gezi_call *call, const gezi_matrix *matrix, size_t i)
{
    aigis_sampler_memory memory;
    uint8_t tag[2];

    for (size_t j = 0; j < matrix->k; j++) {
        write_tag(tag, matrix, i, j);
        gezi_aigis_uniform_vartime(&row_in(matrix)[j],
                                   xof_output_in(matrix) + (i * matrix->k + j) * AIGIS_ENTRY_BYTES,
                                   &memory, layer_of(call), matrix->data, tag);
    }
    return row_in(matrix);
}

/* To save stack, the XOF's output waits in `out` while the stream occupies the sampler's memory. */
static GEZI_NOINLINE __attribute__((unused)) void
uniform_entry(gezi_call *call, gezi_ntt16 *out, const gezi_matrix *matrix, size_t i, size_t j)
{
    aigis_sampler_memory memory;
    uint8_t tag[2];

    write_tag(tag, matrix, i, j);
    layer_of(call)->xof(
        call, &memory.stream, (uint8_t *)out,
        &(gezi_xof_request){
            .seed = matrix->data, .tags = tag, .tag_len = 2, .count = 1, .len = AIGIS_ENTRY_BYTES});
    gezi_sponge_await(&call->sponge, &memory.stream, 1);
    memcpy(memory.bytes, out, AIGIS_ENTRY_BYTES);
    gezi_aigis_uniform_vartime(out, memory.bytes, &memory, layer_of(call), matrix->data, tag);
}
