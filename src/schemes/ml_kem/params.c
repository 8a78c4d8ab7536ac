/* The parameter sets of ML-KEM. */
#include "schemes/lattice/row.h"
#include "schemes/ml_kem/jobs.h"

#include <gezi/ml_kem.h>

#define DEFINE_SET(set, ARC, K, ETA1, ETA2, DU, DV)                                                \
    _Static_assert(GEZI_IS_WITHIN(K, 2, GEZI_MAX_DOT_LENGTH), "k is beyond the dot kernel");       \
    _Static_assert(GEZI_CAN_SAMPLE(ETA1) && GEZI_CAN_SAMPLE(ETA2), "no kernel samples that eta");  \
    _Static_assert(GEZI_IS_WITHIN(DU, 1, GEZI_MAX_COMPRESSED_BITS) &&                              \
                       GEZI_IS_WITHIN(DV, 1, GEZI_MAX_COMPRESSED_BITS),                            \
                   "no kernel compresses to that width");                                          \
    _Static_assert(GEZI_DECRYPTS_RELIABLY(ML_KEM_Q, K, ETA1, GEZI_ERROR_X12(ETA1, ML_KEM_Q, 12),   \
                                          GEZI_ERROR_X12(ETA2, ML_KEM_Q, DU), DV),                 \
                   "decryption would fail too often");                                             \
    _Static_assert(GEZI_ML_KEM_##set##_CT_BYTES == 32 * ((DU) * (K) + (DV)),                       \
                   "CT_BYTES does not fit the row");                                               \
    GEZI_CHECK_KEY_SIZES(GEZI_ML_KEM_##set, 384 * (K) + 32, 768 * (K) + 96,                        \
                         ML_KEM_PREPARED_PUBLIC(K), ML_KEM_PREPARED_PRIVATE(K));                   \
    const gezi_kem gezi_ml_kem_##set = {                                                           \
        .name = "ML-KEM-" #set,                                                                    \
        .standing = "standard",                                                                    \
        .pk_len = GEZI_ML_KEM_##set##_PK_BYTES,                                                    \
        .sk_len = GEZI_ML_KEM_##set##_SK_BYTES,                                                    \
        .ct_len = GEZI_ML_KEM_##set##_CT_BYTES,                                                    \
        .ss_len = GEZI_ML_KEM_SS_BYTES,                                                            \
        .seed_len = GEZI_ML_KEM_SEED_BYTES,                                                        \
        .coins_len = GEZI_ML_KEM_COINS_BYTES,                                                      \
        .scheme = &(const struct gezi_kem_scheme){                                                 \
            .functions = gezi_ml_kem_functions,                                                    \
            .params =                                                                              \
                &(const ml_kem_params){                                                            \
                    .k = (K), .eta1 = (ETA1), .eta2 = (ETA2), .du = (DU), .dv = (DV)},             \
            .public_size = ML_KEM_PREPARED_PUBLIC(K),                                              \
            .private_size = ML_KEM_PREPARED_PRIVATE(K),                                            \
            .file = GEZI_KEY_FILE_FORM(GEZI_PRIVATE_CHOICE, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03,    \
                                       0x04, 0x04, ARC),                                           \
        }}

#define PARAMETER_SET(set, ...)                                                                    \
    GEZI_ROW(row##set, __VA_ARGS__);                                                               \
    DEFINE_SET(set, GEZI_FIELD(row##set, arc), GEZI_FIELD(row##set, k),                            \
               GEZI_FIELD(row##set, eta1), GEZI_FIELD(row##set, eta2), GEZI_FIELD(row##set, du),   \
               GEZI_FIELD(row##set, dv))

/* FIPS 203, Table 2. The object identifier is 2.16.840.1.101.3.4.4.arc. */
PARAMETER_SET(512, k = 2, eta1 = 3, eta2 = 2, du = 10, dv = 4, arc = 1);
PARAMETER_SET(768, k = 3, eta1 = 2, eta2 = 2, du = 10, dv = 4, arc = 2);
PARAMETER_SET(1024, k = 4, eta1 = 2, eta2 = 2, du = 11, dv = 5, arc = 3);
