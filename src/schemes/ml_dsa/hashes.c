#include "schemes/ml_dsa/hashes.h"

#include "hash/hash.h"

/* The first byte of M' (FIPS 204, Algorithms 2 and 4). */
enum { PURE, PREHASHED };

void gezi_ml_dsa_start_tr(gezi_call *call, gezi_stream *stream, uint8_t *tr, const uint8_t *pk)
{
    ml_dsa_open_h(stream, NULL, 0);
    gezi_stream_feed(&call->sponge, stream, pk, ml_dsa_pk_len(call->params));
    gezi_stream_draw(&call->sponge, stream, tr, ML_DSA_HASH);
}

void gezi_ml_dsa_start_mu(gezi_call *call, gezi_stream *stream, uint8_t *mu, const uint8_t *tr,
                          const gezi_sig_message *message)
{
    ml_dsa_open_h(stream, tr, ML_DSA_HASH);
    if (message->is_mu) {
        memcpy(mu, message->msg, ML_DSA_HASH);
        return;
    }
    gezi_stream_append(stream, PURE);
    gezi_stream_append(stream, message->ctx_len);
    gezi_stream_feed(&call->sponge, stream, message->ctx, message->ctx_len);
    gezi_stream_feed(&call->sponge, stream, message->msg, message->msg_len);
    gezi_stream_draw(&call->sponge, stream, mu, ML_DSA_HASH);
}

/* Writes tr || domain || |ctx| || ctx, and returns its length. */
static size_t write_prefix(const void *params, uint8_t *prefix, const uint8_t *pk, uint8_t domain,
                           const uint8_t *ctx, size_t ctx_len)
{
    gezi_call call = {.params = params};
    size_t len = ML_DSA_HASH;
    gezi_stream stream;

    gezi_ml_dsa_start_tr(&call, &stream, prefix, pk);
    gezi_sponge_await(&call.sponge, &stream, 1);
    prefix[len++] = domain;
    prefix[len++] = (uint8_t)ctx_len;
    for (size_t i = 0; i < ctx_len; i++) {
        prefix[len++] = ctx[i];
    }
    return len;
}

size_t gezi_ml_dsa_mu_prefix(const void *params, uint8_t *prefix, const uint8_t *pk,
                             const uint8_t *ctx, size_t ctx_len)
{
    return write_prefix(params, prefix, pk, PURE, ctx, ctx_len);
}

size_t gezi_ml_dsa_prehash_mu_prefix(const void *params, uint8_t *prefix, const uint8_t *pk,
                                     const uint8_t *ctx, size_t ctx_len, const gezi_hash *prehash)
{
    /* The DER of NIST's arc for hashes, 2.16.840.1.101.3.4.2, with one more byte to come. */
    static const uint8_t oid[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};
    const size_t len = write_prefix(params, prefix, pk, PREHASHED, ctx, ctx_len);

    memcpy(prefix + len, oid, sizeof oid);
    prefix[len + sizeof oid] = prehash->scheme->nist_arc;
    return len + sizeof oid + 1;
}
