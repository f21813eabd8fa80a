VIDEO_SEED := fixtures/example/picture.png --size 32x16 --quiet

build/fuzz/seeds/video: build/kiln-str build/kiln-export
	$(call step,SEEDS) mkdir -p $@; for version in 2 3; do \
			build/kiln-str $(VIDEO_SEED) --bs-version $$version -o $@/$$version.bs || exit; done; \
		build/kiln-str $(VIDEO_SEED) --fps 30 --speed 1 --audio fixtures/example/chime.wav -o $@/a.str && \
		build/kiln-export $@/a.str -o - | sed '1s/ F[0-9:]* / F2:1 /' > $@/a.y4m
