/*
 * Signing (FIPS 204, Algorithm 7). An attempt ends in two serial hashes, which would leave most
 * lanes idle. So with eight lanes two attempts are committed together, and the masks of the next
 * ones always fill the rest. Attempts are judged in order, so the first that passes is returned.
 *
 * That an attempt is rejected, by which polynomial, and its challenge are public: none depends on
 * more of the key than t (Ducas et al., CRYSTALS-Dilithium, round 3 specification, section 5.5).
 */
#include "base/bytes.h"
#include "schemes/ml_dsa/hashes.h"
#include "schemes/ml_dsa/sources.h"

/* A valid key needs more with a probability below 2^-256 (Appendix C). */
enum { MAX_ATTEMPTS = 1000, HINT_ROW = GEZI_N / 8 };

typedef struct {
    ml_dsa_call call;
    ml_dsa_matrix a;
    ml_dsa_s s;
    ml_dsa_vector t0;
    uint8_t mu[ML_DSA_HASH];
    uint8_t mask_seed[ML_DSA_HASH]; /* rho'' */
} signer;

/* Lines 6 and 7. */
static GEZI_NOINLINE void hash_message(signer *self, const gezi_sig_job *job, const uint8_t *tr,
                                       const uint8_t *key)
{
    gezi_sponge *const sponge = &self->call.sponge;
    GEZI_ALIGNED gezi_stream stream;

    gezi_ml_dsa_request_mu(&self->call, &stream, self->mu, tr, &job->message);
    gezi_sponge_await(sponge, &stream, 1);
    ml_dsa_open_h(&stream, key, ML_DSA_SEED);
    gezi_stream_feed(sponge, &stream, job->coins, ML_DSA_SEED);
    gezi_stream_feed(sponge, &stream, self->mu, ML_DSA_HASH);
    gezi_stream_draw(sponge, &stream, self->mask_seed, ML_DSA_HASH);
    gezi_sponge_await(sponge, &stream, 1);
}

/*
 * ExpandMask (Algorithm 34) for count attempts from the first.
 * Each y stays packed, as z will be.
 */
static GEZI_NOINLINE void request_masks(signer *self, gezi_stream *streams, uint8_t *y,
                                        size_t first, size_t count)
{
    const ml_dsa_params *const params = self->call.params;
    const size_t len = gezi_coded_len(params->z);
    gezi_stream alone;

    for (size_t j = 0; j < count * params->l; j++) {
        gezi_stream *const stream = GEZI_SMALL ? &alone : &streams[j];
        const size_t nonce = first * params->l + j;

        gezi_stream_open(stream, GEZI_SHAKE256, self->mask_seed, ML_DSA_HASH);
        gezi_stream_append(stream, nonce);
        gezi_stream_append(stream, nonce >> 8);
        gezi_stream_drain_fresh(&self->call.sponge, stream, NULL, y + j * len, len);
    }
}

/* Lines 12 to 15, for count attempts. The small profile keeps no w, and only a row of w1. */
static GEZI_NOINLINE void commit(signer *self, ml_dsa_challenge *challenges, gezi_element32 *w,
                                 const uint8_t *y, size_t count)
{
    ml_dsa_call *const call = &self->call;
    const ml_dsa_params *const params = call->params;
    const size_t row_len = ml_dsa_w1_row_len(params);
    GEZI_BUFFER(gezi_element32, y_buffer, params->l);
    GEZI_ALIGNED gezi_stream hashes[count];
    GEZI_ALIGNED uint8_t w1[(GEZI_SMALL ? 1 : count * params->k) * row_len];
    gezi_element32 unkept;

    gezi_stack_note(call->stack);
    for (size_t n = 0; n < count; n++, y += ml_dsa_z_len(params)) {
        const ml_dsa_vector y_hat = gezi_ml_dsa_vector(y_buffer, y, params->z, params->l);

        ml_dsa_open_h(&hashes[n], self->mu, ML_DSA_HASH);
        for (size_t i = 0; i < params->k; i++) {
            const size_t place = GEZI_SMALL ? 0 : n * params->k + i;
            gezi_element32 *const row = GEZI_SMALL ? &unkept : &w[place];

            gezi_ml_dsa_multiply(call, row, &self->a, &y_hat, NULL, i);
            ROUNDING(high_bits)(&w1[place * row_len], &row->poly, params->rounding);
            gezi_stream_feed(&call->sponge, &hashes[n], &w1[place * row_len], row_len);
        }
        gezi_stream_draw(&call->sponge, &hashes[n], challenges[n].c_tilde, params->c_tilde_len);
    }
    gezi_sponge_await(&call->sponge, hashes, count);
    /* It is a hash of w1, and so of a y that is either published in z or never used. */
    for (size_t n = 0; n < count; n++) {
        gezi_declassify(challenges[n].c_tilde, params->c_tilde_len);
    }
}

