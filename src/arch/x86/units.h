/*
 * What simd/chacha20.tmpl.h needs beyond lanes of 32 bits. A unit is 128 bits of a vector. Include
 * the back end's lanes.tmpl.h first.
 */
#pragma once

#if LANES_BYTES == 64
#define rotate_lanes(x, bits) ((lanes)_mm512_rol_epi32((vec)(x), bits))

/* An instruction takes two cycles on Zen 5, so one batch leaves half of its four pipelines idle. */
#define PAIRS_OF_BATCHES_PAY (gezi_cpu_get().zen5)
#else
GEZI_INLINE lanes rotate_lanes(lanes x, unsigned bits)
{
    if (bits == 16) {
        return (lanes)vec_shuffle_bytes((vec)x, vec_repeat(0x0504070601000302, 0x0D0C0F0E09080B0A));
    }
    if (bits == 8) {
        return (lanes)vec_shuffle_bytes((vec)x, vec_repeat(0x0605040702010003, 0x0E0D0C0F0A09080B));
    }
    return x << bits | x >> (32 - bits);
}
#endif

/* Moves the words of each unit down by that many places, around its end. */
#define turn_units(x, places) ((lanes)VEC(shuffle_epi32)((vec)(x), 0xE4E4 >> 2 * (places) & 0xFF))

/* Word j of each unit of x[i] changes places with word i of that unit of x[j]. */
GEZI_INLINE void transpose_words(lanes x[4])
{
    vec pairs[4];

    EACH_OF (i, 2) {
        pairs[i] = VEC(unpacklo_epi32)((vec)x[2 * i], (vec)x[2 * i + 1]);
        pairs[i + 2] = VEC(unpackhi_epi32)((vec)x[2 * i], (vec)x[2 * i + 1]);
    }
    EACH_OF (i, 2) {
        x[2 * i] = (lanes)VEC(unpacklo_epi64)(pairs[2 * i], pairs[2 * i + 1]);
        x[2 * i + 1] = (lanes)VEC(unpackhi_epi64)(pairs[2 * i], pairs[2 * i + 1]);
    }
}

/* Puts the first units of all four vectors first, then the second units, and so on. */
GEZI_INLINE void gather_units(lanes x[4])
{
    vec halves[4];

#if LANES_BYTES == 64
    EACH_OF (i, 2) {
        halves[i] = _mm512_shuffle_i32x4((vec)x[2 * i], (vec)x[2 * i + 1], 0x44);
        halves[i + 2] = _mm512_shuffle_i32x4((vec)x[2 * i], (vec)x[2 * i + 1], 0xEE);
    }
    EACH_OF (i, 2) {
        x[2 * i] = (lanes)_mm512_shuffle_i32x4(halves[2 * i], halves[2 * i + 1], 0x88);
        x[2 * i + 1] = (lanes)_mm512_shuffle_i32x4(halves[2 * i], halves[2 * i + 1], 0xDD);
    }
#else
    EACH_OF (i, 2) {
        halves[i] = _mm256_permute2x128_si256((vec)x[2 * i], (vec)x[2 * i + 1], 0x20);
        halves[i + 2] = _mm256_permute2x128_si256((vec)x[2 * i], (vec)x[2 * i + 1], 0x31);
    }
    EACH_OF (i, 4) {
        x[i] = (lanes)halves[i];
    }
#endif
}
