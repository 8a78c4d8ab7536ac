/*
 * Samplers. All are constant time, and a seed gives the same samples on every back end.
 *
 * A sampler is a stream of 64-bit little-endian words. Its source i, from 0 to 7, is
 * SHAKE256("Gezi sampler" || i || seed), and the sources take turns to give 136 bytes. Each call
 * starts on a new word, cuts words into as many whole fields as fit, lowest first, and drops the
 * rest.
 */
#ifndef GEZI_SAMPLE_H
#define GEZI_SAMPLE_H

#include <gezi/common.h>

/* Secret, and for one thread at a time. */
typedef struct {
    uint64_t opaque[408];
} gezi_sampler;

/*
 * From system entropy. Every call that samples draws a new seed, so neither a forked child nor a
 * copy repeats anything, and each of them can fail with GEZI_ERR_ENTROPY.
 */
GEZI_CHECKED gezi_status gezi_sampler_init(gezi_sampler *sampler);

/*
 * From a seed of any length, which fixes every sample in any process. Samples are as secret as the
 * seed, so give 32 random bytes.
 */
GEZI_CHECKED gezi_status gezi_sampler_init_derand(gezi_sampler *sampler, const uint8_t *seed,
                                                  size_t seed_len);

/*
 * Exactly uniform in [0, q), for q from 2 to 2^62. A field has as many bits as q - 1, and is
 * skipped if it is q or more. The time shows which were skipped, and nothing of the others.
 */
GEZI_CHECKED gezi_status gezi_sample_uniform(int64_t *out, size_t count, uint64_t q,
                                             gezi_sampler *sampler);

/* Uniform in {-1, 0, 1}: one less than a sample for q = 3. */
GEZI_CHECKED gezi_status gezi_sample_ternary(int64_t *out, size_t count, gezi_sampler *sampler);

/* The ones among the low eta bits of a field, less those among its high eta. 1 <= eta <= 32. */
GEZI_CHECKED gezi_status gezi_sample_binomial(int64_t *out, size_t count, unsigned eta,
                                              gezi_sampler *sampler);

/* ---- The discrete Gaussian: x has weight exp(-x^2 / (2 sigma^2)) ---- */

/* Immutable, so threads may share it. */
typedef struct gezi_gaussian gezi_gaussian;

/* They have the same distribution, but give different samples for one seed. */
typedef enum {
    GEZI_GAUSSIAN_TABLE = 0,    /* compares with cumulative probabilities; the faster */
    GEZI_GAUSSIAN_KNUTH_YAO = 1 /* walks their generating tree to its full depth */
} gezi_gaussian_method;

/*
 * Allocates the tables for 0.5 <= sigma <= 2^20. Any m samples together are within statistical
 * distance m 2^-103 of independent exact ones. Above sigma = 37 a sample is a weighted sum of up to
 * seven narrow ones.
 */
GEZI_CHECKED gezi_status gezi_gaussian_create(gezi_gaussian **gaussian, double sigma,
                                              gezi_gaussian_method method);
GEZI_API void gezi_gaussian_free(gezi_gaussian *gaussian);

/* Takes nine words for every eight narrow samples, or fewer at the end. */
GEZI_CHECKED gezi_status gezi_sample_gaussian(int64_t *out, size_t count,
                                              const gezi_gaussian *gaussian, gezi_sampler *sampler);

#endif
