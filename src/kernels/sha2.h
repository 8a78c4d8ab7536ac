/* The contract of the SHA-256 and SHA-512 kernels. */
#pragma once

#include "base/backend.h"

/* Compresses count blocks of 64 bytes into the eight words of a state (FIPS 180-4, 6.2.2). */
typedef void gezi_sha256_compress(uint32_t state[8], const uint8_t *blocks, size_t count);

typedef struct {
    gezi_sha256_compress *compress;
} gezi_sha256_kernels;

extern const gezi_sha256_kernels gezi_sha256_backends[GEZI_BACKENDS];
gezi_sha256_compress gezi_sha256_portable_compress, gezi_sha256_a64_compress;

#if GEZI_AARCH64
#define GEZI_SHA256_COMPRESS GEZI_OPTIONAL(sha, sha256, compress)
#else
#define GEZI_SHA256_COMPRESS GEZI_KERNEL(sha256, compress)
#endif

/* The same for blocks of 128 bytes (6.4.2). */
typedef void gezi_sha512_compress(uint64_t state[8], const uint8_t *blocks, size_t count);
gezi_sha512_compress gezi_sha512_portable_compress, gezi_sha512_a64_compress;
