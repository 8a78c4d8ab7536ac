/*
 * A program that stops at once. It reserves the stack and the free memory with which qemu.py then
 * calls its functions.
 */
    .globl _start, returned, copy_vectors, stack_bottom, arena
_start:
returned:
    ebreak

    .option arch, +zve64x
copy_vectors:
    .irp n, 0, 8, 16, 24
        vs8r.v v\n, (a0)
        add a0, a0, a1
    .endr
    ret

    .section .noinit, "aw", @nobits
    .balign 4096
stack_bottom:
    .space 256 << 10
arena:
    .space 1 << 20
