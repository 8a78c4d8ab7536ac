#include "schemes/hybrid/hybrid.h"

#include "hash/sponge.h"

enum {
    EK = GEZI_ML_KEM_768_PK_BYTES,
    DK = GEZI_ML_KEM_768_SK_BYTES,
    CT = GEZI_ML_KEM_768_CT_BYTES,
    GROUP = GEZI_KEM_GROUP
};

/* A prepared key begins with this, and ML-KEM's follows. A private one has pk only for X-Wing. */
typedef struct {
    uint8_t sk[32], pk[96];
} curve_key;

/* Where the halves lie in a value, from the length of the other half. */
#define LATTICE_AT(curve_len) (curve->comes_first ? (curve_len) : 0)
#define CURVE_AT(lattice_len) (curve->comes_first ? 0 : (lattice_len))

/* Runs ML-KEM on the halves, and gives their failures to the jobs. */
static void run_ml_kem(gezi_kem_operation operation, gezi_kem_job *jobs, gezi_kem_job *halves,
                       size_t count, gezi_stack_mark *mark)
{
    const struct gezi_kem_scheme *const scheme = gezi_ml_kem_768.scheme;
    const uintptr_t lowest = scheme->functions[operation](scheme->params, halves, count).lowest;

    mark->lowest = lowest < mark->lowest ? lowest : mark->lowest;
    for (size_t n = 0; n < count; n++) {
        jobs[n].status = jobs[n].status != GEZI_OK ? jobs[n].status : halves[n].status;
    }
}

/* Writes pk, and sk in full. */
static void generate(const gezi_hybrid_curve *curve, gezi_kem_job *jobs, size_t count,
                     gezi_stack_mark *mark)
{
    gezi_kem_job halves[GROUP] = {0};
    uint8_t expanded[GROUP][64 + 32];
    uint8_t *points[GROUP];
    const uint8_t *keys[GROUP];

    for (size_t n = 0; n < count; n++) {
        const uint8_t *const seed = curve->is_x_wing ? expanded[n] : jobs[n].coins;
        gezi_stream stream;

        if (curve->is_x_wing) {
            gezi_stream_open(&stream, GEZI_SHAKE256, jobs[n].coins, GEZI_X_WING_SK_BYTES);
            gezi_stream_draw(NULL, &stream, expanded[n], sizeof expanded[n]);
        }
        halves[n] =
            (gezi_kem_job){jobs[n].public_out + LATTICE_AT(curve->point_len),
                           jobs[n].secret_out + LATTICE_AT(32), .coins = seed + LATTICE_AT(32)};
        curve->derive_key(jobs[n].secret_out + CURVE_AT(DK), seed + CURVE_AT(64));
        points[n] = jobs[n].public_out + CURVE_AT(EK);
        keys[n] = jobs[n].secret_out + CURVE_AT(DK);
    }
    run_ml_kem(GEZI_KEM_KEYGEN, jobs, halves, count, mark);
    curve->multiply(points, keys, NULL, jobs, count, mark);
    for (size_t n = 0; n < count; n++) {
        gezi_declassify(points[n], curve->point_len); /* it ships in the public key */
    }
}

/* X-Wing's secret replaces ML-KEM's. */
static void combine(uint8_t *ss, const uint8_t *ss_x, const uint8_t *ct_x, const uint8_t *pk_x)
{
    static const uint8_t label[] = {0x5C, 0x2E, 0x2F, 0x2F, 0x5E, 0x5C};
    gezi_stream stream;

    gezi_stream_open(&stream, GEZI_SHA3_256, ss, 32);
    gezi_stream_feed(NULL, &stream, ss_x, 32);
    gezi_stream_feed(NULL, &stream, ct_x, 32);
    gezi_stream_feed(NULL, &stream, pk_x, 32);
    gezi_stream_feed(NULL, &stream, label, sizeof label);
    gezi_stream_draw(NULL, &stream, ss, 32);
}

/* Encapsulates or decapsulates. Each job's key is ML-KEM's, and own holds the curve's. */
static gezi_stack_mark exchange(const gezi_hybrid_curve *curve, gezi_kem_operation operation,
                                gezi_kem_job *jobs, const curve_key *own, size_t count,
                                gezi_stack_mark mark)
{
    const bool sends = jobs->ct == NULL;
    const size_t lattice_ct = LATTICE_AT(curve->point_len);
    gezi_kem_job halves[GROUP] = {0};
    uint8_t ephemeral[GROUP][32], hidden[GROUP][32];
    uint8_t *secrets[GROUP], *points[GROUP];
    const uint8_t *keys[GROUP], *peers[GROUP];

    for (size_t n = 0; n < count; n++) {
        halves[n] =
            (gezi_kem_job){.secret_out = jobs[n].secret_out + LATTICE_AT(32), .key = jobs[n].key};
        secrets[n] = curve->is_x_wing ? hidden[n] : jobs[n].secret_out + CURVE_AT(32);
        keys[n] = sends ? ephemeral[n] : own[n].sk;
        peers[n] = sends ? own[n].pk : jobs[n].ct + CURVE_AT(CT);
        if (sends) {
            halves[n].public_out = jobs[n].public_out + lattice_ct;
            halves[n].coins = jobs[n].coins + LATTICE_AT(32);
            points[n] = jobs[n].public_out + CURVE_AT(CT);
            curve->derive_key(ephemeral[n], jobs[n].coins + CURVE_AT(32));
        } else {
            halves[n].ct = jobs[n].ct + lattice_ct;
        }
    }
    run_ml_kem(operation, jobs, halves, count, &mark);
    if (sends) {
        curve->multiply(points, keys, NULL, jobs, count, &mark);
    }
    curve->multiply(secrets, keys, peers, jobs, count, &mark);
    for (size_t n = 0; curve->is_x_wing && n < count; n++) {
        if (jobs[n].status == GEZI_OK) {
            combine(jobs[n].secret_out, secrets[n], sends ? points[n] : peers[n], own[n].pk);
        }
    }
    return mark;
}

