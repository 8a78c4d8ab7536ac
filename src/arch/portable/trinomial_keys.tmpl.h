/*
 * The further portable kernels of a trinomial ring that holds keys.
 *
 * Parameters:
 *  - trinomial.tmpl.h, with its parameters
 */
#pragma once

#if !defined(KERNEL) || !defined(slice_of)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/portable/compress16.tmpl.h"

#define has_zero(a) (gezi_ct_mask_less(canonical(a), 1) != 0)
#include "arch/simd/trinomial_invert.tmpl.h"
#include "arch/simd/trinomial_packed.tmpl.h"

bool KERNEL(import)(gezi_element16 *out, const uint8_t *bytes, size_t parts)
{
    gezi_bit_reader reader = {.next = bytes};
    uint32_t signs = 0;

    for (size_t i = 0; i < GEZI_N * parts; i++) {
        const uint32_t value = gezi_read_bits(&reader, RING_BITS);

        put(out, parts, 0, i, montgomery_reduce((int32_t)value));
        signs |= RING_Q - 1 - value;
    }
    return !(signs >> 31);
}

void KERNEL(export)(uint8_t *bytes, gezi_element16 *in, size_t parts)
{
    gezi_bit_writer writer = {.next = bytes};

    for (size_t i = 0; i < GEZI_N * parts; i++) {
        gezi_write_bits(&writer, canonical(get(in, parts, 0, i)), RING_BITS);
    }
}
