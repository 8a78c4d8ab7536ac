#include "arch/avx512/vector.h"

#include "arch/x86/poly16.h"

void gezi_poly16_avx512_pack(uint8_t *bytes, const int16_t *values, size_t bits)
{
    /* The indices of the first `bits` bytes of each 128 bits. */
    const vec all = vec_repeat(0x0706050403020100, 0x0F0E0D0C0B0A0908) |
                    _mm512_shuffle_epi8(_mm512_setr_epi64(0, 0, 16, 0, 32, 0, 48, 0), vec_splat(0));
    const vec kept = _mm512_maskz_compress_epi8(((1ULL << bits) - 1) * 0x0001000100010001, all);
    const __mmask64 written = (1ULL << 4 * bits) - 1;

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++, bytes += 4 * bits) {
        const vec eights = pack_eights(vec_load(values, i), bits);

        _mm512_mask_storeu_epi8(bytes, written, _mm512_permutexvar_epi8(kept, eights));
    }
}

void gezi_poly16_avx512_unpack(int16_t *values, const uint8_t *bytes, size_t bits)
{
    const __mmask64 read = (1ULL << 4 * bits) - 1;

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++, bytes += 4 * bits) {
        vec_store(values, i, vec_unpack_fields(_mm512_maskz_loadu_epi8(read, bytes), bits));
    }
}
