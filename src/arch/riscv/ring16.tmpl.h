/*
 * The scalar kernels of kernels/ring16.h that read or write packed fields. The transforms and
 * products are in assembly.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - a ring's generated constants
 */
#pragma once

#if !defined(KERNEL) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/bits.h"
#include "kernels/ring16.h"

/*
 * A rejected candidate is overwritten by the next. The first loop takes eight at a time, while
 * eight cannot overrun the target.
 */
size_t KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
{
    const uint8_t *const block_end = block + GEZI_UNIFORM_BLOCK(RING_BITS);
    int16_t *const end = ((gezi_ntt16 *)target)->opaque + GEZI_N, *next = end - missing;

    for (; !GEZI_SMALL && block != block_end && end - next >= 8; block += RING_BITS) {
        gezi_bit_reader reader = {.next = block};
        uint32_t candidates[8];

        EACH_OF (k, 8) {
            candidates[k] = gezi_read_bits(&reader, RING_BITS);
        }
        EACH_OF (k, 8) {
            *next = (int16_t)candidates[k];
            next += candidates[k] < RING_Q;
        }
    }
    for (gezi_bit_reader reader = {.next = block}; reader.next != block_end && next != end;) {
        *next = (int16_t)gezi_read_bits(&reader, RING_BITS);
        next += *next < RING_Q;
    }
    return (size_t)(end - next);
}

/* Adding this makes any 16-bit coefficient positive. */
enum { MULTIPLE_OF_Q = (32768 / RING_Q + 1) * RING_Q };

/* a / q for a < 2^30, since the reciprocal is less than q / 2^43 too large. */
GEZI_INLINE uint32_t quotient(uint32_t a)
{
    return (uint32_t)(a * (uint64_t)(uint32_t)((1ULL << 43) / RING_Q + 1) >> 43);
}

/* restrict lets the products of several coefficients overlap. */
void KERNEL(export)(uint8_t *restrict bytes, const gezi_ntt16 *restrict in)
{
    gezi_bit_writer writer = {.next = bytes};

    GEZI_EACH_FIELD(writer, RING_BITS, GEZI_WIDTHS(RING_BITS), {
        const uint32_t positive = (uint32_t)(in->opaque[i] + MULTIPLE_OF_Q);

        gezi_write_bits(&writer, positive - quotient(positive) * RING_Q, width);
    });
}

void KERNEL(compress)(uint8_t *restrict bytes, const gezi_poly16 *restrict in, size_t bits)
{
    gezi_bit_writer writer = {.next = bytes};

    GEZI_EACH_FIELD(writer, bits, GEZI_WIDTHS(1, 4, 9, 10, 11), {
        gezi_write_bits(
            &writer, quotient(((uint32_t)(in->c[i] + MULTIPLE_OF_Q) << width) + RING_Q / 2), width);
    });
}
