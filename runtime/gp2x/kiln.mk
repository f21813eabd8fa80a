# Builds a GP2X game: its art, its code, and then a .gpe file. A game's Makefile sets KILN_HOME and
# includes this file. kiln-gp2x(3) lists the variables.

include $(subst $() ,\ ,$(KILN_HOME))/runtime/common/settings.mk
include $(call kiln_escaped,$(KILN_HOME))/runtime/gp2x/toolchain.mk

TARGET := gp2x
PROGRAM_EXTENSION := gpe
CROSS_PREFIX := $(GP2X_PREFIX)
CROSS_PACKAGE := gcc-arm-linux-gnueabi
CROSS_FLAGS := $(GP2X_FLAGS)
CROSS_LINK := $(GP2X_LINK)
LIBRARY_SOURCES = formats/bitmap.c $(MIXER_SOURCES) $(call sources_in,runtime/gp2x)
LIBRARY_CFLAGS = -Os -DKILN_SMALL_CRC32 $(GP2X_PATHS)

include $(call kiln_escaped,$(KILN_HOME))/runtime/common/game.mk

# These run for every sample or pixel.
$(patsubst %,$(OBJECTS)/kiln/%.c.o,runtime/common/decode runtime/gp2x/blit): LIBRARY_CFLAGS += -O2

# Never qemu: the program would map the host's own /dev/mem.
EMULATORS := ginge_prep
EMULATOR_ADVICE = Copy $(PROGRAM) and the .kar and .vag files beside it to a GP2X's card, or on ARM \
	Linux install GINGE (github.com/notaz/ginge)
RUN_FILE = $(PROGRAM)
RUN_ginge_prep = cd $(BUILD) && ginge_prep ./$(GAME).gpe
