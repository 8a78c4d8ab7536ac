/*
 * ML-KEM-768 beside X25519. Every public value is ML-KEM's and then X25519's, so ML-KEM works on
 * the same buffers. X-Wing adds a seed for the private key, and a hash that joins the secrets.
 */
#include "hash/sponge.h"
#include "schemes/kem.h"
#include "schemes/x25519/x25519.h"

#include <gezi/hybrid.h>
#include <gezi/ml_kem.h>

enum {
    EK = GEZI_ML_KEM_768_PK_BYTES,
    DK = GEZI_ML_KEM_768_SK_BYTES,
    CT = GEZI_ML_KEM_768_CT_BYTES,
    X = 32,
    GROUP = GEZI_KEM_GROUP
};
_Static_assert((int)GEZI_KEM_GROUP <= (int)GEZI_CURVE_GROUP, "a group must suit both halves");

typedef struct {
    bool is_x_wing;
} variant;

/* A prepared key begins with this, and ML-KEM's follows. A public one leaves sk unused. */
typedef struct {
    uint8_t sk[X], pk[X];
} x_key;

static void run_ml_kem(gezi_kem_operation operation, gezi_kem_job *jobs, size_t count,
                       gezi_stack_mark *mark)
{
    const struct gezi_kem_scheme *const scheme = gezi_ml_kem_768.scheme;
    /* Its exempt array is not carried over, since X25519 uses that stack afterwards. */
    const uintptr_t lowest = scheme->functions[operation](scheme->params, jobs, count).lowest;

    mark->lowest = lowest < mark->lowest ? lowest : mark->lowest;
}

/* d, z and the X25519 key. */
static void expand_seed(const variant *kind, uint8_t out[64 + X], const uint8_t *seed)
{
    gezi_stream stream;

    if (kind->is_x_wing) {
        gezi_stream_open(&stream, GEZI_SHAKE256, seed, GEZI_X_WING_SK_BYTES);
        gezi_stream_draw(NULL, &stream, out, 64 + X);
    } else {
        memcpy(out, seed, 64 + X);
    }
}

/* Writes pk, and sk in the TLS layout. */
static void generate(const variant *kind, const gezi_kem_job *jobs, size_t count,
                     gezi_stack_mark *mark)
{
    gezi_kem_job halves[GROUP];
    uint8_t seeds[GROUP][64 + X];
    uint8_t *pk_x[GROUP];
    const uint8_t *sk_x[GROUP];

    for (size_t n = 0; n < count; n++) {
        expand_seed(kind, seeds[n], jobs[n].coins);
        halves[n] = (gezi_kem_job){jobs[n].public_out, jobs[n].secret_out, .coins = seeds[n]};
        pk_x[n] = jobs[n].public_out + EK;
        sk_x[n] = memcpy(jobs[n].secret_out + DK, seeds[n] + 64, X);
    }
    run_ml_kem(GEZI_KEM_KEYGEN, halves, count, mark);
    gezi_x25519_multiply(pk_x, sk_x, NULL, count, mark);
    for (size_t n = 0; n < count; n++) {
        gezi_declassify(pk_x[n], X); /* it ships in the public key */
    }
}

/* Completes a secret whose ML-KEM half is in place. */
static void join(const variant *kind, gezi_kem_job *job, const uint8_t *ss_x, const uint8_t *ct_x,
                 const uint8_t *pk_x)
{
    static const uint8_t label[] = {0x5C, 0x2E, 0x2F, 0x2F, 0x5E, 0x5C};
    gezi_stream stream;

    if (job->status != GEZI_OK) {
        return;
    }
    if (!kind->is_x_wing) {
        memcpy(job->secret_out + 32, ss_x, X);
        job->status = gezi_x25519_is_zero(ss_x) ? GEZI_ERR_PUBLIC_KEY : GEZI_OK;
        return;
    }
    gezi_stream_open(&stream, GEZI_SHA3_256, job->secret_out, 32);
    gezi_stream_feed(NULL, &stream, ss_x, X);
    gezi_stream_feed(NULL, &stream, ct_x, X);
    gezi_stream_feed(NULL, &stream, pk_x, X);
    gezi_stream_feed(NULL, &stream, label, sizeof label);
    gezi_stream_draw(NULL, &stream, job->secret_out, 32);
}

