/*
 * The KEMs CTRU and CNTR. Each hash is a chain of permutations, so a batch takes all its jobs
 * through one step before the next. The rejection key's hash runs beside all of them.
 */
#include "schemes/ctru/pke.h"

#include <gezi/ctru.h>

/* Only the first ID bytes of a public key enter the hashes. */
enum { SEED = 32, ID = 33, MAX_MESSAGE = GEZI_MAX_PARTS * GEZI_E8_MESSAGE_BYTES };

static size_t pk_len(const ctru_params *p)
{
    return p->parts * CTRU_PART_BYTES;
}

static size_t secret_len(const ctru_params *p)
{
    return p->parts * GEZI_N / 8 * p->secret_bits;
}

/* rows holds h, and then in a private key f's two transforms. */
typedef struct {
    uint8_t id[64], z[64];
    gezi_element16 rows[];
} prepared_key;

typedef struct {
    ctru_key key;
    const uint8_t *id, *z;
    uint8_t m[MAX_MESSAGE], key_and_seed[2 * SEED], rejection_key[SEED];
} values;

static void open_key(const ctru_params *p, values *v, const uint8_t *bytes, bool is_private,
                     bool is_prepared)
{
    const prepared_key *const prepared = (const void *)bytes;

    if (is_prepared) {
        v->key = (ctru_key){.h_hat = prepared->rows, .f_hats = prepared->rows + p->parts};
        v->id = prepared->id;
        v->z = prepared->z;
    } else {
        v->id = is_private ? bytes + secret_len(p) : bytes;
        v->key = (ctru_key){.pk = v->id, .secret = is_private ? bytes : NULL};
        v->z = v->id + pk_len(p);
    }
}

static GEZI_APART void expand(ctru_call *call, gezi_stream *stream, uint8_t *out, size_t len,
                              const uint8_t *seed)
{
    GEZI_STAND_IN(stream);
    gezi_stream_open(stream, GEZI_SHAKE128, seed, SEED);
    gezi_stream_drain_fresh(&call->sponge, stream, NULL, out, len);
}

/* H(ID, first, second). */
static GEZI_APART void hash(ctru_call *call, gezi_stream *stream, uint8_t *out, size_t len,
                            const uint8_t *id, const uint8_t *first, size_t first_len,
                            const uint8_t *second, size_t second_len)
{
    GEZI_STAND_IN(stream);
    gezi_stream_open(stream, GEZI_SHA3_512, id, ID);
    gezi_stream_feed(&call->sponge, stream, first, first_len);
    if (second_len != 0) {
        gezi_stream_feed(&call->sponge, stream, second, second_len);
    }
    gezi_stream_draw(&call->sponge, stream, out, len);
}

/* The seed that follows one whose f had no inverse. */
static GEZI_NOINLINE void next_seed(uint8_t *out, const uint8_t *seed)
{
    gezi_stream stream;

    gezi_stream_open(&stream, GEZI_SHA3_256, seed, SEED);
    gezi_stream_draw(NULL, &stream, out, SEED);
}

static gezi_stack_mark keygen(const void *params, gezi_kem_job *jobs, size_t count)
{
    const ctru_params *const p = params;
    ctru_call call = {.params = p, .stack = GEZI_STACK_UNMARKED};
    GEZI_BUFFER(gezi_stream, streams, count);
    uint8_t noise[count][2 * ctru_noise_len(p)], d[SEED];

    for (size_t i = 0; i < count; i++) {
        expand(&call, gezi_stream_at(streams, i), noise[i], sizeof noise[i], jobs[i].coins);
    }
    gezi_sponge_await(&call.sponge, streams, count);
    for (size_t i = 0; i < count; i++) {
        uint8_t *const sk = jobs[i].secret_out;

        for (const uint8_t *last = jobs[i].coins;
             !gezi_ctru_keygen(&call, jobs[i].public_out, sk, noise[i]); last = d) {
            next_seed(d, last);
            expand(&call, streams, noise[i], sizeof noise[i], d);
            gezi_sponge_await(&call.sponge, streams, 1);
        }
        memcpy(sk + secret_len(p), jobs[i].public_out, pk_len(p));
        memcpy(sk + secret_len(p) + pk_len(p), jobs[i].coins + SEED, SEED);
    }
    return call.stack;
}

/* (K, seed) = H(ID, m), and the encryption of m into each sink. A bad public key sets `failure`. */
static void derive_and_encrypt(ctru_call *call, gezi_kem_job *jobs, values *of, gezi_ct_sink *sinks,
                               size_t count, gezi_status failure)
{
    const ctru_params *const p = call->params;
    GEZI_BUFFER(gezi_stream, streams, count);
    uint8_t noise[count][(1 + p->adds_noise) * ctru_noise_len(p)];

    for (size_t i = 0; i < count; i++) {
        hash(call, gezi_stream_at(streams, i), of[i].key_and_seed, 2 * SEED, of[i].id, of[i].m,
             p->parts * GEZI_E8_MESSAGE_BYTES, NULL, 0);
    }
    gezi_sponge_await(&call->sponge, streams, count);
    for (size_t i = 0; i < count; i++) {
        expand(call, gezi_stream_at(streams, i), noise[i], sizeof noise[i],
               of[i].key_and_seed + SEED);
    }
    gezi_sponge_await(&call->sponge, streams, count);
    for (size_t i = 0; i < count; i++) {
        if (!gezi_ctru_encrypt(call, &sinks[i], &of[i].key, of[i].m, noise[i])) {
            jobs[i].status = failure;
        }
        memcpy(jobs[i].secret_out, of[i].key_and_seed, SEED);
    }
}

