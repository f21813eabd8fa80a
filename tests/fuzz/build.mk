build/fuzz/seeds/manifest: fixtures/manifest/kiln.json fixtures/dd/layout.xml
	$(call step,SEEDS) mkdir -p $@ && cp $^ $@

build/fuzz/seeds/archive: build/kiln-build
	$(call step,SEEDS) mkdir -p $@ $@.art && cp fixtures/sheets/* $@.art && \
		echo '{"compress": true}' > $@.art/kiln.json && \
		$< --quiet $@.art -o $@.out && cp $@.out/main.kar $@

build/fuzz/folder_fuzz: build/fuzz/objects/tests/support/memory_disk.o

build/fuzz/seeds/folder: fixtures/version1/ps1.kar
	@mkdir -p $@; cp $< $@; printf 'A "a\\077.tim"\n\n#define ASSET_B "../beside.tim"\n' > $@/header
