/*
 * A server's caches seldom keep a comb's table from one call to the next. The processor's own
 * prefetcher then leaves each scan waiting for memory, which can double the time of a call.
 */
#pragma once

#include "base/compiler.h"

#include <stddef.h>
#include <stdint.h>

/*
 * Call this with the scan of each row in turn. It fetches the whole of a later row, so the
 * addresses say nothing of the digits.
 */
GEZI_INLINE void prefetch_rows(const void *table, size_t row_len, size_t rows, size_t row)
{
    enum { LINE = 64, BYTES_AHEAD = 6144 };
    const size_t later = row + BYTES_AHEAD / row_len;

    if (later < rows) {
        _Pragma("GCC unroll 8") for (size_t at = 0; at < row_len; at += LINE)
        {
            __builtin_prefetch((const uint8_t *)table + later * row_len + at);
        }
    }
}
