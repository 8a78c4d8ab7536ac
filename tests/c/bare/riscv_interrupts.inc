/*
 * The macros that test_riscv.py inserts after each instruction of a kernel, and before it starts.
 */

/* A handler needs gp, tp and an aligned sp, and writes below sp. Here gp and tp are 0. */
    .text
.Lhandler:
    sx t1, WORD(sp)
    andi t1, sp, 15
    or t1, t1, gp
    or t1, t1, tp
    bnez t1, .Lfault
    .irp word, 2, 3, 4, 5, 6, 7
        .if \word * WORD < 32
            sx t0, \word * WORD(sp)
        .endif
    .endr
    lx t1, WORD(sp)
    jr t0
.Lfault:
    unimp

.macro interrupt
    addi sp, sp, -32
    sx t0, (sp)
    call t0, .Lhandler
    lx t0, (sp)
    addi sp, sp, 32
.endm

/* Calls the code that follows, and faults if that changes a register which it must save. */
.macro watch_saved_registers
    addi sp, sp, -16 * WORD
    sx ra, 12 * WORD(sp)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        sx s\n, \n * WORD(sp)
    .endr
    jal 2f
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        lx t0, \n * WORD(sp)
        bne t0, s\n, 1f
    .endr
    lx ra, 12 * WORD(sp)
    addi sp, sp, 16 * WORD
    ret
1:  unimp
2:
.endm
