/*
 * ML-KEM (FIPS 203, sections 6 and 7). The long hashes of all jobs are requested first and awaited
 * last, so that they run in the lanes that the matrix and the noise leave free.
 */
#include "base/ct.h"
#include "schemes/kem.h"
#include "schemes/ml_kem/k_pke.h"

#include <gezi/ml_kem.h>

/* ---- Layouts ---- */

static size_t vector_len(const ml_kem_params *params)
{
    return params->k * GEZI_Q3329_BYTES;
}

static size_t ek_len(const ml_kem_params *params)
{
    return vector_len(params) + ML_KEM_SEED;
}

/* dk is s, ek, h = H(ek) and z. */
typedef struct {
    const uint8_t *s, *ek, *h, *z;
} dk_parts;

static dk_parts split_dk(const ml_kem_params *params, const uint8_t *dk)
{
    const uint8_t *const ek = dk + vector_len(params);

    return (dk_parts){dk, ek, ek + ek_len(params), ek + ek_len(params) + ML_KEM_SEED};
}

/* A prepared key. rows holds the transpose of A, then t, then in a private key s. */
typedef struct {
    uint8_t h[ML_KEM_SEED];
    uint8_t z[ML_KEM_SEED];
    gezi_ntt16 rows[];
} prepared_key;

#define PREPARED_SIZE(k, row_count) (sizeof(prepared_key) + sizeof(gezi_ntt16) * (k) * (row_count))

static ml_kem_matrix prepared_rows(const ml_kem_params *params, const prepared_key *key, size_t row)
{
    return (ml_kem_matrix){.entries = &key->rows[row * params->k]};
}

static k_pke_public prepared_public(const ml_kem_params *params, const prepared_key *key)
{
    return (k_pke_public){prepared_rows(params, key, 0), prepared_rows(params, key, params->k)};
}

/*
 * Starts to expand ek into k + 1 rows, or with NULL buffers to stream it. If reduced is given,
 * this is the modulus check of section 7.2, and a key that fails it is not expanded.
 */
static k_pke_public open_ek(ml_kem_call *call, gezi_ntt16 *rows, gezi_stream *streams,
                            bool *reduced, const uint8_t *ek)
{
    const size_t k = call->params->k;
    k_pke_public key = {
        .t = gezi_ml_kem_matrix_unpack(call, rows != NULL ? &rows[k * k] : NULL, reduced, ek)};

    if (reduced == NULL || *reduced) {
        key.a_transposed =
            gezi_ml_kem_matrix_sample(call, rows, streams, ek + vector_len(call->params), true);
    }
    return key;
}

/* ---- The hashes of section 4.1 ---- */

typedef uint8_t digest[ML_KEM_SEED];

/* A lone job ends when its hashes do, so they are urgent. In a batch they only fill lanes. */
static void open_long_hash(gezi_stream *stream, gezi_sponge_mode mode, size_t job_count)
{
    gezi_stream_open(stream, mode, NULL, 0);
    if (job_count == 1) {
        gezi_stream_hurry(stream);
    }
}

static GEZI_APART void request_h(ml_kem_call *call, gezi_stream *stream, uint8_t *h,
                                 const uint8_t *ek, size_t job_count)
{
    GEZI_STAND_IN(stream);
    open_long_hash(stream, GEZI_SHA3_256, job_count);
    gezi_stream_feed(&call->sponge, stream, ek, ek_len(call->params));
    gezi_stream_draw(&call->sponge, stream, h, ML_KEM_SEED);
}

static GEZI_APART void request_j(ml_kem_call *call, gezi_stream *stream, uint8_t *k_bar,
                                 const uint8_t *z, const uint8_t *c, size_t job_count)
{
    const ml_kem_params *const params = call->params;

    GEZI_STAND_IN(stream);
    open_long_hash(stream, GEZI_SHAKE256, job_count);
    gezi_stream_feed(&call->sponge, stream, z, ML_KEM_SEED);
    gezi_stream_feed(&call->sponge, stream, c, GEZI_N / 8 * (params->k * params->du + params->dv));
    gezi_stream_draw(&call->sponge, stream, k_bar, ML_KEM_SEED);
}

