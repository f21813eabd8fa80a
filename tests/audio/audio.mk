PACKAGES_bench += ffmpeg
PACKAGES_fuzz += ffmpeg

build/sanitized/tests/unit/sound_adpcm_test \
build/sanitized/tests/unit/sound_sample_test: build/sanitized/objects/tests/audio/listen.o
build/bench/hear build/bench/parts: build/objects/tests/audio/listen.o

SOUND_SEED := fixtures/example/chime.wav --quiet

build/fuzz/seeds/sound_formats: build/kiln-vag build/kiln-vab build/kiln-xa
	$(call step,SEEDS) build/kiln-vag $(SOUND_SEED) --rate 1000 -o $@/once.vag && \
		build/kiln-vag $(SOUND_SEED) --rate 1000 --loop 0:1234 -o $@/loop.vag && \
		build/kiln-vag $(SOUND_SEED) --rate 1000 --channels 2 --interleave 64 -o $@/stream.vag && \
		build/kiln-vab $(SOUND_SEED) --rate 1000 -o $@/bank.vab && \
		build/kiln-xa $(SOUND_SEED) --no-fill --sector 2352 -o - | head -c 4704 > $@/raw.xa && \
		build/kiln-xa $(SOUND_SEED) --no-fill --bits 8 --channels 2 -o - | head -c 7008 > $@/wide.xa

# The target takes its options from the last byte, which is spare here.
build/fuzz/seeds/sound_source: build/fuzz/seeds/sound_formats build/kiln-export
	$(call step,SEEDS) for name in once loop stream; do \
		build/kiln-export --quiet $</$$name.vag -o $@/$$name.wav && echo >> $@/$$name.wav; done

build/fuzz/seeds/sound_instruments: tests/audio/instruments.json
	$(call step,SEEDS) mkdir -p $@ && cp $< $@

build/fuzz/seeds/sound_markers:
	$(call step,SEEDS) mkdir -p $@ && for kind in ogg flac mp3 aiff wav; do \
		ffmpeg -v error -y -f lavfi -i sine=d=0.01 -metadata LOOPSTART=0:00.001 \
			-metadata LOOP_END=400 -metadata_header_padding 0 $@/loop.$$kind; done