/* Encapsulates or decapsulates. Each job's key is ML-KEM's, and x holds the X25519 half. */
static gezi_stack_mark exchange(const variant *kind, gezi_kem_operation operation,
                                gezi_kem_job *jobs, const x_key *x, size_t count,
                                gezi_stack_mark mark)
{
    const bool sends = jobs->ct == NULL;
    uint8_t secrets[GROUP][X];
    uint8_t *ss_x[GROUP], *ct_x[GROUP];
    const uint8_t *scalars[GROUP], *peers[GROUP];

    for (size_t n = 0; n < count; n++) {
        ss_x[n] = secrets[n];
        ct_x[n] = sends ? jobs[n].public_out + CT : NULL;
        scalars[n] = sends ? jobs[n].coins + 32 : x[n].sk;
        peers[n] = sends ? x[n].pk : jobs[n].ct + CT;
    }
    run_ml_kem(operation, jobs, count, &mark);
    if (sends) {
        gezi_x25519_multiply(ct_x, scalars, NULL, count, &mark);
    }
    gezi_x25519_multiply(ss_x, scalars, peers, count, &mark);
    for (size_t n = 0; n < count; n++) {
        join(kind, &jobs[n], ss_x[n], sends ? ct_x[n] : peers[n], x[n].pk);
    }
    return mark;
}

/* A private key in full. */
typedef struct {
    uint8_t pk[EK + X], sk[DK + X];
} key_pair;

/* Points each job's key at ML-KEM's dk, and fills x; its pk only for X-Wing. */
static void open_private(const variant *kind, gezi_kem_job *jobs, x_key *x, key_pair *room,
                         size_t count, gezi_stack_mark *mark)
{
    gezi_kem_job expansions[GROUP] = {0};

    for (size_t n = 0; kind->is_x_wing && n < count; n++) {
        expansions[n] = (gezi_kem_job){room[n].pk, room[n].sk, .coins = jobs[n].key};
        jobs[n].key = room[n].sk;
    }
    if (kind->is_x_wing) {
        generate(kind, expansions, count, mark);
    }
    for (size_t n = 0; n < count; n++) {
        memcpy(x[n].sk, jobs[n].key + DK, X);
        if (kind->is_x_wing) {
            memcpy(x[n].pk, room[n].pk + EK, X);
        }
    }
}

#define KEY_PAIRS(name, kind, count)                                                               \
    key_pair name[((const variant *)(kind))->is_x_wing ? (count) : 1]

static gezi_stack_mark keygen(const void *params, gezi_kem_job *jobs, size_t count)
{
    const variant *const kind = params;
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    gezi_kem_job expanded[GROUP];
    KEY_PAIRS(room, kind, count);

    for (size_t n = 0; n < count; n++) {
        expanded[n] = jobs[n];
        if (kind->is_x_wing) {
            expanded[n].secret_out = room[n].sk;
            memcpy(jobs[n].secret_out, jobs[n].coins, GEZI_X_WING_SK_BYTES);
        }
    }
    generate(kind, expanded, count, &mark);
    return mark;
}

static gezi_stack_mark encaps(const void *params, gezi_kem_job *jobs, size_t count)
{
    x_key x[GROUP];

    for (size_t n = 0; n < count; n++) {
        memcpy(x[n].pk, jobs[n].key + EK, X);
    }
    return exchange(params, GEZI_KEM_ENCAPS, jobs, x, count, GEZI_STACK_UNMARKED);
}

static gezi_stack_mark decaps(const void *params, gezi_kem_job *jobs, size_t count)
{
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    KEY_PAIRS(room, params, count);
    x_key x[GROUP];

    open_private(params, jobs, x, room, count, &mark);
    return exchange(params, GEZI_KEM_DECAPS, jobs, x, count, mark);
}

