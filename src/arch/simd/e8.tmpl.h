/*
 * The decoder of kernels/e8.h. Each 16-bit lane decodes one block of eight coefficients.
 *
 * Let q2 be 2^bits. For a coefficient at distance a from 0, reading it as 1 adds (q2 / 2 - a)^2 -
 * a^2 to the squared distance, which is q2 times q2 / 4 - a. So comparisons need no squares, and
 * sums stay within 16 bits.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's lanes.tmpl.h, at 16 bits
 */
#pragma once

#if !defined(KERNEL) || !defined(LANES_BYTES)
#error "This template lacks a parameter: see the list above"
#endif

#include "kernels/e8.h"

typedef struct {
    lanes cost, k[4]; /* each k is a mask */
} candidate;

GEZI_INLINE lanes magnitude_of(lanes a)
{
    return (a ^ mask_negative_lanes(a)) - mask_negative_lanes(a);
}

/*
 * The nearest code word whose four pairs of bits are (k ^ coset, k), with an even number of the k
 * set. extra[j] is the cost of reading coefficient j as 1.
 */
GEZI_INLINE candidate best_in_coset(const lanes extra[8], bool coset)
{
    lanes odd = {0}, least = splat(INT16_MAX), margins[4];
    candidate best = {0};

    EACH_OF (p, 4) {
        const lanes gain =
            coset ? extra[2 * p + 1] - extra[2 * p] : extra[2 * p + 1] + extra[2 * p];

        best.k[p] = mask_negative_lanes(gain);
        best.cost += (coset ? extra[2 * p] : splat(0)) + (gain & best.k[p]);
        margins[p] = magnitude_of(gain);
        least += (margins[p] - least) & mask_negative_lanes(margins[p] - least);
        odd ^= best.k[p];
    }
    best.cost += least & odd;
    /* Flips the first pair that costs the least. */
    EACH_OF (p, 4) {
        const lanes flips = odd & ~mask_negative_lanes(least - margins[p]);

        best.k[p] ^= flips;
        odd ^= flips;
    }
    return best;
}

void KERNEL(decode)(uint8_t *m, const gezi_poly16 *in, size_t bits)
{
    const lanes half = splat(1U << (bits - 1));
    word nibbles[GEZI_N / 8];

    for (size_t first = 0; first < GEZI_N / 8; first += WIDTH) {
        lanes x[8];

        EACH_OF (i, 8) {
            x[i] = (half >> 1) - magnitude_of(((load(in, 8 * first + i * WIDTH, WIDTH) + half) &
                                               (half + half - 1)) -
                                              half);
        }
        /*
         * Three rounds of unzipping transpose the vectors, so that x[j] has coefficient j of each
         * block.
         */
        EACH_OF (step, 12) {
            const size_t span = (size_t)1 << step / 4, i = step % 4 + (step % 4 & (0 - span));

            unzip_pair(&x[i], &x[i + span]);
        }
        const candidate even = best_in_coset(x, 0), odd = best_in_coset(x, 1);
        const lanes is_odd = mask_negative_lanes(odd.cost - even.cost);
        lanes k[4];

        EACH_OF (p, 4) {
            k[p] = even.k[p] ^ (is_odd & (even.k[p] ^ odd.k[p]));
        }
        store(nibbles, first, WIDTH, (is_odd & 1) | (k[0] & 2) | ((k[0] ^ k[1]) & 4) | (k[3] & 8));
    }
    for (size_t i = 0; i < GEZI_E8_MESSAGE_BYTES; i++) {
        m[i] = (uint8_t)(nibbles[2 * i] | nibbles[2 * i + 1] << 4);
    }
}
