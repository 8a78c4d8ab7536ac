#include "schemes/saber/layout.h"
#include "schemes/saber/product.h"

/* Waits until a stream that draws `len` bytes has got past the spans, and gathers those. */
static const uint8_t *gather(gezi_call *call, uint8_t *temporary, gezi_stream *stream,
                             const uint8_t *bytes, size_t len, const saber_spans *spans)
{
    gezi_sponge_await_all_but(&call->sponge, stream, len - saber_spans_end(spans));
    if (spans->count == 1) {
        return bytes + spans->span[0].from;
    }
    for (size_t n = 0; n < spans->count; n++) {
        memcpy(temporary + spans->span[n].to, bytes + spans->span[n].from,
               gezi_ct_barrier(spans->span[n].len)); /* not a slow rep movs */
    }
    return temporary;
}

/* ---- The matrix. Its workspace holds its streams, and then the output of each ---- */

static size_t stream_count(const saber_params *params)
{
    return params->matrix == SABER_STREAM_PER_ENTRY ? params->l * params->l : 1;
}

static size_t stream_len(const saber_params *params)
{
    const saber_spans last = gezi_saber_entry_spans(params, params->l - 1, params->l - 1);

    return saber_spans_end(&last);
}

size_t gezi_saber_matrix_workspace(const void *params)
{
    return stream_count(params) * (sizeof(gezi_stream) + stream_len(params));
}

void gezi_saber_start_matrix(gezi_call *call, const gezi_fo_key *key)
{
    const saber_params *const params = call->params;
    const size_t count = stream_count(params), len = stream_len(params);
    gezi_stream *const streams = key->workspace;

    for (size_t n = 0, i = 0; n < count; i++) {
        for (size_t j = 0; n < count && j < params->l; j++, n++) {
            gezi_saber_open_matrix(&streams[n], params, key->rho, i, j);
            if (count == 1) {
                gezi_stream_hurry(streams); /* it is the longest chain of permutations */
            }
            gezi_stream_draw_fresh(&call->sponge, &streams[n], (uint8_t *)&streams[count] + n * len,
                                   len);
        }
    }
}

/* A stream for each entry fills the lanes best if all of them are awaited together. */
static void await_short_streams(gezi_call *call, const gezi_fo_key *key)
{
    if (key->form != GEZI_FO_PREPARED_KEY && stream_count(call->params) != 1) {
        gezi_sponge_await(&call->sponge, key->workspace, stream_count(call->params));
    }
}

/* The transform of A[i][j], or for i = l of b[j]. */
static void make_entry(gezi_call *call, saber_element *out, const gezi_fo_key *key, size_t i,
                       size_t j)
{
    const saber_params *const params = call->params;

    if (i == params->l) {
        saber_unpack(&out->poly, key->bytes, SABER_P_BITS, j);
    } else {
        const size_t count = stream_count(params), len = stream_len(params);
        const size_t n = count == 1 ? 0 : i * params->l + j;
        const saber_spans spans = gezi_saber_entry_spans(params, i, j);
        gezi_stream *const streams = key->workspace;

        saber_unpack(&out->poly,
                     gather(call, out->spare, &streams[n],
                            (const uint8_t *)&streams[count] + n * len, len, &spans),
                     SABER_Q_BITS, 0);
    }
    saber_transform(out);
}

void gezi_saber_prepare(gezi_call *call, void *out, const gezi_fo_key *key)
{
    const saber_params *const params = call->params;
    saber_element *entry = out;

    gezi_stack_note(&call->stack);
    await_short_streams(call, key);
    for (size_t i = 0; i <= params->l; i++) {
        for (size_t j = 0; j < params->l; j++) {
            make_entry(call, entry++, key, i, j);
        }
    }
}

/* ---- Products ---- */

struct saber_product {
    const gezi_fo_key *key;
    GEZI_ALIGNED saber_element sum;
    saber_factor secret[];
};

size_t gezi_saber_encrypt_workspace(const saber_params *params)
{
    return sizeof(saber_product) + params->l * sizeof(saber_factor);
}

size_t gezi_saber_keygen_workspace(const saber_params *params)
{
    return gezi_saber_encrypt_workspace(params);
}

/* The output of XOF(seed) that a secret vector is sampled from. */
typedef struct {
    gezi_stream stream;
    saber_secret_layout layout;
    size_t len;
    uint8_t bytes[5 * GEZI_SHAKE128_RATE];
} secret_source;

