#include "schemes/ml_kem/k_pke.h"

#include "base/ct.h"
#include "schemes/lattice/noise.h"

enum { HALF_Q = 1665 }; /* rounded up: what Decompress_1 makes of a one */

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
    GEZI_BUFFER(gezi_factor16, factors, k);
    const ml_kem_vector s_hat = {factors, dk, ML_KEM_PACKED};
    GEZI_ALIGNED gezi_element16 row;
    GEZI_NOISE_BUFFER(s_buffer, k, params->eta1);
    GEZI_NOISE_BUFFER(e_buffer, k, params->eta1);
    const gezi_noise s = {&call->sponge, s_buffer, sigma, 0, k, params->eta1};
    const gezi_noise e = {&call->sponge, e_buffer, sigma, k, k, params->eta1};

    gezi_stack_note(&call->stack);
    const ml_kem_matrix a = gezi_ml_kem_matrix_sample(call, entries, streams, rho, false);
    gezi_noise_start(&s);
    gezi_noise_start(&e);

    for (size_t i = 0; i < k; i++, dk += GEZI_Q3329_BYTES) {
        draw_ntt(call, &row, &s, i);
        RING(export)(dk, &row.ntt);
        if (!GEZI_SMALL) {
            RING(factor)(&factors[i], &row.ntt);
        }
    }
    for (size_t i = 0; i < k; i++, ek += GEZI_Q3329_BYTES) {
        draw_ntt(call, &row, &e, i);
        gezi_ml_kem_matrix_multiply(call, &row.ntt, &row.ntt, &a, i, &s_hat);
        RING(export)(ek, &row.ntt);
        /* t is the encapsulation key. */
        gezi_declassify(ek, GEZI_Q3329_BYTES);
        gezi_stream_feed(&call->sponge, ek_hash, ek, GEZI_Q3329_BYTES);
    }
    memcpy(ek, rho, ML_KEM_SEED);
    gezi_stream_feed(&call->sponge, ek_hash, ek, ML_KEM_SEED);
}

/* Adds noise i to a row, and compresses it into the sink: with the message, if there is one. */
static GEZI_APART void emit(ml_kem_call *call, gezi_ct_sink *sink, gezi_poly16 *row,
                            const gezi_noise *e, size_t i, const uint8_t *m)
{
    const size_t bits = m != NULL ? call->params->dv : call->params->du;
    GEZI_ALIGNED gezi_poly16 scratch;

    gezi_stack_note(&call->stack);
    gezi_noise_draw(&scratch, e, i, &call->stack);
    POLY(add)(row, row, &scratch);
    if (m != NULL) {
        RING(encode)(gezi_ct_room(sink, &scratch), row, m, bits, (gezi_bit_weights){HALF_Q, 0});
    } else {
        RING(compress)(gezi_ct_room(sink, &scratch), row, bits);
    }
    gezi_ct_advance(sink, &scratch, bits);
}

void gezi_k_pke_encrypt(ml_kem_call *call, gezi_ct_sink *sink, const k_pke_public *key,
                        const uint8_t *m, const uint8_t *r)
{
    const ml_kem_params *const params = call->params;
    const size_t k = params->k, y_len = 64 * params->eta1;
    GEZI_BUFFER(gezi_factor16, factors, k);
    uint8_t y_bytes[GEZI_SMALL ? k * y_len : 1];
    const ml_kem_vector y_hat = {factors, y_bytes, ML_KEM_NOISE};
    GEZI_ALIGNED gezi_element16 row;
    GEZI_NOISE_BUFFER(y_buffer, k, params->eta1);
    GEZI_NOISE_BUFFER(e_buffer, k + 1, params->eta2);
    const gezi_noise y = {&call->sponge, y_buffer, r, 0, k, params->eta1};
    const gezi_noise e = {&call->sponge, e_buffer, r, k, k + 1, params->eta2}; /* e1, then e2 */

    gezi_noise_start(&y);
    gezi_noise_start(&e);
    for (size_t i = 0; i < k; i++) {
        if (GEZI_SMALL) {
            gezi_noise_bytes(&y_bytes[i * y_len], &y, i, &call->stack);
        } else {
            draw_ntt(call, &row, &y, i);
            RING(factor)(&factors[i], &row.ntt);
        }
    }
    gezi_ml_kem_matrix_await(call, &key->a_transposed);
    /* The rows of u, and then v. */
    for (size_t i = 0; i <= k; i++) {
        gezi_ml_kem_matrix_multiply(call, &row.ntt, NULL, i < k ? &key->a_transposed : &key->t,
                                    i < k ? i : 0, &y_hat);
        RING(inverse)(&row);
        emit(call, sink, &row.poly, &e, i, i < k ? NULL : m);
    }
}

/* Lines 4, 6 and 7. */
static GEZI_APART void decode(ml_kem_call *call, uint8_t *m, const gezi_poly16 *product,
                              const uint8_t *c2)
{
    GEZI_ALIGNED gezi_poly16 v;

    gezi_stack_note(&call->stack);
    RING(decompress)(&v, c2, call->params->dv);
    POLY(sub)(&v, &v, product);
    RING(compress)(m, &v, 1);
}

void gezi_k_pke_decrypt(ml_kem_call *call, uint8_t *m, const ml_kem_matrix *s, const uint8_t *c)
{
    const ml_kem_params *const params = call->params;
    const size_t u_len = GEZI_N / 8 * params->du;
    GEZI_BUFFER(gezi_factor16, factors, params->k);
    GEZI_ALIGNED gezi_element16 row;

    for (size_t i = 0; !GEZI_SMALL && i < params->k; i++) {
        RING(decompress)(&row.poly, c + i * u_len, params->du);
        RING(ntt)(&row);
        RING(factor)(&factors[i], &row.ntt);
    }
    gezi_ml_kem_matrix_multiply(call, &row.ntt, NULL, s, 0,
                                &(ml_kem_vector){factors, c, ML_KEM_COMPRESSED});
    RING(inverse)(&row);
    decode(call, m, &row.poly, c + params->k * u_len);
}
