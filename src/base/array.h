/* Two questions about arrays. */
#pragma once

#include "base/compiler.h"

/* The number of elements in an array. */
#define GEZI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Whether a caller's buffer is missing. NULL is allowed only with a length of 0. */
GEZI_INLINE bool gezi_missing(const void *buffer, size_t len)
{
    return buffer == NULL && len != 0;
}
