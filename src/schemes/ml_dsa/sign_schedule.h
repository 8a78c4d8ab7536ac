/*
 * The steps of one signing attempt. There are two schedules for them, and the build picks one:
 *
 * - sign_buffered.c keeps y and all of w, and hashes for later attempts in spare Keccak lanes.
 * - sign_streamed.c keeps y in the signature's buffer, and computes each element of w twice.
 *
 * Neither does arithmetic of its own. That is in sign_steps.c, mostly one element at a time.
 */
#pragma once

#include "schemes/ml_dsa/sampling.h"
#include "schemes/ml_dsa/sign.h"

typedef struct ml_dsa_schedule ml_dsa_schedule;

typedef struct {
    ml_dsa_signing_key *key;
    uint8_t mu[ML_DSA_HASH];
    uint8_t rho_double_prime[ML_DSA_HASH];
    ml_dsa_schedule *schedule;

    /* The current attempt. */
    uint8_t *y; /* packed as z is, which later takes its place */
    const ml_dsa_challenge *challenge;
    const gezi_factor16 *c_hat_small; /* NTT(c) modulo 3329, for the products with s */
    uint8_t *h;
} ml_dsa_signer;

/* ---- The schedule ---- */

/* The workspace is GEZI_ALIGNED. z_place, in the signature, may be used as temporary memory. */
size_t gezi_ml_dsa_schedule_workspace(const ml_dsa_params *params);
void gezi_ml_dsa_open_schedule(gezi_call *call, ml_dsa_signer *signer, void *workspace,
                               uint8_t *z_place);

/* Lines 11 to 17: sets y, the challenge and c_hat_small. kappa rises by l with each call. */
void gezi_ml_dsa_commit(gezi_call *call, ml_dsa_signer *signer, size_t kappa);

/*
 * Lines 19, 21 and 23, by gezi_ml_dsa_r0_element_is_below for all k elements. A schedule that does
 * not keep w - c s2 also makes each element of the hint here, while it has that element.
 */
bool gezi_ml_dsa_r0_is_below(gezi_call *call, ml_dsa_signer *signer, int32_t bound);

/*
 * Lines 25 to 28, by gezi_ml_dsa_make_hint_element for the elements that are not yet made. Returns
 * whether all of c t0 is below gamma2. It comes after r0 has passed.
 */
bool gezi_ml_dsa_finish_hint(gezi_call *call, ml_dsa_signer *signer);

/* ---- The steps. Their verdicts are public ---- */

/* NTT(y), for line 12. The workspace is that of a vector of l elements. */
ml_dsa_vector gezi_ml_dsa_y_hat(const ml_dsa_params *params, void *workspace, const uint8_t *y);

/* Line 17 modulo q, for line 25. The workspace is that of a vector of one element. */
ml_dsa_vector gezi_ml_dsa_c_hat(const ml_dsa_signer *signer, void *workspace);

/* Line 12 for element i. */
void gezi_ml_dsa_w_element(gezi_call *call, ml_dsa_signer *signer, gezi_element32 *w,
                           const ml_dsa_vector *y_hat, size_t i);

/* Line 15: c~ is opened, takes the k elements of w1 from the next function, and is closed. */
void gezi_ml_dsa_open_c_tilde(const ml_dsa_signer *signer, gezi_stream *c_tilde_hash);

/* Lines 12 to 15 for element i. w1 must stay unchanged until the hash has been awaited. */
void gezi_ml_dsa_commit_element(gezi_call *call, ml_dsa_signer *signer, gezi_element32 *w,
                                uint8_t *w1, gezi_stream *c_tilde_hash, const ml_dsa_vector *y_hat,
                                size_t i);

/* Closes and awaits the hashes of that many attempts. */
void gezi_ml_dsa_close_c_tilde(gezi_call *call, ml_dsa_challenge *challenges,
                               gezi_stream *c_tilde_hashes, size_t count);

/* Lines 19, 21 and 23 for element i of w, which becomes that of w - c s2. */
bool gezi_ml_dsa_r0_element_is_below(gezi_call *call, const ml_dsa_signer *signer, gezi_poly32 *w,
                                     size_t i, int32_t bound);

/* Lines 18, 20 and 23 for all of z. If it passes, it has replaced y. */
bool gezi_ml_dsa_z_is_below(gezi_call *call, ml_dsa_signer *signer, int32_t bound);

/* Lines 25, 26 and 28 for element i of w - c s2. Returns whether that of c t0 is below gamma2. */
bool gezi_ml_dsa_make_hint_element(gezi_call *call, ml_dsa_signer *signer,
                                   const gezi_poly32 *w_minus_cs2, const ml_dsa_vector *c_hat,
                                   size_t i);
