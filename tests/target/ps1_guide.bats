#!/usr/bin/env bats
# The guide's commands and files, and the game that they make.

load ../support/common
load ../support/art
load ../support/pages
load ps1

# colour PICTURE X Y
colour() {
    convert "$1" -format "%[hex:p{$2,$3}]" info:
}

@test "the guide leads from a folder of art to a game that plays each of its parts" {
    mkdir -p art/{ui,world,maps,music}
    convert -size 16x16 xc:red art/ui/logo.png
    tone art/sfx/jump.wav 0.1
    cp "$FIXTURES"/demo/art/levels/yard.glb art/world
    cp "$FIXTURES"/demo/art/actors/pip.glb art/world/hero.glb
    cp "$FIXTURES"/sheets/a.png art/maps
    cp "$FIXTURES"/sheets/level.tmx art/maps/cave.tmx
    cp "$ROOT"/build/music/band.mid art/music/theme.mid
    cp "$ROOT"/build/music/band.sf2 art/music/gm.sf2
    ffmpeg -v error -f lavfi -i color=blue:64x48:r=15:d=1 art/opening.y4m
    follow docs/guide.md
    equal "$(fact build/ui/logo.tim .bpp)" 4
    equal "$(xmllint --xpath 'sum(//testsuite/@failures)' disc.xml)" 0
    ls step.png out/world/hero.tmd build-ps2/maps/cave.kmp build-gp2x/ui/logo.kbm build-n64dd/game.ndd

    emulate build/game.cue until-lit run 20 picture film.ppm until-dark until-lit record song.raw run 60 picture title.ppm \
        hold start run 4 hold none run 200 picture world.ppm hold start run 4 hold none run 200 picture cave.ppm
    [[ $(colour film.ppm 160 120) == 0?0?F? ]]
    equal "$(colour title.ppm 160 120) $(colour title.ppm 20 20)" "F80000 000000"
    (($(od -An -v -td2 -w2 song.raw | sort -n | tail -n 1) > 1000))
    (($(identify -format %k world.ppm) > 200))
    # The logo stands on the map's floor, which is drawn right below it.
    equal "$(colour cave.ppm 160 112) $(colour cave.ppm 20 20)" "F80000 000000"
    [ "$(colour cave.ppm 162 123)" != 000000 ]
}
