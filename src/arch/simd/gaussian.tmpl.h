/*
 * The kernels of kernels/gaussian.h. Each 64-bit lane makes one sample.
 *
 * Parameters:
 *  - KERNEL(name), the symbol of a kernel
 *  - the back end's lanes.tmpl.h, at 64 bits
 *  - optionally look_up(entries, count, index), if the processor can index a table in registers. It
 *    must read every entry
 */
#pragma once

#if !defined(KERNEL) || !defined(LANES_BYTES)
#error "This template lacks a parameter: see the list above"
#endif

#include "kernels/gaussian.h"

typedef struct {
    lanes limb[GEZI_GAUSSIAN_LIMBS], sign;
} coins;

GEZI_INLINE coins load_coins(const uint64_t *words, size_t sample)
{
    const uint64_t *const group = words + sample / GEZI_GAUSSIAN_GROUP * GEZI_GAUSSIAN_GROUP_WORDS;
    const lanes own = load(group, sample % GEZI_GAUSSIAN_GROUP, WIDTH);

    return (coins){{own >> 1, splat(group[GEZI_GAUSSIAN_GROUP] >> 1)},
                   mask_negative_lanes(own << 63)};
}

/* 1 if the fraction u is below (high, low), else 0: the borrow of their subtraction. */
GEZI_INLINE lanes is_below(coins u, lanes high, lanes low)
{
    return (u.limb[0] - high - ((u.limb[1] - low) >> 63)) >> 63;
}

#if defined(look_up)
/* Each level waits for the one before, so several vectors go down the tree side by side. */
enum { ABREAST = 4 };

GEZI_INLINE void descend(int64_t *out, const uint64_t *words, size_t vectors,
                         const gezi_gaussian_table *table)
{
    coins u[ABREAST];
    lanes magnitude[ABREAST] = {0};

    EACH_OF (v, vectors) {
        u[v] = load_coins(words, v * WIDTH);
    }
    for (size_t first = 1; first < (size_t)1 << table->levels; first *= 2) {
        EACH_OF (v, vectors) {
            const lanes node = magnitude[v];

            magnitude[v] += node + is_below(u[v], look_up(&table->tails[0][first], first, node),
                                            look_up(&table->tails[1][first], first, node));
        }
    }
    EACH_OF (v, vectors) {
        store(out, v * WIDTH, WIDTH, (magnitude[v] ^ u[v].sign) - u[v].sign);
    }
}

void KERNEL(search)(int64_t *out, const uint64_t *words, size_t count,
                    const gezi_gaussian_table *table)
{
    _Static_assert((size_t)WIDTH == GEZI_GAUSSIAN_GROUP, "a vector holds one group");
    size_t groups = count / GEZI_GAUSSIAN_GROUP, done = 0;

    for (; done + ABREAST <= groups; done += ABREAST) {
        descend(out + done * WIDTH, words + done * GEZI_GAUSSIAN_GROUP_WORDS, ABREAST, table);
    }
    for (; done < groups; done++) {
        descend(out + done * WIDTH, words + done * GEZI_GAUSSIAN_GROUP_WORDS, 1, table);
    }
}
#else
void KERNEL(search)(int64_t *out, const uint64_t *words, size_t count,
                    const gezi_gaussian_table *table)
{
    const size_t nodes = (size_t)1 << table->levels;

    for (size_t i = 0; i < count; i += WIDTH) {
        const coins u = load_coins(words, i);
        lanes magnitude = {0};

        /* The leaves are the odd magnitudes, and those beyond the rows are zero. */
        for (size_t node = 1; node < nodes / 2 + table->rows / 2; node++) {
            magnitude += is_below(u, splat(table->tails[0][node]), splat(table->tails[1][node]));
        }
        store(out, i, WIDTH, (magnitude ^ u.sign) - u.sign);
    }
}
#endif

/*
 * The column weights say at which depth the walk meets a leaf, and which of that column's ones the
 * leaf is. To take constant time, the walk still goes on to the last column.
 */
void KERNEL(walk)(int64_t *out, const uint64_t *words, size_t count,
                  const gezi_gaussian_table *table)
{
    for (size_t i = 0; i < count; i += WIDTH) {
        const coins u = load_coins(words, i);
        lanes column[GEZI_GAUSSIAN_MAX_ROWS / 64] = {0};
        lanes distance = {0}, rank = {0}, magnitude = {0}, walking = splat(UINT64_MAX);

        GEZI_UNROLL
        for (size_t limb = 0; limb < GEZI_GAUSSIAN_LIMBS; limb++) {
            for (size_t bit = GEZI_GAUSSIAN_LIMB_BITS; bit-- > 0;) {
                const lanes node = distance + distance + (u.limb[limb] >> bit & 1);

                distance = node - table->weights[limb][bit];
                const lanes arrives = mask_negative_lanes(distance) & walking;

                walking ^= arrives;
                rank |= node & arrives;
                for (size_t part = 0; 64 * part < table->rows; part++) {
                    column[part] |= table->columns[limb][part][bit] & arrives;
                }
            }
        }
        for (size_t row = 0; row < table->rows; row++) {
            rank -= column[row / 64] >> row % 64 & 1;
            magnitude += ~rank >> 63;
        }
        store(out, i, WIDTH, (magnitude ^ u.sign) - u.sign);
    }
}

/* Each lane builds one column of the table. */
void KERNEL(transpose)(gezi_gaussian_table *table)
{
    for (size_t first = 0; first < GEZI_GAUSSIAN_LIMBS * 64; first += WIDTH) {
        const size_t limb = first / 64, bit = first % 64;
        lanes shifts, weights = {0};

        for (size_t lane = 0; lane < WIDTH; lane++) {
            shifts[lane] = bit + lane;
        }
        for (size_t row = 0; row < table->rows; row++) {
            const lanes ones = splat(table->masses[limb][row]) >> shifts & 1;
            uint64_t *const bitmaps = table->columns[limb][row / 64];

            weights += ones;
            store(bitmaps, bit, WIDTH, load(bitmaps, bit, WIDTH) | ones << row % 64);
        }
        store(table->weights[limb], bit, WIDTH, weights);
    }
}
