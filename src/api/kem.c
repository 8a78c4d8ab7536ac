/* The calls of gezi/kem.h. Each becomes a request, and one path checks, runs and wipes them all. */
#include "schemes/kem.h"

#include "api/prepared.h"

/* The lengths of a job's buffers. */
typedef struct {
    size_t public_out, secret_out, key, ct, coins;
} lengths;

typedef struct {
    gezi_kem_job job;
    lengths len;
    bool draws_coins;
} request;

static lengths right_lengths(const gezi_kem *kem, gezi_kem_operation operation)
{
    switch (operation) {
    case GEZI_KEM_KEYGEN:
        return (lengths){kem->pk_len, kem->sk_len, .coins = kem->seed_len};
    case GEZI_KEM_ENCAPS:
        return (lengths){kem->ct_len, kem->ss_len, kem->pk_len, .coins = kem->coins_len};
    case GEZI_KEM_DECAPS:
        return (lengths){.secret_out = kem->ss_len, .key = kem->sk_len, .ct = kem->ct_len};
    case GEZI_KEM_PUBLIC_KEY:
        return (lengths){.public_out = kem->pk_len, .key = kem->sk_len};
    case GEZI_KEM_PREPARE_PUBLIC:
        return (lengths){.key = kem->pk_len};
    case GEZI_KEM_PREPARE_PRIVATE:
        return (lengths){.key = kem->sk_len};
    case GEZI_KEM_ENCAPS_PREPARED:
        return (lengths){kem->ct_len, kem->ss_len, .coins = kem->coins_len};
    default:
        return (lengths){.secret_out = kem->ss_len, .ct = kem->ct_len};
    }
}

static bool has_seed(const gezi_kem *kem, gezi_kem_operation operation, const request *r)
{
    return r->len.key == kem->seed_len && kem->seed_len != kem->sk_len &&
           (operation == GEZI_KEM_DECAPS || operation == GEZI_KEM_PUBLIC_KEY ||
            operation == GEZI_KEM_PREPARE_PRIVATE);
}

static gezi_status check(const request *r, const lengths *right, bool seeded)
{
    const gezi_kem_job *const job = &r->job;
    const lengths *const len = &r->len;

    if (len->public_out != right->public_out || len->secret_out != right->secret_out ||
        (len->key != right->key && !seeded) || len->ct != right->ct ||
        (len->coins != right->coins && !r->draws_coins)) {
        return GEZI_ERR_LENGTH;
    }
    if (gezi_missing(job->public_out, len->public_out) ||
        gezi_missing(job->secret_out, len->secret_out) || gezi_missing(job->key, len->key) ||
        gezi_missing(job->ct, len->ct) || gezi_missing(job->coins, len->coins)) {
        return GEZI_ERR_ARGUMENT;
    }
    return GEZI_OK;
}

static GEZI_NOINLINE void run_jobs(const gezi_kem *kem, gezi_kem_operation operation,
                                   gezi_kem_job *jobs, size_t count)
{
    gezi_kem_function *const function = GEZI_OPAQUE(kem->scheme->functions[operation]);
    gezi_stack_mark mark;

    GEZI_RUN_AND_WIPE(&mark, mark = function(kem->scheme->params, jobs, count));
}

/* Runs a job whose key is a seed. Apart, so that other calls do not pay for the expanded key. */
static GEZI_NOINLINE gezi_status run_seeded(const gezi_kem *kem, gezi_kem_operation operation,
                                            gezi_kem_job job)
{
    uint8_t keys[kem->pk_len + kem->sk_len];
    uint8_t *const sk = keys + kem->pk_len;
    gezi_kem_job expansion = {.public_out = keys, .secret_out = sk, .coins = job.key};

    run_jobs(kem, GEZI_KEM_KEYGEN, &expansion, 1);
    job.key = sk;
    run_jobs(kem, operation, &job, 1);
    gezi_wipe(keys, sizeof keys);
    return job.status;
}

