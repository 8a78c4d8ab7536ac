#include "schemes/hybrid/hybrid.h"
#include "schemes/x25519/x25519.h"

static void derive_key(uint8_t sk[32], const uint8_t coins[32])
{
    memcpy(sk, coins, 32);
}

static void multiply(uint8_t *const out[], const uint8_t *const keys[],
                     const uint8_t *const peers[], gezi_kem_job *jobs, size_t count,
                     gezi_stack_mark *mark)
{
    (void)jobs;
    gezi_x25519_multiply(out, keys, peers, count, mark);
}

static void multiply_refusing_zero(uint8_t *const out[], const uint8_t *const keys[],
                                   const uint8_t *const peers[], gezi_kem_job *jobs, size_t count,
                                   gezi_stack_mark *mark)
{
    gezi_x25519_multiply(out, keys, peers, count, mark);
    for (size_t n = 0; peers != NULL && n < count; n++) {
        jobs[n].status = gezi_x25519_is_zero(out[n]) ? GEZI_ERR_PUBLIC_KEY : jobs[n].status;
    }
}

static const gezi_hybrid_curve x_wing = {32, false, true, derive_key, multiply};
static const gezi_hybrid_curve tls = {32, false, false, derive_key, multiply_refusing_zero};

/* The object identifier is 1.3.6.1.4.1.62253.25722. */
const gezi_kem gezi_x_wing = {
    .name = "X-Wing",
    .standing = "draft",
    .pk_len = GEZI_X_WING_PK_BYTES,
    .sk_len = GEZI_X_WING_SK_BYTES,
    .ct_len = GEZI_X_WING_CT_BYTES,
    .ss_len = GEZI_X_WING_SS_BYTES,
    .seed_len = GEZI_X_WING_SK_BYTES,
    .coins_len = GEZI_X_WING_COINS_BYTES,
    .scheme =
        GEZI_HYBRID_SCHEME(&x_wing, GEZI_KEY_FILE_FORM(GEZI_PRIVATE_BARE, 0x2B, 0x06, 0x01, 0x04,
                                                       0x01, 0x83, 0xE6, 0x2D, 0x81, 0xC8, 0x7A)),
};

const gezi_kem gezi_x25519_ml_kem_768 = {
    .name = "X25519MLKEM768",
    .standing = "TLS only",
    .pk_len = GEZI_X25519_ML_KEM_768_PK_BYTES,
    .sk_len = GEZI_X25519_ML_KEM_768_SK_BYTES,
    .ct_len = GEZI_X25519_ML_KEM_768_CT_BYTES,
    .ss_len = GEZI_X25519_ML_KEM_768_SS_BYTES,
    .seed_len = GEZI_X25519_ML_KEM_768_SEED_BYTES,
    .coins_len = GEZI_X25519_ML_KEM_768_COINS_BYTES,
    .scheme = GEZI_HYBRID_SCHEME(&tls, {0}),
};
