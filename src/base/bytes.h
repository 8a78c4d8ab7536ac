/* Little-endian words in memory of any alignment. */
#pragma once

#include "base/config.h"

#include <string.h>

GEZI_INLINE uint64_t gezi_little_endian64(uint64_t value)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? value : __builtin_bswap64(value);
}

GEZI_INLINE uint64_t gezi_load64(const uint8_t *bytes)
{
    uint64_t value;

    memcpy(&value, bytes, sizeof value);
    return gezi_little_endian64(value);
}

GEZI_INLINE void gezi_store64(uint8_t *bytes, uint64_t value)
{
    value = gezi_little_endian64(value);
    memcpy(bytes, &value, sizeof value);
}

GEZI_INLINE uint32_t gezi_little_endian32(uint32_t value)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? value : __builtin_bswap32(value);
}

GEZI_INLINE uint32_t gezi_load32(const uint8_t *bytes)
{
    uint32_t value;

    memcpy(&value, bytes, sizeof value);
    return gezi_little_endian32(value);
}

GEZI_INLINE void gezi_store32(uint8_t *bytes, uint32_t value)
{
    value = gezi_little_endian32(value);
    memcpy(bytes, &value, sizeof value);
}
