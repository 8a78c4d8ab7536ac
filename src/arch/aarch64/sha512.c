/* SHA-512 with its instructions, which do two rounds on the words in pairs. */
#include "generated/common/sha2_tables.h"
#include "kernels/sha2.h"

#include <arm_neon.h>

void gezi_sha512_a64_compress(uint64_t state[8], const uint8_t *blocks, size_t count)
{
    for (; count != 0; count--, blocks += 128) {
        uint64x2_t v[4], w[8];

        EACH_OF (i, 4) {
            v[i] = vld1q_u64(state + 2 * i);
        }
        _Pragma("GCC unroll 40") for (size_t i = 0; i < 40; i++)
        {
            const uint64x2_t ab = v[0], cd = v[1], ef = v[2], gh = v[3];

            w[i % 8] =
                i < 8 ? (uint64x2_t)vrev64q_u8(vld1q_u8(blocks + 16 * i))
                      : vsha512su1q_u64(vsha512su0q_u64(w[i % 8], w[(i + 1) % 8]), w[(i + 7) % 8],
                                        vextq_u64(w[(i + 4) % 8], w[(i + 5) % 8], 1));
            /* The first round's word goes with h, in the high lane. */
            const uint64x2_t added = w[i % 8] + vld1q_u64(&sha512_constants[2 * i]);
            const uint64x2_t t1 = vsha512hq_u64(gh + vextq_u64(added, added, 1),
                                                vextq_u64(ef, gh, 1), vextq_u64(cd, ef, 1));

            v[0] = vsha512h2q_u64(t1, cd, ab);
            v[1] = ab;
            v[2] = cd + t1;
            v[3] = ef;
        }
        EACH_OF (i, 4) {
            vst1q_u64(state + 2 * i, vld1q_u64(state + 2 * i) + v[i]);
        }
    }
}
