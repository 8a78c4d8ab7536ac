#include "schemes/ml_dsa/sources.h"

GEZI_INLINE void request_entry(gezi_sponge *sponge, gezi_stream *stream, gezi_entry32 *entry,
                               const uint8_t *rho, size_t row, size_t column)
{
    gezi_stream_open(stream, GEZI_SHAKE128, rho, ML_DSA_SEED);
    gezi_stream_append(stream, column);
    gezi_stream_append(stream, row);
    gezi_stream_drain_fresh(sponge, stream, RING(uniform_vartime), entry, GEZI_N);
}

static GEZI_NOINLINE void make_entry(ml_dsa_call *call, gezi_entry32 *entry, const uint8_t *rho,
                                     size_t row, size_t column)
{
    gezi_stream stream;

    gezi_stack_note(call->stack);
    request_entry(NULL, &stream, entry, rho, row, column);
}

static gezi_stream *streams_of(const ml_dsa_call *call, const ml_dsa_matrix *matrix, size_t row)
{
    return &matrix->streams[row % ML_DSA_ROWS_AHEAD * call->params->l];
}

static void request_row(ml_dsa_call *call, const ml_dsa_matrix *matrix, size_t row)
{
    const size_t l = call->params->l;

    for (size_t j = 0; row < call->params->k && j < l; j++) {
        request_entry(&call->sponge, &streams_of(call, matrix, row)[j],
                      &matrix->unfinished[row * l + j], matrix->rho, row, j);
    }
}

ml_dsa_matrix gezi_ml_dsa_matrix(ml_dsa_call *call, gezi_entry32 *entries, gezi_stream *streams,
                                 const uint8_t *rho)
{
    const ml_dsa_matrix matrix = {entries, entries, streams, rho, 0};

    for (size_t i = 0; !GEZI_SMALL && streams != NULL && i < ML_DSA_ROWS_AHEAD; i++) {
        request_row(call, &matrix, i);
    }
    for (size_t i = 0; streams == NULL && entries != NULL && i < call->params->k; i++) {
        for (size_t j = 0; j < call->params->l; j++) {
            make_entry(call, &entries[i * call->params->l + j], rho, i, j);
        }
    }
    return matrix;
}

void gezi_ml_dsa_await_rows(ml_dsa_call *call, ml_dsa_matrix *matrix, size_t count)
{
    for (; !GEZI_SMALL && matrix->streams != NULL && matrix->rows_done < count;
         matrix->rows_done++) {
        gezi_sponge_await(&call->sponge, streams_of(call, matrix, matrix->rows_done),
                          call->params->l);
        request_row(call, matrix, matrix->rows_done + ML_DSA_ROWS_AHEAD);
    }
}

static const gezi_element32 *transform(gezi_element32 *out, const uint8_t *packed,
                                       gezi_coding coding, size_t index)
{
    CODING(unpack32)(&out->poly, packed + index * gezi_coded_len(coding), coding);
    RING(ntt)(out);
    return out;
}

ml_dsa_vector gezi_ml_dsa_vector(gezi_element32 *buffer, const uint8_t *packed, gezi_coding coding,
                                 size_t count)
{
    for (size_t j = 0; buffer != NULL && j < count; j++) {
        transform(&buffer[j], packed, coding, j);
    }
    return (ml_dsa_vector){buffer, packed, coding};
}

void gezi_ml_dsa_multiply(ml_dsa_call *call, gezi_element32 *out, const gezi_ntt32 *addend,
                          ml_dsa_matrix *matrix, size_t row, const ml_dsa_vector *vector)
{
    const size_t l = call->params->l;

    if (GEZI_SMALL) {
        gezi_element32 element;
        gezi_entry32 entry;

        gezi_stack_note(call->stack);
        for (size_t j = 0; j < l; j++, addend = &out->ntt) {
            if (matrix->entries == NULL) {
                make_entry(call, &entry, matrix->rho, row, j);
            }
            RING(dot)(&out->ntt, addend,
                      matrix->entries != NULL ? &matrix->entries[row * l + j] : &entry,
                      transform(&element, vector->packed, vector->coding, j), 1);
        }
    } else {
        gezi_ml_dsa_await_rows(call, matrix, row + 1);
        RING(dot)(&out->ntt, addend, &matrix->entries[row * l], vector->transformed, l);
    }
    RING(inverse)(out);
}

void gezi_ml_dsa_t_entry(gezi_entry32 *entry, gezi_element32 *scratch, const ml_dsa_t *t,
                         size_t row)
{
    RING(narrow)(entry, &transform(scratch, t->packed, t->coding, row)->ntt);
}

void gezi_ml_dsa_times_t(ml_dsa_call *call, gezi_element32 *out, const ml_dsa_vector *c,
                         const ml_dsa_t *t, size_t row)
{
    GEZI_ALIGNED gezi_entry32 entry;

    gezi_stack_note(call->stack);
    if (t->entries == NULL) {
        gezi_ml_dsa_t_entry(&entry, out, t, row);
    }
    RING(dot)(&out->ntt, NULL, t->entries != NULL ? &t->entries[row] : &entry,
              GEZI_SMALL ? transform(out, c->packed, c->coding, 0) : c->transformed, 1);
}

bool gezi_ml_dsa_s(ml_dsa_call *call, ml_dsa_s *s, gezi_element16 *buffer, const uint8_t *packed)
{
    const ml_dsa_params *const params = call->params;
    gezi_poly16 discarded;
    bool in_range = true;

    gezi_stack_note(call->stack);
    *s = (ml_dsa_s){buffer, packed};
    for (size_t i = 0; i < params->l + params->k; i++, packed += gezi_coded_len(params->s)) {
        in_range &=
            CODING(unpack16)(buffer != NULL ? &buffer[i].poly : &discarded, packed, params->s);
        if (buffer != NULL) {
            SMALL_RING(ntt)(&buffer[i]);
        }
    }
    /* It is true of every valid key. */
    return gezi_declassified(in_range) != 0;
}

void gezi_ml_dsa_times_s(const ml_dsa_params *params, gezi_element16 *out, const gezi_factor16 *c,
                         const ml_dsa_s *s, size_t index)
{
    if (s->transformed == NULL) {
        (void)CODING(unpack16)(&out->poly, s->packed + index * gezi_coded_len(params->s),
                               params->s);
        SMALL_RING(ntt)(out);
    }
    SMALL_RING(dot)(&out->ntt, NULL,
                    s->transformed != NULL ? &s->transformed[index].ntt : &out->ntt, c, 1);
    SMALL_RING(inverse)(out);
}
