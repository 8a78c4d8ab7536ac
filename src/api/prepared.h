/*
 * The header before every prepared key, which lets a call refuse memory that holds
 * anything else.
 */
#pragma once

#include "base/wipe.h"

/* Arbitrary values, unlikely in memory that was never prepared. */
typedef enum {
    GEZI_PREPARED_KEM_PUBLIC = 0x6E5A31C7,
    GEZI_PREPARED_KEM_PRIVATE = 0x19D4B26B,
    GEZI_PREPARED_SIG_PUBLIC = 0x53C8E90D,
    GEZI_PREPARED_SIG_PRIVATE = 0x2A7F46B5,
} gezi_prepared_kind;

typedef struct {
    uint32_t kind;
    uint32_t body_offset; /* stored, so that a key survives being moved */
    const void *descriptor;
} gezi_prepared_header;

enum { GEZI_PREPARED_OVERHEAD = 16 + GEZI_ALIGNMENT };
_Static_assert(sizeof(gezi_prepared_header) <= 16, "the overhead covers the header");

GEZI_INLINE bool gezi_prepared_aligned(const void *key)
{
    return key != NULL && (uintptr_t)key % _Alignof(gezi_prepared_header) == 0;
}

/* Writes the header, and finds the aligned place of the scheme's part. size includes both. */
GEZI_INLINE gezi_status gezi_prepared_open(uint8_t **body, void *key, size_t key_len,
                                           gezi_prepared_kind kind, const void *descriptor,
                                           size_t size)
{
    const uint32_t offset = 16 + (uint32_t)((0 - ((uintptr_t)key + 16)) % GEZI_ALIGNMENT);

    if (descriptor == NULL || !gezi_prepared_aligned(key)) {
        return GEZI_ERR_ARGUMENT;
    }
    if (key_len < size) {
        return GEZI_ERR_LENGTH;
    }
    *(gezi_prepared_header *)key = (gezi_prepared_header){kind, offset, descriptor};
    *body = (uint8_t *)key + offset;
    return GEZI_OK;
}

/* Zeroes the key if preparing it failed. */
GEZI_INLINE gezi_status gezi_prepared_close(void *key, size_t key_len, gezi_status status)
{
    if (status != GEZI_OK) {
        gezi_clear_output(key, key_len);
    }
    return status;
}

GEZI_INLINE gezi_status gezi_prepared_use(const void **descriptor, const uint8_t **body,
                                          const void *key, gezi_prepared_kind kind)
{
    const gezi_prepared_header *const header = key;

    if (!gezi_prepared_aligned(key)) {
        return GEZI_ERR_ARGUMENT;
    }
    if (header->kind != (uint32_t)kind) {
        return GEZI_ERR_STATE;
    }
    *descriptor = header->descriptor;
    *body = (const uint8_t *)key + header->body_offset;
    return GEZI_OK;
}
