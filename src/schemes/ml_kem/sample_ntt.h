/*
 * The matrix A_hat, in the form that lattice/module.tmpl.h asks for. Its entry (i, j) is
 * SampleNTT(rho || j || i): FIPS 203, Algorithm 13, line 5, and Algorithm 14, line 6.
 */
#pragma once

#include "schemes/lattice/call.h"
#include "schemes/ml_kem/params.h"

/* Starts SampleNTT (Algorithm 7) for entry (row, column) of A_hat or of its transpose. */
GEZI_INLINE void start_sample_ntt(gezi_call *call, gezi_stream *stream, gezi_ntt16 *entry,
                                  const gezi_matrix *matrix, size_t row, size_t column)
{
    const bool is_transposed = matrix->source == GEZI_UNIFORM_TRANSPOSED;
    const size_t i = is_transposed ? column : row, j = is_transposed ? row : column;
    const uint8_t *const rho = matrix->data;

    gezi_stream_open(stream, GEZI_SHAKE128, rho, ML_KEM_SEED);
    gezi_stream_append(stream, j);
    gezi_stream_append(stream, i);
    if (row == 0 && !is_transposed) {
        gezi_stream_hurry(stream); /* in key generation, H(ek) cannot start without this row */
    }
    gezi_stream_drain_fresh(&call->sponge, stream, GEZI_KERNEL(q3329, uniform_vartime), entry,
                            GEZI_N);
}

/* The workspace holds k * k streams, and then the entries that they fill. */
static inline size_t uniform_size(size_t k)
{
    return k * k * (sizeof(gezi_stream) + sizeof(gezi_ntt16));
}

static inline gezi_ntt16 *uniform_row(gezi_call *call, const gezi_matrix *matrix, size_t i)
{
    const size_t k = matrix->k;

    (void)call;
    return (gezi_ntt16 *)((gezi_stream *)matrix->workspace + k * k) + i * k;
}

static inline void uniform_start(gezi_call *call, const gezi_matrix *matrix)
{
    const gezi_matrix copy = *matrix; /* which the stores to the streams cannot change */
    gezi_stream *stream = copy.workspace;
    gezi_ntt16 *entry = uniform_row(call, &copy, 0);

    for (size_t i = 0; i < copy.k; i++) {
        for (size_t j = 0; j < copy.k; j++) {
            start_sample_ntt(call, stream++, entry++, &copy, i, j);
        }
    }
}

static GEZI_NOINLINE __attribute__((unused)) void
uniform_entry(gezi_call *call, gezi_ntt16 *out, const gezi_matrix *matrix, size_t i, size_t j)
{
    gezi_stream stream;

    gezi_stack_note(&call->stack);
    start_sample_ntt(call, &stream, out, matrix, i, j);
    gezi_sponge_await(&call->sponge, &stream, 1);
}
