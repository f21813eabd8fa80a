# How PlayStation code is compiled, and the rules for the runtime library. Set KILN_HOME, the folder
# that holds runtime/ and formats/, and PS1_BUILD, the folder to build in, before including this.

# The first of these compilers that is on the PATH, which Windows divides with semicolons. Spaces in
# a folder's name are matched by ?.
ps1_folders = $(subst $(if $(findstring ;,$(PATH)),;,:), ,$(subst \,/,$(subst $() ,?,$(PATH))))
ps1_installed = $(wildcard $(foreach folder,$(ps1_folders),$(folder)/$1 $(folder)/$1.exe) $1 $1.exe)
ps1_prefixes := mipsel-linux-gnu- mipsel-none-elf- mipsel-unknown-elf-
ps1_prefixes := $(foreach p,$(ps1_prefixes),$(if $(call ps1_installed,$pgcc),$p)) $(ps1_prefixes)
PS1_PREFIX ?= $(firstword $(ps1_prefixes))
PS1_CC ?= $(PS1_PREFIX)gcc

# KILN_HOME as a rule must spell it, in case it holds spaces.
PS1_HOME := $(subst $() ,\ ,$(KILN_HOME))

include $(PS1_HOME)/runtime/common/libc.mk $(PS1_HOME)/runtime/common/step.mk

PS1_TARGET := -std=c11 -march=r3000 -mabi=32 -mfp32 -msoft-float -mno-abicalls -fno-pic -G0 \
	-ffreestanding -fno-strict-aliasing -fno-stack-protector -fno-asynchronous-unwind-tables \
	-mno-check-zero-division -ffunction-sections -fdata-sections -I"$(KILN_HOME)"
PS1_TARGET += $(LIBC_FLAGS)
# Never libgcc: Debian's is MIPS32, which links with a mere warning and then crashes the console.
PS1_LINK := -nostdlib -static -no-pie -Wl,--build-id=none,--gc-sections,--nmagic \
	-T "$(KILN_HOME)/runtime/ps1/link.ld"

PS1_FORMATS := archive clip crc32 debug_font font iso9660 level level_markers level_ray \
	level_search level_sphere lz4 map_data map_query mesh mesh_build mesh_tmd seq sequencer sheet \
	slices sprites spu status tilemap tim tmd vab vag vector voices writer
PS1_FORMATS += actor actor_pose
PS1_FORMATS += bs bs_unpack card mdec str xa
PS1_SOURCES := $(PS1_FORMATS:%=formats/%.c) $(LIBC_SOURCES) runtime/common/embedded.c \
	$(addprefix runtime/ps1/,$(sort $(filter %.c %.S,$(notdir $(wildcard $(PS1_HOME)/runtime/ps1/*)))))
PS1_OBJECTS := $(PS1_SOURCES:%=$(PS1_BUILD)/kiln/%.o)
PS1_LIBRARY := $(PS1_BUILD)/libkiln-ps1.a

# Small code, since the instruction cache is 4 KB, but for what runs many times a frame. Even at -Os
# the passes turned off here grow MIPS code, and scheduling fills load delays that would be nops.
PS1_OPTIMISE = -Os -fno-thread-jumps -fno-tree-dominator-opts -fno-move-loop-invariants \
	-fno-shrink-wrap -fschedule-insns -fsched-pressure
PS1_FAST := $(addprefix runtime/ps1/,actor fog level mesh_draw polygons_cut polygons_part \
	polygons_whole) $(addprefix formats/,actor_pose bs_unpack clip font level_search level_sphere)
$(PS1_FAST:%=$(PS1_BUILD)/kiln/%.c.o): PS1_OPTIMISE = -O2
$(PS1_BUILD)/kiln/formats/actor_pose.c.o: PS1_OPTIMISE += -fsched-pressure
PS1_COLLIDING := formats/level_search formats/level_sphere
$(PS1_COLLIDING:%=$(PS1_BUILD)/kiln/%.c.o): PS1_OPTIMISE += -fpeel-loops -DKILN_SCRATCHPAD=0x1F800000
PS1_COPYING := $(addprefix runtime/ps1/,actor camera level polygons_cut pose) formats/vector $(PS1_COLLIDING)
$(PS1_COPYING:%=$(PS1_BUILD)/kiln/%.c.o): PS1_OPTIMISE += -mno-memcpy

ps1_need_compiler = $(if $(call ps1_installed,$(firstword $(PS1_CC))),,$(error $(PS1_CC) is missing: \
	install Debian's gcc-mipsel-linux-gnu or mipsel-none-elf-gcc, or set PS1_PREFIX to another MIPS compiler's))

ps1_step = $(ps1_need_compiler)$(call kiln_step,$1,$2)

$(PS1_OBJECTS): $(PS1_BUILD)/kiln/%.o: $(PS1_HOME)/% FORCE | $(SETUP)
	$(call ps1_step,CC,$(PS1_CC) $(PS1_TARGET) $(PS1_OPTIMISE) -g -MMD -MP -c "$<" -o $@)

$(PS1_LIBRARY): $(PS1_OBJECTS) FORCE
	$(call ps1_step,AR,rm -f $@; $(PS1_PREFIX)ar rcs $@ $(kiln_inputs))

-include $(PS1_OBJECTS:.o=.d)
