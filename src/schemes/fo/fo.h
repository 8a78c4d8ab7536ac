/*
 * The Fujisaki-Okamoto transform of Aigis-enc and Saber, which hashes the ciphertext into the
 * secret. A scheme supplies its inner encryption. A public key ends with rho, the seed of its
 * matrix, and a private key is the inner secret, the public key, h = H(pk) and the rejection value
 * z.
 */
#pragma once

#include "hash/sponge.h"
#include "schemes/ct_sink.h"
#include "schemes/research.h"

/* The length of each seed and hash. */
enum { GEZI_FO_SEED = 32 };

typedef struct gezi_fo_params gezi_fo_params;

typedef struct {
    const gezi_fo_params *params;
    gezi_sponge sponge;
    gezi_stack_mark stack;
} gezi_fo_call;

/* A matrix, and where there is one the rest of its public key. */
typedef struct {
    const uint8_t *rho, *pk;
    gezi_stream *room;    /* in which the matrix is made ahead; NULL in the small profile */
    const void *prepared; /* or else all of it, as `prepare` left it */
} gezi_fo_key;

/*
 * Room for that many streams, with that many bytes behind them and a vector's overhang. The
 * reciprocal keeps divisions out of the library.
 */
#define GEZI_FO_ROOM(streams, len)                                                                 \
    ((streams) + ((len) + 63) * (65536 / sizeof(gezi_stream) + 1) / 65536 + 1)

/*
 * Asks for H, if out_len is 32, or G.
 * The input stays in place until the stream has been awaited.
 */
typedef void gezi_fo_hash(gezi_sponge *sponge, gezi_stream *stream, uint8_t *out, size_t out_len,
                          const uint8_t *in, size_t in_len);

gezi_fo_hash gezi_fo_sha3;

typedef struct {
    /* Asks for rho and sigma from the coins, as a hash does. */
    void (*derive_seeds)(gezi_fo_call *call, gezi_stream *stream, uint8_t *seeds,
                         const uint8_t *coins);
    /* Starts to fill the key's room. One of the next three must follow. */
    void (*start)(gezi_fo_call *call, const gezi_fo_key *key);
    /* It may work in the rest of the private key, which follows the secret. */
    void (*keygen)(gezi_fo_call *call, gezi_ct_sink *pk, uint8_t *secret, const gezi_fo_key *key,
                   const uint8_t *sigma);
    void (*prepare)(gezi_fo_call *call, void *out, const gezi_fo_key *key);
    void (*encrypt)(gezi_fo_call *call, gezi_ct_sink *sink, const gezi_fo_key *key,
                    const uint8_t *m, const uint8_t *coins);
    /* Returns whether the secret is in range. With no ciphertext it does only that. */
    bool (*decrypt)(gezi_fo_call *call, uint8_t *m, const uint8_t *secret, const uint8_t *ct);
    bool has_pre_key; /* G(m, h) gives a key and coins; or else H(m, h) gives coins, and m is the
                         key */
    size_t wave;      /* how many of a batch's matrices are worth making together */
} gezi_fo_encryption;

/* The first member of a scheme's own parameters. */
struct gezi_fo_params {
    const gezi_fo_encryption *inner;
    gezi_fo_hash *hash;
    size_t hash_stack; /* what that may use beyond the stack of a kernel */
    size_t pk_len, ct_len, secret_len, seed_len;
    size_t room, prepared_len; /* of a public key */
};

/* A prepared key is h, z, what `prepare` writes, and then in a private one the inner secret. */
#define GEZI_FO_FUNCTIONS_AND_SIZES(params, prepared_len, secret_len)                              \
    gezi_fo_functions, params, 2 * GEZI_FO_SEED + (prepared_len),                                  \
        2 * GEZI_FO_SEED + (prepared_len) + (secret_len)

extern gezi_kem_function *const gezi_fo_functions[GEZI_KEM_OPERATIONS];
