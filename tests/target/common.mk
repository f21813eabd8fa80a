# What the consoles' runtimes share, tested on the host.

MIXER_ON_HOST := $(patsubst %,objects/runtime/common/%.o,channel decode mixer stream)

build/sanitized/tests/unit/mixer_test: $(MIXER_ON_HOST:%=build/sanitized/%)
build/sanitized/tests/unit/draw_test: $(patsubst %,build/sanitized/objects/runtime/common/%.o,draw find)
build/fuzz/mixer_fuzz: $(MIXER_ON_HOST:%=build/fuzz/%)

SHORT_SOUND := runtime/n64dd/example/art/beep.wav

build/fuzz/seeds/mixer: build/kiln-vag build/kiln-vab build/kiln-pcm
	$(call step,SEEDS) mkdir -p $@ && build/kiln-pcm -q $(SHORT_SOUND) -o $@/a.kpc && \
		build/kiln-vab -q $(SHORT_SOUND) -o $@/a.vab && build/kiln-vag -q $(SHORT_SOUND) -o $@/a.adp && \
		build/kiln-vag -q $(SHORT_SOUND) --loop 100 -o $@/a.vag && \
		build/kiln-vag -q $(SHORT_SOUND) --loop 100 --interleave 64 -o $@/stream.vag