static gezi_stack_mark encapsulate(const void *params, gezi_kem_job *jobs, size_t count,
                                   bool is_prepared)
{
    ctru_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    GEZI_BUFFER(gezi_stream, streams, count);
    gezi_ct_sink sinks[count];
    values of[count];

    for (size_t i = 0; i < count; i++) {
        open_key(params, &of[i], jobs[i].key, false, is_prepared);
        expand(&call, gezi_stream_at(streams, i), of[i].m,
               call.params->parts * GEZI_E8_MESSAGE_BYTES, jobs[i].coins);
        sinks[i] = (gezi_ct_sink){.out = jobs[i].public_out};
    }
    gezi_sponge_await(&call.sponge, streams, count);
    derive_and_encrypt(&call, jobs, of, sinks, count, GEZI_ERR_PUBLIC_KEY);
    return call.stack;
}

static gezi_stack_mark decapsulate(const void *params, gezi_kem_job *jobs, size_t count,
                                   bool is_prepared)
{
    const ctru_params *const p = params;
    ctru_call call = {.params = p, .stack = GEZI_STACK_UNMARKED};
    GEZI_BUFFER(gezi_stream, streams, count);
    gezi_ct_sink sinks[count];
    values of[count];

    for (size_t i = 0; i < count; i++) {
        open_key(p, &of[i], jobs[i].key, true, is_prepared);
        hash(&call, gezi_stream_at(streams, i), of[i].rejection_key, SEED, of[i].id, of[i].z, SEED,
             jobs[i].ct, p->parts * GEZI_N / 8 * p->q2_bits);
        if (!gezi_ctru_decrypt(&call, of[i].m, &of[i].key, jobs[i].ct)) {
            jobs[i].status = GEZI_ERR_PRIVATE_KEY;
        }
        sinks[i] = (gezi_ct_sink){.expected = jobs[i].ct};
    }
    derive_and_encrypt(&call, jobs, of, sinks, count, GEZI_ERR_PRIVATE_KEY);
    gezi_sponge_await(&call.sponge, streams, count);
    for (size_t i = 0; i < count; i++) {
        gezi_ct_copy_if(jobs[i].secret_out, of[i].rejection_key, SEED, sinks[i].mismatch);
    }
    return call.stack;
}

/* Checks a key, and writes its public half or its prepared form. */
static gezi_stack_mark examine(const void *params, gezi_kem_job *job, size_t count,
                               gezi_kem_operation operation)
{
    const ctru_params *const p = params;
    const bool is_private = operation != GEZI_KEM_PREPARE_PUBLIC,
               prepares = operation != GEZI_KEM_PUBLIC_KEY;
    ctru_call call = {.params = p, .stack = GEZI_STACK_UNMARKED};
    prepared_key *const out = (void *)(is_private ? job->secret_out : job->public_out);
    values v;

    (void)count;
    open_key(p, &v, job->key, is_private, false);
    if (!gezi_ctru_open_public(&call, prepares ? out->rows : NULL, v.key.pk) ||
        (is_private &&
         !gezi_ctru_open_secret(&call, prepares ? out->rows + p->parts : NULL, job->key))) {
        job->status = is_private ? GEZI_ERR_PRIVATE_KEY : GEZI_ERR_PUBLIC_KEY;
    }
    memcpy(prepares ? out->id : job->public_out, v.id, prepares ? ID : pk_len(p));
    if (prepares && is_private) {
        memcpy(out->z, v.z, SEED);
    }
    return call.stack;
}

GEZI_KEM_VARIANT(encaps, encapsulate, false)
GEZI_KEM_VARIANT(decaps, decapsulate, false)
GEZI_KEM_VARIANT(public_key, examine, GEZI_KEM_PUBLIC_KEY)
GEZI_KEM_VARIANT(prepare_public, examine, GEZI_KEM_PREPARE_PUBLIC)
GEZI_KEM_VARIANT(prepare_private, examine, GEZI_KEM_PREPARE_PRIVATE)
GEZI_KEM_VARIANT(encaps_prepared, encapsulate, true)
GEZI_KEM_VARIANT(decaps_prepared, decapsulate, true)

static gezi_kem_function *const functions[GEZI_KEM_OPERATIONS] = {
    keygen,         encaps,          decaps,          public_key,
    prepare_public, prepare_private, encaps_prepared, decaps_prepared};

#define PREPARED_SIZE(n, rows) (sizeof(prepared_key) + (rows) * sizeof(int16_t) * (n))

#define PARAMETER_SET(symbol, NAME, n, arc, ...)                                                   \
    static const ctru_params symbol##_##n = {(n) / GEZI_N, __VA_ARGS__};                           \
    const gezi_kem gezi_##symbol##_##n =                                                           \
        GEZI_RESEARCH_KEM(#NAME "-" #n, GEZI_##NAME##_##n, GEZI_CTRU_SEED_BYTES, GEZI_ARC_CTRU,    \
                          arc, functions, &symbol##_##n, PREPARED_SIZE(n, 1), PREPARED_SIZE(n, 3))

/* After the arc: eta, the bits of q2 and of a stored f, and whether noise is added. */
PARAMETER_SET(ctru, CTRU, 512, 1, 3, 10, 4, true);
PARAMETER_SET(ctru, CTRU, 768, 2, 2, 10, 4, true);
PARAMETER_SET(ctru, CTRU, 1024, 3, 2, 11, 4, true);
PARAMETER_SET(cntr, CNTR, 512, 4, 5, 10, 5, false);
PARAMETER_SET(cntr, CNTR, 768, 5, 3, 10, 4, false);
PARAMETER_SET(cntr, CNTR, 1024, 6, 2, 10, 4, false);
