/*
 * A number-theoretic transform for parameters chosen at run time, in planes. Write a(x) as the sum
 * of x^j a_j(x^d), for j below the block size d. Plane j is the full transform of a_j, so word i of
 * the d planes is a modulo x^d - gamma_i, and products need only kernels that treat words alike.
 */
#pragma once

#include "toolkit/mod.h"

enum { GEZI_MAX_BLOCK = 16 };

typedef struct {
    gezi_mod mod;
    const gezi_word_kernels *words;
    size_t block; /* the number of planes, each of twiddles.size words */
    uint64_t root;
    gezi_twiddles twiddles;
    const uint8_t *gammas;
} gezi_transform;

/* The size of its tables in bytes, which is a multiple of 64. */
size_t gezi_transform_tables_len(size_t size, size_t block, size_t word_len);

/* For a prime that is 1 modulo 2 size. */
void gezi_transform_init(gezi_transform *transform, const gezi_mod *mod, size_t size, size_t block,
                         uint8_t *tables);

/*
 * In these four, scratch must be as large as all the planes; it is unused if the block size is 1.
 * out may be in. gezi_planes_inverse overwrites its input.
 */
void gezi_planes_split(const gezi_transform *transform, uint8_t *out, const uint8_t *in,
                       uint8_t *scratch);
void gezi_planes_join(const gezi_transform *transform, uint8_t *out, const uint8_t *in,
                      uint8_t *scratch);
void gezi_planes_forward(const gezi_transform *transform, uint8_t *out, const uint8_t *in,
                         uint8_t *scratch);
void gezi_planes_inverse(const gezi_transform *transform, uint8_t *out, uint8_t *in,
                         uint8_t *scratch);

/* out = a b, or out += a b. out may be a or b only if the block size is 1. */
void gezi_planes_multiply(const gezi_transform *transform, uint8_t *out, bool adds,
                          const uint8_t *a, const uint8_t *b, uint8_t *scratch);

/*
 * Inverts in place. scratch must be four times as large as all the planes. Returns whether there
 * was an inverse, which the caller must treat as secret.
 */
bool gezi_planes_invert(const gezi_transform *transform, uint8_t *planes, uint8_t *scratch);
