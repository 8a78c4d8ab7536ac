/*
 * The inner encryption of Saber (D'Anvers, Karmakar, Sinha Roy and Vercauteren, third round) and of
 * Saber+ (Zhang, Huang, Liu and Sinha Roy, "Time-memory trade-offs for Saber+").
 */
#include "kernels/coding.h"
#include "schemes/saber/sources.h"

#include <gezi/saber.h>

#define PARAMS ((const saber_params *)call->params)
#define CODING(kernel) GEZI_KERNEL(coding, kernel)

enum { P_BITS = 10, P_BYTES = GEZI_N / 8 * P_BITS, ROUNDING = 4, KEPT_BITS = 4 };

static void derive_seeds(gezi_fo_call *call, gezi_stream *stream, uint8_t *seeds,
                         const uint8_t *coins)
{
    gezi_stream_open(stream, GEZI_SHAKE128, coins, GEZI_FO_SEED);
    gezi_stream_drain_fresh(&call->sponge, stream, NULL, seeds, GEZI_FO_SEED);
    memcpy(seeds + GEZI_FO_SEED, coins + GEZI_FO_SEED, GEZI_FO_SEED);
}

/*
 * A matrix times a secret. In key generation, which has no message, the matrix is the transpose of
 * A. In encryption it is A, with the public key as its last row.
 */
typedef struct {
    const gezi_fo_key *key;
    const uint8_t *m;
    gezi_ct_sink *sink;
    uint8_t *packed_secret; /* in the private key; or in the small profile, also for encryption */
    const saber_secret_layout *layout;
    saber_source matrix, secret;
    saber_image *scratch;
} product;

GEZI_INLINE const saber_image *entry(gezi_fo_call *call, product *of, size_t i, size_t j)
{
    if (of->key->prepared != NULL) {
        return (const saber_image *)of->key->prepared + i * PARAMS->l + j;
    }
    if (i == PARAMS->l) {
        CODING(unpack_shifted)(&of->scratch->large.poly, of->key->pk + j * P_BYTES, P_BITS, 0);
    } else {
        gezi_saber_entry(call, of->scratch, &of->matrix, of->key, of->key->pk == NULL ? j : i,
                         of->key->pk == NULL ? i : j);
    }
    saber_transform(of->scratch);
    return of->scratch;
}

static size_t packed_bits(const gezi_fo_call *call, const product *of)
{
    return of->m == NULL ? PARAMS->secret_bits : KEPT_BITS;
}

static uint8_t *packed_at(const gezi_fo_call *call, const product *of, size_t j)
{
    return of->packed_secret + j * GEZI_N / 8 * packed_bits(call, of);
}

static void draw_secret(gezi_fo_call *call, product *of, size_t j)
{
    gezi_saber_secret(call, of->scratch, &of->secret, of->layout, j);
    if (of->packed_secret != NULL) {
        CODING(pack_shifted)(packed_at(call, of, j), &of->scratch->large.poly,
                             packed_bits(call, of), 0, 0);
    }
}

static void secret_factor(gezi_fo_call *call, saber_factor *out, product *of, size_t j)
{
    if (GEZI_SMALL) {
        gezi_stack_note(&call->stack);
        CODING(unpack_shifted)(&of->scratch->large.poly, packed_at(call, of, j),
                               packed_bits(call, of), 0);
    } else {
        draw_secret(call, of, j);
    }
    saber_to_factor(out, of->scratch);
}

/* Rounds a row into the sink. The last row of a ciphertext carries the message. */
static void emit(gezi_fo_call *call, product *of, saber_sum *sum, size_t i)
{
    gezi_poly16 *const row = saber_total(sum), *const scratch = &of->scratch->large.poly;
    const size_t from = i < PARAMS->l ? SABER_Q_BITS : P_BITS,
                 bits = i < PARAMS->l ? P_BITS : PARAMS->t_bits;

    if (i == PARAMS->l) {
        CODING(unpack_shifted)(scratch, of->m, 1, P_BITS - 1);
        GEZI_KERNEL(poly16, add)(row, row, scratch);
    }
    CODING(pack_shifted)(gezi_ct_room(of->sink, scratch), row, bits, from - bits, ROUNDING);
    gezi_ct_advance(of->sink, scratch, bits);
}

/*
 * Where stack is scarce, key generation keeps its first sums in the keys that it has yet to write:
 * one in the public key, where it is packed in place, and others in the private key's copy of that.
 */
