#include "algorithm.h"

#define NIST_SIGNATURE(arc) {0x30, 11, 6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 3, arc}

/*
 * To take a public name is to own all its uses. So a group that OpenSSL 3.0 lacks has a private
 * name, which leaves alone what later versions have built in.
 */
const algorithm algorithms[ALGORITHMS] = {
    [X25519_MLKEM768] = {"gezi-X25519MLKEM768", &gezi_x25519_ml_kem_768, NULL, 768, 192, 3,
                         "X25519MLKEM768", .tls_id = 0x11EC},
    [SM2_MLKEM768] = {"gezi-curveSM2MLKEM768", &gezi_sm2_ml_kem_768, NULL, 768, 192, 3,
                      "curveSM2MLKEM768", .tls_id = 0x11EE},
    [MLKEM512] = {"gezi-MLKEM512", &gezi_ml_kem_512, NULL, 512, 128, 1, "MLKEM512",
                  .tls_id = 0x0200},
    [MLKEM768] = {"gezi-MLKEM768", &gezi_ml_kem_768, NULL, 768, 192, 3, "MLKEM768",
                  .tls_id = 0x0201},
    [MLKEM1024] = {"gezi-MLKEM1024", &gezi_ml_kem_1024, NULL, 1024, 256, 5, "MLKEM1024",
                   .tls_id = 0x0202},
    [X25519] = {"X25519", NULL, NULL, 253, 128, 0, "x25519", .tls_id = 0x001D},
    [CURVE_SM2] = {"gezi-curveSM2", NULL, &gezi_sm2, 256, 128, 0, "curveSM2", .tls_id = 0x0029},
    [ED25519] = {"ED25519", NULL, &gezi_ed25519, 256, 128, 0,
                 .identifier = {0x30, 5, 6, 3, 0x2B, 0x65, 0x70}},
    [SM2] = {"SM2",
             NULL,
             &gezi_sm2,
             256,
             128,
             0,
             NULL,
             "sm2sig_sm3",
             0x0708,
             {0x30, 10, 6, 8, 0x2A, 0x81, 0x1C, 0xCF, 0x55, 1, 0x83, 0x75}},
    [ML_DSA_44] = {"ML-DSA-44", NULL, &gezi_ml_dsa_44, 8 * GEZI_ML_DSA_44_PK_BYTES, 128, 2, NULL,
                   "mldsa44", 0x0904, NIST_SIGNATURE(17)},
    [ML_DSA_65] = {"ML-DSA-65", NULL, &gezi_ml_dsa_65, 8 * GEZI_ML_DSA_65_PK_BYTES, 192, 3, NULL,
                   "mldsa65", 0x0905, NIST_SIGNATURE(18)},
    [ML_DSA_87] = {"ML-DSA-87", NULL, &gezi_ml_dsa_87, 8 * GEZI_ML_DSA_87_PK_BYTES, 256, 5, NULL,
                   "mldsa87", 0x0906, NIST_SIGNATURE(19)},
};

size_t public_len(const algorithm *which)
{
    return which->kem ? which->kem->pk_len : which->keys ? which->keys->pk_len : GEZI_X25519_BYTES;
}

size_t private_len(const algorithm *which)
{
    return which->kem ? which->kem->sk_len : which->keys ? which->keys->sk_len : GEZI_X25519_BYTES;
}

size_t output_len(const algorithm *which)
{
    enum { SM2_DER_SIGNATURE = 72, SHARED_SECRET = 32 };

    if (which->group != NULL) {
        return which->kem ? which->kem->ct_len : SHARED_SECRET;
    }
    return IS(which, SM2) ? SM2_DER_SIGNATURE : which->keys->signature_len;
}

enum { BATCH = 8 }; /* fills the vector lanes */

static gezi_status generate_batch(const algorithm *which, uint8_t *pairs, size_t count)
{
    const size_t pk_len = public_len(which), sk_len = private_len(which);
    gezi_kem_keygen_item kems[BATCH];
    gezi_sig_keygen_item sigs[BATCH];
    gezi_x25519_public_item points[BATCH];

    for (size_t i = 0; i < count; i++) {
        uint8_t *const pk = pairs + i * (pk_len + sk_len), *const sk = pk + pk_len;

        kems[i] = (gezi_kem_keygen_item){pk, pk_len, sk, sk_len, .coins = NULL};
        sigs[i] = (gezi_sig_keygen_item){pk, pk_len, sk, sk_len, .coins = NULL};
        points[i] = (gezi_x25519_public_item){pk, .sk = sk};
    }
    if (which->kem != NULL) {
        return gezi_kem_keygen_batch(which->kem, kems, count);
    }
    if (which->keys != NULL) {
        return gezi_sig_keygen_batch(which->keys, sigs, count);
    }
    /* One system call covers all the private keys; the public ones then overwrite the rest. */
    const gezi_status status = gezi_random(pairs, count * (pk_len + sk_len));

    return status != GEZI_OK ? status : gezi_x25519_public_batch(points, count);
}

gezi_status generate_pairs(const algorithm *which, uint8_t *pairs, size_t count)
{
    const size_t pair_len = public_len(which) + private_len(which);
    gezi_status status = GEZI_OK;

    for (size_t done = 0; done < count && status == GEZI_OK; done += BATCH) {
        status = generate_batch(which, pairs + done * pair_len,
                                count - done < BATCH ? count - done : BATCH);
    }
    if (status != GEZI_OK) {
        gezi_wipe(pairs, count * pair_len);
    }
    return status;
}
