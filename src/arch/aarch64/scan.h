/* Table look-ups by a secret digit. */
#pragma once

#include "base/config.h"

#include <arm_neon.h>
#include <string.h>

/*
 * Copies entry number magnitude - 1 of a row, or zeros if magnitude is 0. It reads all count
 * entries, each of len <= 96 bytes, so the addresses say nothing of the digit.
 */
GEZI_INLINE void scan_row(void *out, const void *row, size_t len, size_t count, uint32_t magnitude)
{
    const uint32x4_t wanted = vdupq_n_u32(magnitude);
    uint32x4_t chosen[6] = {0}, number = {0};

    _Pragma("GCC unroll 8") for (size_t i = 0; i < count; i++)
    {
        number += 1;
        uint32x4_t mask = vceqq_u32(number, wanted);

        __asm__("" : "+w"(mask), "+w"(number));
        EACH_OF (j, len / 16) {
            chosen[j] = vbslq_u32(mask, vld1q_u32((const uint32_t *)row + (i * len / 4) + 4 * j),
                                  chosen[j]);
        }
    }
    memcpy(out, chosen, len);
}

#define SCAN_ROW scan_row
