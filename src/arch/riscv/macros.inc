/* The macros that let the same assembly source serve RV32 and RV64. */
#include "base/riscv.h"

/* clang-format off */
#if __riscv_xlen == 64
#define WORD 8
#define lx ld
#define sx sd
#define vlex vle64
#define vluxeix vluxei64
#define vsuxeix vsuxei64
#else
#define WORD 4
#define lx lw
#define sx sw
#define vlex vle32
#define vluxeix vluxei32
#define vsuxeix vsuxei32
#define mulw mul
#define addw add
#endif

/* Moves the saved registers, which lie above the slots, and leaves .Lframe at the frame's size. */
.macro each_saved action, slots, saved:vararg
    .set .Lframe, \slots * WORD
    .irp register, \saved
        .ifnb \register
            .ifnb \action
                \action \register, .Lframe(sp)
            .endif
            .set .Lframe, .Lframe + WORD
        .endif
    .endr
    .set .Lframe, (.Lframe + 15) / 16 * 16
.endm

.macro begin name, slots, saved:vararg
    .section .text.\name, "ax", @progbits
    .balign 4
    .globl \name
    .hidden \name
    .type \name, @function
\name:
    each_saved , \slots, \saved
    .if .Lframe
        addi sp, sp, -.Lframe
    .endif
    each_saved sx, \slots, \saved
.endm

.macro end name, slots, saved:vararg
    each_saved lx, \slots, \saved
    .if .Lframe
        addi sp, sp, .Lframe
    .endif
    ret
    .size \name, . - \name
.endm

.macro tables name
    .section .rodata.\name, "a", @progbits
.endm

#ifdef __linux__
    .section .note.GNU-stack, "", @progbits
#endif
