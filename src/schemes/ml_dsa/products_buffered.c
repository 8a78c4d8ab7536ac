#include "schemes/ml_dsa/products.h"

/* This many rows of the matrix are sampled at a time, which is enough to fill the Keccak lanes. */
enum { ROWS_AHEAD = 2 };

size_t gezi_ml_dsa_sampler_workspace(const ml_dsa_params *params)
{
    return ROWS_AHEAD * params->l * sizeof(gezi_stream);
}

/* The streams, and then the entries. */
size_t gezi_ml_dsa_matrix_workspace(const ml_dsa_params *params)
{
    return gezi_ml_dsa_sampler_workspace(params) + params->k * params->l * sizeof(gezi_entry32);
}

static gezi_stream *streams_of_row(const ml_dsa_params *params, const ml_dsa_matrix *a_hat,
                                   size_t row)
{
    return &a_hat->streams[row % ROWS_AHEAD * params->l];
}

static void start_row(gezi_call *call, const ml_dsa_matrix *a_hat, size_t row)
{
    const ml_dsa_params *const params = call->params;
    gezi_stream *const streams = streams_of_row(params, a_hat, row);

    for (size_t j = 0; row < params->k && j < params->l; j++) {
        ml_dsa_start_entry(call, &streams[j], &a_hat->entries[row * params->l + j], a_hat->rho, row,
                           j);
    }
}

ml_dsa_matrix gezi_ml_dsa_expand_a_into(gezi_call *call, gezi_entry32 *entries, void *workspace,
                                        const uint8_t *rho)
{
    const ml_dsa_matrix a_hat = {
        .state = ML_DSA_BEING_STORED, .entries = entries, .rho = rho, .streams = workspace};

    for (size_t row = 0; row < ROWS_AHEAD; row++) {
        start_row(call, &a_hat, row);
    }
    return a_hat;
}

ml_dsa_matrix gezi_ml_dsa_expand_a(gezi_call *call, void *workspace, const uint8_t *rho)
{
    void *const entries = (uint8_t *)workspace + gezi_ml_dsa_sampler_workspace(call->params);

    return gezi_ml_dsa_expand_a_into(call, entries, workspace, rho);
}

void gezi_ml_dsa_await_rows(gezi_call *call, ml_dsa_matrix *a_hat, size_t count)
{
    const ml_dsa_params *const params = call->params;

    for (; a_hat->state == ML_DSA_BEING_STORED && a_hat->rows_done < count; a_hat->rows_done++) {
        gezi_sponge_await(&call->sponge, streams_of_row(params, a_hat, a_hat->rows_done),
                          params->l);
        start_row(call, a_hat, a_hat->rows_done + ROWS_AHEAD);
    }
}

size_t gezi_ml_dsa_vector_workspace(size_t count)
{
    return count * sizeof(gezi_element32);
}

ml_dsa_vector gezi_ml_dsa_ntt(void *workspace, const uint8_t *packed, gezi_coding coding,
                              size_t count)
{
    gezi_ml_dsa_store_ntt(workspace, packed, coding, count);
    return ml_dsa_stored_vector(workspace);
}

/* The operands of c_hat t_hat[i]. An element of t that is not stored is computed in `out`. */
static gezi_term32 c_term(gezi_element32 *out, const ml_dsa_vector *c_hat,
                          const ml_dsa_vector *t_hat, size_t i)
{
    return (gezi_term32){&gezi_ml_dsa_element(out, t_hat, i)->ntt,
                         &((const gezi_element32 *)c_hat->data)->ntt};
}

static void add_row(gezi_call *call, gezi_element32 *out, gezi_term32 term, ml_dsa_matrix *a_hat,
                    const ml_dsa_vector *v_hat, size_t i)
{
    const size_t l = ((const ml_dsa_params *)call->params)->l;

    gezi_stack_note(&call->stack);
    gezi_ml_dsa_await_rows(call, a_hat, i + 1);
    RING(dot)(&out->ntt, term, &a_hat->entries[i * l], v_hat->data, l);
    RING(inverse)(out);
}

void gezi_ml_dsa_a_times(gezi_call *call, gezi_element32 *out, ml_dsa_matrix *a_hat,
                         const ml_dsa_vector *v_hat, size_t i)
{
    add_row(call, out, (gezi_term32){0}, a_hat, v_hat, i);
}

void gezi_ml_dsa_c_times(gezi_call *call, gezi_element32 *out, const ml_dsa_vector *c_hat,
                         const ml_dsa_vector *t_hat, size_t i)
{
    gezi_stack_note(&call->stack);
    RING(dot)(&out->ntt, c_term(out, c_hat, t_hat, i), NULL, NULL, 0);
    RING(inverse)(out);
}

void gezi_ml_dsa_a_times_plus_c_times(gezi_call *call, gezi_element32 *out, ml_dsa_matrix *a_hat,
                                      const ml_dsa_vector *v_hat, const ml_dsa_vector *c_hat,
                                      const ml_dsa_vector *t_hat, size_t i)
{
    add_row(call, out, c_term(out, c_hat, t_hat, i), a_hat, v_hat, i);
}

size_t gezi_ml_dsa_secret_workspace(const ml_dsa_params *params)
{
    return (params->l + params->k) * sizeof(gezi_element16);
}

bool gezi_ml_dsa_secret_ntt(gezi_call *call, ml_dsa_secret *s_hat, void *workspace,
                            const uint8_t *packed)
{
    *s_hat = (ml_dsa_secret){.data = workspace, .is_stored = true};
    return gezi_ml_dsa_store_secret_ntt(call, workspace, packed);
}