/* X-Wing's keys in full. */
typedef struct {
    uint8_t pk[EK + 32], sk[DK + 32];
} key_pair;

#define KEY_PAIRS(name, curve, count)                                                              \
    key_pair name[((const gezi_hybrid_curve *)(curve))->is_x_wing ? (count) : 1]

/* Points each job's key at ML-KEM's dk, and fills own. */
static void open_private(const gezi_hybrid_curve *curve, gezi_kem_job *jobs, curve_key *own,
                         key_pair *room, size_t count, gezi_stack_mark *mark)
{
    if (curve->is_x_wing) {
        gezi_kem_job expansions[GROUP] = {0};

        for (size_t n = 0; n < count; n++) {
            expansions[n] = (gezi_kem_job){room[n].pk, room[n].sk, .coins = jobs[n].key};
        }
        generate(curve, expansions, count, mark);
        for (size_t n = 0; n < count; n++) {
            memcpy(own[n].pk, room[n].pk + EK, 32);
            jobs[n].key = room[n].sk;
        }
    }
    for (size_t n = 0; n < count; n++) {
        memcpy(own[n].sk, jobs[n].key + CURVE_AT(DK), 32);
        jobs[n].key += LATTICE_AT(32);
    }
}

static void open_public(const gezi_hybrid_curve *curve, gezi_kem_job *job, curve_key *own)
{
    memcpy(own->pk, job->key + CURVE_AT(EK), curve->point_len);
    job->key += LATTICE_AT(curve->point_len);
}

static gezi_stack_mark keygen(const void *params, gezi_kem_job *jobs, size_t count)
{
    const gezi_hybrid_curve *const curve = params;
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    KEY_PAIRS(room, curve, count);

    for (size_t n = 0; curve->is_x_wing && n < count; n++) {
        memcpy(jobs[n].secret_out, jobs[n].coins, GEZI_X_WING_SK_BYTES);
        jobs[n].secret_out = room[n].sk;
    }
    generate(curve, jobs, count, &mark);
    return mark;
}

static gezi_stack_mark encaps(const void *params, gezi_kem_job *jobs, size_t count)
{
    curve_key own[GROUP];

    for (size_t n = 0; n < count; n++) {
        open_public(params, &jobs[n], &own[n]);
    }
    return exchange(params, GEZI_KEM_ENCAPS, jobs, own, count, GEZI_STACK_UNMARKED);
}

static gezi_stack_mark decaps(const void *params, gezi_kem_job *jobs, size_t count)
{
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    KEY_PAIRS(room, params, count);
    curve_key own[GROUP];

    open_private(params, jobs, own, room, count, &mark);
    return exchange(params, GEZI_KEM_DECAPS, jobs, own, count, mark);
}

static gezi_stack_mark public_key(const void *params, gezi_kem_job *job, size_t count)
{
    const gezi_hybrid_curve *const curve = params;
    uint8_t *const point = job->public_out + CURVE_AT(EK);
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    key_pair room;
    curve_key own;

    (void)count;
    open_private(curve, job, &own, &room, 1, &mark);
    run_ml_kem(GEZI_KEM_PUBLIC_KEY, job,
               &(gezi_kem_job){job->public_out + LATTICE_AT(curve->point_len), .key = job->key}, 1,
               &mark);
    curve->multiply(&point, (const uint8_t *[]){own.sk}, NULL, job, 1, &mark);
    gezi_declassify(point, curve->point_len); /* it is the public key */
    return mark;
}

/* The curve's half is checked when it is used. */
static gezi_stack_mark prepare(const void *params, gezi_kem_job *job, size_t count)
{
    const bool is_public = job->public_out != NULL;
    uint8_t *const out = is_public ? job->public_out : job->secret_out;
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;
    key_pair room;

    (void)count;
    if (is_public) {
        open_public(params, job, (curve_key *)out);
    } else {
        open_private(params, job, (curve_key *)out, &room, 1, &mark);
    }
    run_ml_kem(is_public ? GEZI_KEM_PREPARE_PUBLIC : GEZI_KEM_PREPARE_PRIVATE, job,
               &(gezi_kem_job){out + sizeof(curve_key), out + sizeof(curve_key), .key = job->key},
               1, &mark);
    return mark;
}

static gezi_stack_mark use_prepared(const void *params, gezi_kem_job *job, size_t count)
{
    const curve_key *const own = (const curve_key *)job->key;

    (void)count;
    job->key += sizeof *own;
    return exchange(params, job->ct == NULL ? GEZI_KEM_ENCAPS_PREPARED : GEZI_KEM_DECAPS_PREPARED,
                    job, own, 1, GEZI_STACK_UNMARKED);
}

gezi_kem_function *const gezi_hybrid_functions[GEZI_KEM_OPERATIONS] = {
    [GEZI_KEM_KEYGEN] = keygen,
    [GEZI_KEM_ENCAPS] = encaps,
    [GEZI_KEM_DECAPS] = decaps,
    [GEZI_KEM_PUBLIC_KEY] = public_key,
    [GEZI_KEM_PREPARE_PUBLIC] = prepare,
    [GEZI_KEM_PREPARE_PRIVATE] = prepare,
    [GEZI_KEM_ENCAPS_PREPARED] = use_prepared,
    [GEZI_KEM_DECAPS_PREPARED] = use_prepared,
};
