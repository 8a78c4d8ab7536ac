#include "generated/common/q8380417_constants.h"
#include "kernels/ring32.h"

/* An entry has the low halves of its values and then their top bytes, so that all is aligned. */
size_t gezi_q8380417_rv_uniform_vartime(void *target, size_t missing, const uint8_t *block)
{
    typedef uint16_t __attribute__((may_alias)) half;
    uint8_t *const end = ((gezi_entry32 *)target)->opaque + 3 * GEZI_N, *top = end - missing;
    half *low = (half *)target + GEZI_N - missing;

    for (size_t i = 0; i < GEZI_SHAKE128_RATE && top != end; i += 3) {
        const uint32_t bottom = block[i] | (uint32_t)block[i + 1] << 8;
        const uint32_t rest = block[i + 2] & ((1U << (RING32_BITS - 16)) - 1);

        if (__builtin_expect((rest << 16 | bottom) < RING32_Q, 1)) {
            *low++ = (uint16_t)bottom;
            *top++ = (uint8_t)rest;
        }
    }
    return (size_t)(end - top);
}
