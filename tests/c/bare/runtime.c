/* The test platform under Bochs, and the little of a C library that Gezi and its tests need. */
#include "../platform.h"
#include "base/interrupt.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>

/* Where tests/support/bochs.py loads the input, after its length, and where memory is free. */
enum { INPUT = 0x400000, HEAP = 0x3000000, CONSOLE_PORT = 0xE9, POWER_PORT = 0x8900 };

const bool test_is_emulated = true;

static uintptr_t heap_used;

static void send(uint16_t port, const char *text)
{
    size_t len = strlen(text);

    __asm__ volatile("rep outsb" : "+S"(text), "+c"(len) : "d"(port) : "memory");
}

void test_print(const char *text)
{
    send(CONSOLE_PORT, text);
}

void test_abort(void)
{
    for (;;) {
        send(POWER_PORT, "Shutdown");
    }
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
const uint8_t *test_input(size_t *len)
{
    *len = *(const uint32_t *)INPUT;
    return (const uint8_t *)INPUT + 4;
}

void *test_allocate_aligned(size_t len)
{
    void *const block = (void *)(HEAP + heap_used);

    heap_used += (len + 15) / 16 * 16;
    return block;
}
/* NOLINTEND(performance-no-int-to-ptr) */

uint8_t *test_allocate(size_t len)
{
    return (uint8_t *)test_allocate_aligned(len + 1) + 1;
}

void test_free_all(void)
{
    heap_used = 0;
}

/* The library is built for Linux, which is not here to ask. Interrupts are off. */
size_t gezi_interrupt_depth(void)
{
    return 0;
}

void gezi_interrupt_watch(void)
{
}

bool gezi_process_identify(gezi_process *process)
{
    *process = (gezi_process){0};
    return true;
}

int gezi_platform_entropy(uint8_t *out, size_t len)
{
    (void)out;
    (void)len;
    return -1;
}

void start(void);

__attribute__((section(".start"))) void start(void)
{
    __builtin_cpu_init();
    test_print("\n");
    test_main();
    test_print("PASSED on ");
    test_print(gezi_backend());
    test_print("\n");
    test_abort();
}

void *malloc(size_t len)
{
    return test_allocate_aligned(len);
}

void *calloc(size_t count, size_t len)
{
    return memset(malloc(count * len), 0, count * len);
}

/* Memory comes back after each request. */
void free(void *block)
{
    (void)block;
}

char *getenv(const char *name)
{
#if defined(TEST_AMD)
    return strlen(name) == 8 && memcmp(name, "TEST_AMD", 8) == 0 ? "1" : NULL;
#else
    (void)name;
    return NULL;
#endif
}

void *memcpy(void *to, const void *from, size_t len)
{
    void *next = to;

    __asm__ volatile("rep movsb" : "+D"(next), "+S"(from), "+c"(len) : : "memory");
    return to;
}

void *memmove(void *to, const void *from, size_t len)
{
    for (; to > from && len != 0; len--) {
        ((volatile uint8_t *)to)[len - 1] = ((const uint8_t *)from)[len - 1];
    }
    return memcpy(to, from, len);
}

void *memset(void *to, int byte, size_t len)
{
    void *next = to;

    __asm__ volatile("rep stosb" : "+D"(next), "+c"(len) : "a"(byte) : "memory");
    return to;
}

int memcmp(const void *a, const void *b, size_t len)
{
    int difference = 0;

    for (size_t i = 0; i < len && difference == 0; i++) {
        difference = ((const uint8_t *)a)[i] - ((const uint8_t *)b)[i];
    }
    return difference;
}

size_t strlen(const char *text)
{
    size_t len = 0;

    while (text[len] != '\0') {
        len++;
    }
    return len;
}
