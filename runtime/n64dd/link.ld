/* A 64DD game. The drive's boot ROM enters a program at its first byte. */
ENTRY(start)
EXTERN(start)

MEMORY { ram : ORIGIN = 0x80000400, LENGTH = 8M - 0x400 }

SECTIONS {
    .program : {
        *(.text.start) *(.text*) *(.rodata*) *(.data*)
        . = ALIGN(16);
    } > ram
    /* The stack and Kiln's own come first, so that a console with 4 MiB can ask for more. */
    .bss (NOLOAD) : {
        bss_start = .;
        . += 64K;
        stack_end = .;
        *libkiln-n64dd.a:*(.bss*)
        *(.bss*) *(COMMON)
        . = ALIGN(16);
        bss_end = .;
    } > ram
    /DISCARD/ : { *(.MIPS.abiflags) *(.reginfo) *(.pdr) *(.eh_frame) }
}
