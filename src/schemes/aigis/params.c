/* The parameter sets of Aigis-enc. Each exists with both symmetric layers. */
#include "schemes/aigis/params.h"

#include "kernels/ring16.h"
#include "schemes/lattice/row.h"

#include <gezi/aigis_enc.h>

#define SECRET_LEN(k) (GEZI_Q7681_BYTES * (k))
#define PREPARED_LEN(k) (sizeof(gezi_ntt16) * (k) * ((k) + 1))
#define PUBLIC_SIZE(k) GEZI_FO_PREPARED_SIZE(PREPARED_LEN(k))
#define PRIVATE_SIZE(k) (PUBLIC_SIZE(k) + SECRET_LEN(k))

#define CHECK_SET(SIZES, K, ETA_S, ETA_E, D_T, D_U, D_V)                                           \
    _Static_assert(GEZI_IS_WITHIN(K, 2, GEZI_MAX_DOT_LENGTH), "k is beyond the dot kernel");       \
    _Static_assert(GEZI_CAN_SAMPLE(ETA_S) && GEZI_CAN_SAMPLE(ETA_E),                               \
                   "no kernel samples that eta");                                                  \
    _Static_assert(GEZI_IS_WITHIN(D_T, 1, GEZI_MAX_COMPRESSED_BITS) &&                             \
                       GEZI_IS_WITHIN(D_U, 1, GEZI_MAX_COMPRESSED_BITS) &&                         \
                       GEZI_IS_WITHIN(D_V, 1, GEZI_MAX_COMPRESSED_BITS),                           \
                   "no kernel compresses to that width");                                          \
    _Static_assert(GEZI_DECRYPTS_RELIABLY(AIGIS_Q, K, ETA_S, GEZI_ERROR_X12(ETA_E, AIGIS_Q, D_T),  \
                                          GEZI_ERROR_X12(ETA_E, AIGIS_Q, D_U), D_V),               \
                   "decryption would fail too often");                                             \
    _Static_assert(SIZES##_CT_BYTES == 32 * ((K) * (D_U) + (D_V)),                                 \
                   "CT_BYTES does not fit the row");                                               \
    GEZI_CHECK_KEY_SIZES(SIZES, 32 * (K) * (D_T) + 32, SECRET_LEN(K) + SIZES##_PK_BYTES + 64,      \
                         PUBLIC_SIZE(K), PRIVATE_SIZE(K))

#define DEFINE_SET(symbol, text, SIZES, row, ARC, HASH, IS_SHA3, LAYER)                            \
    static const aigis_params symbol##_params = {                                                  \
        .fo = {.inner = &gezi_aigis_encryption,                                                    \
               .hash = (HASH),                                                                     \
               .hash_is_sha3 = (IS_SHA3),                                                          \
               .pk_len = SIZES##_PK_BYTES,                                                         \
               .ct_len = SIZES##_CT_BYTES,                                                         \
               .secret_len = SECRET_LEN(GEZI_FIELD(row, k)),                                       \
               .seed_len = GEZI_AIGIS_ENC_SEED_BYTES,                                              \
               .prepared_len = PREPARED_LEN(GEZI_FIELD(row, k))},                                  \
        .layer = &(LAYER),                                                                         \
        .k = GEZI_FIELD(row, k),                                                                   \
        .eta_s = GEZI_FIELD(row, eta_s),                                                           \
        .eta_e = GEZI_FIELD(row, eta_e),                                                           \
        .d_t = GEZI_FIELD(row, d_t),                                                               \
        .d_u = GEZI_FIELD(row, d_u),                                                               \
        .d_v = GEZI_FIELD(row, d_v)};                                                              \
    const gezi_kem gezi_##symbol =                                                                 \
        GEZI_RESEARCH_KEM(text, SIZES, GEZI_AIGIS_ENC_SEED_BYTES, GEZI_ARC_AIGIS_ENC, ARC,         \
                          .functions = gezi_fo_functions, .params = &symbol##_params,              \
                          .public_size = PUBLIC_SIZE(GEZI_FIELD(row, k)),                          \
                          .private_size = PRIVATE_SIZE(GEZI_FIELD(row, k)))

#define PARAMETER_SET(set, ...)                                                                    \
    GEZI_ROW(row##set, __VA_ARGS__);                                                               \
    CHECK_SET(GEZI_AIGIS_ENC_##set, GEZI_FIELD(row##set, k), GEZI_FIELD(row##set, eta_s),          \
              GEZI_FIELD(row##set, eta_e), GEZI_FIELD(row##set, d_t), GEZI_FIELD(row##set, d_u),   \
              GEZI_FIELD(row##set, d_v));                                                          \
    DEFINE_SET(aigis_enc_##set, "Aigis-enc-" #set, GEZI_AIGIS_ENC_##set, row##set,                 \
               GEZI_FIELD(row##set, arc), gezi_task_start, true, gezi_aigis_shake);                \
    DEFINE_SET(aigis_enc_##set##_sm3, "Aigis-enc-" #set "-SM3", GEZI_AIGIS_ENC_##set, row##set,    \
               GEZI_FIELD(row##set, sm3_arc), gezi_aigis_sm3_hash, false, gezi_aigis_sm3)

/* The arcs end the object identifiers of lattice/research.h, and no two may be equal. */
PARAMETER_SET(1, k = 2, eta_s = 4, eta_e = 8, d_t = 10, d_u = 10, d_v = 3, arc = 1, sm3_arc = 5);
PARAMETER_SET(2, k = 3, eta_s = 1, eta_e = 4, d_t = 9, d_u = 9, d_v = 4, arc = 2, sm3_arc = 6);
PARAMETER_SET(3, k = 3, eta_s = 2, eta_e = 4, d_t = 10, d_u = 10, d_v = 3, arc = 3, sm3_arc = 7);
PARAMETER_SET(4, k = 4, eta_s = 3, eta_e = 8, d_t = 11, d_u = 11, d_v = 5, arc = 4, sm3_arc = 8);
