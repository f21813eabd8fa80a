PS1_FUZZED := format maths memory model scene scene_drawables sound_ram vram
build/fuzz/ps1_fuzz: $(PS1_FUZZED:%=build/fuzz/objects/runtime/ps1/%.o)

# A scene with each kind of asset, packed and plain, and its models.
PS1_SEED_ART := ui/glow.png sfx/jump.wav title/wall.tmx title/bricks.png \
	$(addprefix yard/,yard.mtl ember.obj shadow.obj vase.obj glaze.png)

build/fuzz/seeds/ps1: build/kiln-build
	$(call step,SEEDS) rm -rf $@.art; mkdir -p $@ $@.art; \
		cp $(PS1_SEED_ART:%=fixtures/version1/game/art/%) $@.art; \
		echo '{"instruments": [{"sound": "drum.wav"}]}' > $@.art/bank.json; \
		cp fixtures/version1/game/art/music/drum.wav $@.art; \
		for packed in true false; do \
			echo "{\"compress\": $$packed}" > $@.art/kiln.json && $< $@.art -o $@.built --quiet && \
			cp $@.built/*.kar $@/$$packed.kar || exit; done; \
		cp $@.built/*.tmd $@

build/fuzz/seeds/card: build/kiln-icon
	$(call step,SEEDS) mkdir -p $@; $< fixtures/version1/game/art/ui/glow.png --title Seed --quiet -o $@/a.icn && \
		{ printf 'MC%126sQ\0\0\0\0\040\0\0\377\377%2038s'; cat $@/a.icn; printf '%256sKSAV'; } > $@/card
