# Levels: a maker of scenes and a judge of the results, for the tests and the benchmark.

LEVEL_RIG := build/level/scene build/level/judge

$(LEVEL_RIG): build/level/%: build/objects/tests/level/%.o build/libkiln.a
	$(call step,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ $(HOST_LIBS) -o $@

build/results/cli/level.tap build/results/target/ps1_level.tap bench: $(LEVEL_RIG)