static GEZI_NOINLINE void make_small_factor(signer *self, gezi_factor16 *factor, const uint8_t *c)
{
    GEZI_ALIGNED gezi_element16 element;

    gezi_stack_note(self->call.stack);
    (void)CODING(unpack16)(&element.poly, c, ML_DSA_C);
    SMALL_RING(ntt)(&element);
    SMALL_RING(factor)(factor, &element.ntt);
}

/* Lines 19, 21 and 23 for one row, which becomes w - c s2. */
static GEZI_NOINLINE bool r0_fits(signer *self, gezi_poly32 *w, const gezi_factor16 *c, size_t row)
{
    const ml_dsa_params *const params = self->call.params;
    GEZI_ALIGNED gezi_element16 cs2;

    gezi_ml_dsa_times_s(params, &cs2, c, &self->s, params->l + row);
    return gezi_declassified(ROUNDING(low_bits_fit)(
        w, &cs2.poly, params->rounding.gamma2 - ml_dsa_beta(params), params->rounding));
}

/* Lines 18, 20 and 23. z replaces y. */
static GEZI_NOINLINE bool z_fits(signer *self, uint8_t *y, const gezi_factor16 *c)
{
    const ml_dsa_params *const params = self->call.params;
    GEZI_ALIGNED gezi_element16 cs1;
    GEZI_ALIGNED gezi_poly32 z;

    gezi_stack_note(self->call.stack);
    for (size_t j = 0; j < params->l; j++, y += gezi_coded_len(params->z)) {
        gezi_ml_dsa_times_s(params, &cs1, c, &self->s, j);
        CODING(unpack32)(&z, y, params->z);
        if (!gezi_declassified(
                ROUNDING(add_fits)(&z, &cs1.poly, params->z.offset - ml_dsa_beta(params)))) {
            return false;
        }
        CODING(pack32)(y, &z, params->z);
    }
    return true;
}

/* Lines 25, 26 and the first test of 28, for one row r of w - c s2. */
static GEZI_NOINLINE bool ct0_fits(signer *self, uint8_t *hint, const gezi_poly32 *r,
                                   const ml_dsa_vector *c, size_t row)
{
    GEZI_ALIGNED gezi_element32 ct0;

    gezi_stack_note(self->call.stack);
    /* The verdict depends on t0, which the proof takes as public. */
    gezi_ml_dsa_multiply(&self->call, &ct0, NULL, NULL, &(ml_dsa_ct){*c, self->t0}, row);
    return gezi_declassified(
        ROUNDING(make_hint)(hint + row * HINT_ROW, r, &ct0.poly, self->call.params->rounding));
}

/* HintBitPack (Algorithm 20), unless there are more than omega ones. */
static bool pack_hint_vartime(const ml_dsa_params *params, uint8_t *out, const uint8_t *hint)
{
    size_t count = 0;

    memset(out, 0, params->omega);
    for (size_t i = 0; i < params->k; i++) {
        for (size_t first = 0; first < GEZI_N; first += 32, hint += 4) {
            for (uint32_t bits = gezi_load32(hint); bits != 0; bits &= bits - 1) {
                if (count == params->omega) {
                    return false;
                }
                out[count++] = (uint8_t)(first + (size_t)__builtin_ctz(bits));
            }
        }
        out[params->omega + i] = (uint8_t)count;
    }
    return true;
}

/*
 * Lines 17 to 30, with the likeliest rejection first. z replaces y, and the hint is packed. The
 * small profile makes each row of w again, so it finishes with a row while it has it.
 */
