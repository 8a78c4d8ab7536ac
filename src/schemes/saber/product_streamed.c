/*
 * Each term of a product is brought back from the transform domain on its own, so that a sum takes
 * 512 bytes instead of 1,024. One stream serves the secret first, and then the matrix.
 */
#include "schemes/saber/layout.h"
#include "schemes/saber/product.h"

enum { KEPT_BITS = 4 }; /* of each coefficient of s', while it waits in the workspace */

/* A stream that is read forward only. */
typedef struct {
    gezi_stream stream;
    size_t position;
} reader;

/* Skipped bytes pass through the place of the span that follows them, which is larger. */
static void read_spans(gezi_call *call, uint8_t *out, reader *from, const saber_spans *spans)
{
    gezi_stack_note(&call->stack);
    for (size_t n = 0; n < spans->count; n++) {
        uint8_t *const place = out + spans->span[n].to;

        gezi_stream_squeeze(&from->stream, place, spans->span[n].from - from->position);
        gezi_stream_squeeze(&from->stream, place, spans->span[n].len);
        from->position = (size_t)spans->span[n].from + spans->span[n].len;
    }
}

/* ---- The matrix ---- */

size_t gezi_saber_matrix_workspace(const void *params)
{
    (void)params;
    return 1; /* none is needed, but an array may not be empty */
}

void gezi_saber_start_matrix(gezi_call *call, const gezi_fo_key *key)
{
    (void)call, (void)key;
}

/*
 * The transform of A[i][j], or for i = l of b[j]. Entries of A must be asked for row by row, unless
 * each has a stream of its own.
 */
static void make_entry(gezi_call *call, saber_element *out, reader *matrix, const gezi_fo_key *key,
                       size_t i, size_t j)
{
    const saber_params *const params = call->params;

    gezi_stack_note(&call->stack);
    if (i == params->l) {
        saber_unpack(&out->poly, key->bytes, SABER_P_BITS, j);
    } else {
        const saber_spans spans = gezi_saber_entry_spans(params, i, j);

        if (spans.span[0].from == 0) {
            gezi_saber_open_matrix(&matrix->stream, params, key->rho, i, j);
            matrix->position = 0;
        }
        read_spans(call, out->spare, matrix, &spans);
        saber_unpack(&out->poly, out->spare, SABER_Q_BITS, 0);
    }
    saber_transform(out);
}

void gezi_saber_prepare(gezi_call *call, void *out, const gezi_fo_key *key)
{
    const saber_params *const params = call->params;
    saber_element *entry = out;
    reader matrix = {.position = 0};

    for (size_t i = 0; i <= params->l; i++) {
        for (size_t j = 0; j < params->l; j++) {
            make_entry(call, entry++, &matrix, key, i, j);
        }
    }
}

/* ---- Products ---- */

/* The workspace continues with the factors, the sums, and in encryption the packed s'. */
struct saber_product {
    reader reader;
    const gezi_fo_key *key;
    saber_strategy strategy;
    const uint8_t *secret; /* packed, with secret_bits for each coefficient */
    size_t secret_bits;
    gezi_poly16 *sums[SABER_MAX_L + 1]; /* one for each row, or the same one for all */
    GEZI_ALIGNED saber_factor factors[];
};

/* Samples a secret vector from its seed, and packs it. */
static GEZI_NOINLINE void sample_secret(gezi_call *call, saber_product *product, uint8_t *packed,
                                        saber_secret_layout layout, const uint8_t *seed)
{
    const saber_params *const params = call->params;
    GEZI_ALIGNED saber_element element;

    gezi_stream_open(&product->reader.stream, GEZI_SHAKE128, seed, GEZI_FO_SEED);
    product->reader.position = 0;
    for (size_t j = 0; j < params->l; j++) {
        const saber_spans spans = gezi_saber_secret_spans(params, layout, j);

        read_spans(call, element.spare, &product->reader, &spans);
        GEZI_KERNEL(poly16, binomial)(&element.poly, element.spare, params->mu / 2);
        saber_pack(packed, &element.poly, product->secret_bits, j);
    }
    product->secret = packed;
}

/* sum = a b, or sum + a b. The temporary may be a. */
static void accumulate(gezi_call *call, gezi_poly16 *sum, bool adds, const saber_element *a,
                       const saber_factor *b, saber_element *temporary)
{
    gezi_stack_note(&call->stack);
    saber_multiply(temporary, false, a, b);
    saber_inverse(adds ? &temporary->poly : sum, temporary);
    if (adds) {
        GEZI_KERNEL(poly16, add)(sum, sum, &temporary->poly);
    }
}

/* Adds term j to row i. The factor of secret[j] is made first, unless the strategy has kept it. */
static GEZI_NOINLINE void add_term(gezi_call *call, saber_product *product, size_t i, size_t j)
{
    const gezi_fo_key *const key = product->key;
    saber_factor *const factor =
        &product->factors[product->strategy == SABER_KEEP_TRANSFORMS ? j : 0];
    GEZI_ALIGNED saber_element temporary;
    const saber_element *entry = &temporary;

    if (i == 0 || product->strategy == SABER_KEEP_BYTES) {
        saber_unpack(&temporary.poly, product->secret, product->secret_bits, j);
        saber_to_factor(factor, &temporary);
    }
    if (key->form == GEZI_FO_PREPARED_KEY) {
        entry = saber_prepared_entry(call->params, key, i, j);
    } else if (key->form == GEZI_FO_NEW_KEY) {
        make_entry(call, &temporary, &product->reader, key, j, i); /* the transpose */
    } else {
        make_entry(call, &temporary, &product->reader, key, i, j);
    }
    accumulate(call, product->sums[i], j != 0, entry, factor, &temporary);
}