/* Checks and runs up to GEZI_KEM_GROUP requests, and sets the status of each. */
static void run_requests(const gezi_kem *kem, gezi_kem_operation operation, request *requests,
                         size_t count)
{
    const lengths right = right_lengths(kem, operation);
    uint8_t coins[count * right.coins + 1]; /* an array may not be empty */
    gezi_kem_job jobs[count];
    request *owners[count];
    size_t job_count = 0;
    size_t drawn = 0;

    for (request *r = requests; r < requests + count; r++) {
        const bool seeded = has_seed(kem, operation, r);

        r->job.status = check(r, &right, seeded);
        if (r->job.status == GEZI_OK && seeded) {
            r->job.status = run_seeded(kem, operation, r->job);
        } else if (r->job.status == GEZI_OK) {
            owners[job_count] = r;
            jobs[job_count] = r->job;
            if (r->draws_coins) {
                jobs[job_count].coins = coins + drawn;
                drawn += right.coins;
            }
            job_count++;
        }
    }
    const gezi_status entropy = gezi_random(coins, drawn);

    if (job_count != 0 && entropy == GEZI_OK) {
        run_jobs(kem, operation, jobs, job_count);
    }
    gezi_wipe(coins, drawn);
    for (size_t i = 0; i < job_count; i++) {
        owners[i]->job.status = entropy == GEZI_OK ? jobs[i].status : entropy;
    }
}

static gezi_status conclude(const request *r, gezi_status status)
{
    if (status != GEZI_OK) {
        gezi_clear_output(r->job.public_out, r->len.public_out);
        gezi_clear_output(r->job.secret_out, r->len.secret_out);
    }
    return status;
}

static gezi_status run_one(const gezi_kem *kem, gezi_kem_operation operation, request *r)
{
    if (kem == NULL) {
        return conclude(r, GEZI_ERR_ARGUMENT);
    }
    run_requests(kem, operation, r, 1);
    return conclude(r, r->job.status);
}

/* ---- Plain calls ---- */

static request keygen_request(uint8_t *pk, size_t pk_len, uint8_t *sk, size_t sk_len,
                              const uint8_t *coins, size_t coins_len)
{
    return (request){.job = {.public_out = pk, .secret_out = sk, .coins = coins},
                     .len = {.public_out = pk_len, .secret_out = sk_len, .coins = coins_len}};
}

static request encaps_request(uint8_t *ct, size_t ct_len, uint8_t *ss, size_t ss_len,
                              const uint8_t *pk, size_t pk_len, const uint8_t *coins,
                              size_t coins_len)
{
    return (request){
        .job = {.public_out = ct, .secret_out = ss, .key = pk, .coins = coins},
        .len = {.public_out = ct_len, .secret_out = ss_len, .key = pk_len, .coins = coins_len}};
}

static request decaps_request(uint8_t *ss, size_t ss_len, const uint8_t *ct, size_t ct_len,
                              const uint8_t *sk, size_t sk_len)
{
    return (request){.job = {.secret_out = ss, .key = sk, .ct = ct},
                     .len = {.secret_out = ss_len, .key = sk_len, .ct = ct_len}};
}

gezi_status gezi_kem_keygen(const gezi_kem *kem, uint8_t *pk, size_t pk_len, uint8_t *sk,
                            size_t sk_len)
{
    request r = keygen_request(pk, pk_len, sk, sk_len, NULL, 0);

    r.draws_coins = true;
    return run_one(kem, GEZI_KEM_KEYGEN, &r);
}

gezi_status gezi_kem_keygen_derand(const gezi_kem *kem, uint8_t *pk, size_t pk_len, uint8_t *sk,
                                   size_t sk_len, const uint8_t *coins, size_t coins_len)
{
    request r = keygen_request(pk, pk_len, sk, sk_len, coins, coins_len);

    return run_one(kem, GEZI_KEM_KEYGEN, &r);
}

