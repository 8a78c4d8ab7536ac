#include "hash/blocks.h"

#include "base/bytes.h"

void gezi_block_hash_update(void *state, const uint8_t *msg, size_t len)
{
    gezi_block_hash *const self = state;

    while (len != 0) {
        const size_t held = (size_t)self->total & (self->block_len - 1);
        size_t taken = len & (0 - self->block_len);

        if (held == 0 && taken != 0) {
            self->compress(self, msg, taken);
        } else {
            taken = len < self->block_len - held ? len : self->block_len - held;
            memcpy(self->block + held, msg, taken);
            if (held + taken == self->block_len) {
                self->compress(self, self->block, self->block_len);
            }
        }
        self->total += taken;
        msg += taken;
        len -= taken;
    }
}

/* The padding of FIPS 180-4, section 5.1. The message's length fills the last eighth of a block. */
void gezi_block_hash_pad(gezi_block_hash *self)
{
    const size_t held = (size_t)self->total & (self->block_len - 1);

    self->block[held] = 0x80;
    gezi_wipe(self->block + held + 1, self->block_len - held - 1);
    if (held + 1 > self->block_len - self->block_len / 8) {
        self->compress(self, self->block, self->block_len);
        gezi_wipe(self->block, self->block_len);
    }
    gezi_store64(self->block + self->block_len - 8, __builtin_bswap64(8 * self->total));
    self->compress(self, self->block, self->block_len);
}

void gezi_block_hash_output(void *state, uint8_t *out, size_t len)
{
    gezi_block_hash *const self = state;

    gezi_block_hash_pad(self);
    for (size_t i = 0; i < 8; i++) {
        if (self->block_len == 64) {
            gezi_store32(self->block + 4 * i, __builtin_bswap32(self->words.narrow[i]));
        } else {
            gezi_store64(self->block + 8 * i, __builtin_bswap64(self->words.wide[i]));
        }
    }
    memcpy(out, self->block, len);
}
