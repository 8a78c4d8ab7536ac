/*
 * The kernels of kernels/ring32.h in vectors, all but the uniform sampler.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's vector.h and products32.tmpl.h
 *  - a ring's generated constants, and its tables for this back end
 */
#pragma once

#if !defined(KERNEL) || !defined(vec_add32) || !defined(RING32_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/simd/reduce32.tmpl.h"

GEZI_INLINE void butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec product = times_twiddle(*y, ring32_zetas, ring32_inner_zetas, row);

    (void)layer;
    *y = vec_sub32(*x, product);
    *x = vec_add32(*x, product);
}

/* The last layer also scales and reduces. */
GEZI_INLINE void inverse_butterfly(vec *x, vec *y, size_t row, size_t layer)
{
    const vec sum = vec_add32(*x, *y);

    *y = times_twiddle(vec_sub32(*y, *x), ring32_inverse_zetas, ring32_inner_inverse_zetas, row);
    *x = sum;
    if (layer == 7) {
        *x = vec_canonical32(times_twiddle(sum, ring32_inverse_zetas, NULL, 0));
        *y = vec_canonical32(*y);
    }
}

#define transformed(v, i) (v)

#define NTT_LAYERS 8
#define BLOCK_LAYERS (LANES32 == 16 ? 4 : 3)
typedef gezi_element32 ntt_element;
#include "arch/simd/ntt.tmpl.h"

void KERNEL(ntt)(ntt_element *element)
{
    forward_layers(element);
}

void KERNEL(inverse)(ntt_element *element)
{
    inverse_layers(element);
}

GEZI_INLINE void dot(gezi_ntt32 *out, gezi_term32 term, const gezi_entry32 *a,
                     const gezi_element32 *b, size_t length)
{
    for (size_t i = 0; i < VECTORS32; i++) {
        vec sums[2] = {0};

        GEZI_UNROLL
        for (size_t j = 0; j != length; j++) {
            accumulate(sums, vec_load_24(&a[j].opaque[3 * LANES32 * i]), vec_load(&b[j], i));
        }
        if (term.y != NULL) {
            accumulate(sums, vec_opaque(vec_load(term.x, i)), vec_load(term.y, i));
        }
        const vec sum = vec_montgomery32(sums[0], sums[1]);

        vec_store(out, i,
                  term.y == NULL && term.x != NULL
                      ? vec_reduce32(vec_add32(sum, vec_load(term.x, i)))
                      : sum);
    }
}

void KERNEL(dot)(gezi_ntt32 *out, gezi_term32 term, const gezi_entry32 *a, const gezi_element32 *b,
                 size_t length)
{
    /* A copy for each length, so that the inner loop is unrolled. */
    GEZI_UNROLL
    for (size_t constant = 0; constant <= GEZI_MAX_DOT32_LENGTH; constant++) {
        if (length == constant) {
            dot(out, term, a, b, constant);
        }
    }
}
