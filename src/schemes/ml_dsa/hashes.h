/* The hashes that signing and verifying share. H is SHAKE256. */
#pragma once

#include "schemes/lattice/call.h"
#include "schemes/ml_dsa/params.h"
#include "schemes/sig.h"

/* Opens H with a prefix shorter than its rate. It is urgent, since the next step waits for it. */
GEZI_INLINE void ml_dsa_open_h(gezi_stream *stream, const uint8_t *prefix, size_t prefix_len)
{
    gezi_stream_open(stream, GEZI_SHAKE256, prefix, prefix_len);
    gezi_stream_hurry(stream);
}

/* Starts tr = H(pk, 64): FIPS 204, Algorithm 8, line 6. */
void gezi_ml_dsa_start_tr(gezi_call *call, gezi_stream *stream, uint8_t *tr, const uint8_t *pk);

/*
 * Starts mu = H(tr || M', 64), where M' = 0 || |ctx| || ctx || M (FIPS 204, Algorithms 2 and 3). If
 * the caller has supplied mu itself, that is copied, and the stream stays idle. mu may be tr.
 */
void gezi_ml_dsa_start_mu(gezi_call *call, gezi_stream *stream, uint8_t *mu, const uint8_t *tr,
                          const gezi_sig_message *message);

/* For schemes/sig.h: tr, and all of M' that comes before the message, or before its digest. */
size_t gezi_ml_dsa_mu_prefix(const void *params, uint8_t *prefix, const uint8_t *pk,
                             const uint8_t *ctx, size_t ctx_len);
size_t gezi_ml_dsa_prehash_mu_prefix(const void *params, uint8_t *prefix, const uint8_t *pk,
                                     const uint8_t *ctx, size_t ctx_len, const gezi_hash *prehash);
