SHEET_SOURCES := $(addprefix fixtures/sheets/,sprites.json font.fnt map.tmx overlap.tmx level.tmx)

build/fuzz/seeds/sheet: $(SHEET_SOURCES) fixtures/sheets/level.tmj
	$(call step,SEEDS) mkdir -p $@ && cp $^ $@ && printf 'BMF\3\3\6\0\0\0a.png\0' > $@/binary.fnt

build/fuzz/seeds/aseprite: $(wildcard fixtures/sheets/*.aseprite)
	$(call step,SEEDS) mkdir -p $@ && cp $^ $@

FONT_PACKAGES := fonts-lato fonts-inter libharfbuzz-bin
PACKAGES_test += $(FONT_PACKAGES)
PACKAGES_fuzz += $(FONT_PACKAGES)
PACKAGES_bench += $(FONT_PACKAGES)

build/fuzz/seeds/outline_font: | $(SETUP)
	$(call step,SEEDS) mkdir -p $@ && for font in truetype/lato/Lato-Regular.ttf opentype/inter/Inter-Regular.otf; do \
		hb-subset /usr/share/fonts/$$font -u 20,41,54,56,6F,E9 --no-hinting -o $@/$${font##*/} || exit; done

build/fuzz/seeds/texture: build/kiln-sheet $(SHEET_SOURCES)
	$(call step,SEEDS) $< --quiet $(SHEET_SOURCES) -o $@

build/fuzz/seeds/image: $(wildcard fixtures/images/*) fixtures/sheets/a.png
	$(call step,SEEDS) mkdir -p $@ && cp $^ $@
