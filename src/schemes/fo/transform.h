/*
 * The algorithms of the transform. Each is one function that runs in phases: a phase starts hashes,
 * and a later one awaits them. jobs.c takes a whole batch through each phase before the next, so
 * that the hashes of its jobs share Keccak lanes.
 */
#pragma once

#include "schemes/fo/fo.h"

typedef enum {
    GEZI_FO_HASH_INPUTS,
    GEZI_FO_OPEN_KEY, /* after this phase, rho is known */
    GEZI_FO_MULTIPLY, /* before this phase, the matrix has been started */
    GEZI_FO_FINISH    /* after this phase, the task is awaited once more */
} gezi_fo_phase;

/* What one job keeps between phases. */
typedef struct {
    gezi_task task;    /* for each of the algorithm's hashes in turn */
    gezi_task pk_task; /* computes H(pk), unless the key is new or prepared */
    gezi_kem_job *job;
    gezi_fo_key key;
    const uint8_t *secret, *z; /* of a private key */
    uint8_t m[GEZI_FO_SEED];
    uint8_t seeds[2 * GEZI_FO_SEED]; /* rho || sigma in key generation, and otherwise K || coins */
    uint8_t h_and_ct_hash[2 * GEZI_FO_SEED]; /* h || H(ct) */
} gezi_fo_state;

typedef void gezi_fo_algorithm(gezi_call *call, gezi_fo_state *state, gezi_fo_phase phase);

gezi_fo_algorithm gezi_fo_keygen, gezi_fo_encaps, gezi_fo_decaps;

/* Starts H(message). */
void gezi_fo_start_h(gezi_call *call, gezi_task *task, uint8_t *out, const uint8_t *message,
                     size_t len);
