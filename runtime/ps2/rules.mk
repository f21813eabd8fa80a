# `make ps2` builds the example, as build/ps2/example.elf. It and the tests' programs go through
# kiln.mk, just as a game does. qemu has no R5900 and runs its code wrongly, so the tests build the
# same source for two other CPUs.

PACKAGES_ps2 += gcc-mipsel-linux-gnu
PACKAGES_test += gcc-mipsel-linux-gnu qemu-user libarchive-tools

include runtime/ps2/toolchain.mk

PS2_N32 := PS2_CPU='-march=mips3 -mabi=n32 -msoft-float -mfix-r5900'
PS2_O32 := PS2_CPU='-march=mips2 -mabi=32 -msoft-float -mfix-r5900'
PS2_RIG := tests/target/ps2/linux.S tests/target/ps2/dmac.c
PS2_TESTS := tests/target/ps2/chain.c tests/target/ps2/display.c tests/target/ordinary_c.c
PS2_TESTED := build/ps2-n32/chain.elf build/ps2-o32/chain.elf build/ps2-console/example.elf

build/ps2/example.elf: SETTINGS = SOURCES=runtime/ps2/example/main.c
build/ps2-n32/chain.elf: SETTINGS = $(PS2_N32) SOURCES='$(PS2_RIG) $(PS2_TESTS)'
build/ps2-o32/chain.elf: SETTINGS = $(PS2_O32) SOURCES='$(PS2_RIG) $(PS2_TESTS)'
build/ps2-console/example.elf: SETTINGS = -f tests/target/ps2/console.make \
	SOURCES='$(PS2_RIG) tests/target/ps2/console.c runtime/ps2/example/main.c'

build/ps2/example.elf $(PS2_TESTED): build/kiln build/kiln-build FORCE | $(SETUP)
	+@$(MAKE) --no-print-directory $(SETTINGS) -f runtime/ps2/kiln.mk KILN=build/kiln KILN_HOME=. \
		ART=runtime/ps2/example/art BUILD=$(@D) GAME=$(basename $(@F))

.PHONY: ps2
ps2: build/ps2/example.elf

build/ps2/render: build/objects/tests/target/ps2_render.o build/libkiln.a
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ -Wl,--gc-sections -o $@

build/results/target/ps2.tap: ps2 $(PS2_TESTED)
build/results/target/ps2.tap build/results/target/starter.tap: build/ps2/render

# The example includes the assets.h that its build writes.
build/lint/runtime/ps2/example/main.c.ok build/lint/tests/target/ps2/display.c.ok: | ps2
PS2_LINTED := build/lint/runtime/ps2/% build/lint/tests/target/ps2/%
PS2_LINT_FLAGS = -I. -Ibuild/ps2 $(WARNINGS)
$(PS2_LINTED): LINT_GCC = $(PS2_PREFIX)gcc $(PS2_FLAGS) $(PS2_LINT_FLAGS)
$(PS2_LINTED): LINT_CLANG_FLAGS = --target=mips64el-linux-gnuabin32 -std=c11 -ffreestanding \
	$(PS2_LINT_FLAGS)
