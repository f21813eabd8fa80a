// Links the scenes' archives into the program. archives.inc has a line for each.
	.macro archive name
	.pushsection .rodata.kiln_archives, "a"
1:	.asciz "\name"
	.balign 16
2:	.incbin "\name"
3:
	.popsection
	.4byte 1b, 2b, 3b - 2b
	.endm

	.section .rodata.kiln_embedded, "a"
	.balign 4
	.globl kiln_embedded
kiln_embedded:
	.include "archives.inc"
	.4byte 0, 0, 0
