/*
 * Where a key or a ciphertext goes, one packed polynomial at a time. Decapsulation encrypts only to
 * compare the result with the ciphertext that it was given. It compares each part as that part is
 * made, and so needs no second ciphertext in memory.
 */
#pragma once

#include "base/ct.h"
#include "schemes/lattice/task.h"

typedef struct {
    enum { GEZI_WRITE, GEZI_WRITE_AND_HASH, GEZI_COMPARE } mode;
    union {
        uint8_t *next;           /* where the next part is written, */
        const uint8_t *expected; /* or what it is compared with */
    };
    union {
        gezi_task *hash;   /* an open task, which is fed each part that is written */
        uint32_t mismatch; /* all ones once a compared part has differed, else zero. It is secret */
    };
} gezi_output;

GEZI_INLINE gezi_output gezi_output_written(uint8_t *out)
{
    return (gezi_output){.mode = GEZI_WRITE, .next = out};
}

GEZI_INLINE gezi_output gezi_output_hashed(uint8_t *out, gezi_task *hash)
{
    return (gezi_output){.mode = GEZI_WRITE_AND_HASH, .next = out, .hash = hash};
}

GEZI_INLINE gezi_output gezi_output_compared(const uint8_t *expected)
{
    return (gezi_output){.mode = GEZI_COMPARE, .expected = expected, .mismatch = 0};
}

/* Where to pack the next part: in its final place, or if it is only compared in `temporary`, which
 * is GEZI_ALIGNED. */
GEZI_INLINE uint8_t *gezi_output_place(const gezi_output *output, void *temporary)
{
    return output->mode == GEZI_COMPARE ? temporary : output->next;
}

/* Accepts the part that has been packed there. Comparing takes constant time. */
GEZI_INLINE void gezi_output_accept(gezi_call *call, gezi_output *output, const uint8_t *part,
                                    size_t len)
{
    if (output->mode == GEZI_COMPARE) {
        /* Knowing the alignment lets RISC-V load whole words. */
        output->mismatch |= gezi_ct_mask_differ(__builtin_assume_aligned(part, GEZI_ALIGNMENT),
                                                output->expected, len);
        output->expected += len;
        return;
    }
    if (output->mode == GEZI_WRITE_AND_HASH) {
        gezi_task_feed(call, output->hash, part, len);
    }
    output->next += len;
}
