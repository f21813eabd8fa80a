PACKAGES_bench += fluidsynth midicsv

BAND := build/sanitized/tests/music/band

$(BAND) $(addprefix build/sanitized/tests/unit/music_,score_test bank_test player_test): \
	build/sanitized/objects/tests/music/studio.o

build/results/cli/music.tap: build/music/band.sf2 build/music/band.mid

build/music/band.sf2 build/music/band.mid: $(BAND)
	$(call step,MAKE) $< $(if $(filter %.sf2,$@),font,song) > $@

build/fuzz/music_midi_fuzz build/fuzz/music_soundfont_fuzz build/fuzz/music_seq_fuzz: \
	build/fuzz/objects/tests/music/studio.o

build/fuzz/seeds/music_midi: build/music/band.mid fixtures/version1/game/art/music/theme.mid
	$(call step,SEEDS) mkdir -p $@ && cp $^ $@

build/fuzz/seeds/music_soundfont: build/music/band.sf2
	$(call step,SEEDS) mkdir -p $@ && cp $^ $@

build/fuzz/seeds/music_seq: build/kiln-seq build/music/band.mid build/music/band.sf2
	$(call step,SEEDS) $< -q build/music/band.mid build/music/band.mid -o $@/two.sep \
		--soundfont build/music/band.sf2 && \
		$< -q build/music/band.mid --soundfont build/music/band.sf2 -o $@/one.seq && \
		cat $@/one.seq $@/one.vab > $@/both && rm $@/*.vab