static GEZI_APART void hash_g(ml_kem_call *call, uint8_t *k_r, const uint8_t *m, const uint8_t *h)
{
    GEZI_ALIGNED gezi_stream g;

    gezi_stream_open(&g, GEZI_SHA3_512, m, ML_KEM_SEED);
    gezi_stream_feed(&call->sponge, &g, h, ML_KEM_SEED);
    gezi_stream_draw(&call->sponge, &g, k_r, 2 * ML_KEM_SEED);
    gezi_sponge_await(&call->sponge, &g, 1);
}

/* The hash check of section 7.3. Both sides are hashes of the public key. */
static void check_h(gezi_kem_job *job, const uint8_t *computed, const uint8_t *stored)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a prepared key is never NULL */
    if (memcmp(computed, stored, ML_KEM_SEED) != 0) {
        job->status = GEZI_ERR_PRIVATE_KEY;
    }
}

/* ---- Algorithms 16 to 18 ---- */

static gezi_stack_mark keygen(const void *params, gezi_kem_job *jobs, size_t count)
{
    ml_kem_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    GEZI_ALIGNED gezi_stream streams[count];
    uint8_t rho_sigma[count][2 * ML_KEM_SEED];

    for (size_t i = 0; i < count; i++) {
        gezi_stream_open(&streams[i], GEZI_SHA3_512, jobs[i].coins, ML_KEM_SEED);
        gezi_stream_append(&streams[i], call.params->k);
        gezi_stream_draw(&call.sponge, &streams[i], rho_sigma[i], sizeof rho_sigma[i]);
    }
    gezi_sponge_await(&call.sponge, streams, count);

    for (size_t i = 0; i < count; i++) {
        uint8_t *const ek = jobs[i].public_out;
        uint8_t *const dk = jobs[i].secret_out;
        uint8_t *const h = dk + vector_len(params) + ek_len(params);

        /* rho ships in the encapsulation key. */
        gezi_declassify(rho_sigma[i], ML_KEM_SEED);
        open_long_hash(&streams[i], GEZI_SHA3_256, count);
        gezi_k_pke_keygen(&call, ek, dk, &streams[i], rho_sigma[i], rho_sigma[i] + ML_KEM_SEED);
        gezi_stream_draw(&call.sponge, &streams[i], h, ML_KEM_SEED);
        memcpy(dk + vector_len(params), ek, ek_len(params));
        memcpy(h + ML_KEM_SEED, jobs[i].coins + ML_KEM_SEED, ML_KEM_SEED);
    }
    gezi_sponge_await(&call.sponge, streams, count);
    return call.stack;
}

/* (K, r) = G(m, h), then the encryption of m under r: Algorithm 17, and lines 6 and 8 of 18. */
static void derive_and_encrypt(ml_kem_call *call, uint8_t *shared_key, gezi_ct_sink *sink,
                               const k_pke_public *key, const uint8_t *m, const uint8_t *h)
{
    uint8_t k_r[2 * ML_KEM_SEED];

    hash_g(call, k_r, m, h);
    gezi_k_pke_encrypt(call, sink, key, m, k_r + ML_KEM_SEED);
    memcpy(shared_key, k_r, ML_KEM_SEED);
}

static gezi_stack_mark encaps(const void *params, gezi_kem_job *jobs, size_t count)
{
    ml_kem_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    const size_t k = call.params->k;
    GEZI_BUFFER(gezi_ntt16, rows, (k + 1) * k);
    GEZI_BUFFER(gezi_stream, matrix_streams, k * k);
    GEZI_BUFFER(gezi_stream, streams, count);
    digest h[count];

    for (size_t i = 0; i < count; i++) {
        request_h(&call, gezi_stream_at(streams, i), h[i], jobs[i].key, count);
    }
    for (size_t i = 0; i < count; i++) {
        bool reduced;
        const k_pke_public key = open_ek(&call, rows, matrix_streams, &reduced, jobs[i].key);
        gezi_ct_sink sink = {.out = jobs[i].public_out};

        gezi_sponge_await(&call.sponge, gezi_stream_at(streams, i), count - i);
        if (reduced) {
            derive_and_encrypt(&call, jobs[i].secret_out, &sink, &key, jobs[i].coins, h[i]);
        } else {
            jobs[i].status = GEZI_ERR_PUBLIC_KEY;
        }
    }
    return call.stack;
}

