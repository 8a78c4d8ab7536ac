/* SHA-256 with the SHA2 instructions. */
#include "generated/common/sha2_tables.h"
#include "kernels/sha2.h"

#include <arm_neon.h>

void gezi_sha256_a64_compress(uint32_t state[8], const uint8_t *blocks, size_t count)
{
    for (; count != 0; count--, blocks += 64) {
        uint32x4_t abcd = vld1q_u32(state), efgh = vld1q_u32(state + 4), w[4];

        GEZI_UNROLL
        for (size_t i = 0; i < 16; i++) {
            w[i % 4] = i < 4 ? (uint32x4_t)vrev32q_u8(vld1q_u8(blocks + 16 * i))
                             : vsha256su1q_u32(vsha256su0q_u32(w[i % 4], w[(i + 1) % 4]),
                                               w[(i + 2) % 4], w[(i + 3) % 4]);
            const uint32x4_t added = w[i % 4] + vld1q_u32(&sha256_constants[4 * i]), before = abcd;

            abcd = vsha256hq_u32(abcd, efgh, added);
            efgh = vsha256h2q_u32(efgh, before, added);
        }
        vst1q_u32(state, vld1q_u32(state) + abcd);
        vst1q_u32(state + 4, vld1q_u32(state + 4) + efgh);
    }
}
