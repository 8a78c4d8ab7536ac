/* The contract of the kernels for a narrow discrete Gaussian. All are constant time. */
#pragma once

#include "kernels/dispatch.h"

/* A probability is a multiple of 2^-126, in a high and a low limb of 63 bits. */
enum { GEZI_GAUSSIAN_LIMBS = 2, GEZI_GAUSSIAN_LIMB_BITS = 63, GEZI_GAUSSIAN_MAX_ROWS = 512 };

typedef struct {
    size_t rows;   /* the magnitudes that can occur, from 0 */
    size_t levels; /* the bits of the largest */
    /* P(|x| >= m) for m from 1 to 2^levels - 1, as a binary search tree with its root at 1. */
    uint64_t tails[GEZI_GAUSSIAN_LIMBS][GEZI_GAUSSIAN_MAX_ROWS];
    /* P(|x| = m). They sum to exactly 1. */
    uint64_t masses[GEZI_GAUSSIAN_LIMBS][GEZI_GAUSSIAN_MAX_ROWS];
    /* For each limb and bit of the masses: the number of ones, and a bitmap of their rows. */
    uint64_t weights[GEZI_GAUSSIAN_LIMBS][64];
    uint64_t columns[GEZI_GAUSSIAN_LIMBS][GEZI_GAUSSIAN_MAX_ROWS / 64][64];
} gezi_gaussian_table;

/* Fills weights and columns from the masses. They must be zero before. */
typedef void gezi_gaussian_transpose(gezi_gaussian_table *table);

/*
 * Draws count samples, a multiple of eight, from random words. Each sample needs a sign and a
 * uniform fraction of 126 bits. A group of eight samples takes nine words: word i has the sign of
 * sample i in its lowest bit, and above that the high limb of its fraction. The eight share a low
 * limb, the top 63 bits of the ninth word.
 */
enum { GEZI_GAUSSIAN_GROUP = 8, GEZI_GAUSSIAN_GROUP_WORDS = 9 };
typedef void gezi_gaussian_draw(int64_t *out, const uint64_t *words, size_t count,
                                const gezi_gaussian_table *table);

/*
 * search finds a magnitude by counting the tail probabilities above the fraction. walk finds it by
 * following the fraction's bits down Knuth and Yao's tree.
 */
typedef struct {
    gezi_gaussian_transpose *transpose;
    gezi_gaussian_draw *search;
    gezi_gaussian_draw *walk;
} gezi_gaussian_kernels;

#include "generated/dispatch/gaussian.h"
