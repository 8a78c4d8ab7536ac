/* The arithmetic of FIPS 204, Algorithm 7, lines 12 to 28. Both schedules use these steps. */
#include "schemes/ml_dsa/hashes.h"
#include "schemes/ml_dsa/hint.h"
#include "schemes/ml_dsa/sign_schedule.h"

ml_dsa_vector gezi_ml_dsa_y_hat(const ml_dsa_params *params, void *workspace, const uint8_t *y)
{
    return gezi_ml_dsa_ntt(workspace, y, params->z_coding, params->l);
}

void gezi_ml_dsa_w_element(gezi_call *call, ml_dsa_signer *signer, gezi_element32 *w,
                           const ml_dsa_vector *y_hat, size_t i)
{
    /* 12: w = NTT^-1(A_hat NTT(y)) */
    gezi_ml_dsa_a_times(call, w, &signer->key->a_hat, y_hat, i);
}

void gezi_ml_dsa_open_c_tilde(const ml_dsa_signer *signer, gezi_stream *c_tilde_hash)
{
    /* 15: c~ = H(mu || ... */
    ml_dsa_open_h(c_tilde_hash, signer->mu, ML_DSA_HASH);
}

void gezi_ml_dsa_commit_element(gezi_call *call, ml_dsa_signer *signer, gezi_element32 *w,
                                uint8_t *w1, gezi_stream *c_tilde_hash, const ml_dsa_vector *y_hat,
                                size_t i)
{
    const ml_dsa_params *const params = call->params;

    gezi_ml_dsa_w_element(call, signer, w, y_hat, i);

    /* 13, 14: w1 = HighBits(w), which the kernel packs as w1Encode does */
    ROUNDING(high_bits)(w1, &w->poly, params->rounding);

    /* 15: ... || w1Encode(w1) ... */
    gezi_stream_feed(&call->sponge, c_tilde_hash, w1, ml_dsa_w1_len(params));
}

void gezi_ml_dsa_close_c_tilde(gezi_call *call, ml_dsa_challenge *challenges,
                               gezi_stream *c_tilde_hashes, size_t count)
{
    const ml_dsa_params *const params = call->params;

    /* 15: ..., lambda / 4) */
    for (size_t n = 0; n < count; n++) {
        gezi_stream_draw(&call->sponge, &c_tilde_hashes[n], challenges[n].c_tilde,
                         params->c_tilde_len);
    }
    gezi_sponge_await(&call->sponge, c_tilde_hashes, count);

    /* c~ is a hash of w1, and so of a y that is either published within z or never used. */
    for (size_t n = 0; n < count; n++) {
        gezi_declassify(challenges[n].c_tilde, params->c_tilde_len);
    }
}

ml_dsa_vector gezi_ml_dsa_c_hat(const ml_dsa_signer *signer, void *workspace)
{
    /* 17: c_hat = NTT(c). Lines 18 and 19 use c_hat_small instead. */
    return gezi_ml_dsa_ntt(workspace, signer->challenge->c, ML_DSA_C, 1);
}

bool gezi_ml_dsa_r0_element_is_below(gezi_call *call, const ml_dsa_signer *signer, gezi_poly32 *w,
                                     size_t i, int32_t bound)
{
    const ml_dsa_params *const params = call->params;
    GEZI_ALIGNED gezi_element16 cs2;

    /* 19: c s2 = NTT^-1(c_hat s2_hat) */
    gezi_ml_dsa_c_times_s(call, &cs2, signer->c_hat_small, &signer->key->s_hat, params->l + i);

    /* 21, 22: r0 = LowBits(w - c s2). 23: its norm must be below the bound. */
    return gezi_declassified(ROUNDING(low_bits_fit)(w, &cs2.poly, bound, params->rounding));
}

bool gezi_ml_dsa_z_is_below(gezi_call *call, ml_dsa_signer *signer, int32_t bound)
{
    const ml_dsa_params *const params = call->params;
    GEZI_ALIGNED gezi_element16 cs1;
    GEZI_ALIGNED gezi_poly32 z;

    for (size_t j = 0; j < params->l; j++) {
        uint8_t *const packed = signer->y + j * gezi_coded_len(params->z_coding);

        /* 18: c s1 = NTT^-1(c_hat s1_hat) */
        gezi_ml_dsa_c_times_s(call, &cs1, signer->c_hat_small, &signer->key->s_hat, j);

        /* 20: z = y + c s1. 23: its norm must be below the bound. */
        CODING(unpack32)(&z, packed, params->z_coding);
        if (!gezi_declassified(ROUNDING(add_fits)(&z, &cs1.poly, bound))) {
            return false;
        }
        CODING(pack32)(packed, &z, params->z_coding);
    }
    return true;
}

bool gezi_ml_dsa_make_hint_element(gezi_call *call, ml_dsa_signer *signer,
                                   const gezi_poly32 *w_minus_cs2, const ml_dsa_vector *c_hat,
                                   size_t i)
{
    const ml_dsa_params *const params = call->params;
    GEZI_ALIGNED gezi_element32 ct0;

    /* 25: c t0 = NTT^-1(c_hat t0_hat) */
    gezi_ml_dsa_c_times(call, &ct0, c_hat, &signer->key->t0_hat, i);

    /*
     * 26, 27: h = MakeHint(-c t0, w - c s2 + c t0). 28: the norm of c t0 must be below gamma2. That
     * verdict depends on t0, which the proof takes as public.
     */
    return gezi_declassified(ROUNDING(make_hint)(signer->h + i * ML_DSA_HINT_ROW, w_minus_cs2,
                                                 &ct0.poly, params->rounding));
}
