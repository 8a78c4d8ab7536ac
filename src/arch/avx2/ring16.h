/* The kernels of lattice/ring16.h: the shared ones, and this width's uniform sampler. */
#pragma once

#include "arch/x86/ring16.h"

enum { CANDIDATES = 8 * GEZI_UNIFORM_BLOCK(RING_BITS) / RING_BITS };

/* Writes a block's candidates that are below q, and garbage up to out[CANDIDATES]. Counts them. */
GEZI_INLINE size_t accept_block(int16_t *out, const uint8_t *block)
{
    /* Each lane takes the two bytes around its 12 bits. The high half is loaded 4 bytes early. */
    const vec sources = _mm256_setr_epi8(0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11, //
                                         4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11, 12, 13, 14, 14, 15);
    const vec to_top = vec_opaque(_mm256_set1_epi32(0x00010010));
    size_t count = 0;

    GEZI_UNROLL
    for (size_t i = 0; i < CANDIDATES / LANES; i++, block += 2 * RING_BITS) {
        const vec pairs = vec_shuffle_bytes(vec_load_halves(block, block + 8), sources);
        const vec candidates = RING_BITS == 12 ? _mm256_srli_epi16(vec_mul_low(pairs, to_top), 4)
                                               : vec_unpack(block, RING_BITS, 0);

        count += vec_keep(&out[count], candidates, vec_sub(candidates, vec_splat(RING_Q)), LANES);
    }
    return count;
}

size_t RING_KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
{
    int16_t *const end = ((gezi_ntt16 *)target)->opaque + GEZI_N;
    GEZI_ALIGNED int16_t tail[2 * CANDIDATES];

    if (missing >= CANDIDATES) {
        return missing - accept_block(end - missing, block);
    }
    /* A copy of the end has room to overshoot, which costs less than one mispredicted exit. */
    GEZI_UNROLL
    for (size_t i = 0; i < CANDIDATES / LANES; i++) {
        vec_store(tail, i, vec_load(end - CANDIDATES, i));
    }
    const size_t count = accept_block(tail + CANDIDATES - missing, block);

    GEZI_UNROLL
    for (size_t i = 0; i < CANDIDATES / LANES; i++) {
        vec_store(end - CANDIDATES, i, vec_load(tail, i));
    }
    return count < missing ? missing - count : 0;
}
