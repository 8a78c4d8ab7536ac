/* For QEMU's user mode. Nothing is reached through gp. */
ENTRY(_start)
SECTIONS {
    .text 0x10000 : { *(.text*) *(.rodata* .srodata*) }
    .data ALIGN(4096) : { data_start = .; *(.data* .sdata*) }
    .bss : { *(.bss* .sbss*) bss_end = .; *(.noinit) }
}