static saber_sum *sum_at(gezi_fo_call *call, const product *of, uint8_t *own, size_t lent, size_t i)
{
    uint8_t *const start = i >= lent ? own
                           : i == 0  ? of->sink->out
                                     : packed_at(call, of, PARAMS->l);

    return (saber_sum *)(start + -(uintptr_t)start % GEZI_ALIGNMENT) +
           (i >= lent ? i - lent : i - (i != 0));
}

static GEZI_NOINLINE void by_columns(gezi_fo_call *call, product *of, size_t rows)
{
    const size_t lent =
        GEZI_SCARCE_STACK && of->m == NULL ? 1 + PARAMS->fo.pk_len / sizeof(saber_sum) : 0;
    GEZI_ALIGNED uint8_t own[(rows - lent) * sizeof(saber_sum) + 1];
    GEZI_ALIGNED saber_factor factor;

    for (size_t j = 0; j < PARAMS->l; j++) {
        secret_factor(call, &factor, of, j);
        for (size_t i = 0; i < rows; i++) {
            saber_accumulate(sum_at(call, of, own, lent, i), j == 0, entry(call, of, i, j), &factor,
                             of->scratch);
        }
    }
    for (size_t i = 0; i < rows; i++) {
        emit(call, of, sum_at(call, of, own, lent, i), i);
    }
}

static GEZI_NOINLINE void by_rows(gezi_fo_call *call, product *of, bool keeps_transforms)
{
    GEZI_ALIGNED saber_factor factors[keeps_transforms ? PARAMS->l : 1];
    GEZI_ALIGNED saber_sum sum;

    for (size_t i = 0; i <= PARAMS->l; i++) {
        for (size_t j = 0; j < PARAMS->l; j++) {
            saber_factor *const factor = &factors[keeps_transforms ? j : 0];

            if (i == 0 || !keeps_transforms) {
                secret_factor(call, factor, of, j);
            }
            saber_accumulate(&sum, j == 0, entry(call, of, i, j), factor, of->scratch);
        }
        emit(call, of, &sum, i);
    }
}

/* The transpose can only go by columns. Rows let the hash of a ciphertext start early. */
GEZI_INLINE void multiply(gezi_fo_call *call, product *of, const uint8_t *seed)
{
    const saber_strategy strategy = of->m == NULL       ? SABER_KEEP_SUMS
                                    : GEZI_SCARCE_STACK ? SABER_KEEP_BYTES
                                    : GEZI_SMALL        ? PARAMS->strategy
                                                        : SABER_KEEP_TRANSFORMS;
    GEZI_ALIGNED saber_image scratch;
    gezi_stream streams[GEZI_SMALL ? 1 : 2];
    GEZI_BUFFER(uint8_t, bytes, SABER_PAIR_BYTES);

    of->scratch = &scratch;
    of->matrix = (saber_source){.stream = &streams[!GEZI_SMALL]};
    of->secret = gezi_saber_open_secret(call, streams, bytes, of->layout, seed);
    /* Drawn first, the secret leaves its stream to the matrix. */
    for (size_t j = 0; GEZI_SMALL && j < PARAMS->l; j++) {
        draw_secret(call, of, j);
    }
    if (strategy == SABER_KEEP_SUMS) {
        by_columns(call, of, PARAMS->l + (of->m != NULL));
    } else {
        by_rows(call, of, strategy == SABER_KEEP_TRANSFORMS);
    }
}

static void keygen(gezi_fo_call *call, gezi_ct_sink *pk, uint8_t *secret, const gezi_fo_key *key,
                   const uint8_t *sigma)
{
    multiply(call,
             &(product){
                 .key = key, .sink = pk, .packed_secret = secret, .layout = &PARAMS->keygen_secret},
             sigma);
}

static void encrypt(gezi_fo_call *call, gezi_ct_sink *sink, const gezi_fo_key *key,
                    const uint8_t *m, const uint8_t *coins)
{
    uint8_t kept[GEZI_SMALL ? PARAMS->l * GEZI_N / 8 * KEPT_BITS : 1];

    multiply(call,
             &(product){.key = key,
                        .m = m,
                        .sink = sink,
                        .packed_secret = GEZI_SMALL ? kept : NULL,
                        .layout = &PARAMS->encrypt_secret},
             coins);
}

static void prepare(gezi_fo_call *call, void *out, const gezi_fo_key *key)
{
    gezi_stream stream;
    product of = {.key = key, .matrix = {.stream = &stream}, .scratch = out};

    for (size_t i = 0; i <= PARAMS->l; i++) {
        for (size_t j = 0; j < PARAMS->l; j++, of.scratch++) {
            entry(call, &of, i, j);
        }
    }
}

