# make n64dd. It runs the example's own Makefile, so the runtime is built just as games build it.

PACKAGES_n64dd += gcc-mips-linux-gnu
PACKAGES_test += $(PACKAGES_n64dd)

N64_EXAMPLE := build/n64dd/game.ndd

$(N64_EXAMPLE): build/kiln build/kiln-build FORCE | $(SETUP)
	+@$(MAKE) --no-print-directory -C runtime/n64dd/example KILN=../../../build/kiln \
		KILN_HOME=../../.. BUILD=../../../build/n64dd

.PHONY: n64dd
n64dd: $(N64_EXAMPLE)

# For the compiler's flags alone.
KILN_HOME := .
include runtime/n64dd/toolchain.mk

N64_LINT_FLAGS = -Ibuild/n64dd $(WARNINGS)
build/lint/runtime/n64dd/%: LINT_GCC = $(N64_CC) $(N64_FLAGS) -I. $(N64_LINT_FLAGS)
build/lint/runtime/n64dd/%: LINT_CLANG_FLAGS = --target=mips-none-elf -march=mips2 -mabi=32 \
	-std=c11 -ffreestanding -I. $(N64_LINT_FLAGS)

# The example includes the headers that this writes.
build/lint/runtime/n64dd/example/main.c.ok: | $(N64_EXAMPLE)
