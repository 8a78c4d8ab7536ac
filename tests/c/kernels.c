/* The chosen back end's kernels, against portable C and against slow and obvious arithmetic. */
#include "kernels.h"

#include "hash/keccak.h"

#include <string.h>

static void test_keccak(void)
{
    const size_t lanes = GEZI_KERNEL(keccak, lanes);

    for (size_t count = 1; count <= lanes; count++) {
        gezi_keccak_state actual[GEZI_KECCAK_MAX_LANES], expected[GEZI_KECCAK_MAX_LANES];
        gezi_keccak_state *states[GEZI_KECCAK_MAX_LANES];

        memcpy(actual, test_random_bytes(sizeof actual), sizeof actual);
        memcpy(expected, actual, sizeof actual);
        for (size_t i = 0; i < lanes; i++) {
            states[i] = &actual[i < count ? i : 0];
            if (i < count) {
                gezi_keccak_portable_permute((gezi_keccak_state *[]){&expected[i]}, 1);
            }
        }
        GEZI_KERNEL(keccak, permute)(states, count);
        CHECK(memcmp(actual, expected, sizeof actual) == 0);
    }
    for (size_t len = 0; len <= 168; len++) {
        const uint8_t *const input = test_random_bytes(len);
        uint8_t *const state = memset(test_allocate(len + 1), 0x5A, len + 1);

        GEZI_KERNEL(keccak, absorb)(state, input, len);
        for (size_t i = 0; i <= len; i++) {
            CHECK(state[i] == (i < len ? 0x5A ^ input[i] : 0x5A));
        }
    }
}

void test_main(void)
{
    test_keccak();
    test_q3329();
    test_q7681();
    test_s7681();
    test_ring32();
    test_rounding();
}
