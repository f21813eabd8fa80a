#!/usr/bin/env bats
# A map's objects, collision shapes, pictures and palettes, in Beetle PSX.

load ../support/common
load ../support/palettes
load ps1

@test "a game places its actor from a map's objects, and stops at its collision shapes" {
    mkdir art disc
    convert -seed 1 -size 16x8 plasma: -depth 8 PNG24:art/a.png
    # The parallax origin is put in the middle of the screen, where nothing is shifted.
    sed 's/parallaxoriginx="40"/parallaxoriginx="160"/' "$FIXTURES/sheets/level.tmx" >art/level.tmx
    echo '{"scenes": {"level": ["*"]}}' >art/kiln.json
    kiln build art -o out
    cp out/level.kar disc/LEVEL.KAR
    make_disc map
    equal "$(emulate test.cue until "done" picture screen.ppm)" "player starts at 4,3
player climbs to 7 and stops at 39,15
done"
    kiln export out/level.kmp -o want.png
    convert want.png -background black -flatten -fill white -draw 'point 39,15' want.png
    convert screen.ppm -trim +repage -crop 48x24+0+0 +repage got.png
    equal "$(compare -metric AE -fuzz 4% got.png want.png null: 2>&1)" 0
}

@test "a map, a sheet and a model are each drawn with their many palettes" {
    quarters art
    mkdir disc
    echo '{"rules": [{"match": "*", "bpp": 4}], "scenes": {"all": ["*"]}}' >art/kiln.json
    kiln build art -o out
    cp out/all.kar disc/ALL.KAR
    make_disc palettes
    emulate test.cue until "done" picture screen.ppm
    convert screen.ppm -trim +repage screen.png
    convert art/a.png art/a.png +append want.png
    convert screen.png -crop 128x64+0+0 +repage got.png
    equal "$(compare -metric AE -fuzz 4% got.png want.png null: 2>&1)" 0
    # The model shows all 48 colours. Through one palette it could show 12.
    (($(convert screen.png -crop +0+66 +repage -trim -format %k info:) >= 48))
}
