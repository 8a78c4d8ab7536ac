/* Batches. Items go to a scheme in groups; one that fills the lanes alone can only share a key. */
#include "api/prepared.h"
#include "api/sig_request.h"

/* Makes an item's request, with GEZI_OK or the reason why not. Returns where its status goes. */
typedef gezi_status *item_reader(gezi_sig_request *r, const gezi_sig *sig, void *items,
                                 size_t index);

static gezi_status run_batch(const gezi_sig *sig, gezi_sig_operation operation, item_reader *read,
                             void *items, size_t count)
{
    const size_t group = sig != NULL ? sig->scheme->group : 1;
    gezi_status first_failure = GEZI_OK;

    if (gezi_missing(items, count)) {
        return GEZI_ERR_ARGUMENT;
    }
    for (size_t done = 0; done < count; done += group) {
        const size_t size = count - done < group ? count - done : group;
        gezi_sig_request requests[GEZI_SIG_MAX_GROUP];
        gezi_sig_job jobs[GEZI_SIG_MAX_GROUP];
        gezi_status *statuses[GEZI_SIG_MAX_GROUP] = {0};
        uint8_t coins[GEZI_SIG_MAX_GROUP][GEZI_SIG_MAX_COINS];
        size_t used = 0;

        for (size_t i = 0; i < size; i++) {
            gezi_sig_request *const r = &requests[i];

            statuses[i] = read(r, sig, items, done + i);
            r->draws_coins =
                operation != GEZI_SIG_VERIFY && r->job.coins == NULL && r->len.coins == 0;
            if (r->job.status == GEZI_OK) {
                r->job.status = sig != NULL ? gezi_sig_check(sig, operation, r) : GEZI_ERR_ARGUMENT;
            }
            if (r->job.status == GEZI_OK && r->draws_coins) {
                r->job.status = gezi_random(
                    coins[i], operation == GEZI_SIG_KEYGEN ? sig->seed_len : sig->coins_len);
                r->job.coins = coins[i];
            }
            if (r->job.status == GEZI_OK) {
                jobs[used++] = r->job;
            }
        }
        if (used != 0) {
            gezi_sig_run_jobs(sig, operation, jobs, used);
        }
        gezi_wipe(coins, sizeof coins);
        for (size_t i = 0, next = 0; i < size; i++) {
            const gezi_status checked = requests[i].job.status;

            *statuses[i] = gezi_sig_conclude(
                &requests[i], checked == GEZI_OK && next < used ? jobs[next++].status : checked);
            first_failure = first_failure != GEZI_OK ? first_failure : *statuses[i];
        }
    }
    return first_failure;
}

static gezi_status *read_keygen(gezi_sig_request *r, const gezi_sig *sig, void *items, size_t index)
{
    gezi_sig_keygen_item *const item = (gezi_sig_keygen_item *)items + index;

    (void)sig;
    *r = (gezi_sig_request){.job = {item->pk, item->sk, .coins = item->coins},
                            .len = {item->pk_len, item->sk_len, .coins = item->coins_len}};
    return &item->status;
}

static gezi_status *read_sign(gezi_sig_request *r, const gezi_sig *sig, void *items, size_t index)
{
    gezi_sig_sign_item *const item = (gezi_sig_sign_item *)items + index;
    const void *own = NULL;

    *r = (gezi_sig_request){
        .job = {item->signature,
                .message = {item->msg, item->msg_len, item->ctx, item->ctx_len, false},
                .coins = item->coins},
        .len = {item->signature_len, .coins = item->coins_len}};
    r->job.status = gezi_prepared_use(&own, &r->job.key, item->key, GEZI_PREPARED_SIG_PRIVATE);
    if (r->job.status == GEZI_OK && own != sig) {
        r->job.status = GEZI_ERR_STATE;
    }
    return &item->status;
}

static gezi_status *read_verify(gezi_sig_request *r, const gezi_sig *sig, void *items, size_t index)
{
    gezi_sig_verify_item *const item = (gezi_sig_verify_item *)items + index;

    (void)sig;
    *r = (gezi_sig_request){
        .job = {.key = item->pk,
                .signature = item->signature,
                .message = {item->msg, item->msg_len, item->ctx, item->ctx_len, false}},
        .len = {.key = item->pk_len, .signature = item->signature_len}};
    return &item->status;
}

gezi_status gezi_sig_keygen_batch(const gezi_sig *sig, gezi_sig_keygen_item *items, size_t count)
{
    return run_batch(sig, GEZI_SIG_KEYGEN, read_keygen, items, count);
}

gezi_status gezi_sig_sign_batch(const gezi_sig *sig, gezi_sig_sign_item *items, size_t count)
{
    return run_batch(sig, GEZI_SIG_SIGN_PREPARED, read_sign, items, count);
}

/* How many items from the first have its key, and at least that one. */
static size_t run_length(const gezi_sig *sig, const gezi_sig_verify_item *items, size_t count)
{
    size_t length = 0;

    while (length < count && items[length].pk != NULL && items[length].pk_len == sig->pk_len &&
           memcmp(items[length].pk, items[0].pk, sig->pk_len) == 0) {
        length++;
    }
    return length != 0 ? length : 1;
}

static GEZI_NOINLINE void verify_run(const gezi_sig *sig, gezi_sig_verify_item *items, size_t count)
{
    _Alignas(max_align_t) uint8_t key[gezi_sig_public_size(sig)];
    const gezi_status prepared =
        gezi_sig_prepare_public(sig, key, sizeof key, items->pk, items->pk_len);

    for (gezi_sig_verify_item *item = items; item < items + count; item++) {
        item->status =
            prepared != GEZI_OK
                ? prepared
                : gezi_sig_verify_prepared(item->signature, item->signature_len, item->msg,
                                           item->msg_len, item->ctx, item->ctx_len, key);
    }
}

gezi_status gezi_sig_verify_batch(const gezi_sig *sig, gezi_sig_verify_item *items, size_t count)
{
    if (GEZI_SMALL || sig == NULL || items == NULL || sig->scheme->group > 1) {
        return run_batch(sig, GEZI_SIG_VERIFY, read_verify, items, count);
    }
    for (size_t done = 0, length; done < count; done += length) {
        length = run_length(sig, &items[done], count - done);
        if (length > 1) {
            verify_run(sig, &items[done], length);
        } else {
            run_batch(sig, GEZI_SIG_VERIFY, read_verify, &items[done], 1);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (items[i].status != GEZI_OK) {
            return items[i].status;
        }
    }
    return GEZI_OK;
}
