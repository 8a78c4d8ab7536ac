#include "arch/avx2/vector.h"

#include "arch/x86/poly16.h"

void gezi_poly16_avx2_pack(uint8_t *bytes, const int16_t *values, size_t bits)
{
    /* Each store runs past its fields, so they are collected here first. */
    GEZI_ALIGNED uint8_t packed[sizeof(gezi_poly16)];
    uint8_t *next = packed;

    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS; i++, next += 2 * bits) {
        _mm256_storeu2_m128i((__m128i_u *)(next + bits), (__m128i_u *)next,
                             pack_eights(vec_load(values, i), bits));
    }
    for (size_t i = 0; i < bits; i++) {
        vec_store(bytes, i, vec_opaque(vec_load(packed, i)));
    }
}

/* Unpacks half a polynomial. Each load starts `early` bytes before its eight fields. */
GEZI_INLINE void unpack_half(int16_t *values, const uint8_t *bytes, size_t bits, size_t early)
{
    const uint64_t first = 0x0706050403020100 + early * 0x0101010101010101;
    const vec sources = vec_repeat(first, first + bits / 2 * 0x0101010101010101);
    const vec odd_nibble = vec_repeat(0, 4 * (bits & 1));
    const vec gap64 = vec_splat64(32 - 2 * bits);
    const vec gap32 = _mm256_set1_epi32((int)(16 - bits));
    const vec mask = vec_splat((int16_t)((1 << bits) - 1));

    bytes -= early;
    GEZI_UNROLL
    for (size_t i = 0; i < VECTORS / 2; i++, bytes += 2 * bits) {
        const vec loaded = vec_load_halves(bytes, bytes + bits);
        const vec fours = _mm256_srlv_epi64(vec_shuffle_bytes(loaded, sources), odd_nibble);
        const vec twos = _mm256_blend_epi32(fours, _mm256_sllv_epi64(fours, gap64), 0xAA);

        vec_store(values, i, vec_blend_odd(twos, _mm256_sllv_epi32(twos, gap32)) & mask);
    }
}

void gezi_poly16_avx2_unpack(int16_t *values, const uint8_t *bytes, size_t bits)
{
    /* Loads overhang to the right in the first half and to the left in the second: never outside.
     */
    unpack_half(values, bytes, bits, 0);
    unpack_half(values + GEZI_N / 2, bytes + GEZI_N / 16 * bits, bits, 16 - bits);
}
