/*
 * The KEMs of Saber (third round specification, section 2.5) and of Aigis-enc (as in its designers'
 * library). They differ in two steps, where m is the message and h = H(pk):
 *
 *                  Saber                      Aigis-enc
 *   K and coins    K || coins = G(m || h)     K = m, coins = H(m || h)
 *   shared secret  H(K || H(ct))              H(K || h || H(ct))
 */
#include "schemes/fo/transform.h"

enum { SEED = GEZI_FO_SEED };

/* ---- Hashes. All are urgent, since the next phase waits for them ---- */

GEZI_INLINE gezi_hash_request request_for(uint8_t *out, size_t out_len, const uint8_t *message,
                                          size_t len)
{
    return (gezi_hash_request){.mode = out_len == SEED ? GEZI_SHA3_256 : GEZI_SHA3_512,
                               .is_urgent = true,
                               .message = message,
                               .message_len = len,
                               .out = out,
                               .out_len = out_len};
}

GEZI_NOINLINE void gezi_fo_start_h(gezi_call *call, gezi_task *task, uint8_t *out,
                                   const uint8_t *message, size_t len)
{
    const gezi_fo_params *const params = call->params;
    const gezi_hash_request request = request_for(out, SEED, message, len);

    params->hash(call, task, &request);
}

/* Opens a key or a ciphertext for writing. If H is SHA3-256, it absorbs each part as it appears. */
static gezi_output open_output(gezi_call *call, gezi_task *task, uint8_t *out)
{
    const gezi_fo_params *const params = call->params;

    if (!params->hash_is_sha3) {
        return gezi_output_written(out);
    }
    gezi_task_open(task, GEZI_SHA3_256, true);
    return gezi_output_hashed(out, task);
}

/* Starts, or continues, H of the len bytes that have been written. */
static GEZI_NOINLINE void hash_output(gezi_call *call, gezi_task *task, uint8_t *digest,
                                      const gezi_output *output, size_t len)
{
    if (output->mode == GEZI_WRITE_AND_HASH) {
        const gezi_hash_request request = request_for(digest, SEED, output->next - len, len);

        gezi_task_close(call, task, &request);
    } else {
        gezi_fo_start_h(call, task, digest, output->next - len, len);
    }
}

/* Starts H or G of a 32-byte prefix followed by a message. */
GEZI_INLINE void start_prefixed(gezi_call *call, gezi_task *task, uint8_t *out, size_t out_len,
                                const uint8_t *prefix, const uint8_t *message, size_t len)
{
    const gezi_fo_params *const params = call->params;
    gezi_hash_request request = request_for(out, out_len, message, len);

    request.prefix = prefix;
    request.prefix_len = SEED;
    params->hash(call, task, &request);
}

static GEZI_NOINLINE void derive_key_and_coins(gezi_call *call, gezi_fo_state *state)
{
    const gezi_fo_params *const params = call->params;
    const uint8_t *const h = state->h_and_ct_hash;
    gezi_task task;

    if (params->inner->has_pre_key) {
        /* K || coins = G(m || h) */
        start_prefixed(call, &task, state->seeds, 2 * SEED, state->m, h, SEED);
    } else {
        /* K = m, coins = H(m || h) */
        memcpy(state->seeds, state->m, SEED);
        start_prefixed(call, &task, state->seeds + SEED, SEED, state->m, h, SEED);
    }
    gezi_task_await(call, &task);
}

static GEZI_NOINLINE void start_shared_secret(gezi_call *call, gezi_fo_state *state)
{
    const gezi_fo_params *const params = call->params;
    const uint8_t *const key = state->seeds;
    uint8_t *const out = state->job->secret_out;

    gezi_task_await(call, &state->task); /* for H(ct) */
    if (params->inner->has_pre_key) {
        /* H(K || H(ct)) */
        start_prefixed(call, &state->task, out, SEED, key, state->h_and_ct_hash + SEED, SEED);
    } else {
        /* H(K || h || H(ct)) */
        start_prefixed(call, &state->task, out, SEED, key, state->h_and_ct_hash, 2 * SEED);
    }
}

/* ---- Key generation ---- */

