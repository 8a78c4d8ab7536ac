/* Preloaded, it answers as a Linux that has the hwprobe call, which QEMU 7.2 lacks. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int has(const char *word)
{
    const char *const words = getenv("TEST_PROBE");

    return words != NULL && strstr(words, word) != NULL;
}

long syscall(long number, uint64_t *pairs, long count)
{
    if (number != 258 || count != 1 || pairs[0] != 4) {
        abort();
    }
    pairs[1] = (uint64_t)(has("vectors") << 2 | has("zbb") << 4);
    return 0;
}

unsigned long getauxval(unsigned long type)
{
    return type == 16 && has("allowed") ? 1UL << ('V' - 'A') : 0;
}
