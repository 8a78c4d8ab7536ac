/*
 * The portable encode of kernels/ring16.h, which the trinomial rings have too.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - a ring's generated constants
 */
#pragma once

#if !defined(KERNEL) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/portable/reduce16.tmpl.h"
#include "base/bits.h"
#include "base/ct.h"
#include "kernels/ring16.h"

void KERNEL(encode)(uint8_t *bytes, const gezi_poly16 *in, const uint8_t *message, size_t bits,
                    gezi_bit_weights weights)
{
    gezi_bit_reader reader = {.next = message};
    gezi_bit_writer writer = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        const int32_t bit = (int32_t)gezi_ct_barrier(gezi_read_bits(&reader, 1));
        const int32_t field = compress((int16_t)(in->c[i] + bit * weights.before), bits);

        gezi_write_bits(&writer, (uint32_t)(field + bit * weights.after), bits);
    }
}
