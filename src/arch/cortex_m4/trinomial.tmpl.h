/*
 * The kernels of kernels/trinomial.h, from assembly for each number of parts. Values are in the
 * portable order and scale. Include a ring's constants first, and define RING_KERNEL(name).
 */
#pragma once

#include "kernels/trinomial.h"

typedef void transform(gezi_element16 *element);

/* From a up to the end, with one gamma for each block. */
typedef void multiply(gezi_element16 *a, const gezi_element16 *b, const uint32_t *gammas,
                      const gezi_element16 *end);

extern const uint32_t RING_KERNEL(gammas)[];
transform RING_KERNEL(ntt_2), RING_KERNEL(ntt_3), RING_KERNEL(ntt_4);
transform RING_KERNEL(inverse_2), RING_KERNEL(inverse_3), RING_KERNEL(inverse_4);
multiply RING_KERNEL(multiply_2), RING_KERNEL(multiply_3), RING_KERNEL(multiply_4);

/* It names only the functions that this ring has. */
#define IF_PARTS(count, name)                                                                      \
    __builtin_choose_expr(RING_PARTS >> (count) & 1, RING_KERNEL(name##_##count), NULL)
#define FOR_PARTS(type, name)                                                                      \
    ((type *const[]){IF_PARTS(2, name), IF_PARTS(3, name), IF_PARTS(4, name)})[parts - 2]

void RING_KERNEL(ntt)(gezi_element16 *element, size_t parts)
{
    FOR_PARTS(transform, ntt)(element);
}

void RING_KERNEL(inverse)(gezi_element16 *element, size_t parts)
{
    FOR_PARTS(transform, inverse)(element);
}

void RING_KERNEL(multiply)(gezi_element16 *a, const gezi_element16 *b, size_t parts)
{
    FOR_PARTS(multiply, multiply)(a, b, RING_KERNEL(gammas), a + parts);
}
