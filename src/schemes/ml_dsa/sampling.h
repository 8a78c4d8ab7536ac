/* The samplers of FIPS 204, section 7.3. ExpandA is in products.h. */
#pragma once

#include "schemes/lattice/call.h"
#include "schemes/ml_dsa/params.h"

typedef struct {
    uint8_t c_tilde[ML_DSA_HASH];
    uint8_t c[GEZI_N / 4]; /* in the coding ML_DSA_C */
} ml_dsa_challenge;

/* SampleInBall (Algorithm 29): sets each c from its c~, which must be public. */
void gezi_ml_dsa_sample_in_ball_vartime(gezi_call *call, ml_dsa_challenge *challenges,
                                        size_t count);

/* ExpandS (Algorithm 33): writes s1 and s2, packed as in sk. */
void gezi_ml_dsa_expand_s(gezi_call *call, uint8_t *s, const uint8_t *rho_prime);

/*
 * Starts one element of ExpandMask (Algorithm 34), where the nonce is kappa + r. The element stays
 * packed, in the coding of z.
 */
GEZI_INLINE void ml_dsa_start_mask(gezi_call *call, gezi_stream *stream, uint8_t *y,
                                   const uint8_t *rho_double_prime, size_t nonce)
{
    const ml_dsa_params *const params = call->params;

    gezi_stream_open(stream, GEZI_SHAKE256, rho_double_prime, ML_DSA_HASH);
    gezi_stream_append(stream, nonce);
    gezi_stream_append(stream, nonce >> 8);
    gezi_stream_draw_fresh(&call->sponge, stream, y, gezi_coded_len(params->z_coding));
}
