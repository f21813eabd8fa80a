# Levels: a maker of scenes and a judge of the results, for the tests and the benchmark.

LEVEL_RIG := build/level/scene build/level/judge

$(LEVEL_RIG): build/level/%: build/objects/tests/level/%.o build/libkiln.a
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ $(HOST_LIBS) -o $@

build/results/target/ps1_level.tap bench: $(LEVEL_RIG)
build/results/target/ps1_level.tap: all build/ps1/tests/emulate build/ps1/tests/level_program.elf \
	$(foreach region,0 1 2,build/ps1/tests/bios/scph550$(region).bin)

build/fuzz/seeds/level: tests/level/blocks.gltf build/kiln-level
	@mkdir -p $@ && build/kiln-level --quiet $< -o $@/blocks.klv --subdivide 8192
