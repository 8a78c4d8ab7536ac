/* The six functions of FIPS 180-4. */
#include "kernels/sha2.h"

#include "generated/common/sha2_tables.h"
#include "hash/blocks.h"

static void compress(gezi_block_hash *self, const uint8_t *blocks, size_t len)
{
    if (self->block_len == 64) {
        GEZI_KERNEL(sha256, compress)(self->words.narrow, blocks, len / 64);
    } else {
        GEZI_KERNEL(sha512, compress)(self->words.wide, blocks, len / 128);
    }
}

/*
 * Section 5.3. SHA-256 starts from the high halves of SHA-512's words, SHA-224 from
 * SHA-384's low.
 */
static void init(void *state, const gezi_hash *hash)
{
    gezi_block_hash *const self = state;
    const bool derived = hash->block_len == 128 && hash->digest_len <= 32;
    const bool second = !derived && 2 * hash->digest_len != hash->block_len;

    self->block_len = hash->block_len;
    self->compress = compress;
    self->total = 0;
    for (size_t i = 0; i < 8; i++) {
        const uint64_t start = sha512_starts[second ? 8 + i : i];

        if (hash->block_len == 64) {
            self->words.narrow[i] = (uint32_t)(second ? start : start >> 32);
        } else {
            self->words.wide[i] = derived ? start ^ 0xA5A5A5A5A5A5A5A5 : start;
        }
    }
    /* SHA-512/t starts from a hash of its own name. */
    if (derived) {
        gezi_block_hash_update(self, (const uint8_t *)hash->name, sizeof "SHA-512/256" - 1);
        gezi_block_hash_pad(self);
        self->total = 0;
    }
}

#define SHA2(name, digest_len, block_len, arc)                                                     \
    {                                                                                              \
        name, "standard", digest_len, block_len, &(const struct gezi_hash_scheme)                  \
        {                                                                                          \
            init, gezi_block_hash_update, gezi_block_hash_output, arc                              \
        }                                                                                          \
    }

const gezi_hash gezi_sha224 = SHA2("SHA-224", 28, 64, 4);
const gezi_hash gezi_sha256 = SHA2("SHA-256", 32, 64, 1);
const gezi_hash gezi_sha384 = SHA2("SHA-384", 48, 128, 2);
const gezi_hash gezi_sha512 = SHA2("SHA-512", 64, 128, 3);
const gezi_hash gezi_sha512_224 = SHA2("SHA-512/224", 28, 128, 5);
const gezi_hash gezi_sha512_256 = SHA2("SHA-512/256", 32, 128, 6);
