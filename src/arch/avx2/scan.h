/* Table look-ups by a secret digit. */
#pragma once

#include "arch/x86/prefetch.h"
#include "base/config.h"

#include <immintrin.h>
#include <stdint.h>
#include <string.h>

/*
 * Copies entry number magnitude - 1 of a row, or zeros if magnitude is 0. It reads all count
 * entries, each of len <= 96 bytes, so the addresses say nothing of the digit.
 */
GEZI_INLINE void scan_row(void *out, const void *row, size_t len, size_t count, uint32_t magnitude)
{
    const __m256i wanted = _mm256_set1_epi32((int)magnitude);
    const __m256i *part = row;
    __m256i chosen[3] = {0}, number = {0};

    _Pragma("GCC unroll 16") for (size_t i = 0; i < count; i++)
    {
        number = _mm256_add_epi32(number, _mm256_set1_epi32(1));
        __m256i mask = _mm256_cmpeq_epi32(number, wanted);

#if !defined(GEZI_TAINT_MSAN)
        __asm__("" : "+x"(mask)); /* so that no compiler sees a choice, and branches on it */
#endif
        EACH_OF (j, len / sizeof *part) {
            chosen[j] |= _mm256_loadu_si256(part++) & mask;
        }
    }
    memcpy(out, chosen, len);
}

#define SCAN_ROW scan_row
#define PREFETCH_ROWS prefetch_rows