_Static_assert(64 * SABER_MAX_SECRET_SUM + 72 <= sizeof((secret_source *)0)->bytes,
               "the longest secret and the most that a layout skips must fit");

static void start_secret(gezi_call *call, secret_source *source, saber_secret_layout layout,
                         const uint8_t *seed)
{
    const saber_params *const params = call->params;
    const saber_spans last = gezi_saber_secret_spans(params, layout, params->l - 1);

    gezi_stack_note(&call->stack);
    source->layout = layout;
    source->len = saber_spans_end(&last);
    gezi_stream_open(&source->stream, GEZI_SHAKE128, seed, GEZI_FO_SEED);
    if (stream_count(params) != 1) {
        gezi_stream_hurry(&source->stream); /* so that it keeps up with the short streams */
    }
    gezi_stream_draw_fresh(&call->sponge, &source->stream, source->bytes, source->len);
}

static void sample_secret(gezi_call *call, saber_element *out, secret_source *source, size_t j)
{
    const saber_params *const params = call->params;
    const saber_spans spans = gezi_saber_secret_spans(params, source->layout, j);

    GEZI_KERNEL(poly16, binomial)(
        &out->poly, gather(call, out->spare, &source->stream, source->bytes, source->len, &spans),
        params->mu / 2);
}

saber_product *gezi_saber_begin_keygen(gezi_call *call, void *workspace, uint8_t *pk,
                                       uint8_t *secret, const gezi_fo_key *key,
                                       const uint8_t *sigma)
{
    const saber_params *const params = call->params;
    saber_product *const product = workspace;
    GEZI_ALIGNED secret_source source;

    (void)pk;
    product->key = key;
    start_secret(call, &source, params->keygen_secret, sigma);
    await_short_streams(call, key);
    for (size_t j = 0; j < params->l; j++) {
        sample_secret(call, &product->sum, &source, j);
        saber_pack(secret, &product->sum.poly, params->secret_bits, j);
        saber_to_factor(&product->secret[j], &product->sum);
    }
    return product;
}

saber_product *gezi_saber_begin_encrypt(gezi_call *call, void *workspace, const gezi_fo_key *key,
                                        const uint8_t *coins)
{
    const saber_params *const params = call->params;
    saber_product *const product = workspace;
    GEZI_ALIGNED secret_source source;

    product->key = key;
    start_secret(call, &source, params->encrypt_secret, coins);
    await_short_streams(call, key);
    for (size_t j = 0; j < params->l; j++) {
        sample_secret(call, &product->sum, &source, j);
        saber_to_factor(&product->secret[j], &product->sum);
    }
    return product;
}

gezi_poly16 *gezi_saber_row(gezi_call *call, saber_product *product, size_t i)
{
    const saber_params *const params = call->params;
    const gezi_fo_key *const key = product->key;
    GEZI_ALIGNED saber_element temporary;

    gezi_stack_note(&call->stack);
    for (size_t j = 0; j < params->l; j++) {
        const saber_element *entry = &temporary;

        if (key->form == GEZI_FO_PREPARED_KEY) {
            entry = saber_prepared_entry(params, key, i, j);
        } else if (key->form == GEZI_FO_NEW_KEY) {
            make_entry(call, &temporary, key, j, i); /* the transpose */
        } else {
            make_entry(call, &temporary, key, i, j);
        }
        saber_multiply(&product->sum, j != 0, entry, &product->secret[j]);
    }
    saber_inverse(&product->sum.poly, &product->sum);
    return &product->sum.poly;
}

bool gezi_saber_inner_product(gezi_call *call, gezi_poly16 *out, const uint8_t *b_prime,
                              const uint8_t *s)
{
    const saber_params *const params = call->params;
    GEZI_ALIGNED saber_element element, sum;
    GEZI_ALIGNED saber_factor factor;
    bool is_in_range = true;

    gezi_stack_note(&call->stack);
    for (size_t j = 0; j < params->l; j++) {
        is_in_range &= saber_unpack_secret(params, &element.poly, s, j);
        saber_to_factor(&factor, &element);
        saber_unpack(&element.poly, b_prime, SABER_P_BITS, j);
        saber_transform(&element);
        saber_multiply(&sum, j != 0, &element, &factor);
    }
    saber_inverse(out, &sum);
    return is_in_range;
}
