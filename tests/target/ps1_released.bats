#!/usr/bin/env bats
# The game that `kiln init` wrote in release 0.1.0 still builds, and plays in two emulators.

load ../support/common
load hearing
load ps1

GAME=$ROOT/build/released
TITLE=$BATS_TEST_DIRNAME/ps1/title.png
YARD=$BATS_TEST_DIRNAME/ps1/yard.png

# From the title to the moment that the picture of the yard shows.
TO_THE_YARD=(hold start until-dark hold none until-lit hold right run 16 hold down run 3
    hold down+cross run 6)

teardown() {
    stop_pcsxr
}

# piece IMAGE GEOMETRY X Y [OPERATOR]: pastes part of the game's art on wanted.png.
piece() {
    convert wanted.png \( "$FIXTURES/version1/game/art/$1" -crop "$2" +repage "${@:5}" \) \
        -geometry "+$3+$4" -composite wanted.png
}

@test "the game boots, answers the pad, looks as its screenshots do and plays its music" {
    kiln check "$GAME/demo.cue"
    emulate "$GAME/demo.cue" until-lit record title.raw run 20 picture title.ppm run 260 \
        record rest.raw "${TO_THE_YARD[@]}" picture yard.ppm
    alike title.ppm "$TITLE" 40x30 12
    # In that release's picture the nearest cobbles warp, so only their colour can be compared.
    alike yard.ppm "$YARD" 10x8 12
    alike 'yard.ppm[320x208+0+0]' "${YARD}[640x416+0+0]" 40x26 12

    kiln export "$GAME/music/theme.seq" --with "$GAME/music/instruments.vab" -o theme.wav
    ffmpeg -v error -i theme.wav -t 5 -f s16le exported.raw
    for band in lowpass=150 bandpass=500:width_type=o:w=1 highpass=3000; do
        percent=$(agreement <(loudness title.raw $band 737) <(loudness exported.raw $band 737))
        echo "$band: $percent%"
        [ "$percent" -ge 90 ]
    done
}

# It runs by the clock, so the title's moving parts may be anywhere.
@test "the game reaches its title under PCSX-Reloaded's own loader" {
    start_pcsxr "$GAME/demo.cue"
    for _ in {1..90}; do
        sleep 1
        if alike screen.xwd "$TITLE" 8x6 32; then return; fi
    done
    cat pcsxr.log
    false
}

@test "without the cross compiler a game names the package, and can still be cleaned" {
    kiln init game
    run ! make -C game PS1_PREFIX=absent-
    contains "$output" "absent-gcc is missing: install Debian's gcc-mipsel-linux-gnu"
    make -C game PS1_PREFIX=absent- clean
    [ ! -e game/build ]
}

@test "a scene loads in one call, and its map, animation and text match their sources" {
    mkdir disc
    cp "$GAME/title.kar" disc/TITLE.KAR
    make_disc scene
    equal "$(emulate test.cue until "done" picture drawn.ppm)" "done"

    convert -size 320x240 xc:black PNG24:wanted.png
    piece ui/flame.png 32x48+96+0 200 10
    piece ui/font.png 8x11+10+22 20 20
    piece ui/font.png 8x11+10+22 20 33
    piece ui/font.png 8x11+20+22 27 33
    for x in 27 251; do
        piece title/bricks.png 16x16+48+0 $x 100
        piece title/bricks.png 16x16+48+0 $((x + 16)) 100 -flop
    done
    piece title/bricks.png 11x16+37+0 0 116
    piece title/bricks.png 16x16+32+0 11 116
    # The console's five bits a channel, above the map's second row and in its first two cells.
    for area in 320x116+0+0 27x16+0+116; do
        cmp <(convert wanted.png -depth 8 -crop $area rgb:- | od -An -v -tu1 -w1 | awk '{ print int($1 / 8) }') \
            <(convert drawn.ppm -crop $area rgb:- | od -An -v -tu1 -w1 | awk '{ print int($1 / 8) }')
    done
}

@test "a game's display is by default the manifest's screen, even one too tall for NTSC" {
    mkdir art
    convert -size 32x32 xc:red art/red.png
    echo '{"screen": "256x256", "rules": [{"match": "red.png", "at": "256,0"}]}' >art/kiln.json
    printf '%s\n' '#include "assets.h"' '#include "runtime/ps1/kiln.h"' 'int main(void) {
        static KilnScene scene;
        KilnTexture red;
        KilnMemory memory = kiln_free_memory();
        KILN_MUST(kiln_init(&(KilnSetup){0}, &memory));
        KILN_MUST(kiln_scene_load(&scene, SCENE_MAIN, memory));
        KILN_MUST(kiln_scene_texture(&scene, ASSET_RED_TIM, &red));
        for (;; kiln_show_frame())
            kiln_sprite(KILN_OVERLAY, &red, &(KilnLook){128, 112, .centred = true});
    }' >main.c
    make -f "$ROOT/runtime/ps1/kiln.mk" KILN_HOME="$ROOT"
    emulate build/game.cue until-lit run 8 picture seen.ppm
    equal "$(convert seen.ppm -format '%[hex:p{w/2,h/2}]' info:)" F80000
}
