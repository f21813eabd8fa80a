# Builds a PlayStation game: its art, its code, and then the disc. A game's Makefile sets KILN_HOME
# and includes this file. kiln-ps1(3) lists the variables.

KILN ?= kiln
GAME ?= game
# The program's name on the disc. Without licence sectors, some emulators insist on a serial number.
SERIAL ?= SLUS_000.00
ART ?= art
SOURCES ?= $(wildcard *.c)
BUILD ?= build
GAME_CFLAGS ?= -O2 -g -Wall -Wextra -Wno-missing-field-initializers

# A folder for each installation and version of Kiln, since an upgrade's files can be older than
# what was compiled from the last.
PS1_BUILD := $(BUILD)/code/$(firstword $(shell echo "$(KILN_HOME)" $$($(KILN) --version) | cksum))

.DELETE_ON_ERROR:
.PHONY: all clean FORCE

# `kiln build` knows best what has changed, and takes milliseconds when nothing has.
all: $(PS1_BUILD)/$(SERIAL)
	+$(if $(V),,@)$(KILN) build $(ART) -o $(BUILD) --executable $<

$(BUILD)/assets.h: FORCE
	+$(if $(V),,@)$(KILN) build $(ART) -o $(BUILD) --no-disc --quiet

include $(subst $() ,\ ,$(KILN_HOME))/runtime/ps1/toolchain.mk

$(PS1_BUILD)/kiln/runtime/ps1/display.c.o: $(BUILD)/assets.h
$(PS1_BUILD)/kiln/runtime/ps1/display.c.o: private PS1_TARGET += -include $(BUILD)/assets.h

GAME_OBJECTS := $(SOURCES:%=$(PS1_BUILD)/game/%.o)

$(GAME_OBJECTS): $(PS1_BUILD)/game/%.o: % | $(BUILD)/assets.h
	$(call ps1_step,CC) $(PS1_CC) $(PS1_TARGET) -I$(BUILD) $(GAME_CFLAGS) -MMD -MP -c $< -o $@

$(PS1_BUILD)/$(SERIAL): $(GAME_OBJECTS) $(PS1_LIBRARY) $(PS1_HOME)/runtime/ps1/link.ld
	$(call ps1_step,LINK) $(PS1_CC) $(PS1_TARGET) $(PS1_LINK) $(GAME_OBJECTS) $(PS1_LIBRARY) -o $@
	@cp $@ $(BUILD)/$(GAME).elf

clean:
	rm -rf $(BUILD)

-include $(GAME_OBJECTS:.o=.d)