gezi_poly16 *gezi_saber_row(gezi_call *call, saber_product *product, size_t i)
{
    const size_t l = ((const saber_params *)call->params)->l;

    if (product->strategy != SABER_KEEP_SUMS) {
        for (size_t j = 0; j < l; j++) {
            add_term(call, product, i, j);
        }
    } else if (i == 0) {
        /* Going by columns completes all rows at once. Encryption has b as one more. */
        const size_t rows = product->key->form == GEZI_FO_NEW_KEY ? l : l + 1;

        for (size_t j = 0; j < l; j++) {
            for (size_t row = 0; row < rows; row++) {
                add_term(call, product, row, j);
            }
        }
    }
    return product->sums[i];
}

/* ---- Key generation goes by columns, since those of A^T are the rows in A's stream ---- */

/*
 * Where stack is scarcest, the first sums lie in the keys that have yet to be written: one in the
 * public key, where it is later packed in place, and the others after the private key's secret.
 */
static size_t sums_in_keys(const saber_params *params)
{
    return GEZI_SCARCE_STACK ? 1 + params->fo.pk_len / sizeof(gezi_poly16) : 0;
}

static gezi_poly16 *aligned_sums(uint8_t *bytes)
{
    return (gezi_poly16 *)(bytes + (0 - (uintptr_t)bytes) % GEZI_ALIGNMENT);
}

size_t gezi_saber_keygen_workspace(const saber_params *params)
{
    return sizeof(saber_product) + sizeof(saber_factor) +
           (params->l - sums_in_keys(params)) * sizeof(gezi_poly16);
}

saber_product *gezi_saber_begin_keygen(gezi_call *call, void *workspace, uint8_t *pk,
                                       uint8_t *secret, const gezi_fo_key *key,
                                       const uint8_t *sigma)
{
    const saber_params *const params = call->params;
    const size_t in_keys = sums_in_keys(params);
    saber_product *const product = workspace;
    gezi_poly16 *const in_workspace = (gezi_poly16 *)&product->factors[1];

    product->key = key;
    product->strategy = SABER_KEEP_SUMS;
    product->secret_bits = params->secret_bits;
    for (size_t i = 0; i < params->l; i++) {
        product->sums[i] = i >= in_keys ? &in_workspace[i - in_keys]
                           : i == 0     ? aligned_sums(pk)
                                        : aligned_sums(secret + params->fo.secret_len) + (i - 1);
    }
    sample_secret(call, product, secret, params->keygen_secret, sigma);
    return product;
}

/* ---- Encryption ---- */

static saber_strategy strategy_of(const saber_params *params)
{
    return GEZI_SCARCE_STACK ? SABER_KEEP_BYTES : params->strategy;
}

static size_t factor_count(const saber_params *params)
{
    return strategy_of(params) == SABER_KEEP_TRANSFORMS ? params->l : 1;
}

static size_t sum_count(const saber_params *params)
{
    return strategy_of(params) == SABER_KEEP_SUMS ? params->l + 1 : 1;
}

size_t gezi_saber_encrypt_workspace(const saber_params *params)
{
    return sizeof(saber_product) + factor_count(params) * sizeof(saber_factor) +
           sum_count(params) * sizeof(gezi_poly16) + params->l * GEZI_N / 8 * KEPT_BITS;
}

saber_product *gezi_saber_begin_encrypt(gezi_call *call, void *workspace, const gezi_fo_key *key,
                                        const uint8_t *coins)
{
    const saber_params *const params = call->params;
    saber_product *const product = workspace;
    gezi_poly16 *const sums = (gezi_poly16 *)&product->factors[factor_count(params)];

    product->key = key;
    product->strategy = strategy_of(params);
    product->secret_bits = KEPT_BITS;
    for (size_t i = 0; i <= params->l; i++) {
        product->sums[i] = &sums[product->strategy == SABER_KEEP_SUMS ? i : 0];
    }
    sample_secret(call, product, (uint8_t *)&sums[sum_count(params)], params->encrypt_secret,
                  coins);
    return product;
}

/* ---- Decryption ---- */

bool gezi_saber_inner_product(gezi_call *call, gezi_poly16 *out, const uint8_t *b_prime,
                              const uint8_t *s)
{
    const saber_params *const params = call->params;
    GEZI_ALIGNED saber_element element;
    GEZI_ALIGNED saber_factor factor;
    bool is_in_range = true;

    for (size_t j = 0; j < params->l; j++) {
        is_in_range &= saber_unpack_secret(params, &element.poly, s, j);
        saber_to_factor(&factor, &element);
        saber_unpack(&element.poly, b_prime, SABER_P_BITS, j);
        saber_transform(&element);
        accumulate(call, out, j != 0, &element, &factor, &element);
    }
    return is_in_range;
}
