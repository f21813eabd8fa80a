# Read before a PS2 game's Makefile, to build it for qemu with console.c. The stand-ins for the
# registers lie far beyond main RAM.
PS2_CPU := -march=mips3 -mabi=n32 -msoft-float -mfix-r5900
override CHECK_PROGRAM :=
GAME_LDFLAGS := -Wl,--section-start=.dma=0x10000000,--section-start=.display=0x12000000 \
	-Wl,--wrap=kiln_ps2_send
