# What a game's Makefile may set on every console, and the goals clean and run. A kiln.mk includes
# this first, and makes its own first goal `all`.

KILN ?= kiln
GAME ?= game
ART ?= art
GAME_CFLAGS ?= -O2 -g -Wall -Wextra -Wno-missing-field-initializers

# `make clean` deletes this folder, and other programs export a variable of the same name.
ifneq ($(filter undefined environment,$(origin BUILD)),)
override BUILD := build
endif

KILN_RELEASE := $(shell $(KILN) --version)

include $(subst $() ,\ ,$(KILN_HOME))/runtime/common/step.mk

.PHONY: all clean run

all:

clean:
	rm -rf $(BUILD)

# A kiln.mk sets these. The first of EMULATORS that is installed is run as RUN_name says, unless the
# game sets EMULATOR, which is then given RUN_FILE.
kiln_emulator = $(firstword $(foreach name,$(EMULATORS),$(if $(shell command -v $(name)),$(name))))

run: all
	$(if $(EMULATOR),$(EMULATOR) $(RUN_FILE),$(if $(kiln_emulator), \
		$(or $(RUN_$(kiln_emulator)),$(kiln_emulator) $(RUN_FILE)), \
		$(error No emulator was found. $(EMULATOR_ADVICE); or set EMULATOR to a command that takes \
		$(RUN_FILE))))
