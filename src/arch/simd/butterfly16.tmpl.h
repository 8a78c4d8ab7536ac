/*
 * The vector butterflies of a 16-bit ring. They reduce only in the layers where the generator's
 * range analysis found that they must.
 *
 * Parameters:
 *  - the back end's vector.h
 *  - a ring's generated constants, and its tables for this back end
 */
#pragma once

#if !defined(vec_add) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/simd/reduce16.tmpl.h"

#define NTT_LAYERS 7
#define BLOCK_LAYERS 3

GEZI_INLINE void plain_butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec kept = VECTOR_FORWARD_REDUCTIONS >> layer & 1 ? vec_barrett(*x) : *x;
    const vec product = vec_twiddle(*y, ring_zetas, row);

    *y = vec_sub(kept, product);
    *x = vec_add(kept, product);
}

/* Layers count from 0 in the order in which they run. The last also scales. */
GEZI_INLINE void plain_inverse_butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec sum = vec_add(*x, *y);

    *y = vec_twiddle(vec_sub(*y, *x), ring_inverse_zetas, row);
    if (layer == 6) {
        *x = vec_twiddle(sum, ring_inverse_zetas, 0);
    } else {
        *x = VECTOR_INVERSE_REDUCTIONS >> layer & 1 ? vec_barrett(sum) : sum;
    }
}