/* A wider secret would not multiply exactly. Any of 4 bits does. */
static bool decrypt(gezi_fo_call *call, uint8_t *m, const uint8_t *secret, const uint8_t *ct)
{
    const saber_params *const p = PARAMS;
    const int16_t bound = (int16_t)(p->secret_bits == 4 ? 8 : p->mu / 2);
    GEZI_ALIGNED saber_image image;
    GEZI_ALIGNED saber_factor factor;
    GEZI_ALIGNED saber_sum sum;
    int16_t signs = 0;

    gezi_stack_note(&call->stack);
    for (size_t j = 0; j < p->l; j++) {
        CODING(unpack_shifted)(&image.large.poly, secret + j * GEZI_N / 8 * p->secret_bits,
                               p->secret_bits, 0);
        for (size_t i = 0; i < GEZI_N; i++) {
            signs = (int16_t)(signs | (bound - image.large.poly.c[i]) |
                              (bound + image.large.poly.c[i]));
        }
        if (ct != NULL) {
            saber_to_factor(&factor, &image);
            CODING(unpack_shifted)(&image.large.poly, ct + j * P_BYTES, P_BITS, 0);
            saber_transform(&image);
            saber_accumulate(&sum, j == 0, &image, &factor, &image);
        }
    }
    if (ct != NULL) {
        gezi_poly16 *const v = saber_total(&sum);

        CODING(unpack_shifted)(&image.large.poly, ct + p->l * P_BYTES, p->t_bits,
                               P_BITS - p->t_bits);
        GEZI_KERNEL(poly16, sub)(v, v, &image.large.poly);
        CODING(pack_shifted)(m, v, 1, P_BITS - 1, (int16_t)(256 + ROUNDING - (512 >> p->t_bits)));
    }
    return signs >= 0;
}

/* ---- The parameter sets ---- */

static const gezi_fo_encryption inner = {
    derive_seeds, gezi_saber_start_matrix, keygen,   prepare, encrypt,
    decrypt,      .has_pre_key = true,     .wave = 4};

#define PREPARED_LEN(l) (((l) + 1) * sizeof(saber_image) * (l))

#define PARAMETER_SET(symbol, text, NAME, arc, l, mu, t_bits, secret_bits, ...)                    \
    static const saber_params symbol##_set = {                                                     \
        {&inner, gezi_fo_sha3, 0, NAME##_PK_BYTES, NAME##_CT_BYTES, 32 * (secret_bits) * (l),      \
         GEZI_SABER_SEED_BYTES, SABER_MATRIX_ROOM(l), PREPARED_LEN(l)},                            \
        l,                                                                                         \
        mu,                                                                                        \
        t_bits,                                                                                    \
        secret_bits,                                                                               \
        __VA_ARGS__};                                                                              \
    const gezi_kem gezi_##symbol = GEZI_RESEARCH_KEM(                                              \
        text, NAME, GEZI_SABER_SEED_BYTES, GEZI_ARC_SABER, arc,                                    \
        GEZI_FO_FUNCTIONS_AND_SIZES(&symbol##_set, PREPARED_LEN(l), 32 * (secret_bits) * (l)))

#define EVERY(len) {{0, len, 2 * (len), 3 * (len)}, 0}

/* clang-format off */
PARAMETER_SET(lightsaber, "LightSaber", GEZI_LIGHTSABER, 1, 2, 10, 3, 13,
              SABER_IN_ORDER, SABER_KEEP_TRANSFORMS, EVERY(320), EVERY(320));
PARAMETER_SET(saber, "Saber", GEZI_SABER, 2, 3, 8, 4, 13,
              SABER_IN_ORDER, SABER_KEEP_BYTES, EVERY(256), EVERY(256));
PARAMETER_SET(firesaber, "FireSaber", GEZI_FIRESABER, 3, 4, 6, 6, 13,
              SABER_IN_ORDER, SABER_KEEP_BYTES, EVERY(192), EVERY(192));
PARAMETER_SET(lightsaber_plus, "LightSaber+", GEZI_LIGHTSABER_PLUS, 4, 2, 10, 3, 4,
              SABER_IN_PAIRS, SABER_KEEP_TRANSFORMS, {{0, 336}, 8}, {{0, 336}, 8});
PARAMETER_SET(saber_plus, "Saber+", GEZI_SABER_PLUS, 5, 3, 8, 4, 4,
              SABER_ANY_ORDER, SABER_KEEP_SUMS, {{0, 256, 584}, 0}, {{0, 256, 584}, 0});
PARAMETER_SET(firesaber_plus, "FireSaber+", GEZI_FIRESABER_PLUS, 6, 4, 6, 6, 4,
              SABER_IN_PAIRS, SABER_KEEP_BYTES, {{0, 264, 456, 648}, 0}, EVERY(192));
/* clang-format on */
