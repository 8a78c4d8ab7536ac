/* Lanes of WORD_BITS bits in AVX-512. */
#pragma once

#define LANES_BYTES 64
#include "arch/avx512/vector.h"
#include "base/lanes.h"

/* 16, 32 or 64 of them. */
GEZI_INLINE vec vec_repeat_bytes(const void *bytes, size_t len)
{
    if (len == 16) {
        return _mm512_broadcast_i32x4(_mm_loadu_si128(bytes));
    }
    return len == 32 ? _mm512_broadcast_i64x4(_mm256_loadu_si256(bytes)) : vec_load(bytes, 0);
}

#define FOUR_FROM(n) n, (n) + 1, (n) + 2, (n) + 3
#define EIGHT_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4)

#if WORD_BITS == 16
#define PLACES ((lanes){EIGHT_FROM(0), EIGHT_FROM(8), EIGHT_FROM(16), EIGHT_FROM(24)})
#define pick_of_two(x, places, y)                                                                  \
    (lanes) _mm512_permutex2var_epi16((vec)(x), (vec)(places), (vec)(y))
#elif WORD_BITS == 32
#define PLACES ((lanes){EIGHT_FROM(0), EIGHT_FROM(8)})
#define pick_of_two(x, places, y)                                                                  \
    (lanes) _mm512_permutex2var_epi32((vec)(x), (vec)(places), (vec)(y))
#else
#define PLACES ((lanes){EIGHT_FROM(0)})
#define pick_of_two(x, places, y)                                                                  \
    (lanes) _mm512_permutex2var_epi64((vec)(x), (vec)(places), (vec)(y))
#endif

GEZI_INLINE void zip_pair(lanes *x, lanes *y)
{
    const lanes places = (PLACES >> 1) + (PLACES & 1) * WIDTH, low = pick_of_two(*x, places, *y);

    *y = pick_of_two(*x, places + WIDTH / 2, *y);
    *x = low;
}

GEZI_INLINE void unzip_pair(lanes *x, lanes *y)
{
    const lanes evens = pick_of_two(*x, PLACES * 2, *y);

    *y = pick_of_two(*x, PLACES * 2 + 1, *y);
    *x = evens;
}

#if WORD_BITS == 16

/* Intel's processors take three operations to permute 16-bit words, and one for 32. */
#define MOVES_TWINS

typedef uint32_t twins __attribute__((vector_size(LANES_BYTES)));

#define TWIN_PLACES ((twins){EIGHT_FROM(0), EIGHT_FROM(8)})
#define pick_twins(x, places, y)                                                                   \
    (lanes) _mm512_permutex2var_epi32((vec)(x), (vec)(places), (vec)(y))

GEZI_INLINE void zip_twins(lanes *x, lanes *y)
{
    const twins places = (TWIN_PLACES >> 1) + (TWIN_PLACES & 1) * (WIDTH / 2);
    const lanes low = pick_twins(*x, places, *y);

    *y = pick_twins(*x, places + WIDTH / 4, *y);
    *x = low;
}

GEZI_INLINE void unzip_twins(lanes *x, lanes *y)
{
    const lanes evens = pick_twins(*x, TWIN_PLACES * 2, *y);

    *y = pick_twins(*x, TWIN_PLACES * 2 + 1, *y);
    *x = evens;
}

GEZI_INLINE void transpose_twins(lanes *x, lanes *y)
{
    const vec swap = vec_repeat(0x0504070601000302, 0x0D0C0F0E09080B0A);
    const __mmask64 seconds = 0xCCCCCCCCCCCCCCCC;
    const vec firsts = _mm512_mask_shuffle_epi8((vec)*x, seconds, (vec)*y, swap);

    *y = (lanes)_mm512_mask_shuffle_epi8((vec)*y, ~seconds, (vec)*x, swap);
    *x = (lanes)firsts;
}

#endif

#include "arch/x86/lanes.h"
