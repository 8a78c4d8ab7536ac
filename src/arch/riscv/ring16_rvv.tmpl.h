/*
 * The vector kernels of kernels/ring16.h that read or write packed fields. They pass the ring's
 * constants to assembly that all rings share.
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
#include "arch/riscv/fields.h"
#include "kernels/ring16.h"

#if GEZI_RISCV_VECTORS

size_t KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
{
    const ptrdiff_t left =
        gezi_rvv_uniform_vartime(missing, ((gezi_ntt16 *)target)->opaque + GEZI_N - missing, block,
                                 block + GEZI_UNIFORM_BLOCK(RING_BITS), RING_BITS, RING_Q);

    return left > 0 ? (size_t)left : 0;
}

bool KERNEL(import)(gezi_ntt16 *out, const uint8_t *bytes)
{
    return gezi_rvv_unpack_16(out, bytes, RING_BITS, (1 << RING_BITS) - 1, 1, 0, 0) < RING_Q;
}

void KERNEL(export)(uint8_t *bytes, const gezi_ntt16 *in)
{
    gezi_rvv_pack_canonical(bytes, in->opaque, RING_BITS, RING_Q, (65536 + RING_Q / 2) / RING_Q);
}

void KERNEL(compress)(uint8_t *bytes, const gezi_poly16 *in, size_t bits)
{
    gezi_rvv_pack_compressed(bytes, in, bits, RING_Q, RING_Q / 2, compression_factor(bits));
}

void KERNEL(decompress)(gezi_poly16 *out, const uint8_t *bytes, size_t bits)
{
    gezi_rvv_unpack_16(out, bytes, bits, (1 << bits) - 1, RING_Q, 1 << (bits - 1), bits);
}

#endif
