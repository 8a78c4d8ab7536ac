ENTRY(reset)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata* .srodata*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : { data_start = .; *(.data* .sdata*) data_end = .; } > RAM AT > FLASH
    .bss : { bss_start = .; *(.bss* .sbss*) bss_end = .; } > RAM
    data_image = LOADADDR(.data);
}
