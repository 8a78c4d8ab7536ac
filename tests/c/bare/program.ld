ENTRY(start)
SECTIONS
{
    . = 0x100000;
    .text : { KEEP(*(.start)) *(.text .text.*) }
    .data : { *(.rodata .rodata.* .data .data.* .got .got.* .bss .bss.* COMMON) }
    /DISCARD/ : { *(.note.* .eh_frame .comment .init_array*) }
}
