/* Fields of up to 24 bits in a byte string, lowest bit first. Only the widths steer branches. */
#pragma once

#include "base/config.h"

typedef struct {
    const uint8_t *next;
    uint32_t held;
    size_t count; /* of bits held, below 8 between calls */
} gezi_bit_reader;

typedef struct {
    uint8_t *next;
    uint32_t held;
    size_t count;
} gezi_bit_writer;

GEZI_INLINE uint32_t gezi_read_bits(gezi_bit_reader *reader, size_t bits)
{
    for (; reader->count < bits; reader->count += 8) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only empty input may be NULL */
        reader->held |= (uint32_t)*reader->next++ << reader->count;
    }
    const uint32_t field = reader->held & ((1U << bits) - 1);

    reader->held >>= bits;
    reader->count -= bits;
    return field;
}

/* Writes the low bits of field. Bytes go out as they fill. */
GEZI_INLINE void gezi_write_bits(gezi_bit_writer *writer, uint32_t field, size_t bits)
{
    writer->held |= (field & ((1U << bits) - 1)) << writer->count;
    for (writer->count += bits; writer->count >= 8; writer->count -= 8) {
        *writer->next++ = (uint8_t)writer->held;
        writer->held >>= 8;
    }
}

/*
 * Runs the statements for each of 256 fields of `bits` bits. They get the field's index as `i` and
 * its size as `width`, and read or write it through the cursor.
 *
 * On RISC-V in the default profile, where no vector or assembly kernel may do this work, each width
 * in `mask` gets a loop of its own, in which every shift is a constant.
 */
#define GEZI_EACH_FIELD(cursor, bits, mask, ...)                                                   \
    do {                                                                                           \
        GEZI_UNROLL_FOR_SPEED                                                                      \
        for (size_t width = 1; width <= (GEZI_RISCV && !GEZI_SMALL ? 20 : 0); width++) {           \
            if (((mask) >> width & 1) != 0 && width == (bits)) {                                   \
                GEZI_FIELDS_BY_EIGHTS(cursor, __VA_ARGS__)                                         \
            }                                                                                      \
        }                                                                                          \
        if (!GEZI_RISCV || GEZI_SMALL || ((mask) >> (bits) & 1) == 0) {                            \
            for (size_t i = 0, width = (bits); i < 256; i++) {                                     \
                __VA_ARGS__;                                                                       \
            }                                                                                      \
        }                                                                                          \
    } while (0)

/* Eight fields always end on a byte boundary. Resetting the cursor there tells the compiler so. */
#define GEZI_FIELDS_BY_EIGHTS(cursor, ...)                                                         \
    for (size_t first = 0; first < 256; first += 8) {                                              \
        (cursor).count = (cursor).held = 0;                                                        \
        EACH_OF (k, 8) {                                                                           \
            const size_t i = first + k;                                                            \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    }

/* A mask of up to six widths. */
#define GEZI_WIDTHS(...) GEZI_SIX_WIDTHS(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define GEZI_SIX_WIDTHS(a, b, c, d, e, f, ...)                                                     \
    (1U << (a) | 1U << (b) | 1U << (c) | 1U << (d) | 1U << (e) | 1U << (f))
