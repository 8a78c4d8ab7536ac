#include "schemes/ml_kem/k_pke.h"

#include "base/ct.h"
#include "lattice/noise.h"

#define POLY(kernel) GEZI_KERNEL(poly16, kernel)
#define RING(kernel) GEZI_KERNEL(q3329, kernel)

static void draw_ntt(ml_kem_call *call, gezi_element16 *out, const gezi_noise *noise, size_t index)
{
    gezi_noise_draw(&out->poly, noise, index, &call->stack);
    RING(ntt)(out);
}

void gezi_k_pke_keygen(ml_kem_call *call, uint8_t *ek, uint8_t *dk, gezi_stream *ek_hash,
                       const uint8_t *rho, const uint8_t *sigma)
{
    const ml_kem_params *const params = call->params;
    const size_t k = params->k;
    GEZI_BUFFER(gezi_ntt16, entries, k * k);
    GEZI_BUFFER(gezi_stream, streams, k * k);
    GEZI_ALIGNED gezi_factor16 s_hat[k];
    GEZI_ALIGNED gezi_element16 row;
    GEZI_NOISE_BUFFER(s_buffer, k, params->eta1);
    GEZI_NOISE_BUFFER(e_buffer, k, params->eta1);
    const gezi_noise s = {&call->sponge, s_buffer, sigma, 0, k, params->eta1};
    const gezi_noise e = {&call->sponge, e_buffer, sigma, k, k, params->eta1};

    gezi_stack_note(&call->stack);
    gezi_stack_exempt(&call->stack, entries, k * k * sizeof *entries);
    const ml_kem_matrix a = gezi_ml_kem_matrix_sample(call, entries, streams, rho, false);
    gezi_noise_start(&s);
    gezi_noise_start(&e);

    for (size_t i = 0; i < k; i++, dk += GEZI_Q3329_BYTES) {
        draw_ntt(call, &row, &s, i);
        RING(export)(dk, &row.ntt);
        RING(factor)(&s_hat[i], &row.ntt);
    }
    for (size_t i = 0; i < k; i++, ek += GEZI_Q3329_BYTES) {
        draw_ntt(call, &row, &e, i);
        gezi_ml_kem_matrix_multiply(call, &row.ntt, &row.ntt, &a, i, s_hat);
        RING(export)(ek, &row.ntt);
        /* t is the encapsulation key. */
        gezi_declassify(ek, GEZI_Q3329_BYTES);
        gezi_stream_feed(&call->sponge, ek_hash, ek, GEZI_Q3329_BYTES);
    }
    memcpy(ek, rho, ML_KEM_SEED);
    gezi_stream_feed(&call->sponge, ek_hash, ek, ML_KEM_SEED);
}

/* Compresses the next polynomial of a ciphertext into the sink. scratch is overwritten. */
static void emit(gezi_ct_sink *sink, const gezi_poly16 *poly, size_t bits, gezi_poly16 *scratch)
{
    RING(compress)(gezi_ct_room(sink, scratch), poly, bits);
    gezi_ct_advance(sink, scratch, bits);
}

/* out = NTT^-1(row . y) + noise. */
static void noisy_product(ml_kem_call *call, gezi_element16 *out, const ml_kem_matrix *matrix,
                          size_t row, const gezi_factor16 *y_hat, const gezi_poly16 *noise)
{
    gezi_ml_kem_matrix_multiply(call, &out->ntt, NULL, matrix, row, y_hat);
    RING(inverse)(out);
    POLY(add)(&out->poly, &out->poly, noise);
}

void gezi_k_pke_encrypt(ml_kem_call *call, gezi_ct_sink *sink, const k_pke_public *key,
                        const uint8_t *m, const uint8_t *r)
{
    const ml_kem_params *const params = call->params;
    const size_t k = params->k;
    GEZI_ALIGNED gezi_factor16 y_hat[k];
    GEZI_ALIGNED gezi_element16 row;
    GEZI_ALIGNED gezi_poly16 term;
    GEZI_NOISE_BUFFER(y_buffer, k, params->eta1);
    GEZI_NOISE_BUFFER(e_buffer, k + 1, params->eta2);
    const gezi_noise y = {&call->sponge, y_buffer, r, 0, k, params->eta1};
    const gezi_noise e = {&call->sponge, e_buffer, r, k, k + 1, params->eta2}; /* e1, then e2 */

    gezi_stack_note(&call->stack);
    gezi_noise_start(&y);
    gezi_noise_start(&e);

    for (size_t i = 0; i < k; i++) {
        draw_ntt(call, &row, &y, i);
        RING(factor)(&y_hat[i], &row.ntt);
    }
    gezi_ml_kem_matrix_await(call, &key->a_transposed);
    for (size_t i = 0; i < k; i++) {
        gezi_noise_draw(&term, &e, i, &call->stack);
        noisy_product(call, &row, &key->a_transposed, i, y_hat, &term);
        emit(sink, &row.poly, params->du, &term);
    }
    gezi_noise_draw(&term, &e, k, &call->stack);
    noisy_product(call, &row, &key->t, 0, y_hat, &term);
    /* With the message, |v| < 2q. */
    RING(decompress)(&term, m, 1);
    POLY(add)(&row.poly, &row.poly, &term);
    emit(sink, &row.poly, params->dv, &term);
}

void gezi_k_pke_decrypt(ml_kem_call *call, uint8_t *m, const ml_kem_matrix *s, const uint8_t *c)
{
    const ml_kem_params *const params = call->params;
    GEZI_ALIGNED gezi_factor16 u_hat[params->k];
    GEZI_ALIGNED gezi_element16 row;
    GEZI_ALIGNED gezi_poly16 v;

    gezi_stack_note(&call->stack);
    for (size_t i = 0; i < params->k; i++, c += GEZI_N / 8 * params->du) {
        RING(decompress)(&row.poly, c, params->du);
        RING(ntt)(&row);
        RING(factor)(&u_hat[i], &row.ntt);
    }
    gezi_ml_kem_matrix_multiply(call, &row.ntt, NULL, s, 0, u_hat);
    RING(inverse)(&row);
    RING(decompress)(&v, c, params->dv);
    POLY(sub)(&v, &v, &row.poly);
    RING(compress)(m, &v, 1);
}
