/* The compression function of SM3 (GB/T 32905) in portable C. */
#include "kernels/sm3.h"

#include "base/bytes.h"

#define SM3_WORD uint32_t
#include "arch/simd/sm3_rounds.tmpl.h"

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
