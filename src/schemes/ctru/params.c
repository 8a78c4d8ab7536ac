/* The parameter sets of CTRU and CNTR. */
#include "schemes/ctru/jobs.h"
#include "schemes/lattice/research.h"
#include "schemes/lattice/row.h"

#include <gezi/ctru.h>

/*
 * Decryption's error is g r + e f, with the rounding in e. A coefficient of a product has up to
 * 3 n / 2 terms, so this is twelve times its variance. The decoder corrects errors up to length
 * q / 2 in eight coefficients; at 128 variances, that is exceeded with a probability below 2^-75.
 */
#define ERROR_X12(N, ETA, Q2_BITS, ADDS_NOISE)                                                     \
    (3LL * (N) / 2 *                                                                               \
     (3 * (ETA) * (ETA) + 2 * (ETA) * GEZI_ERROR_X12((ADDS_NOISE) * (ETA), CTRU_Q, Q2_BITS)))

#define DEFINE_SET(symbol, text, SIZES, ARC, N, ETA, Q2_BITS, SECRET_BITS, ADDS_NOISE)             \
    _Static_assert((N) == 512 || (N) == 768 || (N) == 1024, "no kernel has that degree");          \
    _Static_assert(GEZI_CAN_SAMPLE(ETA), "no kernel samples that eta");                            \
    _Static_assert(GEZI_IS_WITHIN(Q2_BITS, 2, GEZI_MAX_COMPRESSED_BITS),                           \
                   "no kernel rounds to that width");                                              \
    _Static_assert(4 * (ETA) + 1 < 1 << (SECRET_BITS) && (SECRET_BITS) <= 13,                      \
                   "f does not fit secret_bits");                                                  \
    _Static_assert((3LL * (N) * (ETA) + 1) << ((Q2_BITS) - 1) < 7681LL * (CTRU_Q - 3) / 2,         \
                   "the product c f would not be exact");                                          \
    _Static_assert(3LL * CTRU_Q * CTRU_Q >= 128 * ERROR_X12(N, ETA, Q2_BITS, ADDS_NOISE),          \
                   "decryption would fail too often");                                             \
    _Static_assert(SIZES##_CT_BYTES == (N) / 8 * (Q2_BITS), "CT_BYTES does not fit the row");      \
    GEZI_CHECK_KEY_SIZES(SIZES, (N) / 8 * GEZI_TRINOMIAL_BITS,                                     \
                         (N) / 8 * (SECRET_BITS) + SIZES##_PK_BYTES + 32, CTRU_PREPARED_PUBLIC(N), \
                         CTRU_PREPARED_PRIVATE(N));                                                \
    static const ctru_params symbol##_params = {.parts = (N) / GEZI_N,                             \
                                                .eta = (ETA),                                      \
                                                .q2_bits = (Q2_BITS),                              \
                                                .secret_bits = (SECRET_BITS),                      \
                                                .adds_noise = (ADDS_NOISE)};                       \
    const gezi_kem gezi_##symbol = GEZI_RESEARCH_KEM(                                              \
        text, SIZES, GEZI_CTRU_SEED_BYTES, GEZI_ARC_CTRU, ARC, .functions = gezi_ctru_functions,   \
        .params = &symbol##_params, .public_size = CTRU_PREPARED_PUBLIC(N),                        \
        .private_size = CTRU_PREPARED_PRIVATE(N))

#define PARAMETER_SET(set, text, SIZES, ...)                                                       \
    GEZI_ROW(set, __VA_ARGS__);                                                                    \
    DEFINE_SET(set, text, SIZES, GEZI_FIELD(set, arc), GEZI_FIELD(set, n), GEZI_FIELD(set, eta),   \
               GEZI_FIELD(set, q2_bits), GEZI_FIELD(set, secret_bits),                             \
               GEZI_FIELD(set, adds_noise))

/* The arc ends the object identifier of lattice/research.h, and no two may be equal. */
/* clang-format off */
PARAMETER_SET(ctru_512, "CTRU-512", GEZI_CTRU_512, arc = 1,
              n = 512, eta = 3, q2_bits = 10, secret_bits = 4, adds_noise = true);
PARAMETER_SET(ctru_768, "CTRU-768", GEZI_CTRU_768, arc = 2,
              n = 768, eta = 2, q2_bits = 10, secret_bits = 4, adds_noise = true);
PARAMETER_SET(ctru_1024, "CTRU-1024", GEZI_CTRU_1024, arc = 3,
              n = 1024, eta = 2, q2_bits = 11, secret_bits = 4, adds_noise = true);
PARAMETER_SET(cntr_512, "CNTR-512", GEZI_CNTR_512, arc = 4,
              n = 512, eta = 5, q2_bits = 10, secret_bits = 5, adds_noise = false);
PARAMETER_SET(cntr_768, "CNTR-768", GEZI_CNTR_768, arc = 5,
              n = 768, eta = 3, q2_bits = 10, secret_bits = 4, adds_noise = false);
PARAMETER_SET(cntr_1024, "CNTR-1024", GEZI_CNTR_1024, arc = 6,
              n = 1024, eta = 2, q2_bits = 10, secret_bits = 4, adds_noise = false);
/* clang-format on */
