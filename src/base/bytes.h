/* Little-endian words in memory of any alignment. */
#pragma once

#include "base/config.h"

#include <string.h>

GEZI_INLINE uint64_t gezi_little_endian64(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

GEZI_INLINE uint64_t gezi_load64(const uint8_t *bytes)
{
    uint64_t word;

    memcpy(&word, bytes, sizeof word);
    return gezi_little_endian64(word);
}

GEZI_INLINE void gezi_store64(uint8_t *bytes, uint64_t word)
{
    word = gezi_little_endian64(word);
    memcpy(bytes, &word, sizeof word);
}

GEZI_INLINE uint32_t gezi_little_endian32(uint32_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap32(word);
}

GEZI_INLINE uint32_t gezi_load32(const uint8_t *bytes)
{
    uint32_t word;

    memcpy(&word, bytes, sizeof word);
    return gezi_little_endian32(word);
}

GEZI_INLINE void gezi_store32(uint8_t *bytes, uint32_t word)
{
    word = gezi_little_endian32(word);
    memcpy(bytes, &word, sizeof word);
}
