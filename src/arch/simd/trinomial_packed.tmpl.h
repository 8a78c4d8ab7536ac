/* The product with packed blocks, for a back end that has room to import them all first. */
#pragma once

#include "kernels/trinomial.h"

bool RING_KERNEL(multiply_packed)(gezi_element16 *a, const uint8_t *bytes, size_t parts)
{
    GEZI_ALIGNED gezi_element16 b[parts];
    const bool is_reduced = RING_KERNEL(import)(b, bytes, parts);

    RING_KERNEL(multiply)(a, b, parts);
    return is_reduced;
}
