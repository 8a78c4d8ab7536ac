/*
 * The kernel multiply_packed, for a back end that has enough stack to import the whole element
 * first.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 */
#pragma once

#if !defined(KERNEL)
#error "This template lacks a parameter: see the list above"
#endif

#include "kernels/trinomial.h"

bool KERNEL(multiply_packed)(gezi_element16 *a, const uint8_t *bytes, size_t parts)
{
    GEZI_ALIGNED gezi_element16 b[parts];
    const bool is_reduced = KERNEL(import)(b, bytes, parts);

    KERNEL(multiply)(a, b, parts);
    return is_reduced;
}
