/*
 * The KEMs CTRU and CNTR. Each of their hashes waits for the one before, so a lone job fills only
 * one Keccak lane. Each algorithm is therefore a function that runs in phases, and jobs.c takes a
 * whole batch through each phase before the next.
 */
#pragma once

#include "schemes/ctru/pke.h"
#include "schemes/kem.h"

enum {
    CTRU_SEED = 32,
    CTRU_ID = 33 /* only this many bytes from the start of a public key enter the hashes */
};

typedef enum {
    CTRU_GET_MESSAGE,
    CTRU_HASH_MESSAGE,
    CTRU_EXPAND_SEED, /* from this phase on, the state has a buffer for noise */
    CTRU_MULTIPLY,
    CTRU_FINISH
} ctru_phase;

/* What one job keeps between phases. */
typedef struct {
    gezi_task task; /* for each of the algorithm's hashes in turn */
    gezi_task rejection_task;
    gezi_kem_job *job;
    ctru_key key;
    const uint8_t *id, *z;
    uint8_t *noise;
    size_t noise_len;
    uint32_t mismatch; /* all ones if the ciphertext is rejected. It is secret */
    uint8_t m[GEZI_MAX_PARTS * GEZI_E8_MESSAGE_BYTES];
    uint8_t key_and_seed[2 * CTRU_SEED];
    uint8_t rejection_key[CTRU_SEED];
} ctru_state;

typedef void ctru_algorithm(gezi_call *call, ctru_state *state, ctru_phase phase);

ctru_algorithm gezi_ctru_kem_encaps, gezi_ctru_kem_decaps;

/* Key generation has only one hash to start. `noise` holds two elements' worth. */
void gezi_ctru_kem_start_keygen(gezi_call *call, gezi_task *task, uint8_t *noise, const uint8_t *d);
void gezi_ctru_kem_keygen(gezi_call *call, gezi_task *task, uint8_t *noise,
                          const gezi_kem_job *job);
