#include "arch/avx512/q3329_tables.h"
#include "arch/avx512/vector.h"
#include "lattice/q3329_constants.h"

#define RING_KERNEL(name) gezi_q3329_avx512_##name
#include "arch/x86/ring16.h"

size_t gezi_q3329_avx512_uniform_vartime(void *target, size_t missing, const uint8_t *block)
{
    /* A quarter of a block at a time: 28 candidates. */
    enum { BYTES = GEZI_SHAKE128_RATE / 4, CANDIDATES = 8 * BYTES / RING_BITS };
    int16_t *const end = ((gezi_ntt16 *)target)->opaque + GEZI_N;

    GEZI_UNROLL
    for (size_t i = 0; i < 4; i++, block += BYTES) {
        const vec candidates =
            vec_unpack_fields(_mm512_maskz_loadu_epi8((1ULL << BYTES) - 1, block), RING_BITS);
        const __mmask32 good =
            _mm512_mask_cmplt_epi16_mask((1U << CANDIDATES) - 1, candidates, vec_splat(RING_Q));
        const size_t found = (size_t)_mm_popcnt_u32(good);
        const size_t count = found < missing ? found : missing;

        /* Compressed in a register, which it merges into: the other forms are slow on Zen 4. */
        _mm512_mask_storeu_epi16(end - missing, _bzhi_u32(UINT32_MAX, (uint32_t)count),
                                 _mm512_mask_compress_epi16(candidates, good, candidates));
        missing -= count;
    }
    return missing;
}
