/*
 * Requests that make or use a prepared key. Such a key is a header, padding up to GEZI_ALIGNMENT,
 * and a body that belongs to the scheme. The header names the algorithm, and lets a call refuse
 * memory that holds anything else.
 *
 * These functions are inlined into the public calls, where they add no stack frame.
 */
#pragma once

#include "api/request.h"

typedef struct {
    uint32_t tag;         /* the family's public_tag or private_tag */
    uint32_t body_offset; /* stored, so that a key survives being moved */
    const void *algorithm;
} gezi_prepared_header;

enum {
    GEZI_PREPARED_HEADER_BYTES = 16,
    GEZI_PREPARED_OVERHEAD = GEZI_PREPARED_HEADER_BYTES + GEZI_ALIGNMENT
};
_Static_assert(sizeof(gezi_prepared_header) <= GEZI_PREPARED_HEADER_BYTES, "the header fits");

GEZI_INLINE bool gezi_prepared_aligned(const void *key)
{
    return key != NULL && (uintptr_t)key % _Alignof(gezi_prepared_header) == 0;
}

GEZI_INLINE uint32_t gezi_prepared_tag(const gezi_family *family, int operation)
{
    return gezi_takes_private_key(family, operation) ? family->private_tag : family->public_tag;
}

/*
 * Prepares the raw key into key, or zeroes key on failure. size is the least key_len that will do,
 * GEZI_PREPARED_OVERHEAD included.
 */
GEZI_INLINE gezi_status gezi_prepare(const gezi_family *family, const void *algorithm,
                                     int operation, size_t size, void *key, size_t key_len,
                                     const uint8_t *raw, size_t raw_len)
{
    gezi_status status;

    if (algorithm == NULL || !gezi_prepared_aligned(key)) {
        status = GEZI_ERR_ARGUMENT;
    } else if (key_len < size) {
        status = GEZI_ERR_LENGTH;
    } else {
        const uintptr_t header_end = (uintptr_t)key + GEZI_PREPARED_HEADER_BYTES;
        const uint32_t offset =
            GEZI_PREPARED_HEADER_BYTES + (uint32_t)((0 - header_end) % GEZI_ALIGNMENT);
        gezi_request request = {.job.key = raw, .given.len.key = raw_len};

        *(gezi_prepared_header *)key =
            (gezi_prepared_header){gezi_prepared_tag(family, operation), offset, algorithm};
        if (gezi_takes_private_key(family, operation)) {
            request.job.secret_out = (uint8_t *)key + offset;
        } else {
            request.job.public_out = (uint8_t *)key + offset;
        }
        status = gezi_request_run(family, algorithm, operation, &request);
    }
    if (status != GEZI_OK) {
        gezi_clear_output(key, key_len);
    }
    return status;
}

/*
 * Gives the job the body of a prepared key, and returns the key's algorithm. If key is not of the
 * kind that the operation takes, the job fails instead, and there is no algorithm.
 */
GEZI_INLINE const void *gezi_prepared_use(const gezi_family *family, int operation, gezi_job *job,
                                          const void *key)
{
    const gezi_prepared_header *const header = key;

    if (!gezi_prepared_aligned(key)) {
        job->status = GEZI_ERR_ARGUMENT;
        return NULL;
    }
    if (header->tag != gezi_prepared_tag(family, operation)) {
        job->status = GEZI_ERR_STATE;
        return NULL;
    }
    job->key = (const uint8_t *)key + header->body_offset;
    return header->algorithm;
}

GEZI_INLINE gezi_status gezi_request_run_prepared(const gezi_family *family, int operation,
                                                  gezi_request *request, const void *key)
{
    const void *const algorithm = gezi_prepared_use(family, operation, &request->job, key);

    return gezi_request_run(family, algorithm, operation, request);
}
