/*
 * All the kernels of a trinomial ring that holds keys.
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
#include "arch/cortex_m4/trinomial.tmpl.h"
#include "base/ct.h"

enum { PART_BYTES = GEZI_N / 8 * RING_BITS, INVERTED_TOGETHER = 64 };

gezi_ring16_import KERNEL(import_part);
gezi_ring16_export KERNEL(export_part);
void KERNEL(divide_by_r)(gezi_ntt16 *out, const gezi_ntt16 *in);

/* Inverts INVERTED_TOGETHER blocks of two, and returns the product of their norms, in (-q, q). */
int32_t KERNEL(invert_some)(int16_t *blocks, const uint32_t *gammas);

bool KERNEL(import)(gezi_element16 *out, const uint8_t *bytes, size_t parts)
{
    bool is_reduced = true;

    for (size_t i = 0; i < parts; i++) {
        is_reduced &= KERNEL(import_part)(&out[i].ntt, bytes + i * PART_BYTES);
        KERNEL(divide_by_r)(&out[i].ntt, &out[i].ntt);
    }
    return is_reduced;
}

void KERNEL(export)(uint8_t *bytes, gezi_element16 *in, size_t parts)
{
    for (size_t i = 0; i < parts; i++) {
        KERNEL(export_part)(bytes + i * PART_BYTES, &in[i].ntt);
    }
}

bool KERNEL(multiply_packed)(gezi_element16 *a, const uint8_t *bytes, size_t parts)
{
    const size_t blocks = RING_RADIX_3 ? GEZI_N / 2 : GEZI_N / 2 >> parts / 2; /* in a part */
    bool is_reduced = true;
    gezi_element16 b;

    for (size_t i = 0; i < parts; i++) {
        is_reduced &= KERNEL(import)(&b, bytes + i * PART_BYTES, 1);
        FOR_PARTS(multiply, multiply)(&a[i], &b, &KERNEL(gammas)[i * blocks], &a[i + 1]);
    }
    return is_reduced;
}

/*
 * The assembly inverts only blocks of two. Those of n = 512 and 1024 are larger, and take the
 * portable kernel.
 */
bool KERNEL(invert)(gezi_element16 *a, size_t parts)
{
    uint32_t has_zero = 0;

    if (!RING_RADIX_3) {
        return PORTABLE_KERNEL(invert)(a, parts);
    }
    for (size_t i = 0; i < parts * GEZI_N / 2; i += INVERTED_TOGETHER) {
        const int32_t norm = KERNEL(invert_some)((int16_t *)a + 2 * i, &KERNEL(gammas)[i]);

        has_zero |= gezi_ct_mask_less((uint16_t)norm, 1);
    }
    return has_zero == 0;
}
