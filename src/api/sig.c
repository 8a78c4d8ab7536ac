/* The calls of gezi/sig.h. Each becomes a request, and one path checks, runs and wipes them all. */
#include "api/prepared.h"
#include "api/sig_request.h"

static gezi_sig_lengths right_lengths(const gezi_sig *sig, gezi_sig_operation operation)
{
    switch (operation) {
    case GEZI_SIG_KEYGEN:
        return (gezi_sig_lengths){sig->pk_len, sig->sk_len, .coins = sig->seed_len};
    case GEZI_SIG_PUBLIC_KEY:
        return (gezi_sig_lengths){sig->pk_len, .key = sig->sk_len};
    case GEZI_SIG_PREPARE_PUBLIC:
        return (gezi_sig_lengths){.key = sig->pk_len};
    case GEZI_SIG_PREPARE_PRIVATE:
        return (gezi_sig_lengths){.key = sig->sk_len};
    case GEZI_SIG_SIGN:
        return (gezi_sig_lengths){sig->signature_len, .key = sig->sk_len, .coins = sig->coins_len};
    case GEZI_SIG_SIGN_PREPARED:
        return (gezi_sig_lengths){sig->signature_len, .coins = sig->coins_len};
    case GEZI_SIG_VERIFY:
        return (gezi_sig_lengths){.key = sig->pk_len, .signature = sig->signature_len};
    default:
        return (gezi_sig_lengths){.signature = sig->signature_len};
    }
}

static bool has_seed(const gezi_sig *sig, gezi_sig_operation operation, const gezi_sig_request *r)
{
    return r->len.key == sig->seed_len && sig->seed_len != sig->sk_len &&
           (operation == GEZI_SIG_PUBLIC_KEY || operation == GEZI_SIG_PREPARE_PRIVATE ||
            operation == GEZI_SIG_SIGN);
}

GEZI_NOINLINE gezi_status gezi_sig_check(const gezi_sig *sig, gezi_sig_operation operation,
                                         const gezi_sig_request *r)
{
    const gezi_sig_lengths right = right_lengths(sig, operation);
    const gezi_sig_lengths *const len = &r->len;
    const gezi_sig_job *const job = &r->job;
    const gezi_sig_message *const message = &job->message;

    if (len->public_out != right.public_out || len->secret_out != right.secret_out ||
        (len->key != right.key && !has_seed(sig, operation, r)) ||
        len->signature != right.signature || (len->coins != right.coins && !r->draws_coins) ||
        message->ctx_len > sig->max_ctx_len ||
        (message->is_mu && message->msg_len != sig->mu_len) ||
        (operation >= GEZI_SIG_SIGN && sig->scheme->fixed_msg_len != 0 &&
         message->msg_len != sig->scheme->fixed_msg_len)) {
        return GEZI_ERR_LENGTH;
    }
    if ((message->is_mu && sig->mu_len == 0) || gezi_missing(job->public_out, len->public_out) ||
        gezi_missing(job->secret_out, len->secret_out) || gezi_missing(job->key, len->key) ||
        gezi_missing(job->signature, len->signature) || gezi_missing(job->coins, len->coins) ||
        gezi_missing(message->msg, message->msg_len) ||
        gezi_missing(message->ctx, message->ctx_len)) {
        return GEZI_ERR_ARGUMENT;
    }
    return GEZI_OK;
}

GEZI_NOINLINE gezi_status gezi_sig_run_jobs(const gezi_sig *sig, gezi_sig_operation operation,
                                            gezi_sig_job *jobs, size_t count)
{
    const struct gezi_sig_scheme *const scheme = sig->scheme;
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;

    if (gezi_sig_has_secrets(operation)) {
        GEZI_RUN_AND_WIPE(&mark,
                          GEZI_OPAQUE(scheme->run)(scheme->params, operation, jobs, count, &mark));
    } else {
        scheme->run(scheme->params, operation, jobs, count, &mark);
    }
    return jobs->status;
}

/* Apart, so that the public key has left the stack when the private one is used. */
static GEZI_NOINLINE gezi_status expand(const gezi_sig *sig, uint8_t *sk, const uint8_t *seed)
{
    uint8_t pk[sig->pk_len];
    const gezi_status status =
        gezi_sig_run_jobs(sig, GEZI_SIG_KEYGEN, &(gezi_sig_job){pk, sk, .coins = seed}, 1);

    gezi_wipe(pk, sizeof pk);
    return status;
}

static GEZI_NOINLINE gezi_status run_seeded(const gezi_sig *sig, gezi_sig_operation operation,
                                            const gezi_sig_job *seeded)
{
    uint8_t sk[sig->sk_len];
    gezi_sig_job job = *seeded;
    gezi_status status = expand(sig, sk, seeded->key);

    job.key = sk;
    if (status == GEZI_OK) {
        status = gezi_sig_run_jobs(sig, operation, &job, 1);
    }
    gezi_wipe(sk, sizeof sk);
    return status;
}

