/*
 * Key generation (FIPS 204, Algorithm 6), and the checks and preparation that repeat
 * parts of it.
 */
#include "schemes/ml_dsa/hashes.h"
#include "schemes/ml_dsa/sources.h"

/* ExpandS (Algorithm 33), packed as in sk. */
static GEZI_NOINLINE void expand_s(ml_dsa_call *call, uint8_t *s, const uint8_t *rho_prime)
{
    const ml_dsa_params *const params = call->params;
    const size_t count = params->l + params->k;
    const size_t together = GEZI_SMALL ? 1 : count;
    GEZI_ALIGNED gezi_stream streams[together];
    GEZI_ALIGNED gezi_bounded samples[together];

    gezi_stack_note(call->stack);
    for (size_t first = 0; first < count; first += together) {
        for (size_t i = 0; i < together; i++) {
            samples[i].eta = (int16_t)params->s.offset;
            gezi_stream_open(&streams[i], GEZI_SHAKE256, rho_prime, ML_DSA_HASH);
            gezi_stream_append(&streams[i], first + i);
            gezi_stream_append(&streams[i], 0);
            gezi_stream_drain_fresh(&call->sponge, &streams[i], ROUNDING(bounded), &samples[i],
                                    GEZI_N);
        }
        gezi_sponge_await(&call->sponge, streams, together);
        for (size_t i = 0; i < together; i++, s += gezi_coded_len(params->s)) {
            CODING(pack_fields)(s, &samples[i].fields, params->s.bits);
        }
    }
}

/*
 * Lines 5 to 9: from the rho and s in sk, writes pk and tr. t0 is written too, or if that is NULL
 * compared with the one in sk, and the result is all ones if they differ.
 */
static GEZI_NOINLINE uint32_t derive(ml_dsa_call *call, uint8_t *pk, uint8_t *tr, uint8_t *t0,
                                     ml_dsa_matrix *a, const uint8_t *sk)
{
    const ml_dsa_params *const params = call->params;
    const size_t t0_len = gezi_coded_len(ML_DSA_T0), t1_len = gezi_coded_len(ML_DSA_MINUS_T1);
    GEZI_BUFFER(gezi_element32, s1_buffer, params->l);
    const ml_dsa_vector s1 = gezi_ml_dsa_vector(s1_buffer, sk + ML_DSA_SK_S, params->s, params->l);
    GEZI_ALIGNED gezi_element32 row;
    GEZI_ALIGNED gezi_poly16 s2;
    GEZI_ALIGNED gezi_stream hash;
    uint8_t t0_row[GEZI_N / 8 * GEZI_DROPPED_BITS];
    uint32_t mismatch = 0;

    gezi_stack_note(call->stack);
    memcpy(pk, sk, ML_DSA_SEED);
    ml_dsa_open_h(&hash, pk, ML_DSA_SEED);
    for (size_t i = 0; i < params->k; i++) {
        uint8_t *const t1 = pk + ML_DSA_SEED + i * t1_len;

        gezi_ml_dsa_multiply(call, &row, a, &s1, NULL, i);
        (void)CODING(unpack16)(&s2, s1.packed + (params->l + i) * gezi_coded_len(params->s),
                               params->s);
        ROUNDING(power2round)(t1, t0 != NULL ? t0 + i * t0_len : t0_row, &row.poly, &s2);
        if (t0 == NULL) {
            mismatch |= gezi_ct_mask_differ(t0_row, sk + ml_dsa_sk_t0(params) + i * t0_len, t0_len);
        }
        /* t1 is the public key. */
        gezi_declassify(t1, t1_len);
        gezi_stream_feed(&call->sponge, &hash, t1, t1_len);
    }
    gezi_stream_draw(&call->sponge, &hash, tr, ML_DSA_HASH);
    gezi_sponge_await(&call->sponge, &hash, 1);
    return mismatch;
}

static GEZI_NOINLINE void expand_seed(ml_dsa_call *call, uint8_t *seeds, size_t len,
                                      const uint8_t *xi)
{
    gezi_stream stream;

    gezi_stream_open(&stream, GEZI_SHAKE256, xi, ML_DSA_SEED);
    gezi_stream_append(&stream, call->params->k);
    gezi_stream_append(&stream, call->params->l);
    gezi_stream_draw(NULL, &stream, seeds, len);
    /* rho ships in the public key. */
    gezi_declassify(seeds, ML_DSA_SEED);
}

