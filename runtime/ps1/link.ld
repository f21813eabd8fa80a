/* A program in the console's 2 MB, above the 64 KB that the BIOS keeps. */

ENTRY(_start)

MEMORY { RAM (rwx) : ORIGIN = 0x80010000, LENGTH = 0x1E0000 } /* the last 64 KB are the stack */
PHDRS { program PT_LOAD; }

SECTIONS {
    .text : { KEEP(*(.text.start)) *(SORT(.text.kiln_batches.*)) *(.text .text.*) } > RAM : program
    .rodata : { *(.rodata .rodata.*) } > RAM
    .data : { *(.data .data.* .sdata .sdata.*) } > RAM
    .bss (NOLOAD) : ALIGN(8) {
        __bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(8);
        __bss_end = .;
    } > RAM

    __free_end = ORIGIN(RAM) + LENGTH(RAM);
    __stack_top = 0x801FFF00;

    /DISCARD/ : { *(.MIPS.abiflags .reginfo .note* .comment .pdr .eh_frame .mdebug.*) }
}
