/*
 * A program that stops once the C library is ready. It reserves the stack and the free memory with
 * which qemu.py then calls its functions.
 */
    .globl main, returned, copy_vectors, stack_bottom, arena
main:
    bl gezi_backend
returned:
    brk 0

copy_vectors:
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
        str q\n, [x0], 16
    .endr
    ret

    .section .noinit, "aw", @nobits
    .balign 4096
stack_bottom:
    .space 256 << 10
arena:
    .space 1 << 20

    .section .note.GNU-stack, "", @progbits
