/*
 * The kernel multiply_packed of kernels/trinomial.h. The transforms and products are in assembly.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - PORTABLE_KERNEL(name), that of the portable kernel
 *  - CHOSEN_KERNEL(name), the kernel of the back end in use
 */
#pragma once

#if !defined(KERNEL) || !defined(PORTABLE_KERNEL) || !defined(CHOSEN_KERNEL)
#error "This template lacks a parameter: see the list above"
#endif

#include "kernels/trinomial.h"

/* The vector back end inherits this function, and so still gets its own multiply. */
bool KERNEL(multiply_packed)(gezi_element16 *a, const uint8_t *bytes, size_t parts)
{
    gezi_element16 b[parts];
    const bool is_reduced = PORTABLE_KERNEL(import)(b, bytes, parts);

    CHOSEN_KERNEL(multiply)(a, b, parts);
    return is_reduced;
}
