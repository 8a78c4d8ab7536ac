/* The compression kernels of ring16.h, for any of the 16-bit rings. */
#pragma once

#include "base/ct.h"
#include "lattice/bits.h"
#include "lattice/reduce16.h"
#include "lattice/ring16.h"

void RING_KERNEL(compress)(uint8_t *bytes, const gezi_poly16 *in, size_t bits)
{
    gezi_bit_writer writer = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, (uint32_t)compress(in->c[i], bits), bits);
    }
}

void RING_KERNEL(decompress)(gezi_poly16 *out, const uint8_t *bytes, size_t bits)
{
    gezi_bit_reader reader = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        /* Without the barrier, a copy specialised to one bit could become a branch. */
        const uint32_t field = gezi_ct_barrier(gezi_read_bits(&reader, bits));

        out->c[i] = (int16_t)((field * RING_Q + (1U << (bits - 1))) >> bits);
    }
}
