#include "schemes/aigis/uniform.h"

/* Candidates have 13 bits, so a group of eight fills 13 bytes. */
enum { BITS = 13, GROUP = 8, KERNEL_BLOCK = GEZI_UNIFORM_BLOCK(BITS) };
enum { PLAIN_BYTES = AIGIS_ENTRY_BYTES / KERNEL_BLOCK * KERNEL_BLOCK };

_Static_assert(KERNEL_BLOCK + 32 <= sizeof(gezi_stream), "examine must leave the window alone");

/*
 * Examines `count` candidates, and returns how many values are then missing. The kernel takes whole
 * blocks, so the rest of its block is filled with ones. It rejects those, even where a candidate
 * starts with up to seven bits that are left over in the last byte.
 */
static size_t examine(gezi_ntt16 *out, size_t missing, aigis_sampler_memory *memory,
                      const uint8_t *candidates, size_t count)
{
    memset(memory->bytes, 0xFF, KERNEL_BLOCK + 32);
    memcpy(memory->bytes, candidates, (BITS * count + 7) / 8);
    return missing == 0 ? 0
                        : GEZI_KERNEL(q7681_8layer, uniform_vartime)(out, missing, memory->bytes);
}

/*
 * Follows the designers' sampler from the last block of its first read. It examines whole groups,
 * and the bytes left over only when fewer than a group's values are missing. It then puts the next
 * block before those bytes, not after them, so it differs from sampling one continuous stream.
 */
static GEZI_NOINLINE void sample_the_rest(gezi_ntt16 *out, size_t missing,
                                          aigis_sampler_memory *memory, const aigis_layer *layer,
                                          const uint8_t *rho, const uint8_t tag[2])
{
    size_t offset = layer->first_read - layer->block_len;
    size_t left = 0; /* unexamined bytes in the window */

    for (size_t skip = PLAIN_BYTES - offset; missing != 0; offset += layer->block_len, skip = 0) {
        const uint8_t *next = memory->window + skip;

        layer->xof_block(&memory->stream, memory->window, rho, tag, offset);
        for (left += layer->block_len - skip; left >= BITS; left -= BITS, next += BITS) {
            missing = examine(out, missing, memory, next, GROUP);
        }
        if (missing < GROUP) {
            const size_t count = left * 158 >> 8; /* 8 left / 13, without a division */
            const size_t used = (BITS * count + 7) / 8;

            missing = examine(out, missing, memory, next, count);
            next += used;
            left -= used;
        }
        memmove(memory->window + layer->block_len, next, left);
    }
}

void gezi_aigis_uniform_vartime(gezi_ntt16 *out, const uint8_t *start, aigis_sampler_memory *memory,
                                const aigis_layer *layer, const uint8_t *rho, const uint8_t tag[2])
{
    size_t missing = GEZI_N;

    /* Within its first read, the designers' sampler is plain rejection sampling. */
    for (size_t at = 0; at < PLAIN_BYTES; at += KERNEL_BLOCK) {
        missing = GEZI_KERNEL(q7681_8layer, uniform_vartime)(out, missing, start + at);
    }
    if (missing != 0) {
        sample_the_rest(out, missing, memory, layer, rho, tag);
    }
}