static gezi_stack_mark public_key(const void *params, gezi_kem_job *job, size_t count)
{
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    key_pair room;
    x_key x;

    (void)count;
    open_private(params, job, &x, &room, 1, &mark);
    run_ml_kem(GEZI_KEM_PUBLIC_KEY, job, 1, &mark);
    gezi_x25519_multiply((uint8_t *[]){job->public_out + EK}, (const uint8_t *[]){x.sk}, NULL, 1,
                         &mark);
    gezi_declassify(job->public_out + EK, X); /* it is the public key */
    return mark;
}

static gezi_stack_mark prepare_public(const void *params, gezi_kem_job *job, size_t count)
{
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;

    (void)params;
    memcpy(((x_key *)job->public_out)->pk, job->key + EK, X);
    job->public_out += sizeof(x_key);
    run_ml_kem(GEZI_KEM_PREPARE_PUBLIC, job, count, &mark);
    return mark;
}

static gezi_stack_mark prepare_private(const void *params, gezi_kem_job *job, size_t count)
{
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    key_pair room;

    open_private(params, job, (x_key *)job->secret_out, &room, 1, &mark);
    job->secret_out += sizeof(x_key);
    run_ml_kem(GEZI_KEM_PREPARE_PRIVATE, job, count, &mark);
    return mark;
}

static gezi_stack_mark use_prepared(const void *params, gezi_kem_job *job, size_t count)
{
    const x_key *const x = (const x_key *)job->key;

    (void)count;
    job->key += sizeof *x;
    return exchange(params, job->ct == NULL ? GEZI_KEM_ENCAPS_PREPARED : GEZI_KEM_DECAPS_PREPARED,
                    job, x, 1, GEZI_STACK_UNMARKED);
}

static gezi_kem_function *const functions[GEZI_KEM_OPERATIONS] = {
    [GEZI_KEM_KEYGEN] = keygen,
    [GEZI_KEM_ENCAPS] = encaps,
    [GEZI_KEM_DECAPS] = decaps,
    [GEZI_KEM_PUBLIC_KEY] = public_key,
    [GEZI_KEM_PREPARE_PUBLIC] = prepare_public,
    [GEZI_KEM_PREPARE_PRIVATE] = prepare_private,
    [GEZI_KEM_ENCAPS_PREPARED] = use_prepared,
    [GEZI_KEM_DECAPS_PREPARED] = use_prepared,
};

/* The macros of ML-KEM bound its prepared keys, with room to spare for the API's header. */
#define SCHEME(x_wing, ...)                                                                        \
    &(const struct gezi_kem_scheme)                                                                \
    {                                                                                              \
        functions, &(const variant){x_wing}, GEZI_ML_KEM_768_PUBLIC_SIZE - 128,                    \
            GEZI_ML_KEM_768_PRIVATE_SIZE - 128, __VA_ARGS__                                        \
    }

/* The object identifier is 1.3.6.1.4.1.62253.25722. */
const gezi_kem gezi_x_wing = {
    .name = "X-Wing",
    .standing = "draft",
    .pk_len = GEZI_X_WING_PK_BYTES,
    .sk_len = GEZI_X_WING_SK_BYTES,
    .ct_len = GEZI_X_WING_CT_BYTES,
    .ss_len = GEZI_X_WING_SS_BYTES,
    .seed_len = GEZI_X_WING_SK_BYTES,
    .coins_len = GEZI_X_WING_COINS_BYTES,
    .scheme = SCHEME(true, GEZI_KEY_FILE_FORM(GEZI_PRIVATE_BARE, 0x2B, 0x06, 0x01, 0x04, 0x01, 0x83,
                                              0xE6, 0x2D, 0x81, 0xC8, 0x7A)),
};

const gezi_kem gezi_x25519_ml_kem_768 = {
    .name = "X25519MLKEM768",
    .standing = "TLS only",
    .pk_len = GEZI_X25519_ML_KEM_768_PK_BYTES,
    .sk_len = GEZI_X25519_ML_KEM_768_SK_BYTES,
    .ct_len = GEZI_X25519_ML_KEM_768_CT_BYTES,
    .ss_len = GEZI_X25519_ML_KEM_768_SS_BYTES,
    .seed_len = GEZI_X25519_ML_KEM_768_SEED_BYTES,
    .coins_len = GEZI_X25519_ML_KEM_768_COINS_BYTES,
    .scheme = SCHEME(false, {0}),
};
