/* What the toolkit's public calls share. */
#pragma once

#include "base/interrupt.h"
#include "base/wipe.h"

/*
 * Upper bounds on the stack between a public call and its kernels, buffers included, for three
 * kinds of call.
 */
enum { GEZI_ARRAY_STACK = 512, GEZI_RING_STACK = 1024, GEZI_BUFFERED_STACK = 4096 };

/*
 * The whole body of a public call: it evaluates `work`, wipes the stack, zeroes the output on
 * failure, and returns the status. `work` calls a function that must not be inlined, and that uses
 * at most `depth` bytes of stack above the kernels. If depth is 0, that function is passed &mark
 * and lowers it itself.
 */
#define GEZI_FINISH(depth, out, out_len, work)                                                     \
    gezi_stack_mark mark = GEZI_STACK_UNMARKED;                                                    \
    gezi_status result;                                                                            \
                                                                                                   \
    if ((depth) != 0) {                                                                            \
        gezi_stack_note_below(&mark, depth);                                                       \
    }                                                                                              \
    GEZI_RUN_AND_WIPE(&mark, result = (work));                                                     \
    if (result != GEZI_OK) {                                                                       \
        gezi_clear_output(out, out_len);                                                           \
    }                                                                                              \
    return result

/* Runs a step, and returns its status from the enclosing function if it failed. */
#define GEZI_TRY(step)                                                                             \
    do {                                                                                           \
        const gezi_status step_status = (step);                                                    \
        if (step_status != GEZI_OK) {                                                              \
            return step_status;                                                                    \
        }                                                                                          \
    } while (0)

/*
 * Checks an array of count items of at most 2^size_bits bytes: its size must fit a size_t, and it
 * may be NULL only if empty.
 */
GEZI_INLINE gezi_status gezi_check_array(const void *array, size_t count, size_t size_bits)
{
    if (count > SIZE_MAX >> size_bits) {
        return GEZI_ERR_LENGTH;
    }
    return gezi_missing(array, count) ? GEZI_ERR_ARGUMENT : GEZI_OK;
}

/* The size of such an array in bytes, or 0 if that overflows. */
GEZI_INLINE size_t gezi_array_len(size_t count, size_t size_bits)
{
    return count > SIZE_MAX >> size_bits ? 0 : count << size_bits;
}

GEZI_INLINE size_t gezi_log2(size_t power_of_two)
{
    return (size_t)__builtin_ctzl((unsigned long)power_of_two);
}

GEZI_INLINE size_t gezi_bit_length(uint64_t number)
{
    return number == 0 ? 0 : 64 - (size_t)__builtin_clzll(number);
}

GEZI_INLINE bool gezi_is_modulus(uint64_t q)
{
    return q >= 2 && q <= (uint64_t)1 << 62;
}

GEZI_INLINE bool gezi_is_degree(size_t n)
{
    return n >= 2 && n <= (size_t)1 << 17 && (n & (n - 1)) == 0;
}
