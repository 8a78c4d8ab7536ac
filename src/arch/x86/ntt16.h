/*
 * The seven-layer NTT at either width. Both domains keep the standard's order, so the sampler and
 * the wire format need no reordering, and the two values of a product share 32 bits for vpmaddwd.
 *
 * A block of eight vectors stays in registers for all its layers. The first three pair whole
 * vectors. For each later one, vec_split first moves the partners into matching lanes. AVX2 has
 * two blocks, and so one layer between them.
 */
#pragma once

#include "arch/x86/reduce16.h"

enum { BLOCK = 8, BLOCKS = VECTORS / BLOCK, INNER_LAYERS = 5 - BLOCKS };

/* The table row for a pair of vectors in a layer within them. */
GEZI_INLINE size_t inner_row(size_t layer, size_t block, size_t i)
{
    return VECTORS + (layer * VECTORS + block * BLOCK + i) / 2;
}

/* The table row for vectors i and i + span of a block. */
GEZI_INLINE size_t outer_row(size_t span, size_t block, size_t i)
{
    return (VECTORS + block * BLOCK + i) / (2 * span);
}

GEZI_INLINE void butterfly(vec *x, vec *y, size_t row)
{
    const vec product = vec_multiply(*y, ring_zetas, row);

    *y = vec_sub(*x, product);
    *x = vec_add(*x, product);
}

GEZI_INLINE void forward_block(gezi_element16 *element, size_t block)
{
    vec v[BLOCK];

    GEZI_UNROLL
    for (size_t i = 0; i < BLOCK; i++) {
        v[i] = vec_load(element, block * BLOCK + i);
    }
    GEZI_UNROLL
    for (size_t layer = 0; layer < 3; layer++) {
        const size_t span = 4 >> layer;

        GEZI_UNROLL
        for (size_t i = 0; i < BLOCK; i++) {
            if ((i & span) == 0) {
                butterfly(&v[i], &v[i + span], outer_row(span, block, i));
            }
        }
    }
    GEZI_UNROLL
    for (size_t layer = 0; layer <= INNER_LAYERS; layer++) {
        GEZI_UNROLL
        for (size_t i = 0; i < BLOCK; i += 2) {
            vec_split(&v[i], &v[i + 1], layer);
            if (layer < INNER_LAYERS) {
                butterfly(&v[i], &v[i + 1], inner_row(layer, block, i));
            }
        }
    }
    GEZI_UNROLL
    for (size_t i = 0; i < BLOCK; i++) {
        vec_store(element, block * BLOCK + i, v[i]);
    }
}

void RING_KERNEL(ntt)(gezi_element16 *element)
{
    GEZI_UNROLL
    for (size_t i = 0; i + BLOCK < VECTORS; i++) {
        vec x = vec_load(element, i);
        vec y = vec_load(element, i + BLOCK);

        butterfly(&x, &y, 1);
        vec_store(element, i, x);
        vec_store(element, i + BLOCK, y);
    }
    GEZI_UNROLL
    for (size_t block = 0; block < BLOCKS; block++) {
        forward_block(element, block);
    }
}

/* Layers count from 0 in the order in which they run. The last also divides by 128. */
GEZI_INLINE void inverse_butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec sum = vec_add(*x, *y);

    *y = vec_multiply(vec_sub(*y, *x), ring_inverse_zetas, row);
    if (layer == 6) {
        *x = vec_multiply(sum, ring_inverse_zetas, 0);
    } else {
        *x = RING_INVERSE_REDUCTIONS >> layer & 1 ? vec_barrett(sum) : sum;
    }
}

GEZI_INLINE void inverse_block(gezi_element16 *element, size_t block)
{
    vec v[BLOCK];

    GEZI_UNROLL
    for (size_t i = 0; i < BLOCK; i++) {
        v[i] = vec_load(element, block * BLOCK + i);
    }
    GEZI_UNROLL
    for (size_t layer = 0; layer <= INNER_LAYERS; layer++) {
        GEZI_UNROLL
        for (size_t i = 0; i < BLOCK; i += 2) {
            vec_join(&v[i], &v[i + 1], INNER_LAYERS - layer);
            if (layer < INNER_LAYERS) {
                inverse_butterfly(&v[i], &v[i + 1], inner_row(INNER_LAYERS - 1 - layer, block, i),
                                  layer);
            }
        }
    }
    GEZI_UNROLL
    for (size_t layer = 0; layer < 3; layer++) {
        const size_t span = (size_t)1 << layer;

        GEZI_UNROLL
        for (size_t i = 0; i < BLOCK; i++) {
            if ((i & span) == 0) {
                inverse_butterfly(&v[i], &v[i + span], outer_row(span, block, i),
                                  INNER_LAYERS + layer);
            }
        }
    }
    GEZI_UNROLL
    for (size_t i = 0; i < BLOCK; i++) {
        vec_store(element, block * BLOCK + i, v[i]);
    }
}

void RING_KERNEL(inverse)(gezi_element16 *element)
{
    GEZI_UNROLL
    for (size_t block = 0; block < BLOCKS; block++) {
        inverse_block(element, block);
    }
    GEZI_UNROLL
    for (size_t i = 0; i + BLOCK < VECTORS; i++) {
        vec x = vec_load(element, i);
        vec y = vec_load(element, i + BLOCK);

        inverse_butterfly(&x, &y, 1, 6);
        vec_store(element, i, x);
        vec_store(element, i + BLOCK, y);
    }
}
