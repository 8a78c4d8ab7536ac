#include "schemes/fo/fo.h"

enum { SEED = GEZI_FO_SEED };

void gezi_fo_sha3(gezi_sponge *sponge, gezi_stream *stream, uint8_t *out, size_t out_len,
                  const uint8_t *in, size_t in_len)
{
    gezi_stream_open(stream, out_len == SEED ? GEZI_SHA3_256 : GEZI_SHA3_512, NULL, 0);
    gezi_stream_hurry(stream);
    gezi_stream_feed(sponge, stream, in, in_len);
    gezi_stream_draw(sponge, stream, out, out_len);
}

/* One job's values. Neighbours are hashed together. */
typedef struct {
    uint8_t m[SEED], h[SEED], ct_digest[SEED];
    uint8_t derived[2 * SEED]; /* the pre-key and the coins; or rho and sigma */
    uint8_t checked_h[SEED];
    gezi_fo_key key;
    const uint8_t *secret, *z;
} values;

/* The matrices of a batch take turns in the rooms. Job i's may start once job i - wave is done. */
typedef struct {
    gezi_fo_call call;
    values *of;
    gezi_stream *rooms;
    size_t count, wave, started;
} batch;

/* Declares b for `count` jobs, and `streams` for each. */
#define OPEN_BATCH(streams_each, needs_rooms)                                                      \
    const gezi_fo_params *const p = params;                                                        \
    const size_t wave = count < p->inner->wave ? count : p->inner->wave;                           \
    GEZI_BUFFER(gezi_stream, rooms, (needs_rooms) ? wave * p->room : 1);                           \
    GEZI_BUFFER(gezi_stream, streams, (streams_each) * count);                                     \
    values of[count];                                                                              \
    batch b = {                                                                                    \
        {p, .stack = GEZI_STACK_UNMARKED}, of, (needs_rooms) ? rooms : NULL, count, wave, 0};      \
    gezi_stack_note_below(&b.call.stack, GEZI_SMALL * sizeof(gezi_stream) + p->hash_stack)

/* Returns job i's key, with its matrix and those of the next jobs under way. */
static const gezi_fo_key *key_of(batch *b, size_t i)
{
    for (; b->rooms != NULL && b->started < b->count && b->started < i + b->wave; b->started++) {
        gezi_fo_key *const key = &b->of[b->started].key;

        key->room = b->started < b->wave ? b->rooms + b->started * b->call.params->room
                                         : b->of[b->started - b->wave].key.room;
        b->call.params->inner->start(&b->call, key);
    }
    return &b->of[i].key;
}

static gezi_fo_key key_from(const gezi_fo_params *p, const uint8_t *pk)
{
    return (gezi_fo_key){.rho = pk + p->pk_len - SEED, .pk = pk};
}

static GEZI_APART void hash_to(batch *b, gezi_stream *stream, uint8_t *out, size_t out_len,
                               const uint8_t *in, size_t in_len)
{
    GEZI_STAND_IN(stream);
    b->call.params->hash(&b->call.sponge, stream, out, out_len, in, in_len);
}

static void hash(batch *b, gezi_stream *stream, uint8_t *out, const uint8_t *in, size_t in_len)
{
    hash_to(b, stream, out, SEED, in, in_len);
}

/* For a stream that has no hash to make. */
static void leave_idle(gezi_stream *stream)
{
    if (!GEZI_SMALL) {
        stream->queued = false;
    }
}

static GEZI_APART void derive_seeds(batch *b, gezi_stream *stream, values *v, const uint8_t *coins)
{
    GEZI_STAND_IN(stream);
    b->call.params->inner->derive_seeds(&b->call, stream, v->derived, coins);
    v->key = (gezi_fo_key){.rho = v->derived};
}

/* With SHA3, the hash of an output starts as soon as its first polynomial is there. */
static gezi_ct_sink open_output(batch *b, gezi_stream *stream, uint8_t *out)
{
    if (GEZI_SMALL || b->call.params->hash != gezi_fo_sha3) {
        return (gezi_ct_sink){.out = out};
    }
    gezi_stream_open(stream, GEZI_SHA3_256, NULL, 0);
    gezi_stream_hurry(stream);
    return (gezi_ct_sink){.out = out, .sponge = &b->call.sponge, .hash = stream};
}

static void hash_output(batch *b, gezi_stream *stream, uint8_t *digest, const gezi_ct_sink *sink,
                        const uint8_t *out, size_t len)
{
    if (sink->hash == NULL) {
        hash(b, stream, digest, out, len);
    } else {
        gezi_stream_feed(sink->sponge, stream, sink->out, (size_t)(out + len - sink->out));
        gezi_stream_draw(sink->sponge, stream, digest, SEED);
    }
}

