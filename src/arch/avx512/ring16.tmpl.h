/*
 * All the kernels of kernels/ring16.h in AVX-512: those of simd/ring16.tmpl.h, and a uniform
 * sampler that gathers the accepted candidates with VPCOMPRESSW.
 *
 * Parameters:
 *  - those of simd/ring16.tmpl.h
 */
#pragma once

#if !defined(KERNEL) || !defined(vec_add) || !defined(RING_Q)
#error "This template lacks a parameter: see the list above"
#endif

#include "arch/simd/ring16.tmpl.h"

/* The sampler takes a quarter of a block at a time, which fits one vector with lanes to spare. */
enum { QUARTER = GEZI_UNIFORM_BLOCK(RING_BITS) / 4, CANDIDATES = 8 * QUARTER / RING_BITS };

GEZI_INLINE size_t accept_block(int16_t *end, size_t missing, const uint8_t *block,
                                bool can_overshoot)
{
    GEZI_UNROLL
    for (size_t i = 0; i < 4; i++, block += QUARTER) {
        /* What follows the block may not have been written, which MemorySanitizer would report. */
        const vec bytes =
            i < 3 ? vec_load(block, 0) : _mm512_maskz_loadu_epi8((1ULL << QUARTER) - 1, block);
        const vec candidates = vec_unpack_fields(bytes, RING_BITS);
        const __mmask32 good =
            _mm512_mask_cmplt_epi16_mask((1U << CANDIDATES) - 1, candidates, vec_splat(RING_Q));
        /*
         * Compress within a register, with a merging mask: the zeroing form and the store are slow
         * on Zen 4.
         */
        const vec kept = _mm512_mask_compress_epi16(candidates, good, candidates);
        const size_t found = (size_t)_mm_popcnt_u32(good);

        if (can_overshoot) {
            vec_store(end - missing, 0, kept);
            missing -= found;
        } else {
            _mm512_mask_storeu_epi16(end - missing, _bzhi_u32(UINT32_MAX, (uint32_t)missing), kept);
            missing -= found < missing ? found : missing;
        }
    }
    return missing;
}

size_t KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
{
    int16_t *const end = ((gezi_ntt16 *)target)->opaque + GEZI_N;

    return missing >= 3 * CANDIDATES + LANES ? accept_block(end, missing, block, true)
                                             : accept_block(end, missing, block, false);
}
