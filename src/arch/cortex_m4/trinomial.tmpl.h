/*
 * The kernels of kernels/trinomial.h, which call assembly for each number of parts. NTT-domain
 * values have the portable order and scale.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - a ring's generated constants
 */
#pragma once

#if !defined(KERNEL) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "kernels/trinomial.h"

typedef void transform(gezi_element16 *element);

/* Multiplies the blocks from a up to `end`, with one gamma for each block. */
typedef void multiply(gezi_element16 *a, const gezi_element16 *b, const uint32_t *gammas,
                      const gezi_element16 *end);

extern const uint32_t KERNEL(gammas)[];
transform KERNEL(ntt_2), KERNEL(ntt_3), KERNEL(ntt_4);
transform KERNEL(inverse_2), KERNEL(inverse_3), KERNEL(inverse_4);
multiply KERNEL(multiply_2), KERNEL(multiply_3), KERNEL(multiply_4);

/*
 * The function for that many parts, or NULL if this ring has none, so that no missing symbol is
 * used.
 */
#define IF_PARTS(count, name)                                                                      \
    __builtin_choose_expr(RING_PARTS >> (count) & 1, KERNEL(name##_##count), NULL)
#define FOR_PARTS(type, name)                                                                      \
    ((type *const[]){IF_PARTS(2, name), IF_PARTS(3, name), IF_PARTS(4, name)})[parts - 2]

void KERNEL(ntt)(gezi_element16 *element, size_t parts)
{
    FOR_PARTS(transform, ntt)(element);
}

void KERNEL(inverse)(gezi_element16 *element, size_t parts)
{
    FOR_PARTS(transform, inverse)(element);
}

void KERNEL(multiply)(gezi_element16 *a, const gezi_element16 *b, size_t parts)
{
    FOR_PARTS(multiply, multiply)(a, b, KERNEL(gammas), a + parts);
}
