/*
 * Verification (FIPS 204, Algorithm 8). Its three serial hashes, tr, mu and c~, take turns on one
 * stream beside the matrix, and the rows of w1 wait in a buffer until the last has begun.
 */
#include "schemes/ml_dsa/hashes.h"
#include "schemes/ml_dsa/sources.h"

typedef struct {
    GEZI_ALIGNED gezi_stream hash;
    enum { MAKING_TR, MAKING_MU, MAKING_C_TILDE } stage;
    uint8_t digest[ML_DSA_HASH]; /* the result of each stage in turn */
    ml_dsa_call call;
    ml_dsa_matrix a;
    ml_dsa_vector t1;
} verifier;

/* Starts each hash whose input is ready. Returns whether the last has begun. */
static bool advance(verifier *self, const gezi_sig_message *message, bool wait)
{
    while (self->stage != MAKING_C_TILDE && (wait || !self->hash.queued)) {
        gezi_sponge_await(&self->call.sponge, &self->hash, 1);
        if (self->stage++ == MAKING_TR) {
            gezi_ml_dsa_request_mu(&self->call, &self->hash, self->digest, self->digest, message);
        } else {
            ml_dsa_open_h(&self->hash, self->digest, ML_DSA_HASH);
        }
    }
    return self->stage == MAKING_C_TILDE;
}

/* The tests of HintBitUnpack (Algorithm 21), which leave each hint one encoding. */
static bool hint_is_canonical(const ml_dsa_params *params, const uint8_t *hint)
{
    size_t next = 0;

    for (size_t i = 0; i < params->k; i++) {
        const size_t first = next, end = hint[params->omega + i];

        if (end < first || end > params->omega) {
            return false;
        }
        for (; next < end; next++) {
            if (next > first && hint[next - 1] >= hint[next]) {
                return false;
            }
        }
    }
    while (next < params->omega && hint[next] == 0) {
        next++;
    }
    return next == params->omega;
}

/*
 * UseHint (Algorithm 40): moves each hinted value to the middle of the step that it
 * shall round to.
 */
static void apply_hint_vartime(const ml_dsa_params *params, gezi_poly32 *w, const uint8_t *hint,
                               size_t row)
{
    const gezi_rounding rounding = params->rounding;
    const uint8_t *const ends = hint + params->omega;

    for (size_t n = row == 0 ? 0 : ends[row - 1]; n < ends[row]; n++) {
        int32_t r0;
        int32_t step = gezi_decompose(&r0, w->c[hint[n]], rounding);

        /* HighBits takes the step after the last to 0. */
        step += r0 > 0 ? 1 : -1;
        w->c[hint[n]] = (step < 0 ? rounding.steps - 1 : step) * 2 * rounding.gamma2;
    }
}

static GEZI_NOINLINE bool z_is_short(const ml_dsa_params *params, const uint8_t *packed)
{
    GEZI_ALIGNED gezi_poly32 z;
    bool is_short = true;

    for (size_t j = 0; j < params->l; j++) {
        CODING(unpack32)(&z, packed + j * gezi_coded_len(params->z), params->z);
        is_short &= ROUNDING(add_fits)(&z, NULL, params->z.offset - ml_dsa_beta(params));
    }
    return is_short;
}

static gezi_status verify(verifier *self, const gezi_sig_job *job)
{
    ml_dsa_call *const call = &self->call;
    const ml_dsa_params *const params = call->params;
    const uint8_t *const z = job->signature + params->c_tilde_len;
    const uint8_t *const hint = z + ml_dsa_z_len(params);
    const size_t row_len = ml_dsa_w1_row_len(params);
    GEZI_BUFFER(gezi_element32, z_buffer, params->l);
    GEZI_BUFFER(gezi_element32, c_buffer, 1);
    GEZI_ALIGNED uint8_t w1[(GEZI_SMALL ? 1 : params->k) * row_len];
    GEZI_ALIGNED gezi_element32 row;
    ml_dsa_challenge challenge;

    if (!hint_is_canonical(params, hint) || !z_is_short(params, z)) {
        return GEZI_ERR_SIGNATURE;
    }
    advance(self, &job->message, false);
    memcpy(challenge.c_tilde, job->signature, params->c_tilde_len);
    gezi_ml_dsa_sample_in_ball_vartime(call, &challenge, 1);
    const ml_dsa_ct ct1 = {gezi_ml_dsa_vector(c_buffer, challenge.c, ML_DSA_C, 1), self->t1};
    const ml_dsa_vector z_hat = gezi_ml_dsa_vector(z_buffer, z, params->z, params->l);

    for (size_t i = 0, fed = 0; i < params->k; i++) {
        gezi_ml_dsa_multiply(call, &row, &self->a, &z_hat, &ct1, i);
        apply_hint_vartime(params, &row.poly, hint, i);
        ROUNDING(high_bits)(&w1[GEZI_SMALL ? 0 : i * row_len], &row.poly, params->rounding);
        if (advance(self, &job->message, i + 1 == params->k)) {
            gezi_stream_feed(&call->sponge, &self->hash, &w1[GEZI_SMALL ? 0 : fed * row_len],
                             (i + 1 - fed) * row_len);
            fed = i + 1;
        }
    }
    gezi_stream_draw(&call->sponge, &self->hash, self->digest, params->c_tilde_len);
    gezi_sponge_await(&call->sponge, &self->hash, 1);
    return memcmp(self->digest, job->signature, params->c_tilde_len) == 0 ? GEZI_OK
                                                                          : GEZI_ERR_SIGNATURE;
}

gezi_status gezi_ml_dsa_verify(const void *params, const gezi_sig_job *job, gezi_stack_mark *mark)
{
    verifier self = {.call = {.params = params, .stack = mark},
                     .t1 = {NULL, job->key + ML_DSA_SEED, ML_DSA_MINUS_T1}};
    ML_DSA_MATRIX_BUFFERS(entries, streams, &self.call);

    self.a = gezi_ml_dsa_matrix(&self.call, entries, streams, job->key);
    if (!job->message.is_mu) {
        gezi_ml_dsa_request_tr(&self.call, &self.hash, self.digest, job->key);
    }
    return verify(&self, job);
}

gezi_status gezi_ml_dsa_verify_prepared(const void *params, const gezi_sig_job *job,
                                        gezi_stack_mark *mark)
{
    const ml_dsa_prepared *const key = (const ml_dsa_prepared *)job->key;
    verifier self = {
        .call = {.params = params, .stack = mark},
        .a = {.entries = key->matrix},
        .t1 = {.transformed = ml_dsa_prepared_t(params, key)},
    };

    memcpy(self.digest, key->tr, ML_DSA_HASH);
    return verify(&self, job);
}
