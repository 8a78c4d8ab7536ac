/* What the tests of all 16-bit rings share. Include a ring's constants first. */
#pragma once

#if !defined(CHOSEN) || !defined(RING_Q)
#error "This template lacks a parameter: see the comment above"
#endif

#include "kernels.h"

#include "base/bits.h"
#include "kernels/ring16.h"

enum { Q = RING_Q };

static int residue(int32_t a)
{
    return (a % Q + Q) % Q;
}

/* Every coefficient that a scheme can have, with both bits and each scheme's weights. */
static inline void test_encode(gezi_ring16_encode *encode, size_t bits)
{
    const gezi_bit_weights all[] = {
        {Q / 2 + 1, 0}, {-Q / 2 - 1, 0}, {0, (int16_t)(1 << (bits - 1))}};
    uint8_t *const bytes = test_allocate(32 * bits), *const message = test_allocate(32);
    gezi_poly16 poly;

    for (int first = -Q - 256; first < Q + 256; first += GEZI_N) {
        for (size_t n = 0; n < 2 * GEZI_COUNT(all); n++) {
            const gezi_bit_weights weights = all[n / 2];
            gezi_bit_reader reader = {.next = bytes};

            for (int i = 0; i < GEZI_N; i++) {
                poly.c[i] = (int16_t)(first + i);
                message[i / 8] = (uint8_t)(i / 8 * 37 ^ (n % 2 ? 0xFF : 0));
            }
            encode(bytes, &poly, message, bits, weights);
            for (int i = 0; i < GEZI_N; i++) {
                const int bit = message[i / 8] >> i % 8 & 1;
                const int sum = residue(poly.c[i] + bit * weights.before);
                const int field = ((sum << (bits + 1)) + Q) / (2 * Q) + bit * weights.after;

                CHECK((int)gezi_read_bits(&reader, bits) == field % (1 << bits));
            }
        }
    }
}
