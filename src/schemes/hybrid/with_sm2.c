/* SM2 as the curve's half of a hybrid, and the TLS group curveSM2MLKEM768. */
#include "schemes/hybrid/hybrid.h"
#include "schemes/sm2/sm2.h"

static void load_keys(gezi_u256 *d, const uint8_t *const keys[], gezi_kem_job *jobs, size_t count)
{
    for (size_t n = 0; n < count; n++) {
        if (!gezi_sm2_load_key(&d[n], keys[n])) {
            jobs[n].status = GEZI_ERR_PRIVATE_KEY;
        }
    }
}

static void public_keys(uint8_t *const out[], const uint8_t *const keys[], gezi_kem_job *jobs,
                        size_t count, gezi_stack_mark *mark)
{
    gezi_u256 d[GEZI_KEM_GROUP] = {0};
    gezi_sm2_encoding products[GEZI_KEM_GROUP];

    load_keys(d, keys, jobs, count);
    gezi_sm2_base_products(products, d, count, mark);
    for (size_t n = 0; n < count; n++) {
        memcpy(out[n], products[n], sizeof products[n]);
    }
}

static void shared_secrets(uint8_t *const out[], const uint8_t *const keys[],
                           const uint8_t *const peers[], gezi_kem_job *jobs, size_t count,
                           gezi_stack_mark *mark)
{
    gezi_u256 d[GEZI_KEM_GROUP] = {0};
    gezi_sm2_affine points[GEZI_KEM_GROUP] = {0};
    gezi_sm2_encoding products[GEZI_KEM_GROUP];

    load_keys(d, keys, jobs, count);
    for (size_t n = 0; n < count; n++) {
        if (!gezi_sm2_load_point(&points[n], peers[n])) {
            /* The group is still multiplied as a whole, so a refused point becomes G. */
            jobs[n].status = GEZI_ERR_PUBLIC_KEY;
            points[n] = (gezi_sm2_affine){SM2_GX_TIMES_R, SM2_GY_TIMES_R};
        }
    }
    gezi_sm2_products(products, d, points, count, mark);
    for (size_t n = 0; n < count; n++) {
        memcpy(out[n], products[n] + 1, 32); /* x, which follows the byte 04 */
    }
}

static const gezi_hybrid_curve curve = {
    .point_len = GEZI_SM2_PK_BYTES,
    .comes_first = true,
    .derive_key = gezi_sm2_derive_key,
    .public_keys = public_keys,
    .shared_secrets = shared_secrets,
};

const gezi_kem gezi_sm2_ml_kem_768 = {
    .name = "curveSM2MLKEM768",
    .standing = "TLS only",
    .pk_len = GEZI_SM2_ML_KEM_768_PK_BYTES,
    .sk_len = GEZI_SM2_ML_KEM_768_SK_BYTES,
    .ct_len = GEZI_SM2_ML_KEM_768_CT_BYTES,
    .ss_len = GEZI_SM2_ML_KEM_768_SS_BYTES,
    .seed_len = GEZI_SM2_ML_KEM_768_SEED_BYTES,
    .coins_len = GEZI_SM2_ML_KEM_768_COINS_BYTES,
    .scheme = GEZI_HYBRID_SCHEME(gezi_hybrid_functions, &curve, {0}),
};