gezi_status gezi_ml_dsa_keygen(const void *params, const gezi_sig_job *job, gezi_stack_mark *mark)
{
    ml_dsa_call call = {.params = params, .stack = mark};
    uint8_t *const sk = job->secret_out;
    uint8_t seeds[ML_DSA_SEED + ML_DSA_HASH + ML_DSA_SEED]; /* rho, rho' and K */
    ML_DSA_MATRIX_BUFFERS(entries, streams, &call);

    expand_seed(&call, seeds, sizeof seeds, job->coins);
    memcpy(sk, seeds, ML_DSA_SEED);
    memcpy(sk + ML_DSA_SK_KEY, seeds + ML_DSA_SEED + ML_DSA_HASH, ML_DSA_SEED);
    ml_dsa_matrix a = gezi_ml_dsa_matrix(&call, entries, streams, seeds);

    expand_s(&call, sk + ML_DSA_SK_S, seeds + ML_DSA_SEED);
    derive(&call, job->public_out, sk + ML_DSA_SK_TR, sk + ml_dsa_sk_t0(params), &a, sk);
    return GEZI_OK;
}

/* Writes pk and tr, and fills the buffers that are not NULL. */
static gezi_status check(ml_dsa_call *call, uint8_t *pk, uint8_t *tr, gezi_entry32 *entries,
                         gezi_element16 *s_buffer, const uint8_t *sk)
{
    ML_DSA_MATRIX_STREAMS(streams, call);
    ml_dsa_s s;

    if (!gezi_ml_dsa_s(call, &s, s_buffer, sk + ML_DSA_SK_S)) {
        return GEZI_ERR_PRIVATE_KEY;
    }
    ml_dsa_matrix a = gezi_ml_dsa_matrix(call, entries, streams, sk);
    const uint32_t mismatch = derive(call, pk, tr, NULL, &a, sk);

    /* It is zero for every valid key. */
    return gezi_declassified(mismatch | gezi_ct_mask_differ(tr, sk + ML_DSA_SK_TR, ML_DSA_HASH)) ==
                   0
               ? GEZI_OK
               : GEZI_ERR_PRIVATE_KEY;
}

gezi_status gezi_ml_dsa_public_key(const void *params, const gezi_sig_job *job,
                                   gezi_stack_mark *mark)
{
    ml_dsa_call call = {.params = params, .stack = mark};
    GEZI_BUFFER(gezi_entry32, entries, call.params->k * call.params->l);
    uint8_t tr[ML_DSA_HASH];

    return check(&call, job->public_out, tr, entries, NULL, job->key);
}

gezi_status gezi_ml_dsa_prepare_private(const void *params, const gezi_sig_job *job,
                                        gezi_stack_mark *mark)
{
    ml_dsa_call call = {.params = params, .stack = mark};
    ml_dsa_prepared *const out = (ml_dsa_prepared *)job->secret_out;
    uint8_t pk[ml_dsa_pk_len(params)];

    memcpy(out->key, job->key + ML_DSA_SK_KEY, ML_DSA_SEED);
    gezi_ml_dsa_vector(ml_dsa_prepared_t(params, out), job->key + ml_dsa_sk_t0(params), ML_DSA_T0,
                       call.params->k);
    return check(&call, pk, out->tr, out->matrix, ml_dsa_prepared_s(params, out), job->key);
}

gezi_status gezi_ml_dsa_prepare_public(const void *params, const gezi_sig_job *job,
                                       gezi_stack_mark *mark)
{
    ml_dsa_call call = {.params = params, .stack = mark};
    ml_dsa_prepared *const out = (ml_dsa_prepared *)job->public_out;
    ML_DSA_MATRIX_STREAMS(streams, &call);
    GEZI_ALIGNED gezi_stream hash;
    ml_dsa_matrix a = gezi_ml_dsa_matrix(&call, out->matrix, streams, job->key);

    gezi_ml_dsa_request_tr(&call, &hash, out->tr, job->key);
    gezi_ml_dsa_await_rows(&call, &a, call.params->k);
    gezi_sponge_await(&call.sponge, &hash, 1);
    gezi_ml_dsa_vector(ml_dsa_prepared_t(params, out), job->key + ML_DSA_SEED, ML_DSA_MINUS_T1,
                       call.params->k);
    return GEZI_OK;
}
