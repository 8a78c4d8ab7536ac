/*
 * The internal algorithms of ML-KEM (FIPS 203, section 6).
 *
 * H(ek) and J(z || c) are long chains of permutations. They cost almost nothing if they run in the
 * Keccak lanes that the matrix and the noise leave free, so a caller starts the hashes that depend
 * only on its inputs, for a whole batch, before it calls the first algorithm.
 */
#pragma once

#include "schemes/ml_kem/k_pke.h"

/* A hash that has been started. Its digest is valid once the task has been awaited. */
typedef struct {
    gezi_task task;
    uint8_t digest[ML_KEM_SEED];
} ml_kem_hash;

/* The same for the two halves of G. */
typedef struct {
    gezi_task task;
    uint8_t digest[2 * ML_KEM_SEED];
} ml_kem_seeds;

/* Whether a hash gets a lane in every permutation, or only lanes that nothing else needs. */
typedef enum { ML_KEM_URGENT, ML_KEM_IN_SPARE_LANES } ml_kem_pace;

/* G(d || k), which is rho || sigma. */
void gezi_ml_kem_start_seeds(gezi_call *call, ml_kem_seeds *seeds, const uint8_t *d);

/* H(ek). */
void gezi_ml_kem_start_h(gezi_call *call, ml_kem_hash *h, const uint8_t *ek, ml_kem_pace pace);

/* J(z || c), which is K_bar. */
void gezi_ml_kem_start_j(gezi_call *call, ml_kem_hash *k_bar, const uint8_t *z, const uint8_t *c,
                         ml_kem_pace pace);

/* The parts of a decapsulation key. */
typedef struct {
    const uint8_t *dk_pke, *ek_pke, *h, *z;
} ml_kem_dk_parts;

ml_kem_dk_parts gezi_ml_kem_split_dk(const ml_kem_params *params, const uint8_t *dk);

/* Algorithm 16. It leaves H(ek) running in seeds->task: dk is complete once that is awaited. */
void gezi_ml_kem_keygen_internal(gezi_call *call, uint8_t *ek, uint8_t *dk, ml_kem_seeds *seeds,
                                 const uint8_t *z, ml_kem_pace pace);

/* Algorithm 17, where h is H(ek). */
void gezi_ml_kem_encaps_internal(gezi_call *call, uint8_t *shared_key, uint8_t *c,
                                 const k_pke_encryption_key *ek, const uint8_t *h,
                                 const uint8_t *m);

/* dk in decoded form. z is not here, since it has gone into K_bar. */
typedef struct {
    k_pke_decryption_key dk_pke;
    k_pke_encryption_key ek_pke;
    const uint8_t *h;
} ml_kem_decapsulation_key;

/* Algorithm 18. */
void gezi_ml_kem_decaps_internal(gezi_call *call, uint8_t *shared_key,
                                 const ml_kem_decapsulation_key *dk, const uint8_t *c,
                                 ml_kem_hash *k_bar);
