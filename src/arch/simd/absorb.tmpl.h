/*
 * The absorb of kernels/keccak.h in vectors.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's vector.h
 */
#pragma once

#if !defined(KERNEL) || !defined(vec_add)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/bytes.h"

void KERNEL(absorb)(uint8_t *part, const uint8_t *input, size_t len)
{
    size_t i = 0;

    /* The common rates are whole vectors and one word. */
    for (; i + sizeof(vec) <= len; i += sizeof(vec)) {
        vec_store(part + i, 0, vec_load(part + i, 0) ^ vec_load(input + i, 0));
    }
    if (len - i == 8) {
        gezi_store64(part + i, gezi_load64(part + i) ^ gezi_load64(input + i));
    } else if (len != i) {
        gezi_keccak_portable_absorb(part + i, input + i, len - i);
    }
}
