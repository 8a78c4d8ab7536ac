/*
 * The Fujisaki-Okamoto transform of Aigis-enc and Saber, which makes a KEM of an inner encryption.
 * Unlike ML-KEM's, it hashes the ciphertext into the shared secret. This header is what a scheme
 * supplies; transform.c has the algorithms.
 *
 * A public key ends with rho, the seed of its matrix. A private key is the inner secret, the public
 * key, h = H(pk) and the rejection value z.
 */
#pragma once

#include "schemes/lattice/output.h"
#include "schemes/lattice/research.h"

/* The length of each seed and hash. */
enum { GEZI_FO_SEED = 32 };

/* A public key, as the inner encryption sees it. */
typedef struct {
    enum {
        GEZI_FO_NEW_KEY,     /* being generated, so there is only rho */
        GEZI_FO_ENCODED_KEY, /* `bytes` is pk */
        GEZI_FO_PREPARED_KEY /* `bytes` is what `prepare` wrote, and there is no rho or workspace */
    } form;
    const uint8_t *rho, *bytes;
    void *workspace; /* for the matrix; GEZI_ALIGNED, of matrix_workspace bytes */
} gezi_fo_key;

/* The inner encryption. Its parameter sets begin with a gezi_fo_params. */
typedef struct {
    /* Starts to derive the 64 bytes of rho || sigma from the coins of key generation. */
    void (*start_seeds)(gezi_call *call, gezi_task *task, uint8_t *seeds, const uint8_t *coins);

    /* Starts to expand rho. One of keygen, encrypt and prepare must follow. */
    size_t (*matrix_workspace)(const void *params);
    void (*start_matrix)(gezi_call *call, const gezi_fo_key *key);

    /*
     * Writes pk, except for rho, and the inner secret. The pk_len bytes after the secret are not
     * yet in use, and may serve as temporary memory.
     */
    void (*keygen)(gezi_call *call, gezi_output *pk, uint8_t *secret, const gezi_fo_key *key,
                   const uint8_t *sigma);
    void (*encrypt)(gezi_call *call, gezi_output *ct, const gezi_fo_key *key, const uint8_t *m,
                    const uint8_t *coins);

    /* Both return whether the secret is in range. That verdict is still secret. */
    bool (*decrypt)(gezi_call *call, uint8_t *m, const uint8_t *secret, const uint8_t *ct);
    bool (*check_secret)(gezi_call *call, const uint8_t *secret);

    /* Writes the prepared_len bytes of a decoded public key. */
    void (*prepare)(gezi_call *call, void *out, const gezi_fo_key *key);

    /* Whether the variant is Saber's, with a pre-key K, or else Aigis-enc's. */
    bool has_pre_key;
    /* How many matrices of a batch are expanded at once, to fill the Keccak lanes. */
    size_t matrices_together;
} gezi_fo_encryption;

/*
 * Starts H, if the output has 32 bytes, or else G. The request names SHA3-256 or SHA3-512, which is
 * what gezi_task_start computes. Another function ignores that mode.
 */
typedef void gezi_fo_hash(gezi_call *call, gezi_task *task, const gezi_hash_request *request);

typedef struct {
    const gezi_fo_encryption *inner;
    gezi_fo_hash *hash;
    bool hash_is_sha3; /* and so can absorb a key or ciphertext while that is being written */
    size_t pk_len, ct_len, secret_len;
    size_t seed_len; /* of the coins of key generation, which end with z */
    size_t prepared_len;
} gezi_fo_params;

/* A prepared key. In a private one, the inner secret follows what `prepare` wrote. */
typedef struct {
    uint8_t h[GEZI_FO_SEED];
    uint8_t z[GEZI_FO_SEED]; /* unused in a public key */
    uint8_t decoded[];
} gezi_fo_prepared_key;

#define GEZI_FO_PREPARED_SIZE(len) (sizeof(gezi_fo_prepared_key) + (len))

extern gezi_kem_function *const gezi_fo_functions[GEZI_KEM_OPERATIONS];
