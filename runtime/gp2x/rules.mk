# `make gp2x` builds the example, as build/gp2x/example.gpe. It and the tests' programs go through
# kiln.mk, just as a game does. The tests' builds take plain files in the working folder for their
# devices, so that they never open a real one.

PACKAGES_gp2x += gcc-arm-linux-gnueabi
PACKAGES_test += gcc-arm-linux-gnueabi qemu-user

include runtime/gp2x/toolchain.mk

GP2X_STAND_INS := GP2X_PATHS='-DKILN_GP2X_MEMORY_DEVICE=\"mem\" -DKILN_GP2X_SOUND_DEVICE=\"dsp\" \
	-DKILN_GP2X_MENU_FOLDER=\"menu\"'
GP2X_WRAPPED := kiln_gp2x_read kiln_gp2x_write kiln_linux_ioctl kiln_linux_write
GP2X_TESTED := build/gp2x-test/example.gpe build/gp2x-test/runtime.gpe

build/gp2x/example.gpe: SETTINGS = SOURCES=runtime/gp2x/example/main.c
build/gp2x-test/example.gpe: SETTINGS = $(GP2X_STAND_INS) SOURCES=runtime/gp2x/example/main.c
build/gp2x-test/runtime.gpe: SETTINGS = $(GP2X_STAND_INS) \
	SOURCES='$(wildcard tests/target/gp2x/*.c) tests/target/ordinary_c.c' GAME_LDFLAGS='$(GP2X_WRAPPED:%=-Xlinker --wrap=%)'
# They build the same library, so they take turns.
build/gp2x-test/runtime.gpe: | build/gp2x-test/example.gpe

build/gp2x/example.gpe $(GP2X_TESTED): build/kiln build/kiln-build FORCE | $(SETUP)
	+@$(MAKE) --no-print-directory -f runtime/gp2x/kiln.mk KILN=build/kiln KILN_HOME=. \
		ART=runtime/gp2x/example/art BUILD=$(@D) GAME=$(basename $(@F)) $(SETTINGS)

.PHONY: gp2x
gp2x: build/gp2x/example.gpe

build/results/target/gp2x.tap: gp2x $(GP2X_TESTED)

# These include the assets.h that the example's build writes.
build/lint/runtime/gp2x/example/main.c.ok build/lint/tests/target/gp2x/scenes.c.ok: | gp2x
GP2X_LINTED := build/lint/runtime/gp2x/% build/lint/tests/target/gp2x/% build/lint/tests/target/gp2x_console.c.ok
GP2X_LINT_FLAGS = -I. -Ibuild/gp2x -Iruntime/common/include $(WARNINGS)
$(GP2X_LINTED): LINT_GCC = $(GP2X_PREFIX)gcc $(GP2X_FLAGS) $(GP2X_LINT_FLAGS)
$(GP2X_LINTED): LINT_CLANG_FLAGS = --target=armv4t-linux-gnueabi -std=c11 -ffreestanding \
	$(GP2X_LINT_FLAGS)
