/*
 * The three hashes of verification, each of which needs the one before:
 *
 *   tr = H(pk, 64), then mu = H(tr || M', 64), then c~' = H(mu || w1Encode(w1'), lambda / 4)
 *
 * They take turns on one stream, in a Keccak lane beside the matrix. Elements of w1' that are ready
 * before the last hash has begun wait in a workspace.
 */
#pragma once

#include "schemes/ml_dsa/hashes.h"

typedef struct {
    GEZI_ALIGNED gezi_stream stream;
    enum { ML_DSA_MAKING_TR, ML_DSA_MAKING_MU, ML_DSA_MAKING_C_TILDE } stage;
    uint8_t digest[ML_DSA_HASH]; /* the result of each stage in turn */
    const gezi_sig_message *message;
    uint8_t *w1;         /* the workspace */
    size_t written, fed; /* how many of its bytes hold w1', and have gone to the stream */
} ml_dsa_hash_chain;

size_t gezi_ml_dsa_chain_workspace(const ml_dsa_params *params);

void gezi_ml_dsa_chain_from_pk(gezi_call *call, ml_dsa_hash_chain *chain, uint8_t *workspace,
                               const uint8_t *pk, const gezi_sig_message *message);
void gezi_ml_dsa_chain_from_tr(gezi_call *call, ml_dsa_hash_chain *chain, uint8_t *workspace,
                               const uint8_t *tr, const gezi_sig_message *message);

/* Where to pack the next element of w1'. */
GEZI_INLINE uint8_t *ml_dsa_chain_place(const ml_dsa_hash_chain *chain)
{
    return chain->w1 + chain->written;
}

/* Accepts the element that has been packed there. */
void gezi_ml_dsa_chain_accept(gezi_call *call, ml_dsa_hash_chain *chain);

/* Returns c~'. */
const uint8_t *gezi_ml_dsa_chain_finish(gezi_call *call, ml_dsa_hash_chain *chain);
