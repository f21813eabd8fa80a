# What the kiln.mk of the PS2, the 64DD and the GP2X have in common: converts the art, compiles the
# runtime and the game, and links them. They set TARGET, PROGRAM_EXTENSION and these:
#   CROSS_PREFIX     of the cross tools, and CROSS_PACKAGE, which has them in Debian
#   CROSS_FLAGS      for every compilation and the link
#   CROSS_LINK       for the link
#   LIBRARY_SOURCES  under KILN_HOME
#   LIBRARY_CFLAGS   for those
#   CHECK_PROGRAM    if `kiln build` is to see that the linked program fits main RAM

SOURCES ?= $(wildcard *.c *.S)
CROSS_COMPILER ?= $(CROSS_PREFIX)gcc

HOME_FOLDER := $(call kiln_escaped,$(KILN_HOME))
include $(HOME_FOLDER)/runtime/common/libc.mk

# $(call sources_in,FOLDER): the C and assembly files of one of Kiln's folders.
sources_in = $(addprefix $1/,$(sort $(filter %.c %.S,$(notdir $(wildcard $(HOME_FOLDER)/$1/*)))))

MIXER_SOURCES := $(patsubst %,runtime/common/%.c,channel decode mixer stream) \
	$(patsubst %,formats/%.c,adpcm checker pcm seq sequencer spu vab vag voices writer)

OBJECTS := $(BUILD)/objects
PROGRAM := $(BUILD)/$(GAME).$(PROGRAM_EXTENSION)
LIBRARY := $(OBJECTS)/libkiln-$(TARGET).a
LIBRARY_OBJECTS := $(patsubst %,$(OBJECTS)/kiln/%.o,$(LIBRARY_SOURCES) $(LIBC_SOURCES) \
	$(patsubst %,runtime/common/%.c,draw embedded find) \
	$(patsubst %,formats/%.c,archive crc32 debug_font font lz4 map_data map_query sheet slices \
		sprites status tilemap))
GAME_OBJECTS := $(SOURCES:%=$(OBJECTS)/game/%.o)
CROSS_CC = $(strip $(call kiln_need,$(firstword $(CROSS_COMPILER)),install Debian's $(CROSS_PACKAGE))) \
	$(CROSS_COMPILER) $(CROSS_FLAGS) -I"$(KILN_HOME)" $(LIBC_FLAGS)
BUILD_ART = $(if $(V),,@)$(KILN) build $(ART) -o $(BUILD) --target $(TARGET)

all: $(PROGRAM)

$(PROGRAM): $(GAME_OBJECTS) $(OBJECTS)/archives.o $(LIBRARY) FORCE
	$(call kiln_step,LINK,$(CROSS_CC) $(CROSS_LINK) $(GAME_LDFLAGS) $(filter %.o,$^) $(LIBRARY) -o $@)
	$(if $(CHECK_PROGRAM),+$(BUILD_ART) --executable $@ --quiet)

# It does not wait for the game to compile, and is written even if a scene does not fit.
.PHONY: report
report:
	+$(BUILD_ART) --no-disc --report

# `kiln build` knows best what has changed, and takes milliseconds when nothing has.
$(BUILD)/assets.h: FORCE
	+$(BUILD_ART) --no-disc --quiet

# The table that embedded.c reads. The linker drops it, and the archives, from a game that never
# calls kiln_load_embedded(). Make cannot know the archives' names, so this is always assembled.
$(OBJECTS)/archives.o: $(BUILD)/assets.h FORCE
	$(if $(V),,@)mkdir -p $(@D); \
		sed -n 's/^#define SCENE_[^ ]* /archive /p' $< > $(OBJECTS)/archives.inc && \
		$(CROSS_CC) -Wa,-I$(OBJECTS),-I$(BUILD) -c "$(KILN_HOME)/runtime/common/archives.S" -o $@.new && \
		if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(GAME_OBJECTS): $(OBJECTS)/game/%.o: % FORCE | $(BUILD)/assets.h
	$(call kiln_step,CC,$(CROSS_CC) -I$(BUILD) $(GAME_CFLAGS) -MMD -MP -c $< -o $@)

$(LIBRARY_OBJECTS): $(OBJECTS)/kiln/%.o: $(HOME_FOLDER)/% FORCE
	$(call kiln_step,CC,$(CROSS_CC) $(LIBRARY_CFLAGS) -MMD -MP -c "$<" -o $@)

$(LIBRARY): $(LIBRARY_OBJECTS) FORCE
	$(call kiln_step,AR,rm -f $@; $(CROSS_PREFIX)ar rcs $@ $(kiln_inputs))

-include $(GAME_OBJECTS:.o=.d) $(LIBRARY_OBJECTS:.o=.d)