static gezi_stack_mark keygen(const void *params, gezi_kem_job *jobs, size_t count)
{
    OPEN_BATCH(1, true);
    for (size_t i = 0; i < count; i++) {
        derive_seeds(&b, gezi_stream_at(streams, i), &of[i], jobs[i].coins);
    }
    gezi_sponge_await(&b.call.sponge, streams, count);
    for (size_t i = 0; i < count; i++) {
        /* rho ships in the public key. */
        gezi_declassify(of[i].derived, SEED);
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *const pk = jobs[i].public_out, *const copy = jobs[i].secret_out + p->secret_len;
        gezi_ct_sink sink = open_output(&b, gezi_stream_at(streams, i), pk);

        p->inner->keygen(&b.call, &sink, jobs[i].secret_out, key_of(&b, i), of[i].derived + SEED);
        memcpy(pk + p->pk_len - SEED, of[i].derived, SEED);
        gezi_declassify(pk, p->pk_len);
        hash_output(&b, gezi_stream_at(streams, i), copy + p->pk_len, &sink, pk, p->pk_len);
        memcpy(copy, pk, p->pk_len);
        memcpy(copy + p->pk_len + SEED, jobs[i].coins + p->seed_len - SEED, SEED);
    }
    gezi_sponge_await(&b.call.sponge, streams, count);
    for (size_t i = 0; i < count; i++) {
        /* It is a hash of the public key. */
        gezi_declassify(jobs[i].secret_out + p->secret_len + p->pk_len, SEED);
    }
    return b.call.stack;
}

/* The secret is H(key, H(ct)), with h between them where the key is m itself. */
static size_t last_input_len(const gezi_fo_params *p)
{
    return p->inner->has_pre_key ? 2 * SEED : 3 * SEED;
}

/* The key takes the place of m, or of h. */
static uint8_t *last_input(const gezi_fo_params *p, values *v)
{
    return (uint8_t *)v + 3 * SEED - last_input_len(p);
}

/* From m and h, to the ciphertext and all of the last input that comes before its hash. */
GEZI_INLINE void derive_and_encrypt(batch *b, size_t i, gezi_ct_sink *sink)
{
    const gezi_fo_params *const p = b->call.params;
    const size_t len = p->inner->has_pre_key ? 2 * SEED : SEED;
    values *const v = &b->of[i];
    const uint8_t *const m_and_h = (const uint8_t *)v;
    GEZI_BUFFER(gezi_stream, stream, 1);

    hash_to(b, stream, v->derived, len, m_and_h, 2 * SEED);
    gezi_sponge_await(&b->call.sponge, stream, 1);
    p->inner->encrypt(&b->call, sink, key_of(b, i), v->m, v->derived + len - SEED);
    if (p->inner->has_pre_key) {
        memcpy(last_input(p, v), v->derived, SEED);
    }
}

/* Awaits all the streams, and then uses the first ones again. */
static gezi_stack_mark finish(batch *b, gezi_kem_job *jobs, gezi_stream *streams)
{
    gezi_sponge_await(&b->call.sponge, streams, 2 * b->count);
    for (size_t i = 0; i < b->count; i++) {
        hash(b, gezi_stream_at(streams, i), jobs[i].secret_out,
             last_input(b->call.params, &b->of[i]), last_input_len(b->call.params));
    }
    gezi_sponge_await(&b->call.sponge, streams, b->count);
    return b->call.stack;
}

static gezi_stack_mark encapsulate(const void *params, gezi_kem_job *jobs, size_t count,
                                   bool is_prepared)
{
    OPEN_BATCH(2, !is_prepared);
    for (size_t i = 0; i < count; i++) {
        hash(&b, gezi_stream_at(streams, i), of[i].m, jobs[i].coins, SEED);
        if (is_prepared) {
            memcpy(of[i].h, jobs[i].key, SEED);
            of[i].key = (gezi_fo_key){.prepared = jobs[i].key + 2 * SEED};
            leave_idle(gezi_stream_at(streams, count + i));
        } else {
            hash(&b, gezi_stream_at(streams, count + i), of[i].h, jobs[i].key, p->pk_len);
            of[i].key = key_from(p, jobs[i].key);
        }
    }
    key_of(&b, 0);
    gezi_sponge_await(&b.call.sponge, streams, 2 * count);
    for (size_t i = 0; i < count; i++) {
        gezi_ct_sink sink = open_output(&b, gezi_stream_at(streams, i), jobs[i].public_out);

        derive_and_encrypt(&b, i, &sink);
        hash_output(&b, gezi_stream_at(streams, i), of[i].ct_digest, &sink, jobs[i].public_out,
                    p->ct_len);
    }
    return finish(&b, jobs, streams);
}

