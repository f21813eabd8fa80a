# Builds a PlayStation game: its art, its code, and then the disc. A game's Makefile sets KILN_HOME
# and includes this file. kiln-ps1(3) lists the variables.

include $(subst $() ,\ ,$(KILN_HOME))/runtime/common/settings.mk

# The program's name on the disc. Without licence sectors, some emulators insist on a serial number.
SERIAL ?= SLUS_000.00
SOURCES ?= $(wildcard *.c)

PS1_BUILD := $(BUILD)/code

BUILD_ART = $(if $(V),,@)$(KILN) build $(ART) -o $(BUILD) $(if $(EMBED),--embed)

.PHONY: report

# `kiln build` knows best what has changed, and takes milliseconds when nothing has.
all: $(PS1_BUILD)/$(SERIAL)
	+$(BUILD_ART) --executable $<

# It does not wait for the game to compile, and is written even if a scene does not fit.
report:
	+$(BUILD_ART) --no-disc --report $(addprefix --executable ,$(wildcard $(PS1_BUILD)/$(SERIAL)))

$(BUILD)/assets.h: FORCE
	+$(BUILD_ART) --no-disc --quiet

include $(subst $() ,\ ,$(KILN_HOME))/runtime/ps1/toolchain.mk

$(PS1_BUILD)/kiln/runtime/ps1/display.c.o: $(BUILD)/assets.h
$(PS1_BUILD)/kiln/runtime/ps1/display.c.o: private PS1_TARGET += -include $(BUILD)/assets.h

GAME_OBJECTS := $(SOURCES:%=$(PS1_BUILD)/game/%.o)

$(GAME_OBJECTS): $(PS1_BUILD)/game/%.o: % FORCE | $(BUILD)/assets.h
	$(call ps1_step,CC,$(PS1_CC) $(PS1_TARGET) -I$(BUILD) $(GAME_CFLAGS) -MMD -MP -c $< -o $@)

# The scenes go into the program, and kiln_scene_load() finds them there. Make cannot know the
# archives' names, so their table is always assembled.
ifneq ($(EMBED),)
ARCHIVES := $(PS1_BUILD)/archives.o
PS1_LINK += -Wl,--defsym=kiln_scene_load=kiln_scene_load_embedded,-u,kiln_scene_load_embedded

$(ARCHIVES): $(BUILD)/assets.h FORCE
	$(if $(V),,@)mkdir -p $(@D); \
		$(PS1_CC) $(PS1_TARGET) -Wa,-I$(BUILD) -c "$(KILN_HOME)/runtime/common/archives.S" -o $@.new && \
		if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
endif

$(PS1_BUILD)/$(SERIAL): $(ARCHIVES) $(GAME_OBJECTS) $(PS1_LIBRARY) $(PS1_HOME)/runtime/ps1/link.ld FORCE
	$(call ps1_step,LINK,$(PS1_CC) $(PS1_TARGET) $(PS1_LINK) $(GAME_OBJECTS) $(ARCHIVES) $(PS1_LIBRARY) \
		-o $@ && cp $@ $(BUILD)/$(GAME).elf)

EMULATORS := duckstation-qt pcsx-redux mednafen pcsxr
EMULATOR_ADVICE := Install DuckStation, PCSX-Redux, or Debian's pcsxr, which needs no BIOS
RUN_FILE = "$(shell ls -t $(BUILD)/*.cue | head -n 1)"
RUN_pcsx-redux = pcsx-redux -run -iso $(RUN_FILE)
RUN_pcsxr = pcsxr -nogui -cdfile $(RUN_FILE)

-include $(GAME_OBJECTS:.o=.d)
