# How 64DD code is compiled and linked.

N64_PREFIX ?= mips-linux-gnu-
N64_CC ?= $(N64_PREFIX)gcc

N64_FLAGS := -std=c11 -march=vr4300 -mfix4300 -mabi=32 -mfp32 -mno-abicalls -fno-pic -G0 \
	-ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables \
	-ffunction-sections -fdata-sections
# The library is kept from the FPU, so that switching threads need not save it. It passes no floats,
# so the linker need not mind that the game does use it. Never libgcc: Debian's is MIPS32.
N64_NO_FPU := -msoft-float
N64_LINK := -nostdlib -static -no-pie -Wl,--build-id=none,--gc-sections,--nmagic,--no-warn-mismatch \
	-T "$(KILN_HOME)/runtime/n64dd/link.ld"
