/* FIPS 203, Algorithms 16 to 18. The comments give the standard's line numbers. */
#include "schemes/ml_kem/ml_kem.h"

/* ---- The hashes of section 4.1 ---- */

/* Algorithm 13, line 1: (rho, sigma) = G(d || k) */
void gezi_ml_kem_start_seeds(gezi_call *call, ml_kem_seeds *seeds, const uint8_t *d)
{
    const ml_kem_params *const params = call->params;
    uint8_t d_and_k[ML_KEM_SEED + 1];

    memcpy(d_and_k, d, ML_KEM_SEED);
    d_and_k[ML_KEM_SEED] = params->k;
    gezi_task_start(call, &seeds->task,
                    &(gezi_hash_request){GEZI_SHA3_512, .prefix = d_and_k,
                                         .prefix_len = sizeof d_and_k, .out = seeds->digest,
                                         .out_len = sizeof seeds->digest});
}

GEZI_INLINE gezi_hash_request h_of(gezi_call *call, uint8_t *out, const uint8_t *ek,
                                   ml_kem_pace pace)
{
    return (gezi_hash_request){.mode = GEZI_SHA3_256,
                               .is_urgent = pace == ML_KEM_URGENT,
                               .message = ek,
                               .message_len = ml_kem_ek_len(call->params),
                               .out = out,
                               .out_len = ML_KEM_SEED};
}

/* H(ek), for Algorithm 17, line 1, and for the hash check of section 7.3 */
void gezi_ml_kem_start_h(gezi_call *call, ml_kem_hash *h, const uint8_t *ek, ml_kem_pace pace)
{
    const gezi_hash_request request = h_of(call, h->digest, ek, pace);

    gezi_task_start(call, &h->task, &request);
}

/* Algorithm 18, line 7: K_bar = J(z || c) */
void gezi_ml_kem_start_j(gezi_call *call, ml_kem_hash *k_bar, const uint8_t *z, const uint8_t *c,
                         ml_kem_pace pace)
{
    gezi_task_start(call, &k_bar->task,
                    &(gezi_hash_request){GEZI_SHAKE256, .is_urgent = pace == ML_KEM_URGENT,
                                         .prefix = z, .prefix_len = ML_KEM_SEED, .message = c,
                                         .message_len = ml_kem_c_len(call->params),
                                         .out = k_bar->digest, .out_len = ML_KEM_SEED});
}

/* Writes the 64 bytes of G(m || h). */
static GEZI_NOINLINE void hash_g(gezi_call *call, uint8_t *out, const uint8_t *m, const uint8_t *h)
{
    gezi_task task;

    gezi_task_start(call, &task,
                    &(gezi_hash_request){GEZI_SHA3_512, .prefix = m, .prefix_len = ML_KEM_SEED,
                                         .message = h, .message_len = ML_KEM_SEED, .out = out,
                                         .out_len = 2 * ML_KEM_SEED});
    gezi_task_await(call, &task);
}

/* ---- Algorithm 16: ML-KEM.KeyGen_internal ---- */

void gezi_ml_kem_keygen_internal(gezi_call *call, uint8_t *ek, uint8_t *dk, ml_kem_seeds *seeds,
                                 const uint8_t *z, ml_kem_pace pace)
{
    const size_t ek_len = ml_kem_ek_len(call->params);
    uint8_t *const ek_in_dk = dk + ml_kem_vector_len(call->params), *const h = ek_in_dk + ek_len;
    const uint8_t *const rho = seeds->digest, *const sigma = seeds->digest + ML_KEM_SEED;

    gezi_task_await(call, &seeds->task);
    gezi_declassify(rho, ML_KEM_SEED); /* it ships in ek */

    /* The task is free again. It now hashes ek, starting as soon as the first part is written. */
    const gezi_hash_request h_of_ek = h_of(call, h, ek, pace);
    gezi_output ek_pke = gezi_output_hashed(ek, &seeds->task);
    gezi_task_open(&seeds->task, h_of_ek.mode, h_of_ek.is_urgent);

    /* 1: (ek_PKE, dk_PKE) = K-PKE.KeyGen(d). 2: ek = ek_PKE */
    gezi_k_pke_keygen(call, &ek_pke, dk, rho, sigma);

    /* 3, 4: dk = dk_PKE || ek || H(ek) || z */
    memcpy(ek_in_dk, ek, ek_len);
    gezi_task_close(call, &seeds->task, &h_of_ek);
    memcpy(h + ML_KEM_SEED, z, ML_KEM_SEED);
}

/* ---- Algorithm 17: ML-KEM.Encaps_internal ---- */

void gezi_ml_kem_encaps_internal(gezi_call *call, uint8_t *shared_key, uint8_t *c,
                                 const k_pke_encryption_key *ek, const uint8_t *h, const uint8_t *m)
{
    uint8_t k_and_r[2 * ML_KEM_SEED];
    gezi_output ciphertext = gezi_output_written(c);

    /* 1: (K, r) = G(m || H(ek)), where gezi_ml_kem_start_h has computed h = H(ek) */
    hash_g(call, k_and_r, m, h);

    /* 2: c = K-PKE.Encrypt(ek, m, r) */
    gezi_k_pke_encrypt(call, &ciphertext, ek, m, k_and_r + ML_KEM_SEED);

    /* 3: return (K, c) */
    memcpy(shared_key, k_and_r, ML_KEM_SEED);
}

/* ---- Algorithm 18: ML-KEM.Decaps_internal ---- */

ml_kem_dk_parts gezi_ml_kem_split_dk(const ml_kem_params *params, const uint8_t *dk)
{
    const size_t k = params->k;

    /* 1-4 */
    return (ml_kem_dk_parts){
        .dk_pke = dk, .ek_pke = dk + 384 * k, .h = dk + 768 * k + 32, .z = dk + 768 * k + 64};
}

void gezi_ml_kem_decaps_internal(gezi_call *call, uint8_t *shared_key,
                                 const ml_kem_decapsulation_key *dk, const uint8_t *c,
                                 ml_kem_hash *k_bar)
{
    uint8_t m[ML_KEM_SEED], k_and_r[2 * ML_KEM_SEED];

    /* 5: m' = K-PKE.Decrypt(dk_PKE, c) */
    gezi_k_pke_decrypt(call, m, &dk->dk_pke, c);

    /* 6: (K', r') = G(m' || h) */
    hash_g(call, k_and_r, m, dk->h);

    /* 8: c' = K-PKE.Encrypt(ek_PKE, m', r'), which is compared with c as it is made */
    gezi_output c_prime = gezi_output_compared(c);
    gezi_k_pke_encrypt(call, &c_prime, &dk->ek_pke, m, k_and_r + ML_KEM_SEED);

    /* 7: K_bar = J(z || c), which has been running since gezi_ml_kem_start_j */
    gezi_task_await(call, &k_bar->task);

    /* 9-11: implicit rejection. If c != c', then K' = K_bar. Nothing may show which it was. */
    gezi_ct_copy_if(k_and_r, k_bar->digest, ML_KEM_SEED, c_prime.mismatch);

    /* 12: return K' */
    memcpy(shared_key, k_and_r, ML_KEM_SEED);
}
