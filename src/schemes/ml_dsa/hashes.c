#include "schemes/ml_dsa/hashes.h"

#include "base/bytes.h"
#include "hash/hash.h"

/* The first byte of M' (FIPS 204, Algorithms 2 and 4). */
enum { PURE, PREHASHED };

void gezi_ml_dsa_request_tr(ml_dsa_call *call, gezi_stream *stream, uint8_t *tr, const uint8_t *pk)
{
    ml_dsa_open_h(stream, NULL, 0);
    gezi_stream_feed(&call->sponge, stream, pk, ml_dsa_pk_len(call->params));
    gezi_stream_draw(&call->sponge, stream, tr, ML_DSA_HASH);
}

void gezi_ml_dsa_request_mu(ml_dsa_call *call, gezi_stream *stream, uint8_t *mu, const uint8_t *tr,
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

size_t gezi_ml_dsa_mu_prefix(const void *params, uint8_t *prefix, const uint8_t *pk,
                             const uint8_t *ctx, size_t ctx_len, const gezi_hash *prehash)
{
    static const uint8_t oid[] = {0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02};
    ml_dsa_call call = {.params = params};
    size_t len = ML_DSA_HASH;
    gezi_stream stream;

    gezi_ml_dsa_request_tr(&call, &stream, prefix, pk);
    gezi_sponge_await(&call.sponge, &stream, 1);
    prefix[len++] = prehash != NULL ? PREHASHED : PURE;
    prefix[len++] = (uint8_t)ctx_len;
    for (size_t i = 0; i < ctx_len; i++) {
        prefix[len++] = ctx[i];
    }
    if (prehash == NULL) {
        return len;
    }
    memcpy(prefix + len, oid, sizeof oid);
    prefix[len + sizeof oid] = prehash->scheme->nist_arc;
    return prehash->scheme->nist_arc != 0 ? len + sizeof oid + 1 : 0;
}

typedef struct {
    gezi_poly16 fields; /* 1 - c */
    uint64_t signs;
    bool has_signs;
} ball;

static size_t fill_ball_vartime(void *target, size_t missing, const uint8_t *block)
{
    ball *const self = target;
    int16_t *const fields = self->fields.c;
    uint64_t signs = self->has_signs ? self->signs : gezi_load64(block);

    for (size_t n = self->has_signs ? 0 : 8; n < GEZI_SHAKE256_RATE && missing != 0; n++) {
        const size_t i = GEZI_N - missing;
        const bool accepted = block[n] <= i;
        /* A rejected byte writes only to place i, which the next accepted one overwrites. */
        const size_t j = accepted ? block[n] : i;

        fields[i] = fields[j];
        fields[j] = (int16_t)(2 * (signs & 1));
        signs >>= accepted;
        missing -= accepted;
    }
    self->signs = signs;
    self->has_signs = true;
    return missing;
}

void gezi_ml_dsa_sample_in_ball_vartime(ml_dsa_call *call, ml_dsa_challenge *challenges,
                                        size_t count)
{
    GEZI_ALIGNED gezi_stream streams[count];
    GEZI_ALIGNED ball balls[count];

    gezi_stack_note(call->stack);
    for (size_t n = 0; n < count; n++) {
        for (size_t i = 0; i < GEZI_N; i++) {
            balls[n].fields.c[i] = 1;
        }
        balls[n].has_signs = false;
        ml_dsa_open_h(&streams[n], challenges[n].c_tilde, call->params->c_tilde_len);
        gezi_stream_drain_fresh(&call->sponge, &streams[n], fill_ball_vartime, &balls[n],
                                call->params->tau);
    }
    gezi_sponge_await(&call->sponge, streams, count);
    for (size_t n = 0; n < count; n++) {
        CODING(pack_fields)(challenges[n].c, &balls[n].fields, ML_DSA_C.bits);
    }
}
