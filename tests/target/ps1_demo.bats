#!/usr/bin/env bats
# The demo, as `make demo` leaves it, played from its film to a save.

load ../support/common
load ps1

DEMO=$ROOT/build/demo

THROUGH_THE_TITLE=(hold start until-dark hold none until-lit hold start until-dark hold none until-lit)
TO_AN_EMBER=(hold up+right run 24 hold up run 50 hold none)

# After a change to the demo's looks, `KILN_NEW_SCREENSHOTS=1 make test ONLY=ps1_demo`.
@test "the demo plays its film, gathers an ember and saves, and finds the save after a restart" {
    kiln check "$DEMO/demo.cue"
    emulate "$DEMO/demo.cue" until-lit run 60 picture film.ppm until-dark until-lit run 10 picture new.ppm \
        hold start until-dark hold none until-lit hold right run 16 hold down run 16 hold down+cross run 12 \
        picture yard.ppm hold left run 110 hold cross run 18 picture high.ppm
    if [ -n "${KILN_NEW_SCREENSHOTS:-}" ]; then
        convert yard.ppm -sample 200% -strip "$ROOT/docs/demo.png"
    fi
    alike yard.ppm "$ROOT/docs/demo.png" 20x15 24
    # A jump shows no black between the hills and the wall.
    equal "$(convert high.ppm -crop 320x4+0+93 -fill white +opaque black -format '%[fx:mean > 0.99]' info:)" 1
    alike film.ppm "$FIXTURES/demo/art/film/opening/12.png" 20x15 48

    emulate "$DEMO/demo.cue" until-lit "${THROUGH_THE_TITLE[@]}" "${TO_AN_EMBER[@]}" run 200 card saved.mcd
    kiln check saved.mcd
    contains "$(kiln info saved.mcd)" BASLUS-00000EMBER

    # The title's last line, which offers to go on, is twice as wide.
    emulate "$DEMO/demo.cue" insert saved.mcd until-lit hold start until-dark hold none until-lit run 10 picture again.ppm
    (($(text_width again.ppm) > 2 * $(text_width new.ppm)))
}

@test "the demo's score counts every ember of both levels" {
    embers=$(kiln info --json "$DEMO"/levels/*.klv | jq '[.[].markers[] | select(.name | startswith("Ember"))] | length')
    grep -w "ALL_EMBERS = $embers" "$FIXTURES/demo/game.h"
}

text_width() {
    convert "$1" -crop 320x12+0+212 +repage -channel G -separate +channel -threshold 85% -trim -format %w info:
}
