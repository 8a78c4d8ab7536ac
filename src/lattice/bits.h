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
