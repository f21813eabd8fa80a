// System calls in the old ABI, which the GP2X's Linux 2.4 needs: the number is in the instruction.
	.macro system_call name, number
	.section .text.kiln_linux_\name, "ax"
	.globl kiln_linux_\name
	.type kiln_linux_\name, %function
kiln_linux_\name:
	swi	0x900000 + \number
	mov	pc, lr
	.endm

	system_call exit, 1
	system_call read, 3
	system_call write, 4
	system_call open, 5
	system_call close, 6
	system_call creat, 8
	system_call unlink, 10
	system_call execve, 11
	system_call chdir, 12
	system_call lseek, 19
	system_call sync, 36
	system_call rename, 38
	system_call ioctl, 54
	system_call mmap, 90
	system_call munmap, 91
	system_call fsync, 118
