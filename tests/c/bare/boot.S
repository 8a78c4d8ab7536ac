/* A PC boot sector that enters long mode with AVX-512 on, loads the disk at 1 MiB and calls it. */
    .code16
    .globl _start
_start:
    cli
    xor %ax, %ax
    mov %ax, %ds
    in $0x92, %al /* address line 20 */
    or $2, %al
    out %al, $0x92
    movl $0x2003, 0x1000 /* one page of 1 GiB, mapped to itself */
    movl $0, 0x1004
    movl $0x83, 0x2000
    movl $0, 0x2004
    mov $0x1000, %eax
    mov %eax, %cr3
    mov $0x40620, %eax /* PAE, OSFXSR, OSXMMEXCPT and OSXSAVE */
    mov %eax, %cr4
    mov $0xC0000080, %ecx /* EFER.LME */
    rdmsr
    or $0x100, %eax
    wrmsr
    lgdt descriptors
    mov $0x80000013, %eax /* paging and protection */
    mov %eax, %cr0
    ljmp $8, $long_mode

    .code64
long_mode:
    xor %ecx, %ecx
    xor %edx, %edx
    mov $0xE7, %eax /* the x87, SSE, AVX and AVX-512 state */
    xsetbv
    mov $0x100000, %edi
    xor %ebx, %ebx
next_sector: /* by ATA programmed input, since Bochs preloads only 128 KiB correctly */
    mov %ebx, %eax
    or $0xE0000000, %eax /* the first disk, by block address */
    mov $0x1F3, %dx
    .rept 4
    out %al, %dx
    shr $8, %eax
    inc %dx
    .endr
    mov $0x1F2, %dx
    mov $1, %al
    out %al, %dx
    mov $0x1F7, %dx
    mov $0x20, %al /* READ SECTORS */
    out %al, %dx
1:  in %dx, %al
    and $0x88, %al
    cmp $0x08, %al /* not busy, and data is ready */
    jne 1b
    mov $0x1F0, %dx
    mov $128, %ecx
    rep insl
    inc %ebx
    cmp sector_count, %ebx
    jb next_sector

    mov $0x8000000, %esp
    mov $0x100000, %eax
    call *%rax

descriptors: /* the first entry is unused, so it holds the table's limit and base */
    .word 15
    .long descriptors
    .word 0
    .quad 0x00209A0000000000

    .org 506
sector_count: /* filled in for each run */
    .long 0
    .word 0xAA55
