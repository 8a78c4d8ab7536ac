/* SM3 (GB/T 32905), which pads as SHA-256 does. */
#include "base/bytes.h"
#include "hash/blocks.h"

GEZI_INLINE uint32_t rotate(uint32_t x, size_t bits)
{
    return x << bits % 32 | x >> (32 - bits % 32) % 32;
}

/* The next word of the expanded message, from the last sixteen. */
GEZI_INLINE uint32_t expanded(const uint32_t w[16], size_t j)
{
    const uint32_t x = w[j % 16] ^ w[(j + 7) % 16] ^ rotate(w[(j + 13) % 16], 15);

    return x ^ rotate(x, 15) ^ rotate(x, 23) ^ rotate(w[(j + 3) % 16], 7) ^ w[(j + 10) % 16];
}

static void compress(gezi_block_hash *self, const uint8_t *blocks, size_t len)
{
    for (; len != 0; len -= 64, blocks += 64) {
        uint32_t v[8], w[16];

        memcpy(v, self->words.narrow, sizeof v);
        for (size_t j = 0; j < 16; j++) {
            w[j] = __builtin_bswap32(gezi_load32(blocks + 4 * j));
        }
        /* Unrolled, so that renaming the variables costs nothing. */
        _Pragma("GCC unroll 64") for (size_t j = 0; j < 64; j++)
        {
            const size_t at = (64 - j) % 4;
            const uint32_t a = v[at], b = v[(at + 1) % 4], c = v[(at + 2) % 4], d = v[(at + 3) % 4];
            const uint32_t e = v[4 + at], f = v[4 + (at + 1) % 4], g = v[4 + (at + 2) % 4],
                           h = v[4 + (at + 3) % 4];
            const uint32_t ss1 =
                rotate(rotate(a, 12) + e + rotate(j < 16 ? 0x79CC4519 : 0x7A879D8A, j), 7);

            if (j >= 12) {
                w[(j + 4) % 16] = expanded(w, j + 4);
            }
            const uint32_t tt2 = (j < 16 ? e ^ f ^ g : g ^ (e & (f ^ g))) + h + w[j % 16] + ss1;

            v[(at + 3) % 4] = (j < 16 ? a ^ b ^ c : b ^ ((a ^ b) & (b ^ c))) + d +
                              (w[j % 16] ^ w[(j + 4) % 16]) + (ss1 ^ rotate(a, 12));
            v[(at + 1) % 4] = rotate(b, 9);
            v[4 + (at + 3) % 4] = tt2 ^ rotate(tt2, 9) ^ rotate(tt2, 17);
            v[4 + (at + 1) % 4] = rotate(f, 19);
        }
        for (size_t i = 0; i < 8; i++) {
            self->words.narrow[i] ^= v[i];
        }
    }
}

static void init(void *state, const gezi_hash *hash)
{
    static const uint32_t start[8] = {0x7380166F, 0x4914B2B9, 0x172442D7, 0xDA8A0600,
                                      0xA96F30BC, 0x163138AA, 0xE38DEE4D, 0xB0FB0E4E};
    gezi_block_hash *const self = state;

    memcpy(self->words.narrow, start, sizeof start);
    self->compress = compress;
    self->block_len = hash->block_len;
    self->total = 0;
}

const gezi_hash gezi_sm3 = {
    "SM3", "standard", 32, 64,
    &(const struct gezi_hash_scheme){init, gezi_block_hash_update, gezi_block_hash_output, 0}};
