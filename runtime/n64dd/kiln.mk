# Builds a 64DD game: its art, its code, and then the disk, with a cartridge that starts it in an
# emulator. A game's Makefile sets KILN_HOME and includes this file. kiln-n64dd(3) lists the
# variables.

include $(subst $() ,\ ,$(KILN_HOME))/runtime/common/settings.mk
include $(call kiln_escaped,$(KILN_HOME))/runtime/n64dd/toolchain.mk

SOURCES ?= $(wildcard *.c)

TARGET := n64dd
PROGRAM_EXTENSION := elf
CROSS_PREFIX := $(N64_PREFIX)
CROSS_COMPILER := $(N64_CC)
CROSS_PACKAGE := gcc-mips-linux-gnu
CROSS_FLAGS := $(N64_FLAGS)
CROSS_LINK := $(N64_LINK)
LIBRARY_SOURCES = $(filter-out %/loader.S,$(call sources_in,runtime/n64dd)) \
	$(MIXER_SOURCES) $(patsubst %,formats/%.c,bitmap dd_directory dd_geometry dd_slot dd_system)
LIBRARY_CFLAGS := $(N64_NO_FPU) -O2 -g

include $(call kiln_escaped,$(KILN_HOME))/runtime/common/game.mk

CARTRIDGE := $(BUILD)/$(GAME).z64

.PHONY: disk
all: disk

disk: $(PROGRAM) $(CARTRIDGE)
	+$(BUILD_ART) --executable $<

# The same command writes both headers. With a recipe, make looks at this one's date again.
$(BUILD)/disk.h: $(BUILD)/assets.h FORCE
	@:

$(GAME_OBJECTS): | $(BUILD)/disk.h
$(PROGRAM): $(HOME_FOLDER)/runtime/n64dd/link.ld

$(OBJECTS)/$(GAME).bin: $(PROGRAM)
	@$(CROSS_PREFIX)objcopy -O binary $< $@

LOADER_FLAGS = -DPROGRAM='"$(OBJECTS)/$(GAME).bin"' \
	$(if $(N64_BOOT_BLOCK),-DBOOT_BLOCK='"$(N64_BOOT_BLOCK)"')

$(OBJECTS)/$(GAME).loader.o: $(HOME_FOLDER)/runtime/n64dd/loader.S $(OBJECTS)/$(GAME).bin \
		$(N64_BOOT_BLOCK) FORCE
	$(call kiln_step,CC,$(CROSS_CC) $(LOADER_FLAGS) -c "$<" -o $@)

# An emulator expects a cartridge to hold its header and a whole MiB.
$(CARTRIDGE): $(OBJECTS)/$(GAME).loader.o FORCE
	$(call kiln_step,ROM,$(CROSS_PREFIX)objcopy -O binary -j .cartridge --pad-to 0x101000 $< $@)

EMULATOR ?= KILN="$(KILN)" sh "$(KILN_HOME)/runtime/n64dd/run/mupen64plus.sh"
RUN_FILE = $(CARTRIDGE)
