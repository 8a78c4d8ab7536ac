/*
 * The kernels of kernels/ring16.h that choose among several functions in assembly. The assembly
 * defines the other kernels itself.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - PORTABLE_KERNEL(name), that of the portable kernel to fall back on
 *  - MODULUS_KERNEL(name), the symbol of a table by width (see fields.h), which rings of one
 *    modulus share
 *  - a ring's generated constants
 */
#pragma once

#if !defined(KERNEL) || !defined(PORTABLE_KERNEL) || !defined(MODULUS_KERNEL) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/cortex_m4/compress16.tmpl.h"

/* dot for one fixed length. It always reads out as the addend, and multiplies that by `adds`. */
typedef void dot(gezi_ntt16 *out, const gezi_ntt16 *a, const gezi_factor16 *b, bool adds);
dot KERNEL(dot_1), KERNEL(dot_2), KERNEL(dot_3), KERNEL(dot_4);

void KERNEL(dot)(gezi_ntt16 *out, const gezi_ntt16 *addend, const gezi_ntt16 *a,
                 const gezi_factor16 *b, size_t length)
{
    static dot *const by_length[] = {KERNEL(dot_1), KERNEL(dot_2), KERNEL(dot_3), KERNEL(dot_4)};

    by_length[length - 1](out, a, b, addend != NULL);
}

extern gezi_m4_pack *const MODULUS_KERNEL(pack_by_width)[];
extern gezi_m4_unpack *const MODULUS_KERNEL(unpack_by_width)[];

void KERNEL(compress)(uint8_t *bytes, const gezi_poly16 *in, size_t bits)
{
    if (MODULUS_KERNEL(pack_by_width)[bits] != NULL) {
        MODULUS_KERNEL(pack_by_width)
        [bits](bytes, in, compression_factor(bits), 1 << (GEZI_M4_POINT - 1));
    } else {
        PORTABLE_KERNEL(compress)(bytes, in, bits);
    }
}

void KERNEL(decompress)(gezi_poly16 *out, const uint8_t *bytes, size_t bits)
{
    if (MODULUS_KERNEL(unpack_by_width)[bits] != NULL) {
        MODULUS_KERNEL(unpack_by_width)[bits](out, bytes, (uint32_t)RING_Q << (16 - bits), 1 << 15);
    } else {
        PORTABLE_KERNEL(decompress)(out, bytes, bits);
    }
}
