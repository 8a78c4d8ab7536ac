/* The kernels of kernels/ring16.h that choose among functions in assembly. See compress16.h. */
#pragma once

#include "arch/cortex_m4/compress16.tmpl.h"

/* For one length. It reads out as the addend, and multiplies that by 0 or 1. */
typedef void dot(gezi_ntt16 *out, const gezi_ntt16 *a, const gezi_factor16 *b, bool adds);
dot RING_KERNEL(dot_1), RING_KERNEL(dot_2), RING_KERNEL(dot_3), RING_KERNEL(dot_4);

void RING_KERNEL(dot)(gezi_ntt16 *out, const gezi_ntt16 *addend, const gezi_ntt16 *a,
                      const gezi_factor16 *b, size_t length)
{
    static dot *const by_length[] = {RING_KERNEL(dot_1), RING_KERNEL(dot_2), RING_KERNEL(dot_3),
                                     RING_KERNEL(dot_4)};

    by_length[length - 1](out, a, b, addend != NULL);
}

extern gezi_m4_pack *const BY_WIDTH(pack)[];
extern gezi_m4_unpack *const BY_WIDTH(unpack)[];

void RING_KERNEL(compress)(uint8_t *bytes, const gezi_poly16 *in, size_t bits)
{
    if (BY_WIDTH(pack)[bits] != NULL) {
        BY_WIDTH(pack)[bits](bytes, in, compression_factor(bits), 1 << (GEZI_M4_POINT - 1));
    } else {
        PORTABLE(compress)(bytes, in, bits);
    }
}

void RING_KERNEL(decompress)(gezi_poly16 *out, const uint8_t *bytes, size_t bits)
{
    if (BY_WIDTH(unpack)[bits] != NULL) {
        BY_WIDTH(unpack)[bits](out, bytes, (uint32_t)RING_Q << (16 - bits), 1 << 15);
    } else {
        PORTABLE(decompress)(out, bytes, bits);
    }
}
