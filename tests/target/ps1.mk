# The PlayStation tests: a stand-in BIOS, a front end for Beetle PSX, and programs to run in it.

PACKAGES_test += g++ libretro-beetle-psx retroarch-dev pcsxr xvfb libgl1-mesa-dri
PACKAGES_bench += libretro-beetle-psx retroarch-dev

PS1_TESTS := $(PS1_BUILD)/tests
PS1_PROGRAMS := $(patsubst tests/target/ps1/%.c,$(PS1_TESTS)/%.elf, \
	$(wildcard tests/target/ps1/*_program.c))
PS1_BIOSES := $(foreach region,0 1 2,$(PS1_TESTS)/bios/scph550$(region).bin)
PS1_RIG := $(PS1_TESTS)/emulate $(PS1_TESTS)/flags $(PS1_BIOSES) $(PS1_PROGRAMS)

$(PS1_TESTS)/%.o: tests/target/ps1/% | $(SETUP)
	$(call step,CC) $(PS1_CC) $(PS1_TARGET) -O2 -g -MMD -MP -c $< -o $@

$(PS1_TESTS)/%.c.o: formats/%.c | $(SETUP)
	$(call step,CC) $(PS1_CC) $(PS1_TARGET) -O2 -g -MMD -MP -c $< -o $@

PS1_TEST_SUPPORT := $(foreach name,report plain tmd_write writer,$(PS1_TESTS)/$(name).c.o)

$(PS1_TESTS)/%.elf: $(PS1_TESTS)/%.c.o $(PS1_TEST_SUPPORT) $(PS1_LIBRARY) runtime/ps1/link.ld
	$(call step,LINK) $(PS1_CC) $(PS1_TARGET) $(PS1_LINK) $(filter %.o,$^) $(PS1_LIBRARY) -o $@

$(PS1_TESTS)/rom.elf: tests/target/ps1/rom.ld $(PS1_TESTS)/rom.S.o $(PS1_TESTS)/rom.c.o $(PS1_LIBRARY)
	$(call step,LINK) $(PS1_PREFIX)ld --gc-sections -T $^ -o $@

$(PS1_BIOSES): $(PS1_TESTS)/rom.elf
	$(call step,ROM) $(PS1_PREFIX)objcopy -O binary $< $@

# For a test that compiles a program itself.
$(PS1_TESTS)/flags: runtime/ps1/toolchain.mk
	$(call step,FLAGS) echo $(filter-out -I% -T %.ld",$(PS1_TARGET) $(PS1_LINK)) -O2 > $@

# Not under the sanitizers, which would only be watching the emulator.
$(PS1_TESTS)/emulate: tests/target/ps1_emulate.c formats/bytes.h | $(SETUP)
	$(call step,CC) $(CC) $(HOST_FLAGS) $(CFLAGS) $(LDFLAGS) $< -ldl -o $@

$(patsubst %,build/results/target/%.tap,ps1 ps1_demo ps1_released ps1_guide) bench: $(PS1_RIG)
build/results/target/ps1_actor.tap: $(PS1_RIG)
build/results/target/ps1_budget.tap build/results/target/ps1_map.tap: $(PS1_RIG)
build/results/target/ps1_card.tap build/results/target/ps1_film.tap: $(PS1_RIG)
build/results/target/starter.tap: $(PS1_RIG)
build/results/target/ps1_demo.tap: build/demo/demo.cue
build/results/target/ps1_released.tap: build/released/demo.cue
build/results/target/ps1_guide.tap: build/music/band.sf2 build/music/band.mid

build/released/demo.cue: $(PROGRAMS:%=build/%) FORCE | $(SETUP)
	+@$(MAKE) --no-print-directory -C fixtures/version1/game KILN=../../../build/kiln \
		KILN_HOME=../../.. BUILD=../../../build/released

-include $(wildcard $(PS1_TESTS)/*.d)

build/sanitized/tests/unit/card_test: \
	$(patsubst %,build/sanitized/objects/runtime/ps1/card_%.o,directory save sector)
