#include "arch/aarch64/vector.h"
#include "generated/aarch64/q8380417_tables.h"

#include "arch/aarch64/products32.tmpl.h"

#define KERNEL(name) gezi_q8380417_a64_##name
#include "arch/simd/ring32.tmpl.h"

/*
 * In 19 blocks out of 20 no candidate is near q. Then all are accepted, and only need their top bit
 * cleared. Other blocks go to the portable sampler.
 */
size_t KERNEL(uniform_vartime)(void *target, size_t missing, const uint8_t *block)
{
    enum { CANDIDATES = GEZI_SHAKE128_RATE / 3 };
    const size_t count = missing < CANDIDATES ? missing : CANDIDATES;
    uint8_t cleared[GEZI_SHAKE128_RATE];
    uint8x16_t suspects = {0};

    EACH_OF (i, 4) {
        const size_t at = i < 3 ? 48 * i : sizeof cleared - 48;
        uint8x16x3_t bytes = vld3q_u8(block + at);

        bytes.val[2] &= RING32_Q >> 16;
        suspects |= (uint8x16_t)((bytes.val[2] == RING32_Q >> 16) &
                                 (bytes.val[1] >= (RING32_Q >> 8 & 0xFF)));
        vst3q_u8(cleared + at, bytes);
    }
    if (vmaxvq_u32((uint32x4_t)suspects) != 0) {
        return gezi_q8380417_portable_uniform_vartime(target, missing, block);
    }
    memcpy(((gezi_entry32 *)target)->opaque + 3 * (GEZI_N - missing), cleared, 3 * count);
    return missing - count;
}
