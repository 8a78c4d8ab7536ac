/* The six functions of FIPS 180-4: their starts, padding and output. */
#include "hash/sha2.h"

#include "base/bytes.h"
#include "hash/hash.h"
#include "hash/sha2_tables.h"

typedef struct __attribute__((may_alias)) {
    union {
        uint32_t narrow[8];
        uint64_t wide[8];
    } words;
    uint8_t block[128];
    uint64_t total; /* of bytes */
    size_t block_len;
} sha2_state;

_Static_assert(sizeof(sha2_state) <= GEZI_HASH_STATE_BYTES, "the state must fit");

static void compress(sha2_state *self, const uint8_t *blocks, size_t len)
{
    if (self->block_len == 64) {
        GEZI_KERNEL(sha256, compress)(self->words.narrow, blocks, len / 64);
    } else {
        gezi_sha512_compress(self->words.wide, blocks, len / 128);
    }
}

static void update(void *state, const uint8_t *msg, size_t len)
{
    sha2_state *const self = state;

    while (len != 0) {
        const size_t held = (size_t)self->total & (self->block_len - 1);
        size_t taken = len & (0 - self->block_len);

        if (held == 0 && taken != 0) {
            compress(self, msg, taken);
        } else {
            taken = len < self->block_len - held ? len : self->block_len - held;
            memcpy(self->block + held, msg, taken);
            if (held + taken == self->block_len) {
                compress(self, self->block, self->block_len);
            }
        }
        self->total += taken;
        msg += taken;
        len -= taken;
    }
}

/* Section 5.1. The length takes an eighth of a block. */
static void pad(sha2_state *self)
{
    const size_t held = (size_t)self->total & (self->block_len - 1);

    self->block[held] = 0x80;
    gezi_wipe(self->block + held + 1, self->block_len - held - 1);
    if (held + 1 > self->block_len - self->block_len / 8) {
        compress(self, self->block, self->block_len);
        gezi_wipe(self->block, self->block_len);
    }
    gezi_store64(self->block + self->block_len - 8, __builtin_bswap64(8 * self->total));
    compress(self, self->block, self->block_len);
}

static void output(void *state, uint8_t *out, size_t len)
{
    sha2_state *const self = state;

    pad(self);
    for (size_t i = 0; i < 8; i++) {
        if (self->block_len == 64) {
            gezi_store32(self->block + 4 * i, __builtin_bswap32(self->words.narrow[i]));
        } else {
            gezi_store64(self->block + 8 * i, __builtin_bswap64(self->words.wide[i]));
        }
    }
    memcpy(out, self->block, len);
}

/* Section 5.3. SHA-256 starts from the high halves of SHA-512's words, SHA-224 from SHA-384's low.
 */
static void init(void *state, const gezi_hash *hash)
{
    sha2_state *const self = state;
    const bool derived = hash->block_len == 128 && hash->digest_len <= 32;
    const bool second = !derived && 2 * hash->digest_len != hash->block_len;

    self->block_len = hash->block_len;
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
        update(self, (const uint8_t *)hash->name, sizeof "SHA-512/256" - 1);
        pad(self);
        self->total = 0;
    }
}

#define SHA2(name, digest_len, block_len, arc)                                                     \
    {                                                                                              \
        name, "standard", digest_len, block_len, &(const struct gezi_hash_scheme)                  \
        {                                                                                          \
            init, update, output, arc                                                              \
        }                                                                                          \
    }

const gezi_hash gezi_sha224 = SHA2("SHA-224", 28, 64, 4);
const gezi_hash gezi_sha256 = SHA2("SHA-256", 32, 64, 1);
const gezi_hash gezi_sha384 = SHA2("SHA-384", 48, 128, 2);
const gezi_hash gezi_sha512 = SHA2("SHA-512", 64, 128, 3);
const gezi_hash gezi_sha512_224 = SHA2("SHA-512/224", 28, 128, 5);
const gezi_hash gezi_sha512_256 = SHA2("SHA-512/256", 32, 128, 6);
