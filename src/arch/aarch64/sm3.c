/*
 * SM3 with its instructions, which want the first word of each half of the state in
 * the top lane.
 */
#include "kernels/sm3.h"

#include <arm_neon.h>

GEZI_INLINE uint32x4_t reversed(uint32x4_t a)
{
    return vrev64q_u32(vextq_u32(a, a, 2));
}

#define ROUND(kind, lane)                                                                          \
    ss1 = vsm3ss1q_u32(abcd, constant, efgh);                                                      \
    abcd = vsm3tt1##kind##q_u32(abcd, ss1, w[0] ^ w[1], lane);                                     \
    efgh = vsm3tt2##kind##q_u32(efgh, ss1, w[0], lane);                                            \
    constant = vsriq_n_u32(constant + constant, constant, 31)

#define FOUR_ROUNDS(kind)                                                                          \
    ROUND(kind, 0);                                                                                \
    ROUND(kind, 1);                                                                                \
    ROUND(kind, 2);                                                                                \
    ROUND(kind, 3)

void gezi_sm3_a64_compress(uint32_t state[8], const uint8_t *blocks, size_t count)
{
    for (; count != 0; count--, blocks += 64) {
        uint32x4_t abcd = reversed(vld1q_u32(state)), efgh = reversed(vld1q_u32(state + 4));
        uint32x4_t constant = vdupq_n_u32(0x79CC4519), w[4], ss1;

        EACH_OF (i, 4) {
            w[i] = (uint32x4_t)vrev32q_u8(vld1q_u8(blocks + 16 * i));
        }
        EACH_OF (i, 16) {
            const uint32x4_t part = vsm3partw1q_u32(w[0], vextq_u32(w[1], w[2], 3), w[3]);
            const uint32x4_t next =
                vsm3partw2q_u32(part, vextq_u32(w[2], w[3], 2), vextq_u32(w[0], w[1], 3));

            if (i < 4) {
                FOUR_ROUNDS(a);
            } else {
                constant = i == 4 ? vdupq_n_u32(0x9D8A7A87) : constant; /* T, turned 16 times */
                FOUR_ROUNDS(b);
            }
            w[0] = w[1];
            w[1] = w[2];
            w[2] = w[3];
            w[3] = next;
        }
        vst1q_u32(state, vld1q_u32(state) ^ reversed(abcd));
        vst1q_u32(state + 4, vld1q_u32(state + 4) ^ reversed(efgh));
    }
}
