/*
 * The inner encryption of Aigis-enc (Zhang, Yu, Fan, Zhang and Yang, "Tweaking the asymmetry of
 * asymmetric-key cryptography on lattices"), with the bytes of the designers' library.
 */
#include "schemes/aigis/symmetric.h"

#include <gezi/aigis_enc.h>

#define POLY(kernel) GEZI_KERNEL(poly16, kernel)
#define RING(kernel) GEZI_KERNEL(q7681_8layer, kernel)

enum { MAX_K = 4, HALF_Q = 3841 /* rounded up */ };

typedef struct {
    gezi_fo_params fo;
    const aigis_layer *layer;
    size_t k, eta_s, eta_e, d_t, d_u, d_v;
} aigis_params;

#define PARAMS ((const aigis_params *)call->params)

static void derive_seeds(gezi_fo_call *call, gezi_stream *stream, uint8_t *seeds,
                         const uint8_t *coins)
{
    call->params->hash(&call->sponge, stream, seeds, 2 * GEZI_FO_SEED, coins, GEZI_FO_SEED);
}

/* ---- Sources. Given room, they hash ahead; in the small profile, when they are drawn from ---- */

static void request_into(gezi_fo_call *call, gezi_stream *streams, uint8_t *out,
                         const aigis_request *request)
{
    gezi_stack_note_below(&call->stack, call->params->hash_stack);
    PARAMS->layer->expand(&call->sponge, streams, out, request);
}

/* Starts a request, with its bytes behind its streams. */
static void expand(gezi_fo_call *call, gezi_stream *room, aigis_request request)
{
    request_into(call, room, (uint8_t *)&room[request.count], &request);
}

/* Leaves the bytes in the room. They go by way of the polynomial that they are for. */
GEZI_INLINE const uint8_t *fetch(gezi_fo_call *call, void *poly, aigis_room *room,
                                 const aigis_request *request)
{
    request_into(call, &room->stream, poly, request);
    return memcpy(room->bytes, poly, request->len);
}

static void start(gezi_fo_call *call, const gezi_fo_key *key)
{
    uint8_t tags[2 * MAX_K * MAX_K], *tag = tags;

    for (size_t i = 0; i < PARAMS->k; i++) {
        for (size_t j = 0; j < PARAMS->k; j++) {
            *tag++ = (uint8_t)i;
            *tag++ = (uint8_t)j;
        }
    }
    expand(call, key->room,
           (aigis_request){key->rho, tags, 2, PARAMS->k * PARAMS->k, 0, AIGIS_ENTRY_BYTES});
}

static GEZI_APART void matrix_entry(gezi_fo_call *call, gezi_ntt16 *out, const gezi_fo_key *key,
                                    size_t i, size_t j)
{
    const size_t k = PARAMS->k;
    const uint8_t tag[2] = {(uint8_t)i, (uint8_t)j};
    aigis_request request = {key->rho, tag, 2, 1, 0, AIGIS_ENTRY_BYTES};
    aigis_room spare;
    const uint8_t *bytes;

    if (GEZI_SMALL) {
        bytes = fetch(call, out, &spare, &request);
    } else {
        gezi_stack_note(&call->stack);
        /* Key generation goes by rows, and H(pk) can start after the first. */
        gezi_sponge_await(&call->sponge, key->pk == NULL ? &key->room[i * k] : key->room,
                          key->pk == NULL ? k : k * k);
        bytes = (const uint8_t *)&key->room[k * k] + (i * k + j) * AIGIS_ENTRY_BYTES;
    }
    gezi_aigis_uniform_vartime(out, bytes, &spare, PARAMS->layer, &request);
}

/* Noise for the nonces from `first`. */
typedef struct {
    gezi_stream *room;
    const uint8_t *seed;
    size_t first, count, eta;
} noise;