gezi_status gezi_sig_conclude(const gezi_sig_request *r, gezi_status status)
{
    if (status != GEZI_OK) {
        gezi_clear_output(r->job.public_out, r->len.public_out);
        gezi_clear_output(r->job.secret_out, r->len.secret_out);
    }
    return status;
}

static gezi_status run(const gezi_sig *sig, gezi_sig_operation operation, gezi_sig_request *r)
{
    gezi_status status = sig != NULL ? gezi_sig_check(sig, operation, r) : GEZI_ERR_ARGUMENT;
    uint8_t coins[GEZI_SIG_MAX_COINS];

    if (status == GEZI_OK && r->draws_coins) {
        status = gezi_random(coins, right_lengths(sig, operation).coins);
        r->job.coins = coins;
    }
    if (status == GEZI_OK) {
        status = has_seed(sig, operation, r) ? run_seeded(sig, operation, &r->job)
                                             : gezi_sig_run_jobs(sig, operation, &r->job, 1);
    }
    r->job.coins = NULL;
    gezi_wipe(coins, sizeof coins);
    return gezi_sig_conclude(r, status);
}

static gezi_status run_prepared(gezi_sig_operation operation, gezi_sig_request *r, const void *key)
{
    const void *sig = NULL;
    const gezi_status status = gezi_prepared_use(
        &sig, &r->job.key, key,
        operation == GEZI_SIG_SIGN_PREPARED ? GEZI_PREPARED_SIG_PRIVATE : GEZI_PREPARED_SIG_PUBLIC);

    return status == GEZI_OK ? run(sig, operation, r) : gezi_sig_conclude(r, status);
}

/* ---- Keys ---- */

gezi_status gezi_sig_keygen(const gezi_sig *sig, uint8_t *pk, size_t pk_len, uint8_t *sk,
                            size_t sk_len)
{
    return run(sig, GEZI_SIG_KEYGEN,
               &(gezi_sig_request){{.public_out = pk, .secret_out = sk},
                                   {.public_out = pk_len, .secret_out = sk_len},
                                   true});
}

gezi_status gezi_sig_keygen_derand(const gezi_sig *sig, uint8_t *pk, size_t pk_len, uint8_t *sk,
                                   size_t sk_len, const uint8_t *coins, size_t coins_len)
{
    return run(
        sig, GEZI_SIG_KEYGEN,
        &(gezi_sig_request){{pk, sk, .coins = coins}, {pk_len, sk_len, .coins = coins_len}, false});
}

gezi_status gezi_sig_public_key(const gezi_sig *sig, uint8_t *pk, size_t pk_len, const uint8_t *sk,
                                size_t sk_len)
{
    return run(sig, GEZI_SIG_PUBLIC_KEY,
               &(gezi_sig_request){{pk, .key = sk}, {pk_len, .key = sk_len}, false});
}

size_t gezi_sig_public_size(const gezi_sig *sig)
{
    return sig == NULL ? 0 : GEZI_PREPARED_OVERHEAD + sig->scheme->public_size;
}

size_t gezi_sig_private_size(const gezi_sig *sig)
{
    return sig == NULL ? 0 : GEZI_PREPARED_OVERHEAD + sig->scheme->private_size;
}

gezi_status gezi_sig_prepare_public(const gezi_sig *sig, void *key, size_t key_len,
                                    const uint8_t *pk, size_t pk_len)
{
    gezi_sig_request r = {.job.key = pk, .len.key = pk_len};
    const gezi_status status = gezi_prepared_open(
        &r.job.public_out, key, key_len, GEZI_PREPARED_SIG_PUBLIC, sig, gezi_sig_public_size(sig));

    return gezi_prepared_close(key, key_len,
                               status == GEZI_OK ? run(sig, GEZI_SIG_PREPARE_PUBLIC, &r) : status);
}

gezi_status gezi_sig_prepare_private(const gezi_sig *sig, void *key, size_t key_len,
                                     const uint8_t *sk, size_t sk_len)
{
    gezi_sig_request r = {.job.key = sk, .len.key = sk_len};
    const gezi_status status =
        gezi_prepared_open(&r.job.secret_out, key, key_len, GEZI_PREPARED_SIG_PRIVATE, sig,
                           gezi_sig_private_size(sig));

    return gezi_prepared_close(key, key_len,
                               status == GEZI_OK ? run(sig, GEZI_SIG_PREPARE_PRIVATE, &r) : status);
}

/* ---- Signing and verifying, by the names of their parameters ---- */