/* Reads a private key, and asks for the hash that checks it. */
static void open_private(batch *b, gezi_stream *stream, values *v, const uint8_t *sk)
{
    const gezi_fo_params *const p = b->call.params;
    const uint8_t *const pk = sk + p->secret_len;

    memcpy(v->h, pk + p->pk_len, SEED);
    v->key = key_from(p, pk);
    v->secret = sk;
    v->z = pk + p->pk_len + SEED;
    hash(b, stream, v->checked_h, pk, p->pk_len);
}

static void decrypt(batch *b, gezi_kem_job *job, values *v)
{
    /* It is true of every valid key. */
    if (gezi_declassified(b->call.params->inner->decrypt(&b->call, v->m, v->secret, job->ct)) ==
        0) {
        job->status = GEZI_ERR_PRIVATE_KEY;
    }
}

/* The key's own h is just before its z. */
static void check_h(gezi_kem_job *job, const values *v)
{
    if (memcmp(v->z - SEED, v->checked_h, SEED) != 0) {
        job->status = GEZI_ERR_PRIVATE_KEY;
    }
}

static gezi_stack_mark decapsulate(const void *params, gezi_kem_job *jobs, size_t count,
                                   bool is_prepared)
{
    OPEN_BATCH(2, !is_prepared);
    for (size_t i = 0; i < count; i++) {
        hash(&b, gezi_stream_at(streams, i), of[i].ct_digest, jobs[i].ct, p->ct_len);
        if (is_prepared) {
            memcpy(of[i].h, jobs[i].key, SEED);
            of[i].z = jobs[i].key + SEED;
            of[i].key = (gezi_fo_key){.prepared = of[i].z + SEED};
            of[i].secret = of[i].z + SEED + p->prepared_len;
            leave_idle(gezi_stream_at(streams, count + i));
        } else {
            open_private(&b, gezi_stream_at(streams, count + i), &of[i], jobs[i].key);
        }
    }
    for (size_t i = 0; i < count; i++) {
        gezi_ct_sink sink = {.expected = jobs[i].ct};

        key_of(&b, i);
        decrypt(&b, &jobs[i], &of[i]);
        derive_and_encrypt(&b, i, &sink);
        gezi_ct_copy_if(last_input(p, &of[i]), of[i].z, SEED, sink.mismatch);
    }
    finish(&b, jobs, streams);
    for (size_t i = 0; !is_prepared && i < count; i++) {
        check_h(&jobs[i], &of[i]);
    }
    return b.call.stack;
}

/* Checks a key, and writes its public half or its prepared form. */
static gezi_stack_mark examine(const void *params, gezi_kem_job *job, size_t count,
                               gezi_kem_operation operation)
{
    const bool is_private = operation != GEZI_KEM_PREPARE_PUBLIC;
    uint8_t *const out = operation == GEZI_KEM_PREPARE_PRIVATE ? job->secret_out : job->public_out;

    OPEN_BATCH(1, operation != GEZI_KEM_PUBLIC_KEY);
    if (is_private) {
        open_private(&b, streams, of, job->key);
        decrypt(&b, job, of);
    } else {
        of->key = key_from(p, job->key);
        hash(&b, streams, of->checked_h, job->key, p->pk_len);
    }
    if (operation != GEZI_KEM_PUBLIC_KEY) {
        p->inner->prepare(&b.call, out + 2 * SEED, key_of(&b, 0));
    }
    gezi_sponge_await(&b.call.sponge, streams, 1);
    if (is_private) {
        check_h(job, of);
    }
    if (operation == GEZI_KEM_PUBLIC_KEY) {
        memcpy(out, of->key.pk, p->pk_len);
    } else {
        memcpy(out, of->checked_h, SEED);
    }
    if (operation == GEZI_KEM_PREPARE_PRIVATE) {
        memcpy(out + SEED, of->z, SEED);
        memcpy(out + 2 * SEED + p->prepared_len, of->secret, p->secret_len);
    }
    return b.call.stack;
}

GEZI_KEM_VARIANT(encaps, encapsulate, false)
GEZI_KEM_VARIANT(decaps, decapsulate, false)
GEZI_KEM_VARIANT(public_key, examine, GEZI_KEM_PUBLIC_KEY)
GEZI_KEM_VARIANT(prepare_public, examine, GEZI_KEM_PREPARE_PUBLIC)
GEZI_KEM_VARIANT(prepare_private, examine, GEZI_KEM_PREPARE_PRIVATE)
GEZI_KEM_VARIANT(encaps_prepared, encapsulate, true)
GEZI_KEM_VARIANT(decaps_prepared, decapsulate, true)

gezi_kem_function *const gezi_fo_functions[GEZI_KEM_OPERATIONS] = {
    keygen,         encaps,          decaps,          public_key,
    prepare_public, prepare_private, encaps_prepared, decaps_prepared};
