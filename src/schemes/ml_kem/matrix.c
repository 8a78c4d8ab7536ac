#include "schemes/ml_kem/matrix.h"

/* FIPS 203, Algorithm 13, line 5: A[i, j] is SampleNTT(rho, j, i). */
GEZI_INLINE void request_entry(gezi_sponge *sponge, gezi_stream *stream, gezi_ntt16 *entry,
                               const ml_kem_matrix *matrix, size_t row, size_t column)
{
    gezi_stream_open(stream, GEZI_SHAKE128, matrix->rho, ML_KEM_SEED);
    gezi_stream_append(stream, matrix->transposed ? row : column);
    gezi_stream_append(stream, matrix->transposed ? column : row);
    if (row == 0 && !matrix->transposed) {
        gezi_stream_hurry(stream); /* in key generation, H(ek) cannot start without this row */
    }
    gezi_stream_drain_fresh(sponge, stream, RING(uniform_vartime), entry, GEZI_N);
}

/* Makes one entry now. Returns whether its values were all below q. */
static GEZI_NOINLINE bool make_entry(ml_kem_call *call, gezi_ntt16 *entry,
                                     const ml_kem_matrix *matrix, size_t row, size_t column)
{
    gezi_stream stream;

    gezi_stack_note(&call->stack);
    if (matrix->packed != NULL) {
        return RING(import)(entry, matrix->packed + column * GEZI_Q3329_BYTES);
    }
    request_entry(NULL, &stream, entry, matrix, row, column);
    return true;
}

ml_kem_matrix gezi_ml_kem_matrix_sample(ml_kem_call *call, gezi_ntt16 *entries,
                                        gezi_stream *streams, const uint8_t *rho, bool transposed)
{
    const size_t k = call->params->k;
    const ml_kem_matrix matrix = {
        .entries = entries, .streams = streams, .rho = rho, .transposed = transposed};

    for (size_t i = 0; entries != NULL && i < k; i++) {
        for (size_t j = 0; j < k; j++) {
            if (streams != NULL) {
                request_entry(&call->sponge, &streams[i * k + j], &entries[i * k + j], &matrix, i,
                              j);
            } else {
                make_entry(call, &entries[i * k + j], &matrix, i, j);
            }
        }
    }
    return matrix;
}

ml_kem_matrix gezi_ml_kem_matrix_unpack(ml_kem_call *call, gezi_ntt16 *entries, bool *reduced,
                                        const uint8_t *packed)
{
    const ml_kem_matrix matrix = {.entries = entries, .packed = packed};
    gezi_ntt16 discarded;
    bool all_reduced = true;

    for (size_t j = 0; (entries != NULL || reduced != NULL) && j < call->params->k; j++) {
        all_reduced &= make_entry(call, entries != NULL ? &entries[j] : &discarded, &matrix, 0, j);
    }
    if (reduced != NULL) {
        *reduced = all_reduced;
    }
    return matrix;
}

void gezi_ml_kem_matrix_await(ml_kem_call *call, const ml_kem_matrix *matrix)
{
    if (matrix->streams != NULL) {
        gezi_sponge_await(&call->sponge, matrix->streams, call->params->k * call->params->k);
    }
}

static GEZI_NOINLINE void add_term(ml_kem_call *call, gezi_ntt16 *out, const gezi_ntt16 *addend,
                                   const gezi_ntt16 *entry, const ml_kem_vector *vector, size_t j)
{
    const size_t eta = call->params->eta1, du = call->params->du;
    union {
        gezi_element16 element;
        gezi_factor16 factor;
    } room;

    gezi_stack_note(&call->stack);
    if (vector->form == ML_KEM_PACKED) {
        RING(import)(&room.element.ntt, vector->bytes + j * GEZI_Q3329_BYTES);
    } else {
        if (vector->form == ML_KEM_NOISE) {
            POLY(binomial)(&room.element.poly, vector->bytes + j * 64 * eta, eta);
        } else {
            RING(decompress)(&room.element.poly, vector->bytes + j * GEZI_N / 8 * du, du);
        }
        RING(ntt)(&room.element);
    }
    RING(factor)(&room.factor, &room.element.ntt);
    RING(dot)(out, addend, entry, &room.factor, 1);
}

void gezi_ml_kem_matrix_multiply(ml_kem_call *call, gezi_ntt16 *out, const gezi_ntt16 *addend,
                                 const ml_kem_matrix *matrix, size_t row,
                                 const ml_kem_vector *vector)
{
    const size_t k = call->params->k;

    if (GEZI_SMALL) {
        gezi_ntt16 entry;

        for (size_t j = 0; j < k; j++) {
            if (matrix->entries == NULL) {
                make_entry(call, &entry, matrix, row, j);
            }
            add_term(call, out, j == 0 ? addend : out,
                     matrix->entries != NULL ? &matrix->entries[row * k + j] : &entry, vector, j);
        }
        return;
    }
    if (matrix->streams != NULL) {
        gezi_sponge_await(&call->sponge, &matrix->streams[row * k], k);
    }
    RING(dot)(out, addend, &matrix->entries[row * k], vector->factors, k);
}
