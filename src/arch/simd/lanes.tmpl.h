/*
 * Vectors of unsigned words, on which C's operators work lane by lane. Portable C has one lane.
 *
 * Parameters:
 *  - WORD_BITS, the width of a lane: 16, 32 or 64
 *  - LANES_BYTES, the size of a vector
 */
#pragma once

#if !defined(WORD_BITS) || !defined(LANES_BYTES)
#error "This template lacks a parameter: see the list above"
#endif

#include "base/ct.h"

#if WORD_BITS == 16
typedef uint16_t word;
#elif WORD_BITS == 32
typedef uint32_t word;
#else
typedef uint64_t word;
#endif

typedef word lanes __attribute__((vector_size(LANES_BYTES)));
enum { WIDTH = LANES_BYTES * 8 / WORD_BITS };

GEZI_INLINE lanes splat(uint64_t value)
{
    return (lanes){0} + (word)value;
}

GEZI_INLINE const void *word_at(const void *array, size_t index)
{
    return (const uint8_t *)array + index * sizeof(word);
}

/* The first len lanes, and zeros beyond them. */
GEZI_INLINE lanes load(const void *array, size_t index, size_t len)
{
    lanes value = {0};

    memcpy(&value, word_at(array, index), len * sizeof(word));
    return value;
}

GEZI_INLINE void store(void *array, size_t index, size_t len, lanes value)
{
    gezi_spread_taint(&value, sizeof value);
    memcpy((uint8_t *)array + index * sizeof(word), &value, len * sizeof(word));
}

/*
 * Runs the statements over an array of count words, a vector at a time. They get the first word's
 * index as `i` and the number of words as `len`, which is a constant except in the last step.
 */
#define EACH_STEP(count, ...)                                                                      \
    do {                                                                                           \
        size_t i = 0;                                                                              \
        for (const size_t len = WIDTH; i + len <= (count); i += len) {                             \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        if (WIDTH > 1 && i < (count)) {                                                            \
            const size_t len = (count) % WIDTH;                                                    \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while (0)

/*
 * All ones in the lanes whose top bit is set. With a single lane the mask is hidden from the
 * optimizer, which could otherwise turn its use into a branch.
 */
GEZI_INLINE lanes mask_negative_lanes(lanes a)
{
    gezi_spread_taint(&a, sizeof a);
    const lanes mask = -(a >> (WORD_BITS - 1));
#if LANES_BYTES * 8 == WORD_BITS && !defined(GEZI_TAINT_MSAN)
    word only = mask[0];

    __asm__("" : "+r"(only));
    return (lanes){only};
#else
    return mask;
#endif
}
