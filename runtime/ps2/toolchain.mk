# How PS2 code is compiled and linked.

PS2_PREFIX ?= mipsel-linux-gnu-
PS2_CPU ?= -march=r5900 -mabi=n32 -msingle-float

# The R5900 can leave a loop of six instructions or fewer early, unless its branch's delay slot holds
# a nop (binutils, gas/config/tc-mips.c). GCC fills such slots even under -mfix-r5900.
PS2_FLAGS := -std=c11 $(PS2_CPU) -fno-delayed-branch -ffreestanding -fno-pic -mno-abicalls -G0 \
	-mno-llsc -fno-stack-protector -fno-asynchronous-unwind-tables -ffunction-sections -fdata-sections
# Never libgcc: Debian's is MIPS32. The kernel keeps the first MiB.
PS2_LINK := -nostdlib -static \
	-Wl,--gc-sections,--build-id=none,-u,__start,-Ttext-segment=0x100000,-z,max-page-size=4096
