/* The SiFive E31 of a HiFive1, with 16 KiB of RAM. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x20400000, LENGTH = 12M
    RAM (rw) : ORIGIN = 0x80000000, LENGTH = 16K
}
INCLUDE sections.ld
ASSERT(stack_top - bss_end >= 5K, "too little RAM is left for the stack")
