/*
 * The kernels of kernels/ring16.h in portable C.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - a ring's generated constants and portable tables
 */
#pragma once

#if !defined(KERNEL) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/portable/butterfly16.tmpl.h"
#include "arch/portable/compress16.tmpl.h"

/* Two layers in one pass over memory. The first has `groups` groups of 4 * span values. */
GEZI_INLINE void two_layers(int16_t *c, size_t groups, size_t span, unsigned layer)
{
    for (size_t k = groups; k < 2 * groups; k++, c += 4 * span) {
        for (size_t i = 0; i < span; i++) {
            butterfly(&c[i], &c[i + 2 * span], ring_zetas[k], layer);
            butterfly(&c[i + span], &c[i + 3 * span], ring_zetas[k], layer);
            butterfly(&c[i], &c[i + span], ring_zetas[2 * k], layer + 1);
            butterfly(&c[i + 2 * span], &c[i + 3 * span], ring_zetas[2 * k + 1], layer + 1);
        }
    }
}

void KERNEL(ntt)(gezi_element16 *element)
{
    int16_t *const c = element->poly.c;

    for (size_t i = 0; i < 128; i++) {
        butterfly(&c[i], &c[i + 128], ring_zetas[1], 0);
    }
    two_layers(c, 2, 32, 1);
    two_layers(c, 8, 8, 3);
    two_layers(c, 32, 2, 5);
    for (size_t i = 0; RING_IS_COMPLETE && i < GEZI_N; i += 2) {
        c[i] = barrett_reduce(c[i]);
        butterfly(&c[i], &c[i + 1], ring_zetas[128 + i / 2], 7);
        c[i] = barrett_reduce(c[i]);
        c[i + 1] = barrett_reduce(c[i + 1]);
    }
}

GEZI_INLINE void two_inverse_layers(int16_t *c, size_t groups, size_t span, unsigned layer)
{
    for (size_t k = 2 * groups - 1; k >= groups; k--, c += 4 * span) {
        for (size_t i = 0; i < span; i++) {
            inverse_butterfly(&c[i], &c[i + span], ring_zetas[2 * k + 1], layer);
            inverse_butterfly(&c[i + 2 * span], &c[i + 3 * span], ring_zetas[2 * k], layer);
            inverse_butterfly(&c[i], &c[i + 2 * span], ring_zetas[k], layer + 1);
            inverse_butterfly(&c[i + span], &c[i + 3 * span], ring_zetas[k], layer + 1);
        }
    }
}

void KERNEL(inverse)(gezi_element16 *element)
{
    int16_t *const c = element->poly.c;

    two_inverse_layers(c, 32, 2, 0);
    two_inverse_layers(c, 8, 8, 2);
    two_inverse_layers(c, 2, 32, 4);
    /* The last layer also divides by 128. */
    for (size_t i = 0; i < 128; i++) {
        inverse_butterfly(&c[i], &c[i + 128], RING_LAST_ZETA, 6);
        c[i] = montgomery_multiply(c[i], RING_INVERSE_SCALE);
    }
}

/* A factor is multiplied by R, which the Montgomery reduction in dot divides out again. */
void KERNEL(factor)(gezi_factor16 *out, const gezi_ntt16 *in)
{
    for (size_t i = 0; i < GEZI_N; i++) {
        out->opaque[i] = montgomery_multiply(in->opaque[i], RING_FACTOR_SCALE);
    }
}

void KERNEL(dot)(gezi_ntt16 *out, const gezi_ntt16 *addend, const gezi_ntt16 *a,
                 const gezi_factor16 *b, size_t length)
{
    for (size_t i = 0; i < GEZI_N; i += 2) {
        /* The coefficients of 1, x and x^2. This pair is taken modulo x^2 - gamma. */
        int32_t sums[3] = {0};
        const int16_t zeta = ring_zetas[64 + i / 4];
        const int32_t gamma = i & 2 ? -zeta : zeta;

        for (size_t j = 0; j < length; j++) {
            const int16_t *const x = &a[j].opaque[i];
            const int16_t *const y = &b[j].opaque[i];

            sums[0] += x[0] * y[0];
            sums[1] += x[0] * y[1] + x[1] * y[0];
            sums[2] += x[1] * y[1];
        }
        if (RING_IS_COMPLETE) {
            /* Two plain products, and the inverse of the eighth layer. */
            sums[1] = montgomery_reduce(sums[2] - sums[0]) * ring_zetas[255 - i / 2];
            sums[0] += sums[2];
        } else {
            sums[0] += montgomery_reduce(sums[2]) * gamma;
        }
        for (size_t j = 0; j < 2; j++) {
            int16_t value = montgomery_reduce(sums[j]);

            if (addend != NULL) {
                value = barrett_reduce((int16_t)(value + addend->opaque[i + j]));
            }
            out->opaque[i + j] = value;
        }
    }
}

size_t KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
{
    gezi_ntt16 *const out = target;
    gezi_bit_reader reader = {.next = block};

    for (size_t i = 0; i < 8 * GEZI_UNIFORM_BLOCK(RING_BITS) / RING_BITS && missing != 0; i++) {
        const uint32_t candidate = gezi_read_bits(&reader, RING_BITS);

        /* A rejected candidate is overwritten by the next. */
        out->opaque[GEZI_N - missing] = (int16_t)candidate;
        missing -= candidate < RING_Q;
    }
    return missing;
}

bool KERNEL(import)(gezi_ntt16 *out, const uint8_t *bytes)
{
    gezi_bit_reader reader = {.next = bytes};
    uint32_t signs = 0;

    GEZI_EACH_FIELD(reader, RING_BITS, GEZI_WIDTHS(RING_BITS), {
        const uint32_t value = gezi_read_bits(&reader, width);

        out->opaque[i] = (int16_t)value;
        signs |= RING_Q - 1 - value;
    });
    return !(signs >> 31);
}

void KERNEL(export)(uint8_t *bytes, const gezi_ntt16 *in)
{
    gezi_bit_writer writer = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, canonical(in->opaque[i]), RING_BITS);
    }
}

void KERNEL(compress)(uint8_t *bytes, const gezi_poly16 *in, size_t bits)
{
    gezi_bit_writer writer = {.next = bytes};

    for (size_t i = 0; i < GEZI_N; i++) {
        gezi_write_bits(&writer, (uint32_t)compress(in->c[i], bits), bits);
    }
}

void KERNEL(decompress)(gezi_poly16 *out, const uint8_t *bytes, size_t bits)
{
    gezi_bit_reader reader = {.next = bytes};

    GEZI_EACH_FIELD(reader, bits, GEZI_WIDTHS(1, 4, 5, 9, 10, 11), {
        /* Without the barrier, a copy specialised to one bit could become a branch. */
        const uint32_t field = gezi_ct_barrier(gezi_read_bits(&reader, width));

        out->c[i] = (int16_t)((field * RING_Q + (1U << (width - 1))) >> width);
    });
}
