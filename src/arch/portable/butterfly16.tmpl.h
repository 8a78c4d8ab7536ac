/*
 * The butterflies of a 16-bit ring. They reduce only in the layers where the generator's range
 * analysis found that they must.
 *
 * Parameters:
 *  - a ring's generated constants
 */
#pragma once

#if !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/portable/reduce16.tmpl.h"

/* A layer adds less than q to the magnitude. */
GEZI_INLINE void butterfly(int16_t *x, int16_t *y, int16_t zeta, unsigned layer)
{
    const int16_t product = montgomery_multiply(*y, zeta);

    if (RING_FORWARD_REDUCTIONS >> layer & 1) {
        *x = barrett_reduce(*x);
    }
    *y = (int16_t)(*x - product);
    *x = (int16_t)(*x + product);
}

/* Sums double in each layer, and are reduced only where the next layer could overflow. */
GEZI_INLINE void inverse_butterfly(int16_t *x, int16_t *y, int16_t zeta, unsigned layer)
{
    const int16_t sum = (int16_t)(*x + *y);

    *y = montgomery_multiply((int16_t)(*y - *x), zeta);
    *x = sum;
    if (RING_INVERSE_REDUCTIONS >> layer & 1) {
        *x = barrett_reduce(sum);
    }
}
