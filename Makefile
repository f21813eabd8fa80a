# Kiln. `make` builds build/kiln; the other goals are setup, demo, test, test-host, lint, fuzz, bench,
# install, uninstall, dist, deb, windows, test-windows and clean.

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OUT := build

MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all setup demo test lint fuzz bench install uninstall dist deb clean

all:

# --- Sources ---------------------------------------------------------------------------------

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
SYSTEM := $(if $(findstring mingw,$(MACHINE))$(findstring windows,$(MACHINE)),windows,posix)

TOOLS := $(basename $(notdir $(wildcard cli/tools/*.c))) \
	$(patsubst %_tool.c,%,$(notdir $(wildcard converters/*/*_tool.c converters/*/*/*_tool.c)))
# Only this program links Assimp. With ASSIMP=no, FBX and COLLADA get a message instead.
ASSIMP ?= yes
ASSIMP_SOURCES := cli/assimp_main.c $(wildcard converters/read/model/assimp/*.c)
PROGRAMS := kiln $(TOOLS:%=kiln-%) $(if $(filter yes,$(ASSIMP)),kiln-assimp)
LIBRARY_SOURCES := build/generated/report_page.c $(filter-out cli/main.c cli/kiln.c $(ASSIMP_SOURCES), \
	$(sort $(wildcard formats/*.c converters/*/*.c converters/*/*/*.c cli/*.c cli/tools/*.c \
	cli/os/$(SYSTEM)/*.c)))
AVX2_SOURCES := $(if $(filter x86_64-%,$(MACHINE)),$(filter %_kernel.c,$(LIBRARY_SOURCES)))

# --- Flags -----------------------------------------------------------------------------------

LIBRARIES := libpng stb libxml-2.0 libcjson sndfile samplerate libxxhash liblz4 libdeflate

# pkg-config is asked once, and not before a recipe needs the answer, which is after `setup`.
library_flags = $(shell $(PKG_CONFIG) $1 $(LIBRARIES))$(if $(filter 0,$(.SHELLSTATUS)),, \
	$(error A library is missing: run `make setup`))
LIBRARY_CFLAGS = $(eval LIBRARY_CFLAGS := \
	$$(patsubst -I%,-isystem %,$$(call library_flags,--cflags)))$(LIBRARY_CFLAGS)
LIBRARY_LIBS = $(eval LIBRARY_LIBS := $$(call library_flags,--libs))$(LIBRARY_LIBS)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wwrite-strings -Wformat=2 -Wno-format-nonliteral -Wvla -Wno-missing-field-initializers
# Fused multiply-adds would make the same input give other bytes on other CPUs.
HOST_FLAGS = -std=c11 -D_GNU_SOURCE -ffp-contract=off -pthread -I. $(LIBRARY_CFLAGS) $(WARNINGS)
AVX2_FLAGS := -mavx2 -mpclmul -DKERNEL_FOR_AVX2
# Each program keeps only the code and the shared libraries that it uses.
SECTIONS := -ffunction-sections -fdata-sections
AR_FLAGS := rcs --thin
SYSTEM_LIBS := -pthread -Wl,--gc-sections,--as-needed
HOST_LIBS = $(SYSTEM_LIBS) $(LIBRARY_LIBS) -lmeshoptimizer $(LATE_LIBS) $(LDLIBS) -lm

ifeq ($(SYSTEM),windows)
EXE := .exe
# gcc cannot align the stack for AVX there, and a data section would put zeros into the file.
AVX2_FLAGS += $(if $(findstring mingw,$(MACHINE)),-Xassembler -muse-unaligned-vector-move)
SECTIONS := -ffunction-sections
SYSTEM_LIBS := -Wl,--gc-sections,--stack,8388608
LATE_LIBS := -lstdc++ -lntdll
WARNINGS += -Wno-float-conversion # which MinGW's own isnan() draws
else ifneq ($(findstring darwin,$(MACHINE)),)
AR_FLAGS := rcs
SYSTEM_LIBS := -Wl,-dead_strip,-dead_strip_dylibs -liconv
endif

# Debian builds stb as a library. Most systems have its headers alone: STB=headers.
ifeq ($(STB),headers)
LIBRARIES := $(filter-out stb,$(LIBRARIES))
LIBRARY_SOURCES += build/stb.c
build/stb.c:
	$(call step,WRITE) printf '#define STB_%s_IMPLEMENTATION\n#include <stb_%s.h>\n' \
		IMAGE image > $@
endif

# Loading these as shared libraries takes a tenth of a small texture's time, so they are linked in
# where Linux has all their archives. A packager may prefer `make PICTURE_ARCHIVES=`.
ifneq ($(findstring linux,$(MACHINE)),)
FOUND_ARCHIVES := $(filter /%,$(foreach name,png16 z stb deflate,$(shell $(CC) -print-file-name=lib$(name).a)))
PICTURE_ARCHIVES ?= $(if $(word 4,$(FOUND_ARCHIVES)),$(FOUND_ARCHIVES))
endif

# A short line for each step; V=1 shows the commands.
step = $(if $(V),,@printf '  %-6s %s\n' '$1' '$(or $2,$@)';) mkdir -p $(@D);

# --- Setup -----------------------------------------------------------------------------------

# Debian packages, by the goal that needs them. The included files add their own.
PACKAGES_all := gcc libc6-dev pkgconf libpng-dev libstb-dev libxml2-dev libcjson-dev \
	libsndfile1-dev libsamplerate0-dev libassimp-dev libmeshoptimizer-dev libxxhash-dev liblz4-dev libdeflate-dev

# When `setup` is one of the goals, everything that uses a package waits for it: `| $(SETUP)`.
SETUP := $(filter setup,$(MAKECMDGOALS))

setup:
	@sh tests/support/install-packages.sh \
		$(sort $(PACKAGES_all) $(foreach goal,$(MAKECMDGOALS),$(PACKAGES_$(goal))))

# --- The tools -------------------------------------------------------------------------------

# $(call variant,FOLDER,COMPILER,FLAGS): the library and the programs, built one way.
define variant
$1/objects/%.o: %.c | $(SETUP)
	$$(call step,CC) $2 $$(HOST_FLAGS) $(SECTIONS) $$(CPPFLAGS) $3 -MMD -MP -c $$< -o $$@

$1/objects/%.avx2.o: %.c | $(SETUP)
	$$(call step,CC) $2 $$(HOST_FLAGS) $(SECTIONS) $$(CPPFLAGS) $3 $(AVX2_FLAGS) -MMD -MP -c $$< -o $$@

$(TOOLS:%=$1/objects/cli/main-%.o): $1/objects/cli/main-%.o: cli/main.c | $(SETUP)
	$$(call step,CC) $2 $$(HOST_FLAGS) $$(CPPFLAGS) $3 -DTOOL=$$*_tool -MMD -MP -c $$< -o $$@

$1/libkiln.a: $(LIBRARY_SOURCES:%.c=$1/objects/%.o) $(AVX2_SOURCES:%.c=$1/objects/%.avx2.o)
	$$(call step,AR) rm -f $$@; $$(AR) $(AR_FLAGS) $$@ $$^

$1/kiln$(EXE): $1/objects/cli/kiln.o $1/libkiln.a
	$$(call step,LINK) $2 $3 $$(LDFLAGS) $$^ $$(PICTURE_ARCHIVES) $$(HOST_LIBS) -o $$@

$(TOOLS:%=$1/kiln-%$(EXE)): $1/kiln-%$(EXE): $1/objects/cli/main-%.o $1/libkiln.a
	$$(call step,LINK) $2 $3 $$(LDFLAGS) $$^ $$(PICTURE_ARCHIVES) $$(HOST_LIBS) -o $$@

$1/kiln-assimp$(EXE): $(ASSIMP_SOURCES:%.c=$1/objects/%.o) $1/libkiln.a
	$$(call step,LINK) $2 $3 $$(LDFLAGS) $$^ $$(shell $$(PKG_CONFIG) --libs assimp) $$(HOST_LIBS) -o $$@

-include $(wildcard $1/objects/*/*.d $1/objects/*/*/*.d $1/objects/*/*/*/*.d $1/objects/*/*/*/*/*.d)
endef

$(eval $(call variant,$(OUT),$$(CC),$$(CFLAGS)))

all: $(PROGRAMS:%=$(OUT)/%$(EXE))

build/generated/report_page.c: converters/link/report_page.html
	$(call step,EMBED) { echo 'const char report_page_html[] = {'; \
		od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } > $@

# --- Tests, runtimes and the demo ------------------------------------------------------------

include tests/rules.mk
include $(sort $(wildcard runtime/*/rules.mk fixtures/*/rules.mk tests/*/*.mk))

include cli/packaging/rules.mk

clean:
	rm -rf build
