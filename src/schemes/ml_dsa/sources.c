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

static const gezi_element32 *element_of(const ml_dsa_vector *vector, size_t index,
                                        gezi_element32 *scratch)
{
    return vector->transformed != NULL ? &vector->transformed[index]
                                       : transform(scratch, vector->packed, vector->coding, index);
}

/* The small profile takes a term at a time, and keeps these frames from adding up. */
static GEZI_NOINLINE void ct_alone(ml_dsa_call *call, gezi_element32 *out, const ml_dsa_ct *ct,
                                   size_t row)
{
    gezi_element32 c;
    const gezi_term32 term = {&element_of(&ct->t, row, out)->ntt, &element_of(&ct->c, 0, &c)->ntt};

    gezi_stack_note(call->stack);
    RING(dot)(&out->ntt, term, NULL, NULL, 0);
}

static GEZI_NOINLINE void add_row(ml_dsa_call *call, gezi_element32 *out, const gezi_ntt32 *sum,
                                  const ml_dsa_matrix *a, const ml_dsa_vector *vector, size_t row)
{
    const size_t l = call->params->l;
    gezi_element32 element;
    gezi_entry32 entry;

    gezi_stack_note(call->stack);
    for (size_t j = 0; j < l; j++, sum = &out->ntt) {
        if (a->entries == NULL) {
            make_entry(call, &entry, a->rho, row, j);
        }
        RING(dot)(&out->ntt, (gezi_term32){sum, NULL},
                  a->entries != NULL ? &a->entries[row * l + j] : &entry,
                  element_of(vector, j, &element), 1);
    }
}

void gezi_ml_dsa_multiply(ml_dsa_call *call, gezi_element32 *out, ml_dsa_matrix *a,
                          const ml_dsa_vector *vector, const ml_dsa_ct *ct, size_t row)
{
    const size_t l = call->params->l;

    if (GEZI_SMALL) {
        if (ct != NULL) {
            ct_alone(call, out, ct, row);
        }
        if (a != NULL) {
            add_row(call, out, ct != NULL ? &out->ntt : NULL, a, vector, row);
        }
    } else {
        const gezi_term32 term =
            ct != NULL ? (gezi_term32){&element_of(&ct->t, row, out)->ntt, &ct->c.transformed->ntt}
                       : (gezi_term32){0};

        if (a != NULL) {
            gezi_ml_dsa_await_rows(call, a, row + 1);
            RING(dot)(&out->ntt, term, &a->entries[row * l], vector->transformed, l);
        } else {
            RING(dot)(&out->ntt, term, NULL, NULL, 0);
        }
    }
    RING(inverse)(out);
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