#define NOISE(name, seed, first, count, eta)                                                       \
    GEZI_BUFFER(gezi_stream, name##_room, GEZI_FO_ROOM(count, (count) * 64 * (eta)));              \
    const noise name = start_noise(call, (noise){name##_room, seed, first, count, eta})

static const uint8_t nonces[2 * MAX_K + 1] = {0, 1, 2, 3, 4, 5, 6, 7, 8};

static noise start_noise(gezi_fo_call *call, noise source)
{
    if (!GEZI_SMALL) {
        expand(call, source.room,
               (aigis_request){source.seed, &nonces[source.first], 1, source.count, 0,
                               64 * source.eta});
    }
    return source;
}

static aigis_request one_of(const noise *source, size_t i)
{
    return (aigis_request){source->seed, &nonces[source->first + i], 1, 1, 0, 64 * source->eta};
}

static GEZI_APART void draw(gezi_fo_call *call, gezi_poly16 *out, const noise *source, size_t i)
{
    const size_t len = 64 * source->eta;

    if (GEZI_SMALL) {
        const aigis_request request = one_of(source, i);
        aigis_room room;

        POLY(binomial)(out, fetch(call, out, &room, &request), source->eta);
    } else {
        gezi_sponge_await(&call->sponge, source->room, source->count);
        POLY(binomial)(out, (const uint8_t *)&source->room[source->count] + i * len, source->eta);
    }
}

/* Only the bytes of a polynomial, which take less room. */
static GEZI_NOINLINE void draw_bytes(gezi_fo_call *call, uint8_t *out, const noise *source,
                                     size_t i)
{
    const aigis_request request = one_of(source, i);
    gezi_stream stream;

    request_into(call, &stream, out, &request);
}

/* ---- Products ---- */

/* Its factors; or in the small profile the packed s, or the bytes that r is sampled from. */
typedef struct {
    const gezi_factor16 *factors;
    const uint8_t *packed, *noise;
} vector;

/* Adds a times factor j, which it makes, to the first j terms. */
static GEZI_NOINLINE void add_term(gezi_fo_call *call, gezi_ntt16 *sum, const gezi_ntt16 *a,
                                   const vector *b, size_t j)
{
    union {
        gezi_element16 element;
        gezi_factor16 factor;
    } room;

    gezi_stack_note(&call->stack);
    if (b->packed != NULL) {
        RING(import)(&room.element.ntt, b->packed + j * GEZI_Q7681_BYTES);
    } else {
        POLY(binomial)(&room.element.poly, b->noise + j * 64 * PARAMS->eta_s, PARAMS->eta_s);
        RING(ntt)(&room.element);
    }
    RING(factor)(&room.factor, &room.element.ntt);
    RING(dot)(sum, j != 0 ? sum : NULL, a, &room.factor, 1);
}

/* Of the transpose of A with t as its last row; or of A itself, for a key that has no pk yet. */
static void entry(gezi_fo_call *call, gezi_element16 *room, const gezi_fo_key *key, size_t i,
                  size_t j)
{
    if (i == PARAMS->k) {
        RING(decompress)(&room->poly, key->pk + j * GEZI_N / 8 * PARAMS->d_t, PARAMS->d_t);
        RING(ntt)(room);
    } else {
        matrix_entry(call, &room->ntt, key, key->pk == NULL ? i : j, key->pk == NULL ? j : i);
    }
}

/* Row i times the vector, plus noise i. scratch is overwritten. */
GEZI_INLINE void noisy_row(gezi_fo_call *call, gezi_element16 *out, const gezi_fo_key *key,
                           size_t i, const vector *b, const noise *errors, gezi_element16 *scratch)
{
    const size_t k = PARAMS->k;
    const gezi_ntt16 *const prepared = key->prepared;

    /* The small profile has room for one entry at a time. */
    for (size_t j = 0; j < k; j++) {
        if (prepared == NULL) {
            entry(call, &scratch[GEZI_SMALL ? 0 : j], key, i, j);
        }
        if (GEZI_SMALL) {
            add_term(call, &out->ntt, prepared != NULL ? &prepared[i * k + j] : &scratch->ntt, b,
                     j);
        }
    }
    if (!GEZI_SMALL) {
        RING(dot)(&out->ntt, NULL, prepared != NULL ? &prepared[i * k] : &scratch->ntt, b->factors,
                  k);
    }
    RING(inverse)(out);
    draw(call, &scratch->poly, errors, i);
    POLY(add)(&out->poly, &out->poly, &scratch->poly);
}

static void keygen(gezi_fo_call *call, gezi_ct_sink *pk, uint8_t *secret, const gezi_fo_key *key,
                   const uint8_t *sigma)
{
    const aigis_params *const p = PARAMS;
    GEZI_BUFFER(gezi_factor16, s_hat, p->k);
    GEZI_ALIGNED gezi_element16 row, scratch[GEZI_SMALL ? 1 : p->k];
    NOISE(s, sigma, 0, p->k, p->eta_s);
    NOISE(e, sigma, p->k, p->k, p->eta_e);

    for (size_t i = 0; i < p->k; i++) {
        draw(call, &row.poly, &s, i);
        RING(ntt)(&row);
        RING(export)(secret + i * GEZI_Q7681_BYTES, &row.ntt);
        if (!GEZI_SMALL) {
            RING(factor)(&s_hat[i], &row.ntt);
        }
    }
    for (size_t i = 0; i < p->k; i++) {
        noisy_row(call, &row, key, i, &(vector){s_hat, .packed = secret}, &e, scratch);
        RING(compress)(pk->out, &row.poly, p->d_t);
        gezi_ct_advance(pk, NULL, p->d_t);
    }
}

static void prepare(gezi_fo_call *call, void *out, const gezi_fo_key *key)
{
    gezi_element16 *next = out;

    for (size_t i = 0; i <= PARAMS->k; i++) {
        for (size_t j = 0; j < PARAMS->k; j++) {
            entry(call, next++, key, i, j);
        }
    }
}

static void encrypt(gezi_fo_call *call, gezi_ct_sink *sink, const gezi_fo_key *key,
                    const uint8_t *m, const uint8_t *coins)
{
    const aigis_params *const p = PARAMS;
    GEZI_BUFFER(gezi_factor16, r_hat, p->k);
    uint8_t r_bytes[GEZI_SMALL ? p->k * 64 * p->eta_s : 1];
    GEZI_ALIGNED gezi_element16 row, scratch[GEZI_SMALL ? 1 : p->k];
    NOISE(r, coins, 0, p->k, p->eta_s);
    NOISE(e, coins, p->k, p->k + 1, p->eta_e);

    for (size_t i = 0; i < p->k; i++) {
        if (GEZI_SMALL) {
            draw_bytes(call, &r_bytes[i * 64 * p->eta_s], &r, i);
        } else {
            draw(call, &row.poly, &r, i);
            RING(ntt)(&row);
            RING(factor)(&r_hat[i], &row.ntt);
        }
    }
    for (size_t i = 0; i <= p->k; i++) {
        const size_t bits = i < p->k ? p->d_u : p->d_v;

        noisy_row(call, &row, key, i, &(vector){r_hat, .noise = r_bytes}, &e, scratch);
        if (i < p->k) {
            RING(compress)(gezi_ct_room(sink, &scratch->poly), &row.poly, bits);
        } else {
            /* The designers subtract the message. */
            RING(encode)(gezi_ct_room(sink, &scratch->poly), &row.poly, m, bits,
                         (gezi_bit_weights){-HALF_Q, 0});
        }
        gezi_ct_advance(sink, &scratch->poly, bits);
    }
}

static bool decrypt(gezi_fo_call *call, uint8_t *m, const uint8_t *secret, const uint8_t *ct)
{
    const aigis_params *const p = PARAMS;
    GEZI_ALIGNED gezi_element16 sum, term;
    GEZI_ALIGNED gezi_factor16 u_hat;
    bool is_reduced = true;

    gezi_stack_note(&call->stack);
    for (size_t i = 0; i < p->k; i++) {
        if (ct != NULL) {
            RING(decompress)(&term.poly, ct + i * GEZI_N / 8 * p->d_u, p->d_u);
            RING(ntt)(&term);
            RING(factor)(&u_hat, &term.ntt);
        }
        is_reduced &= RING(import)(&term.ntt, secret + i * GEZI_Q7681_BYTES);
        if (ct != NULL) {
            RING(dot)(&sum.ntt, i != 0 ? &sum.ntt : NULL, &term.ntt, &u_hat, 1);
        }
    }
    if (ct != NULL) {
        RING(inverse)(&sum);
        RING(decompress)(&term.poly, ct + p->k * GEZI_N / 8 * p->d_u, p->d_v);
        POLY(sub)(&sum.poly, &sum.poly, &term.poly);
        RING(compress)(m, &sum.poly, 1);
    }
    return is_reduced;
}

/* ---- The parameter sets ---- */

static const gezi_fo_encryption inner = {
    derive_seeds, start, keygen, prepare, encrypt, decrypt, .has_pre_key = false, .wave = 1};

#define PREPARED_LEN(k) (((k) + 1) * sizeof(gezi_ntt16) * (k))

#define WITH_LAYER(symbol, text, NAME, arc, hash, stack, layer, k, ...)                            \
    static const aigis_params symbol##_set = {                                                     \
        {&inner, hash, stack, NAME##_PK_BYTES, NAME##_CT_BYTES, GEZI_Q7681_BYTES * (k),            \
         GEZI_AIGIS_ENC_SEED_BYTES, GEZI_FO_ROOM((k) * (k), (k) * (k) * AIGIS_ENTRY_BYTES),        \
         PREPARED_LEN(k)},                                                                         \
        layer,                                                                                     \
        k,                                                                                         \
        __VA_ARGS__};                                                                              \
    const gezi_kem gezi_##symbol = GEZI_RESEARCH_KEM(                                              \
        text, NAME, GEZI_AIGIS_ENC_SEED_BYTES, GEZI_ARC_AIGIS_ENC, arc,                            \
        GEZI_FO_FUNCTIONS_AND_SIZES(&symbol##_set, PREPARED_LEN(k), GEZI_Q7681_BYTES * (k)))

#define PARAMETER_SET(set, ...)                                                                    \
    WITH_LAYER(aigis_enc_##set, "Aigis-enc-" #set, GEZI_AIGIS_ENC_##set, set, gezi_fo_sha3, 0,     \
               &gezi_aigis_shake, __VA_ARGS__);                                                    \
    WITH_LAYER(aigis_enc_##set##_sm3, "Aigis-enc-" #set "-SM3", GEZI_AIGIS_ENC_##set, 4 + (set),   \
               gezi_aigis_sm3_hash, AIGIS_SM3_STACK, &gezi_aigis_sm3, __VA_ARGS__)

/* The set, k, eta_s, eta_e, d_t, d_u and d_v. */
PARAMETER_SET(1, 2, 4, 8, 10, 10, 3);
PARAMETER_SET(2, 3, 1, 4, 9, 9, 4);
PARAMETER_SET(3, 3, 2, 4, 10, 10, 3);
PARAMETER_SET(4, 4, 3, 8, 11, 11, 5);