gezi_status gezi_kem_encaps(const gezi_kem *kem, uint8_t *ct, size_t ct_len, uint8_t *ss,
                            size_t ss_len, const uint8_t *pk, size_t pk_len)
{
    request r = encaps_request(ct, ct_len, ss, ss_len, pk, pk_len, NULL, 0);

    r.draws_coins = true;
    return run_one(kem, GEZI_KEM_ENCAPS, &r);
}

gezi_status gezi_kem_encaps_derand(const gezi_kem *kem, uint8_t *ct, size_t ct_len, uint8_t *ss,
                                   size_t ss_len, const uint8_t *pk, size_t pk_len,
                                   const uint8_t *coins, size_t coins_len)
{
    request r = encaps_request(ct, ct_len, ss, ss_len, pk, pk_len, coins, coins_len);

    return run_one(kem, GEZI_KEM_ENCAPS, &r);
}

gezi_status gezi_kem_decaps(const gezi_kem *kem, uint8_t *ss, size_t ss_len, const uint8_t *ct,
                            size_t ct_len, const uint8_t *sk, size_t sk_len)
{
    request r = decaps_request(ss, ss_len, ct, ct_len, sk, sk_len);

    return run_one(kem, GEZI_KEM_DECAPS, &r);
}

gezi_status gezi_kem_public_key(const gezi_kem *kem, uint8_t *pk, size_t pk_len, const uint8_t *sk,
                                size_t sk_len)
{
    request r = {.job = {.public_out = pk, .key = sk},
                 .len = {.public_out = pk_len, .key = sk_len}};

    return run_one(kem, GEZI_KEM_PUBLIC_KEY, &r);
}

/* ---- Prepared keys ---- */

size_t gezi_kem_public_size(const gezi_kem *kem)
{
    return kem == NULL ? 0 : GEZI_PREPARED_OVERHEAD + kem->scheme->public_size;
}

size_t gezi_kem_private_size(const gezi_kem *kem)
{
    return kem == NULL ? 0 : GEZI_PREPARED_OVERHEAD + kem->scheme->private_size;
}

static gezi_status prepare(const gezi_kem *kem, bool private, void *key, size_t key_len,
                           const uint8_t *raw, size_t raw_len)
{
    request r = {.job = {.key = raw}, .len = {.key = raw_len}};
    gezi_status status =
        gezi_prepared_open(private ? &r.job.secret_out : &r.job.public_out, key, key_len,
                           private ? GEZI_PREPARED_KEM_PRIVATE : GEZI_PREPARED_KEM_PUBLIC, kem,
                           private ? gezi_kem_private_size(kem) : gezi_kem_public_size(kem));

    if (status == GEZI_OK) {
        status = run_one(kem, private ? GEZI_KEM_PREPARE_PRIVATE : GEZI_KEM_PREPARE_PUBLIC, &r);
    }
    return gezi_prepared_close(key, key_len, status);
}

gezi_status gezi_kem_prepare_public(const gezi_kem *kem, void *key, size_t key_len,
                                    const uint8_t *pk, size_t pk_len)
{
    return prepare(kem, false, key, key_len, pk, pk_len);
}

gezi_status gezi_kem_prepare_private(const gezi_kem *kem, void *key, size_t key_len,
                                     const uint8_t *sk, size_t sk_len)
{
    return prepare(kem, true, key, key_len, sk, sk_len);
}

static gezi_status run_prepared(gezi_kem_operation operation, request *r, const void *key)
{
    const void *kem = NULL;
    const gezi_status status =
        gezi_prepared_use(&kem, &r->job.key, key,
                          operation == GEZI_KEM_DECAPS_PREPARED ? GEZI_PREPARED_KEM_PRIVATE
                                                                : GEZI_PREPARED_KEM_PUBLIC);

    return status == GEZI_OK ? run_one(kem, operation, r) : conclude(r, status);
}

gezi_status gezi_kem_encaps_prepared(uint8_t *ct, size_t ct_len, uint8_t *ss, size_t ss_len,
                                     const void *key)
{
    request r = encaps_request(ct, ct_len, ss, ss_len, NULL, 0, NULL, 0);

    r.draws_coins = true;
    return run_prepared(GEZI_KEM_ENCAPS_PREPARED, &r, key);
}

