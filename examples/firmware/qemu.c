/* A board in QEMU, which reaches the host by semihosting. */
#include "board.h"

#include "gezi.h"

enum {
    SYS_OPEN = 0x01,
    SYS_CLOSE = 0x02,
    SYS_WRITE0 = 0x04,
    SYS_READ = 0x06,
    SYS_EXIT_EXTENDED = 0x20
};
enum { READ_BINARY = 1, APPLICATION_EXIT = 0x20026 };

static int host(int operation, const void *arguments)
{
#if defined(__riscv)
    register int result __asm__("a0") = operation;
    register const void *block __asm__("a1") = arguments;

    __asm__ volatile(".balign 16; .option push; .option norvc;"
                     "slli zero, zero, 31; ebreak; srai zero, zero, 7; .option pop"
                     : "+r"(result)
                     : "r"(block)
                     : "memory");
#else
    register int result __asm__("r0") = operation;
    register const void *block __asm__("r1") = arguments;

    __asm__ volatile("bkpt 0xAB" : "+r"(result) : "r"(block) : "memory");
#endif
    return result;
}

int gezi_platform_entropy(uint8_t *out, size_t len)
{
    static const char path[] = "/dev/urandom";
    const int file = host(SYS_OPEN, (uintptr_t[]){(uintptr_t)path, READ_BINARY, sizeof path - 1});

    if (file < 0) {
        return -1;
    }
    const int unread = host(SYS_READ, (uintptr_t[]){(uintptr_t)file, (uintptr_t)out, len});

    host(SYS_CLOSE, &file);
    return unread;
}

void board_start(void)
{
}

void board_print(const char *text)
{
    host(SYS_WRITE0, text);
}

void board_stop(int status)
{
    for (;;) {
        host(SYS_EXIT_EXTENDED, (int[]){APPLICATION_EXIT, status});
    }
}