static GEZI_NOINLINE bool respond(signer *self, uint8_t *packed_hint, uint8_t *y, gezi_element32 *w,
                                  const uint8_t *c)
{
    const ml_dsa_params *const params = self->call.params;
    GEZI_BUFFER(gezi_element32, c_buffer, 1);
    GEZI_ALIGNED gezi_factor16 c_small;
    uint8_t hint[params->k * HINT_ROW];
    ml_dsa_vector c_hat = {NULL, c, ML_DSA_C};
    gezi_element32 unkept;

    make_small_factor(self, &c_small, c);
    for (size_t i = 0; i < params->k; i++) {
        if (GEZI_SMALL) {
            gezi_ml_dsa_multiply(&self->call, &unkept, &self->a,
                                 &(ml_dsa_vector){NULL, y, params->z}, NULL, i);
        }
        if (!r0_fits(self, GEZI_SMALL ? &unkept.poly : &w[i].poly, &c_small, i) ||
            (GEZI_SMALL && !ct0_fits(self, hint, &unkept.poly, &c_hat, i))) {
            return false;
        }
    }
    if (!z_fits(self, y, &c_small)) {
        return false;
    }
    c_hat = gezi_ml_dsa_vector(c_buffer, c, ML_DSA_C, 1);
    for (size_t i = 0; !GEZI_SMALL && i < params->k; i++) {
        if (!ct0_fits(self, hint, &w[i].poly, &c_hat, i)) {
            return false;
        }
    }
    /* With z and r0 in range, the hint follows from z, c and t, which the proof takes as public. */
    gezi_declassify(hint, sizeof hint);
    return pack_hint_vartime(params, packed_hint, hint);
}

/* Two at a time if there are lanes for them, and stack: ML-DSA-87's matrix leaves too little. */
static size_t attempts_together(const ml_dsa_params *params)
{
    return !GEZI_SMALL && gezi_keccak_lanes() >= 8 && params->k <= 6 ? 2 : 1;
}

static gezi_status try_until_signed(signer *self, uint8_t *signature)
{
    const ml_dsa_params *const params = self->call.params;
    const size_t together = attempts_together(params);
    const size_t z_len = ml_dsa_z_len(params);
    uint8_t *const z = signature + params->c_tilde_len;
    GEZI_BUFFER(uint8_t, masks, 2 * together * z_len);
    GEZI_BUFFER(gezi_stream, mask_streams, together * params->l);
    GEZI_BUFFER(gezi_element32, w, together * params->k);
    ml_dsa_challenge challenges[together];

    for (size_t first = 0, half = 0; first < MAX_ATTEMPTS; first += together, half ^= 1) {
        /* The small profile has room for y only where z will be. */
        uint8_t *y = GEZI_SMALL ? z : masks + half * together * z_len;

        if (GEZI_SMALL || first == 0) {
            request_masks(self, mask_streams, y, first, together);
        }
        if (!GEZI_SMALL) {
            gezi_sponge_await(&self->call.sponge, mask_streams, together * params->l);
            request_masks(self, mask_streams, masks + (half ^ 1) * together * z_len,
                          first + together, together);
        }
        commit(self, challenges, w, y, together);
        gezi_ml_dsa_sample_in_ball_vartime(&self->call, challenges, together);
        for (size_t n = 0; n < together; n++, y += z_len) {
            if (respond(self, z + z_len, y, GEZI_SMALL ? NULL : &w[n * params->k],
                        challenges[n].c)) {
                memcpy(signature, challenges[n].c_tilde, params->c_tilde_len);
                if (y != z) {
                    memcpy(z, y, z_len);
                }
                /* z ships in the signature. */
                gezi_declassify(z, z_len);
                return GEZI_OK;
            }
        }
    }
    return GEZI_ERR_PRIVATE_KEY;
}

gezi_status gezi_ml_dsa_sign(const void *params, const gezi_sig_job *job, gezi_stack_mark *mark)
{
    const uint8_t *const sk = job->key;
    signer self = {.call = {.params = params, .stack = mark},
                   .t0 = {NULL, sk + ml_dsa_sk_t0(params), ML_DSA_T0}};
    GEZI_BUFFER(gezi_element16, s_buffer, self.call.params->l + self.call.params->k);
    ML_DSA_MATRIX_BUFFERS(entries, streams, &self.call);

    if (!gezi_ml_dsa_s(&self.call, &self.s, s_buffer, sk + ML_DSA_SK_S)) {
        return GEZI_ERR_PRIVATE_KEY;
    }
    self.a = gezi_ml_dsa_matrix(&self.call, entries, streams, sk);
    hash_message(&self, job, sk + ML_DSA_SK_TR, sk + ML_DSA_SK_KEY);
    return try_until_signed(&self, job->public_out);
}

gezi_status gezi_ml_dsa_sign_prepared(const void *params, const gezi_sig_job *job,
                                      gezi_stack_mark *mark)
{
    const ml_dsa_prepared *const key = (const ml_dsa_prepared *)job->key;
    signer self = {
        .call = {.params = params, .stack = mark},
        .a = {.entries = key->matrix},
        .s = {.transformed = ml_dsa_prepared_s(params, key)},
        .t0 = {.transformed = ml_dsa_prepared_t(params, key)},
    };

    hash_message(&self, job, key->tr, key->key);
    return try_until_signed(&self, job->public_out);
}
