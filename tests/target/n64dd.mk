# The 64DD runtime's tests: the example in mupen64plus, and the thread against a model of the drive.

PACKAGES_bench += gcc-mips-linux-gnu libmupen64plus-dev imagemagick ffmpeg
PACKAGES_test += libmupen64plus2 libmupen64plus-dev mupen64plus-video-z64 \
	mupen64plus-audio-sdl mupen64plus-input-sdl xvfb xauth libgl1-mesa-dri

build/n64dd/n64dd_emulator: build/objects/tests/target/n64dd_emulator.o \
		build/objects/runtime/n64dd/run/front_end.o
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ -rdynamic -l:libmupen64plus.so.2 -ldl -o $@

# Cartridges that share the example's library, so they are built one after another.
N64_TESTED := disk pictures busy

.PHONY: n64dd-tests
n64dd-tests: $(N64_EXAMPLE) build/n64dd/n64dd_emulator
	+@for name in $(N64_TESTED); do $(N64_MAKE) GAME=$$name SOURCES=tests/target/n64dd/$$name.c \
		build/n64dd/$$name.z64 || exit; done

build/results/target/n64dd.tap bench: n64dd-tests
build/results/target/starter.tap: build/n64dd/n64dd_emulator

N64DD_ON_HOST := $(patsubst %,build/sanitized/objects/%.o,tests/unit/n64dd_model tests/unit/n64dd_rig \
	$(addprefix runtime/n64dd/,asic commands drive messages thread))
build/sanitized/tests/unit/n64dd_thread_test build/sanitized/tests/unit/n64dd_faults_test: \
	$(N64DD_ON_HOST)
build/sanitized/tests/unit/n64dd_screen_test: $(N64DD_ON_HOST) \
	$(patsubst %,build/sanitized/objects/runtime/n64dd/%.o,errors scene)