void gezi_fo_keygen(gezi_call *call, gezi_fo_state *state, gezi_fo_phase phase)
{
    const gezi_fo_params *const params = call->params;
    const gezi_kem_job *const job = state->job;
    uint8_t *const pk = job->public_out, *const sk = job->secret_out;
    uint8_t *const pk_in_sk = sk + params->secret_len, *const h = pk_in_sk + params->pk_len;
    const uint8_t *const rho = state->seeds, *const sigma = state->seeds + SEED;

    if (phase == GEZI_FO_HASH_INPUTS) {
        params->inner->start_seeds(call, &state->task, state->seeds, job->coins);
    } else if (phase == GEZI_FO_OPEN_KEY) {
        gezi_task_await(call, &state->task);
        gezi_declassify(rho, SEED); /* it ships in pk */
        state->key = (gezi_fo_key){.form = GEZI_FO_NEW_KEY, .rho = rho};
    } else if (phase == GEZI_FO_MULTIPLY) {
        /* (pk, secret) = KeyGen(rho, sigma) */
        gezi_output output = open_output(call, &state->task, pk);
        params->inner->keygen(call, &output, sk, &state->key, sigma);
        gezi_output_accept(call, &output, memcpy(output.next, rho, SEED), SEED);
        gezi_declassify(pk, params->pk_len);

        /* sk = secret || pk || H(pk) || z */
        memcpy(pk_in_sk, pk, params->pk_len);
        hash_output(call, &state->task, h, &output, params->pk_len);
        memcpy(h + SEED, job->coins + params->seed_len - SEED, SEED);
    } else {
        gezi_task_await(call, &state->task);
        gezi_declassify(h, SEED); /* it is a hash of pk */
    }
}

/* ---- Encapsulation ---- */

void gezi_fo_encaps(gezi_call *call, gezi_fo_state *state, gezi_fo_phase phase)
{
    const gezi_fo_params *const params = call->params;

    if (phase == GEZI_FO_HASH_INPUTS) {
        /* m = H(random bytes) */
        gezi_fo_start_h(call, &state->task, state->m, state->job->coins, SEED);
    } else if (phase == GEZI_FO_MULTIPLY) {
        /* K and coins, from m and h = H(pk) */
        gezi_task_await(call, &state->task);
        gezi_task_await(call, &state->pk_task);
        derive_key_and_coins(call, state);

        /* ct = Enc(pk, m, coins) */
        gezi_output ct = open_output(call, &state->task, state->job->public_out);
        params->inner->encrypt(call, &ct, &state->key, state->m, state->seeds + SEED);
        hash_output(call, &state->task, state->h_and_ct_hash + SEED, &ct, params->ct_len);
    } else if (phase == GEZI_FO_FINISH) {
        start_shared_secret(call, state);
    }
}

/* ---- Decapsulation ---- */

void gezi_fo_decaps(gezi_call *call, gezi_fo_state *state, gezi_fo_phase phase)
{
    const gezi_fo_params *const params = call->params;
    const uint8_t *const ct = state->job->ct;

    if (phase == GEZI_FO_HASH_INPUTS) {
        gezi_fo_start_h(call, &state->task, state->h_and_ct_hash + SEED, ct, params->ct_len);
    } else if (phase == GEZI_FO_MULTIPLY) {
        /* m' = Dec(secret, ct). The verdict is the same for every valid key, so it is public. */
        if (!gezi_declassified(params->inner->decrypt(call, state->m, state->secret, ct))) {
            state->job->status = GEZI_ERR_PRIVATE_KEY;
        }

        /* K' and coins', from m' and the key's own h */
        derive_key_and_coins(call, state);

        /* ct' = Enc(pk, m', coins'), which is compared with ct as it is made */
        gezi_output ct_prime = gezi_output_compared(ct);
        params->inner->encrypt(call, &ct_prime, &state->key, state->m, state->seeds + SEED);

        /* Implicit rejection: if ct' != ct, then z replaces K'. Nothing may show which it was. */
        gezi_ct_copy_if(state->seeds, state->z, SEED, ct_prime.mismatch);
    } else if (phase == GEZI_FO_FINISH) {
        start_shared_secret(call, state);
    }
}
