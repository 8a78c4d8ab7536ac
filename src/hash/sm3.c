/* SM3 (GB/T 32905), which pads as SHA-256 does. */
#include "hash/sm3.h"

#include "base/bytes.h"
#include "hash/blocks.h"

typedef uint32_t sm3_word;
#include "hash/sm3_rounds.h"

void gezi_sm3_portable_compress(uint32_t state[8], const uint8_t *blocks, size_t count)
{
    for (; count != 0; count--, blocks += 64) {
        uint32_t v[8], w[16];

        memcpy(v, state, sizeof v);
        for (size_t j = 0; j < 16; j++) {
            w[j] = __builtin_bswap32(gezi_load32(blocks + 4 * j));
        }
        sm3_rounds(v, w);
        for (size_t i = 0; i < 8; i++) {
            state[i] ^= v[i];
        }
    }
}

static void compress(gezi_block_hash *self, const uint8_t *blocks, size_t len)
{
    GEZI_OPTIONAL(sm3, sm3, compress)(self->words.narrow, blocks, len / 64);
}

static void init(void *state, const gezi_hash *hash)
{
    gezi_block_hash *const self = state;

    memcpy(self->words.narrow, sm3_start_words, sizeof sm3_start_words);
    self->compress = compress;
    self->block_len = hash->block_len;
    self->total = 0;
}

const gezi_hash gezi_sm3 = {
    "SM3", "standard", 32, 64,
    &(const struct gezi_hash_scheme){init, gezi_block_hash_update, gezi_block_hash_output, 0}};