#define MESSAGE ((gezi_sig_message){msg, msg_len, ctx, ctx_len, false})
#define MU ((gezi_sig_message){mu, mu_len, NULL, 0, true})

#define SIGNING(what, sk, sk_len, given, given_len, draws)                                         \
    &(gezi_sig_request)                                                                            \
    {                                                                                              \
        {signature, .key = (sk), .message = (what), .coins = (given)},                             \
            {signature_len, .key = (sk_len), .coins = (given_len)}, draws                          \
    }

#define VERIFYING(what, pk, pk_len)                                                                \
    &(gezi_sig_request)                                                                            \
    {                                                                                              \
        {.key = (pk), .signature = signature, .message = (what)},                                  \
            {.key = (pk_len), .signature = signature_len}, false                                   \
    }

gezi_status gezi_sig_sign(const gezi_sig *sig, uint8_t *signature, size_t signature_len,
                          const uint8_t *msg, size_t msg_len, const uint8_t *ctx, size_t ctx_len,
                          const uint8_t *sk, size_t sk_len)
{
    return run(sig, GEZI_SIG_SIGN, SIGNING(MESSAGE, sk, sk_len, NULL, 0, true));
}

gezi_status gezi_sig_sign_derand(const gezi_sig *sig, uint8_t *signature, size_t signature_len,
                                 const uint8_t *msg, size_t msg_len, const uint8_t *ctx,
                                 size_t ctx_len, const uint8_t *sk, size_t sk_len,
                                 const uint8_t *coins, size_t coins_len)
{
    return run(sig, GEZI_SIG_SIGN, SIGNING(MESSAGE, sk, sk_len, coins, coins_len, false));
}

gezi_status gezi_sig_sign_prepared(uint8_t *signature, size_t signature_len, const uint8_t *msg,
                                   size_t msg_len, const uint8_t *ctx, size_t ctx_len,
                                   const void *key)
{
    return run_prepared(GEZI_SIG_SIGN_PREPARED, SIGNING(MESSAGE, NULL, 0, NULL, 0, true), key);
}

gezi_status gezi_sig_sign_prepared_derand(uint8_t *signature, size_t signature_len,
                                          const uint8_t *msg, size_t msg_len, const uint8_t *ctx,
                                          size_t ctx_len, const void *key, const uint8_t *coins,
                                          size_t coins_len)
{
    return run_prepared(GEZI_SIG_SIGN_PREPARED, SIGNING(MESSAGE, NULL, 0, coins, coins_len, false),
                        key);
}

gezi_status gezi_sig_sign_mu(const gezi_sig *sig, uint8_t *signature, size_t signature_len,
                             const uint8_t *mu, size_t mu_len, const uint8_t *sk, size_t sk_len,
                             const uint8_t *coins, size_t coins_len)
{
    const bool draws = coins == NULL && coins_len == 0;

    return run(sig, GEZI_SIG_SIGN, SIGNING(MU, sk, sk_len, coins, coins_len, draws));
}

gezi_status gezi_sig_sign_mu_prepared(uint8_t *signature, size_t signature_len, const uint8_t *mu,
                                      size_t mu_len, const void *key, const uint8_t *coins,
                                      size_t coins_len)
{
    const bool draws = coins == NULL && coins_len == 0;

    return run_prepared(GEZI_SIG_SIGN_PREPARED, SIGNING(MU, NULL, 0, coins, coins_len, draws), key);
}

gezi_status gezi_sig_verify(const gezi_sig *sig, const uint8_t *signature, size_t signature_len,
                            const uint8_t *msg, size_t msg_len, const uint8_t *ctx, size_t ctx_len,
                            const uint8_t *pk, size_t pk_len)
{
    return run(sig, GEZI_SIG_VERIFY, VERIFYING(MESSAGE, pk, pk_len));
}

gezi_status gezi_sig_verify_prepared(const uint8_t *signature, size_t signature_len,
                                     const uint8_t *msg, size_t msg_len, const uint8_t *ctx,
                                     size_t ctx_len, const void *key)
{
    return run_prepared(GEZI_SIG_VERIFY_PREPARED, VERIFYING(MESSAGE, NULL, 0), key);
}

gezi_status gezi_sig_verify_mu(const gezi_sig *sig, const uint8_t *signature, size_t signature_len,
                               const uint8_t *mu, size_t mu_len, const uint8_t *pk, size_t pk_len)
{
    return run(sig, GEZI_SIG_VERIFY, VERIFYING(MU, pk, pk_len));
}

gezi_status gezi_sig_verify_mu_prepared(const uint8_t *signature, size_t signature_len,
                                        const uint8_t *mu, size_t mu_len, const void *key)
{
    return run_prepared(GEZI_SIG_VERIFY_PREPARED, VERIFYING(MU, NULL, 0), key);
}
