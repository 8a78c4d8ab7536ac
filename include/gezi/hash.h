/* Hashes and extendable-output functions (XOFs). Their input is treated as secret. */
#ifndef GEZI_HASH_H
#define GEZI_HASH_H

#include <gezi/common.h>

#define GEZI_SHA224_BYTES 28
#define GEZI_SHA256_BYTES 32
#define GEZI_SHA384_BYTES 48
#define GEZI_SHA512_BYTES 64
#define GEZI_SHA512_224_BYTES 28
#define GEZI_SHA512_256_BYTES 32
#define GEZI_SHA3_224_BYTES 28
#define GEZI_SHA3_256_BYTES 32
#define GEZI_SHA3_384_BYTES 48
#define GEZI_SHA3_512_BYTES 64
#define GEZI_SM3_BYTES 32

/* A read-only descriptor. Only the library makes these. */
typedef struct {
    const char *name;
    const char *standing; /* as in gezi_kem */
    size_t digest_len;    /* 0 for an XOF, whose output has any length */
    size_t block_len;
    const struct gezi_hash_scheme *scheme;
} gezi_hash;

/* FIPS 180-4 and FIPS 202. */
GEZI_API const gezi_hash gezi_sha224;
GEZI_API const gezi_hash gezi_sha256;
GEZI_API const gezi_hash gezi_sha384;
GEZI_API const gezi_hash gezi_sha512;
GEZI_API const gezi_hash gezi_sha512_224;
GEZI_API const gezi_hash gezi_sha512_256;
GEZI_API const gezi_hash gezi_sha3_224;
GEZI_API const gezi_hash gezi_sha3_256;
GEZI_API const gezi_hash gezi_sha3_384;
GEZI_API const gezi_hash gezi_sha3_512;
GEZI_API const gezi_hash gezi_shake128;
GEZI_API const gezi_hash gezi_shake256;

/* GB/T 32905. */
GEZI_API const gezi_hash gezi_sm3;

/* The hash of that name, in any case, or NULL. "SHA256" and "SHA2-256" both mean "SHA-256". */
GEZI_API const gezi_hash *gezi_hash_find(const char *name);

/* Lists the hashes: counts from 0, and gives NULL after the last. */
GEZI_API const gezi_hash *gezi_hash_at(size_t index);

/* The digest's length, or for an XOF the least that gives its full strength. 0 for NULL. */
GEZI_API size_t gezi_hash_full_len(const gezi_hash *hash);

/* Hashes a whole message. */
GEZI_CHECKED gezi_status gezi_hash_digest(const gezi_hash *hash, uint8_t *out, size_t out_len,
                                          const uint8_t *msg, size_t msg_len);

/* A hash in progress. Assignment forks it. Wipe one that you abandon after secret input. */
typedef struct {
    uint64_t opaque[56];
} gezi_hash_stream;

GEZI_CHECKED gezi_status gezi_hash_init(const gezi_hash *hash, gezi_hash_stream *stream);

/* Appends to the message. Refused once output has been drawn. */
GEZI_CHECKED gezi_status gezi_hash_update(gezi_hash_stream *stream, const uint8_t *msg,
                                          size_t msg_len);

/* Ends the message, and draws the next bytes of an XOF. */
GEZI_CHECKED gezi_status gezi_hash_squeeze(uint8_t *out, size_t out_len, gezi_hash_stream *stream);

/* Writes the digest, or an XOF's next bytes, and wipes the stream. A failure leaves it alone. */
GEZI_CHECKED gezi_status gezi_hash_final(uint8_t *out, size_t out_len, gezi_hash_stream *stream);

#endif
