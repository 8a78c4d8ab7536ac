/* The hashes that signing and verifying share. Serial ones are urgent, since all else waits on
 * them. */
#pragma once

#include "schemes/ml_dsa/call.h"

/* Starts H with a prefix shorter than its rate. */
GEZI_INLINE void ml_dsa_open_h(gezi_stream *stream, const uint8_t *prefix, size_t prefix_len)
{
    gezi_stream_open(stream, GEZI_SHAKE256, prefix, prefix_len);
    gezi_stream_hurry(stream);
}

void gezi_ml_dsa_request_tr(ml_dsa_call *call, gezi_stream *stream, uint8_t *tr, const uint8_t *pk);

/* Leaves the stream idle if the message is mu already. */
void gezi_ml_dsa_request_mu(ml_dsa_call *call, gezi_stream *stream, uint8_t *mu, const uint8_t *tr,
                            const gezi_sig_message *message);

size_t gezi_ml_dsa_mu_prefix(const void *params, uint8_t *prefix, const uint8_t *pk,
                             const uint8_t *ctx, size_t ctx_len, const gezi_hash *prehash);

#define ML_DSA_C ((gezi_coding){1, 2, 0})

typedef struct {
    uint8_t c_tilde[ML_DSA_HASH];
    uint8_t c[GEZI_N / 4]; /* in the coding ML_DSA_C */
} ml_dsa_challenge;

/* Sets each c from its c~, by SampleInBall (FIPS 204, Algorithm 29). */
void gezi_ml_dsa_sample_in_ball_vartime(ml_dsa_call *call, ml_dsa_challenge *challenges,
                                        size_t count);