static gezi_stack_mark encaps_prepared(const void *params, gezi_kem_job *job, size_t count)
{
    ml_kem_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    const prepared_key *const prepared = (const prepared_key *)job->key;
    const k_pke_public key = prepared_public(params, prepared);
    gezi_ct_sink sink = {.out = job->public_out};

    (void)count;
    derive_and_encrypt(&call, job->secret_out, &sink, &key, job->coins, prepared->h);
    return call.stack;
}

/* Algorithm 18, lines 5, 6 and 8. Writes K', and returns all ones if c' differs from c. */
static uint32_t decrypt_and_compare(ml_kem_call *call, gezi_kem_job *job, const ml_kem_matrix *s,
                                    const k_pke_public *key, const uint8_t *h)
{
    gezi_ct_sink sink = {.expected = job->ct};
    uint8_t m[ML_KEM_SEED];

    gezi_k_pke_decrypt(call, m, s, job->ct);
    derive_and_encrypt(call, job->secret_out, &sink, key, m, h);
    return sink.mismatch;
}

static gezi_stack_mark decaps(const void *params, gezi_kem_job *jobs, size_t count)
{
    ml_kem_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    const size_t k = call.params->k;
    GEZI_BUFFER(gezi_ntt16, rows, (k + 1) * k);
    GEZI_BUFFER(gezi_ntt16, s_row, k);
    GEZI_BUFFER(gezi_stream, matrix_streams, k * k);
    GEZI_BUFFER(gezi_stream, streams, 2 * count);
    digest h[count], k_bar[count];
    uint32_t mismatch[count];

    for (size_t i = 0; i < count; i++) {
        const dk_parts dk = split_dk(params, jobs[i].key);

        request_h(&call, gezi_stream_at(streams, 2 * i), h[i], dk.ek, count);
        request_j(&call, gezi_stream_at(streams, 2 * i + 1), k_bar[i], dk.z, jobs[i].ct, count);
    }
    for (size_t i = 0; i < count; i++) {
        const dk_parts dk = split_dk(params, jobs[i].key);
        const k_pke_public key = open_ek(&call, rows, matrix_streams, NULL, dk.ek);
        const ml_kem_matrix s = gezi_ml_kem_matrix_unpack(&call, s_row, NULL, dk.s);

        mismatch[i] = decrypt_and_compare(&call, &jobs[i], &s, &key, dk.h);
    }
    gezi_sponge_await(&call.sponge, streams, 2 * count);
    for (size_t i = 0; i < count; i++) {
        gezi_ct_copy_if(jobs[i].secret_out, k_bar[i], ML_KEM_SEED, mismatch[i]);
        check_h(&jobs[i], h[i], split_dk(params, jobs[i].key).h);
    }
    return call.stack;
}

static gezi_stack_mark decaps_prepared(const void *params, gezi_kem_job *job, size_t count)
{
    ml_kem_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    const prepared_key *const prepared = (const prepared_key *)job->key;
    const k_pke_public key = prepared_public(params, prepared);
    const ml_kem_matrix s = prepared_rows(params, prepared, call.params->k + 1);
    GEZI_BUFFER(gezi_stream, stream, 1);
    digest k_bar;

    request_j(&call, stream, k_bar, prepared->z, job->ct, count);
    const uint32_t mismatch = decrypt_and_compare(&call, job, &s, &key, prepared->h);
    gezi_sponge_await(&call.sponge, stream, 1);
    gezi_ct_copy_if(job->secret_out, k_bar, ML_KEM_SEED, mismatch);
    return call.stack;
}

/* ---- Keys ---- */

static gezi_stack_mark public_key(const void *params, gezi_kem_job *job, size_t count)
{
    ml_kem_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    const dk_parts dk = split_dk(params, job->key);
    gezi_stream stream;
    digest h;

    gezi_stack_note(&call.stack);
    request_h(&call, &stream, h, dk.ek, count);
    gezi_sponge_await(&call.sponge, &stream, 1);
    check_h(job, h, dk.h);
    memcpy(job->public_out, dk.ek, ek_len(params));
    return call.stack;
}

