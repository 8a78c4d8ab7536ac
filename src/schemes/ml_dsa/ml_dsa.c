/* The parameter sets of ML-DSA (FIPS 204, Table 1). */
#include "schemes/ml_dsa/hashes.h"

#include <gezi/ml_dsa.h>

static ml_dsa_function *const functions[GEZI_SIG_OPERATIONS] = {
    [GEZI_SIG_KEYGEN] = gezi_ml_dsa_keygen,
    [GEZI_SIG_PUBLIC_KEY] = gezi_ml_dsa_public_key,
    [GEZI_SIG_PREPARE_PUBLIC] = gezi_ml_dsa_prepare_public,
    [GEZI_SIG_PREPARE_PRIVATE] = gezi_ml_dsa_prepare_private,
    [GEZI_SIG_SIGN] = gezi_ml_dsa_sign,
    [GEZI_SIG_SIGN_PREPARED] = gezi_ml_dsa_sign_prepared,
    [GEZI_SIG_VERIFY] = gezi_ml_dsa_verify,
    [GEZI_SIG_VERIFY_PREPARED] = gezi_ml_dsa_verify_prepared,
};

static void run(const void *params, gezi_sig_operation operation, gezi_sig_job *job, size_t count,
                gezi_stack_mark *mark)
{
    (void)count;
    job->status = functions[operation](params, job, mark);
}

/*
 * The object identifier is 2.16.840.1.101.3.4.3.arc. gamma1 is 2^log_gamma1, and gamma2 is
 * (q - 1) / (2 steps).
 */
#define PARAMETER_SET(set, arc, k, l, eta, tau, lambda, log_gamma1, steps, omega)                  \
    const gezi_sig gezi_ml_dsa_##set = {                                                           \
        .name = "ML-DSA-" #set,                                                                    \
        .standing = "standard",                                                                    \
        .pk_len = GEZI_ML_DSA_##set##_PK_BYTES,                                                    \
        .sk_len = GEZI_ML_DSA_##set##_SK_BYTES,                                                    \
        .signature_len = GEZI_ML_DSA_##set##_SIGNATURE_BYTES,                                      \
        .seed_len = GEZI_ML_DSA_SEED_BYTES,                                                        \
        .coins_len = GEZI_ML_DSA_COINS_BYTES,                                                      \
        .max_ctx_len = 255,                                                                        \
        .mu_len = GEZI_ML_DSA_MU_BYTES,                                                            \
        .scheme = &(const struct gezi_sig_scheme){                                                 \
            .run = run,                                                                            \
            .group = 1,                                                                            \
            .mu_hash = &gezi_shake256,                                                             \
            .mu_prefix = gezi_ml_dsa_mu_prefix,                                                    \
            .least_prehash_len = 2 * (lambda) / 8,                                                 \
            .params = &(const ml_dsa_params){k,                                                    \
                                             l,                                                    \
                                             tau,                                                  \
                                             omega,                                                \
                                             (lambda) / 4,                                         \
                                             {eta, (eta) == 2 ? 3 : 4, 0},                         \
                                             {1 << (log_gamma1), (log_gamma1) + 1, 0},             \
                                             GEZI_ROUNDING_IN(steps, (steps) == 16 ? 4 : 6)},      \
            .public_size = ML_DSA_PUBLIC_SIZE(k, l),                                               \
            .private_size = ML_DSA_PRIVATE_SIZE(k, l),                                             \
            .file = GEZI_KEY_FILE_FORM(GEZI_PRIVATE_CHOICE, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03,    \
                                       0x04, 0x03, arc),                                           \
        }}

PARAMETER_SET(44, 17, 4, 4, 2, 39, 128, 17, 44, 80);
PARAMETER_SET(65, 18, 6, 5, 4, 49, 192, 19, 16, 55);
PARAMETER_SET(87, 19, 8, 7, 2, 60, 256, 19, 16, 75);
