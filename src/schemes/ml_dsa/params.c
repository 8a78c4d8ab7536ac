/* The parameter sets of ML-DSA. */
#include "schemes/lattice/row.h"
#include "schemes/ml_dsa/hashes.h"
#include "schemes/ml_dsa/jobs.h"

#include <gezi/ml_dsa.h>

enum { Q = 8380417 };

/* The widths of the encodings, for the values that the kernels support. */
#define S_BITS(eta) ((eta) == 2 ? 3 : 4)
#define Z_BITS(gamma1) ((gamma1) == 1 << 17 ? 18 : 20)
#define W1_BITS(gamma2) ((gamma2) == (Q - 1) / 88 ? 6 : 4)

#define DEFINE_SET(set, ARC, K, L, ETA, TAU, LAMBDA, GAMMA1, GAMMA2, OMEGA)                        \
    _Static_assert(GEZI_IS_WITHIN(L, 2, GEZI_MAX_DOT32_LENGTH), "l is beyond the dot kernel");     \
    _Static_assert(GEZI_IS_WITHIN(K, L, 8) && (K) * (L) <= 56,                                     \
                   "the matrix would exceed the stack limit");                                     \
    _Static_assert((ETA) == 2 || (ETA) == 4, "no kernel samples that eta");                        \
    _Static_assert(GEZI_IS_WITHIN(TAU, 1, 64), "SampleInBall has 64 sign bits");                   \
    _Static_assert((LAMBDA) == 128 || (LAMBDA) == 192 || (LAMBDA) == 256, "no such strength");     \
    _Static_assert((GAMMA1) == 1 << 17 || (GAMMA1) == 1 << 19, "no kernel packs that gamma1");     \
    _Static_assert((GAMMA2) == (Q - 1) / 88 || (GAMMA2) == (Q - 1) / 32,                           \
                   "no kernel rounds by that gamma2");                                             \
    _Static_assert(GEZI_IS_WITHIN(OMEGA, 8 * (K), 255), "hints would not fit omega");              \
    /* The first two tests pass with probability e^-x, for this x (Dilithium, section 3.4). */     \
    _Static_assert(1LL * GEZI_N * (TAU) * (ETA) * (1LL * (L) * (GAMMA2) + 1LL * (K) * (GAMMA1)) <  \
                       17LL * (GAMMA1) * (GAMMA2) / 10,                                            \
                   "signing would need too many attempts");                                        \
    _Static_assert(GEZI_ML_DSA_##set##_SIGNATURE_BYTES ==                                          \
                       (LAMBDA) / 4 + 32 * (L) * Z_BITS(GAMMA1) + (OMEGA) + (K),                   \
                   "SIGNATURE_BYTES does not fit the row");                                        \
    GEZI_CHECK_KEY_SIZES(GEZI_ML_DSA_##set, ML_DSA_PK_T1 + ML_DSA_T1_BYTES * (K),                  \
                         ML_DSA_SK_S + 32 * ((K) + (L)) * S_BITS(ETA) + ML_DSA_T0_BYTES * (K),     \
                         ML_DSA_PREPARED_PUBLIC(K, L), ML_DSA_PREPARED_PRIVATE(K, L));             \
    static const ml_dsa_params params##set = {                                                     \
        .k = (K),                                                                                  \
        .l = (L),                                                                                  \
        .tau = (TAU),                                                                              \
        .omega = (OMEGA),                                                                          \
        .eta = (ETA),                                                                              \
        .beta = (TAU) * (ETA),                                                                     \
        .gamma1 = (GAMMA1),                                                                        \
        .gamma2 = (GAMMA2),                                                                        \
        .c_tilde_len = (LAMBDA) / 4,                                                               \
        .s_coding = {.offset = (ETA), .bits = S_BITS(ETA)},                                        \
        .z_coding = {.offset = (GAMMA1), .bits = Z_BITS(GAMMA1)},                                  \
        .rounding = GEZI_ROUNDING_IN((Q - 1) / (2 * (GAMMA2)), W1_BITS(GAMMA2))};                  \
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
            .run = gezi_ml_dsa_run,                                                                \
            .group = 1,                                                                            \
            .mu_hash = &gezi_shake256,                                                             \
            .mu_prefix = gezi_ml_dsa_mu_prefix,                                                    \
            .prehash_mu_prefix = gezi_ml_dsa_prehash_mu_prefix,                                    \
            .least_prehash_len = 2 * (LAMBDA) / 8,                                                 \
            .params = &params##set,                                                                \
            .public_size = ML_DSA_PREPARED_PUBLIC(K, L),                                           \
            .private_size = ML_DSA_PREPARED_PRIVATE(K, L),                                         \
            .file = GEZI_KEY_FILE_FORM(GEZI_PRIVATE_CHOICE, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03,    \
                                       0x04, 0x03, ARC),                                           \
        }}

#define PARAMETER_SET(set, ...)                                                                    \
    GEZI_ROW(row##set, __VA_ARGS__);                                                               \
    DEFINE_SET(set, GEZI_FIELD(row##set, arc), GEZI_FIELD(row##set, k), GEZI_FIELD(row##set, l),   \
               GEZI_FIELD(row##set, eta), GEZI_FIELD(row##set, tau), GEZI_FIELD(row##set, lambda), \
               GEZI_FIELD(row##set, gamma1), GEZI_FIELD(row##set, gamma2),                         \
               GEZI_FIELD(row##set, omega))

/* FIPS 204, Table 1. The object identifier is 2.16.840.1.101.3.4.3.arc. */
/* clang-format off */
PARAMETER_SET(44, k = 4, l = 4, eta = 2, tau = 39, lambda = 128,
              gamma1 = 1 << 17, gamma2 = (Q - 1) / 88, omega = 80, arc = 17);
PARAMETER_SET(65, k = 6, l = 5, eta = 4, tau = 49, lambda = 192,
              gamma1 = 1 << 19, gamma2 = (Q - 1) / 32, omega = 55, arc = 18);
PARAMETER_SET(87, k = 8, l = 7, eta = 2, tau = 60, lambda = 256,
              gamma1 = 1 << 19, gamma2 = (Q - 1) / 32, omega = 75, arc = 19);
/* clang-format on */
