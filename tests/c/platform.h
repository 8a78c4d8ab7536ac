/* What a test needs from where it runs: a hosted system (hosted.c) or bare metal (bare/). */
#pragma once

#include "base/config.h"

#include <gezi/gezi.h>

/* The test itself. It passes by returning. */
void test_main(void);

/* Where this is true, a test may sample a large domain instead of covering it. */
extern const bool test_is_emulated;

void test_print(const char *text);
_Noreturn void test_abort(void);

/* The bytes that the test was started with. */
const uint8_t *test_input(size_t *len);

/*
 * The first returns an odd address, to catch code that assumes alignment, and the second is aligned
 * as by malloc. Both end exactly at len, so a sanitizer sees any overrun.
 */
uint8_t *test_allocate(size_t len);
void *test_allocate_aligned(size_t len);
void test_free_all(void);

#define TEXT_OF(number) #number
#define PLACE(line) __FILE__ ":" TEXT_OF(line)
#define CHECK(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (test_print("FAILED at " PLACE(__LINE__) ": " #condition "\n"), test_abort()))
#define MUST(call) CHECK((call) == GEZI_OK)

/* The same numbers in every run (xorshift, after Marsaglia). */
static inline uint32_t test_random(void)
{
    static uint32_t state = 2026;

    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

static inline uint8_t *test_random_bytes(size_t len)
{
    uint8_t *const bytes = test_allocate(len);

    for (size_t i = 0; i < len; i++) {
        bytes[i] = (uint8_t)test_random();
    }
    return bytes;
}
