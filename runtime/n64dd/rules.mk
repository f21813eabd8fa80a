# make n64dd. The example goes through kiln.mk, just as a game does.

PACKAGES_n64dd += gcc-mips-linux-gnu
PACKAGES_test += $(PACKAGES_n64dd)

N64_EXAMPLE := build/n64dd/game.ndd
N64_MAKE = $(MAKE) --no-print-directory -f runtime/n64dd/kiln.mk KILN=build/kiln KILN_HOME=. \
	ART=runtime/n64dd/example/art BUILD=build/n64dd

$(N64_EXAMPLE): build/kiln build/kiln-build FORCE | $(SETUP)
	+@$(N64_MAKE) SOURCES=runtime/n64dd/example/main.c

.PHONY: n64dd
n64dd: $(N64_EXAMPLE)

# For the compiler's flags alone.
KILN_HOME := .
include runtime/n64dd/toolchain.mk

N64_LINT_FLAGS = -Ibuild/n64dd -Iruntime/common/include $(WARNINGS)
N64_LINTED := build/lint/runtime/n64dd/% build/lint/tests/target/n64dd/%
$(N64_LINTED): LINT_GCC = $(N64_CC) $(N64_FLAGS) -I. $(N64_LINT_FLAGS)
$(N64_LINTED): LINT_CLANG_FLAGS = --target=mips-none-elf -march=mips2 -mabi=32 \
	-std=c11 -ffreestanding -I. $(N64_LINT_FLAGS)

# The example includes the headers that this writes.
build/lint/runtime/n64dd/example/main.c.ok build/lint/tests/target/n64dd/disk.c.ok: | $(N64_EXAMPLE)

# These run on the host.
build/lint/runtime/n64dd/run/%: LINT_GCC = gcc $(HOST_FLAGS)
build/lint/runtime/n64dd/run/%: LINT_CLANG_FLAGS = $(HOST_FLAGS)
