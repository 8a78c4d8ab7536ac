/* The chosen back end's kernels, against portable C and against slow and obvious arithmetic. */
#include "kernels.h"

#include "hash/keccak.h"

#include <string.h>

#if GEZI_CORTEX_M4

/* Through the window, with every length of input. Later blocks show the words beyond it. */
static void test_permutation(void)
{
    gezi_keccak_state actual = {0}, expected = {0};

    for (size_t len = 0; len <= sizeof actual.bytes; len++) {
        const size_t rate = sizeof actual.bytes - 8 * (len % 13);

        memcpy(memset(actual.bytes, 0, sizeof actual.bytes), test_random_bytes(len), len);
        gezi_keccak_portable_absorb(expected.bytes, actual.bytes, len);
        expected.bytes[rate - 1] ^= 0x80;
        gezi_keccak_portable_permute((gezi_keccak_state *[]){&expected}, 1);
        gezi_keccak_take_in(&actual, len);
        CHECK(memcmp(actual.bytes, (uint8_t[sizeof actual.bytes]){0}, sizeof actual.bytes) == 0);
        gezi_keccak_close(&actual, rate);
        gezi_keccak_m4_permute((gezi_keccak_state *[]){&actual}, 1);
        gezi_keccak_give_out(&actual, rate);
        CHECK(memcmp(&actual, &expected, rate) == 0);
    }
}

#else

static void test_permutation(void)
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
}

#endif

static void test_absorb(void)
{
    for (size_t len = 0; len <= 168; len++) {
        const size_t skipped = len % 3 == 0 ? 7 : 0; /* to an aligned address */
        const uint8_t *const input = test_random_bytes(skipped + len) + skipped;
        uint8_t *const state = memset(test_allocate(skipped + len + 1) + skipped, 0x5A, len + 1);

        GEZI_KERNEL(keccak, absorb)(state, input, len);
        for (size_t i = 0; i <= len; i++) {
            CHECK(state[i] == (i < len ? 0x5A ^ input[i] : 0x5A));
        }
    }
}

void test_main(void)
{
    test_permutation();
    test_absorb();
    test_q3329();
    test_q7681();
    test_s7681();
    test_t3457();
    test_t3457x3();
    test_t7681();
    test_ring32();
    test_exact();
    test_rounding();
}
