#include "base/backend.h"
#include "platform.h"

#include <stdio.h>
#include <stdlib.h>

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#endif

const bool test_is_emulated = GEZI_AARCH64;

static void *blocks[1 << 16];
static size_t block_count;

void test_print(const char *text)
{
    (void)fputs(text, stdout);
}

void test_abort(void)
{
    exit(EXIT_FAILURE);
}

const uint8_t *test_input(size_t *len)
{
    static uint8_t input[1 << 25];

    *len = fread(input, 1, sizeof input, stdin);
    CHECK(feof(stdin));
    return input;
}

void *test_allocate_aligned(size_t len)
{
    CHECK(block_count < GEZI_COUNT(blocks));
    blocks[block_count] = malloc(len);
    CHECK(blocks[block_count] != NULL);
    return blocks[block_count++];
}

uint8_t *test_allocate(size_t len)
{
    return (uint8_t *)test_allocate_aligned(len + 1) + 1;
}

void test_free_all(void)
{
    while (block_count > 0) {
        free(blocks[--block_count]);
    }
}

#ifndef TEST_WITHOUT_MAIN

int main(void)
{
#if defined(_WIN32)
    CHECK(_setmode(_fileno(stdin), _O_BINARY) != -1 && _setmode(_fileno(stdout), _O_BINARY) != -1);
#endif
#if GEZI_X86_BACKENDS
    /* So that one processor can test both schedules of the AVX-512 back end. */
    const char *const half_width = getenv("TEST_HALF_WIDTH");
    gezi_cpu cpu = gezi_cpu_get();

    cpu.half_width = half_width != NULL;
    cpu.scalar_sha2 = cpu.half_width; /* and both kinds of SHA-2 */
    cpu.fast_adx = getenv("TEST_AMD") != NULL;
    cpu.zen5 = cpu.fast_adx && !cpu.half_width;
    cpu.sha = cpu.sha && getenv("TEST_WITHOUT_CRYPTO") == NULL;
    cpu.aes = cpu.aes && getenv("TEST_WITHOUT_CRYPTO") == NULL;
    cpu.mxcsr_timing = true;
    gezi_cpu_cache = cpu;
#endif
    test_main();
    test_free_all();
    printf("PASSED on %s\n", gezi_backend());
    return 0;
}

#endif