gezi_status gezi_kem_encaps_prepared_derand(uint8_t *ct, size_t ct_len, uint8_t *ss, size_t ss_len,
                                            const void *key, const uint8_t *coins, size_t coins_len)
{
    request r = encaps_request(ct, ct_len, ss, ss_len, NULL, 0, coins, coins_len);

    return run_prepared(GEZI_KEM_ENCAPS_PREPARED, &r, key);
}

gezi_status gezi_kem_decaps_prepared(uint8_t *ss, size_t ss_len, const uint8_t *ct, size_t ct_len,
                                     const void *key)
{
    request r = decaps_request(ss, ss_len, ct, ct_len, NULL, 0);

    return run_prepared(GEZI_KEM_DECAPS_PREPARED, &r, key);
}

/* ---- Batches ---- */

/* Makes the request of one item of an array, and returns where its status goes. */
typedef gezi_status *item_reader(request *r, void *items, size_t index);

static gezi_status run_batch(const gezi_kem *kem, gezi_kem_operation operation, item_reader *read,
                             void *items, size_t count)
{
    gezi_status first_failure = GEZI_OK;

    if (items == NULL && count != 0) {
        return GEZI_ERR_ARGUMENT;
    }
    for (size_t done = 0; done < count; done += GEZI_KEM_GROUP) {
        const size_t group = count - done < GEZI_KEM_GROUP ? count - done : GEZI_KEM_GROUP;
        request requests[GEZI_KEM_GROUP];
        gezi_status *statuses[GEZI_KEM_GROUP];

        for (size_t i = 0; i < group; i++) {
            request *const r = &requests[i];

            statuses[i] = read(r, items, done + i);
            r->draws_coins = r->job.coins == NULL && r->len.coins == 0;
            r->job.status = GEZI_ERR_ARGUMENT;
        }
        if (kem != NULL) {
            run_requests(kem, operation, requests, group);
        }
        for (size_t i = 0; i < group; i++) {
            *statuses[i] = conclude(&requests[i], requests[i].job.status);
            if (first_failure == GEZI_OK) {
                first_failure = *statuses[i];
            }
        }
    }
    return first_failure;
}

static gezi_status *read_keygen(request *r, void *items, size_t index)
{
    gezi_kem_keygen_item *const item = (gezi_kem_keygen_item *)items + index;

    *r = keygen_request(item->pk, item->pk_len, item->sk, item->sk_len, item->coins,
                        item->coins_len);
    return &item->status;
}

static gezi_status *read_encaps(request *r, void *items, size_t index)
{
    gezi_kem_encaps_item *const item = (gezi_kem_encaps_item *)items + index;

    *r = encaps_request(item->ct, item->ct_len, item->ss, item->ss_len, item->pk, item->pk_len,
                        item->coins, item->coins_len);
    return &item->status;
}

static gezi_status *read_decaps(request *r, void *items, size_t index)
{
    gezi_kem_decaps_item *const item = (gezi_kem_decaps_item *)items + index;

    *r = decaps_request(item->ss, item->ss_len, item->ct, item->ct_len, item->sk, item->sk_len);
    return &item->status;
}

gezi_status gezi_kem_keygen_batch(const gezi_kem *kem, gezi_kem_keygen_item *items, size_t count)
{
    return run_batch(kem, GEZI_KEM_KEYGEN, read_keygen, items, count);
}

gezi_status gezi_kem_encaps_batch(const gezi_kem *kem, gezi_kem_encaps_item *items, size_t count)
{
    return run_batch(kem, GEZI_KEM_ENCAPS, read_encaps, items, count);
}

gezi_status gezi_kem_decaps_batch(const gezi_kem *kem, gezi_kem_decaps_item *items, size_t count)
{
    return run_batch(kem, GEZI_KEM_DECAPS, read_decaps, items, count);
}