static void prepare_ek(ml_kem_call *call, prepared_key *out, bool *reduced, const uint8_t *ek)
{
    GEZI_BUFFER(gezi_stream, matrix_streams, call->params->k * call->params->k);
    GEZI_ALIGNED gezi_stream stream;

    request_h(call, &stream, out->h, ek, 1);
    const k_pke_public key = open_ek(call, out->rows, matrix_streams, reduced, ek);
    gezi_ml_kem_matrix_await(call, &key.a_transposed);
    gezi_sponge_await(&call->sponge, &stream, 1);
}

static gezi_stack_mark prepare_public(const void *params, gezi_kem_job *job, size_t count)
{
    ml_kem_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    bool reduced;

    (void)count;
    prepare_ek(&call, (prepared_key *)job->public_out, &reduced, job->key);
    if (!reduced) {
        job->status = GEZI_ERR_PUBLIC_KEY;
    }
    return call.stack;
}

static gezi_stack_mark prepare_private(const void *params, gezi_kem_job *job, size_t count)
{
    ml_kem_call call = {.params = params, .stack = GEZI_STACK_UNMARKED};
    const size_t k = call.params->k;
    const dk_parts dk = split_dk(params, job->key);
    prepared_key *const out = (prepared_key *)job->secret_out;

    (void)count;
    prepare_ek(&call, out, NULL, dk.ek);
    check_h(job, out->h, dk.h);
    gezi_ml_kem_matrix_unpack(&call, &out->rows[(k + 1) * k], NULL, dk.s);
    memcpy(out->z, dk.z, ML_KEM_SEED);
    return call.stack;
}

/* ---- The parameter sets ---- */

static gezi_kem_function *const functions[GEZI_KEM_OPERATIONS] = {
    [GEZI_KEM_KEYGEN] = keygen,
    [GEZI_KEM_ENCAPS] = encaps,
    [GEZI_KEM_DECAPS] = decaps,
    [GEZI_KEM_PUBLIC_KEY] = public_key,
    [GEZI_KEM_PREPARE_PUBLIC] = prepare_public,
    [GEZI_KEM_PREPARE_PRIVATE] = prepare_private,
    [GEZI_KEM_ENCAPS_PREPARED] = encaps_prepared,
    [GEZI_KEM_DECAPS_PREPARED] = decaps_prepared,
};

/* The object identifier is 2.16.840.1.101.3.4.4.arc. */
#define PARAMETER_SET(set, arc, k, eta1, eta2, du, dv)                                             \
    const gezi_kem gezi_ml_kem_##set = {                                                           \
        .name = "ML-KEM-" #set,                                                                    \
        .standing = "standard",                                                                    \
        .pk_len = GEZI_ML_KEM_##set##_PK_BYTES,                                                    \
        .sk_len = GEZI_ML_KEM_##set##_SK_BYTES,                                                    \
        .ct_len = GEZI_ML_KEM_##set##_CT_BYTES,                                                    \
        .ss_len = GEZI_ML_KEM_SS_BYTES,                                                            \
        .seed_len = GEZI_ML_KEM_SEED_BYTES,                                                        \
        .coins_len = GEZI_ML_KEM_COINS_BYTES,                                                      \
        .scheme = &(const struct gezi_kem_scheme){                                                 \
            .functions = functions,                                                                \
            .params = &(const ml_kem_params){k, eta1, eta2, du, dv},                               \
            .public_size = PREPARED_SIZE(k, (k) + 1),                                              \
            .private_size = PREPARED_SIZE(k, (k) + 2),                                             \
            .file = GEZI_KEY_FILE_FORM(GEZI_PRIVATE_CHOICE, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03,    \
                                       0x04, 0x04, arc),                                           \
        }}

PARAMETER_SET(512, 1, 2, 3, 2, 10, 4);
PARAMETER_SET(768, 2, 3, 2, 2, 10, 4);
PARAMETER_SET(1024, 3, 4, 2, 2, 11, 5);
