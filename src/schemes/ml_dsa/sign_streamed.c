/*
 * One element of w is kept at a time. It is computed once for the commitment, and once more after
 * the challenge is known. By the time of line 26, z has replaced y and w is gone for good, so each
 * element's hint is made early, right after its r0 has passed.
 */
#include "schemes/ml_dsa/sign_schedule.h"

struct ml_dsa_schedule {
    ml_dsa_challenge challenge;
    bool ct0_is_below; /* the verdict of the hints that were made early */
    union {
        struct { /* until the challenge is known */
            gezi_stream c_tilde_hash;
            uint8_t w1[GEZI_N / 8 * 6]; /* one element, of at most 6 bits */
        };
        GEZI_ALIGNED gezi_factor16 c_hat_small; /* and after that */
    };
};

size_t gezi_ml_dsa_schedule_workspace(const ml_dsa_params *params)
{
    (void)params;
    return sizeof(ml_dsa_schedule);
}

void gezi_ml_dsa_open_schedule(gezi_call *call, ml_dsa_signer *signer, void *workspace,
                               uint8_t *z_place)
{
    (void)call;
    signer->schedule = workspace;
    signer->y = z_place;
    signer->challenge = &signer->schedule->challenge;
    signer->c_hat_small = &signer->schedule->c_hat_small;
}

/* Line 11. */
static GEZI_NOINLINE void expand_mask(gezi_call *call, ml_dsa_signer *signer, size_t kappa)
{
    const ml_dsa_params *const params = call->params;
    gezi_stream stream;

    for (size_t r = 0; r < params->l; r++) {
        ml_dsa_start_mask(call, &stream, signer->y + r * gezi_coded_len(params->z_coding),
                          signer->rho_double_prime, kappa + r);
        gezi_sponge_await(&call->sponge, &stream, 1);
    }
}

/* Lines 12 to 15. The hash absorbs each element of w1 at once, so one buffer serves for all. */
static GEZI_NOINLINE void hash_commitment(gezi_call *call, ml_dsa_signer *signer)
{
    const ml_dsa_params *const params = call->params;
    uint8_t no_workspace;
    const ml_dsa_vector y_hat = gezi_ml_dsa_y_hat(params, &no_workspace, signer->y);
    ml_dsa_schedule *const self = signer->schedule;
    gezi_element32 w;

    gezi_ml_dsa_open_c_tilde(signer, &self->c_tilde_hash);
    for (size_t i = 0; i < params->k; i++) {
        gezi_ml_dsa_commit_element(call, signer, &w, self->w1, &self->c_tilde_hash, &y_hat, i);
    }
    gezi_ml_dsa_close_c_tilde(call, &self->challenge, &self->c_tilde_hash, 1);
}

void gezi_ml_dsa_commit(gezi_call *call, ml_dsa_signer *signer, size_t kappa)
{
    ml_dsa_schedule *const self = signer->schedule;

    expand_mask(call, signer, kappa);
    hash_commitment(call, signer);
    /* 16: c = SampleInBall(c~) */
    gezi_ml_dsa_sample_in_ball_vartime(call, &self->challenge, 1);
    /* 17: c_hat = NTT(c), modulo 3329 */
    gezi_ml_dsa_small_ntt(call, &self->c_hat_small, self->challenge.c);
}

bool gezi_ml_dsa_r0_is_below(gezi_call *call, ml_dsa_signer *signer, int32_t bound)
{
    const ml_dsa_params *const params = call->params;
    uint8_t no_workspace;
    const ml_dsa_vector y_hat = gezi_ml_dsa_y_hat(params, &no_workspace, signer->y);
    const ml_dsa_vector c_hat = gezi_ml_dsa_c_hat(signer, &no_workspace);
    gezi_element32 w;

    signer->schedule->ct0_is_below = true;
    for (size_t i = 0; i < params->k; i++) {
        gezi_ml_dsa_w_element(call, signer, &w, &y_hat, i);
        if (!gezi_ml_dsa_r0_element_is_below(call, signer, &w.poly, i, bound)) {
            return false;
        }
        signer->schedule->ct0_is_below &=
            gezi_ml_dsa_make_hint_element(call, signer, &w.poly, &c_hat, i);
    }
    return true;
}

bool gezi_ml_dsa_finish_hint(gezi_call *call, ml_dsa_signer *signer)
{
    (void)call;
    return signer->schedule->ct0_is_below;
}
