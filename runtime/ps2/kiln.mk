# Builds a PS2 game: its art, its code, and then an ELF file. A game's Makefile sets KILN_HOME and
# includes this file. kiln-ps2(3) lists the variables.

include $(subst $() ,\ ,$(KILN_HOME))/runtime/common/settings.mk
include $(call kiln_escaped,$(KILN_HOME))/runtime/ps2/toolchain.mk

TARGET := ps2
PROGRAM_EXTENSION := elf
CROSS_PREFIX := $(PS2_PREFIX)
CROSS_PACKAGE := gcc-mipsel-linux-gnu
CROSS_FLAGS := $(PS2_FLAGS)
CROSS_LINK := $(PS2_LINK)
LIBRARY_SOURCES = $(addprefix formats/,gs.c gs_packet.c gs_texture.c) $(call sources_in,runtime/ps2)
CHECK_PROGRAM := yes
LIBRARY_CFLAGS := -O2 -g

include $(call kiln_escaped,$(KILN_HOME))/runtime/common/game.mk

EMULATORS := Play pcsx2-qt
EMULATOR_ADVICE := Install Play! (purei.org), which needs no BIOS, or PCSX2
RUN_FILE = $(PROGRAM)
RUN_Play = Play --elf $(RUN_FILE)
RUN_pcsx2-qt = pcsx2-qt -elf "$(abspath $(RUN_FILE))"
