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

#include "arch/x86/lanes.h"
