#!/usr/bin/env bats
# `kiln build` as a linker: other programs' files, other memory layouts, and main RAM.
load ../support/common
load ../support/art

manifest() {
    mkdir -p art
    echo "$1" >art/kiln.json
}

place() {
    echo "$(macro "ASSET_$1_X"),$(macro "ASSET_$1_Y") $(macro "ASSET_$1_CLUT_X"),$(macro "ASSET_$1_CLUT_Y")"
}

entries() {
    fact "out/$1.kar" '[.entries[] | .name + ":" + .kind] | sort | join(" ")'
}

# finished_model FOLDER SEED: a TMD and its TIM, as a project's own converters would leave them.
finished_model() {
    picture "source/$1/wood.png" 32x24 "$2"
    square "source/$1/crate.obj" wood.png
    kiln tmd -q "source/$1/crate.obj" -o "art/$1/crate.tmd"
}

# shown FOLDER: the texels at the corners of crate.tmd's polygon, going by its TIM's own place.
shown() {
    local words clut pixels
    read -ra words < <(od -An -w16 -tu2 -j 44 -N 16 "$1/crate.tmd")
    read -ra clut < <(od -An -tu2 -j 12 -N 4 "$1/crate.wood.tim")
    read -ra pixels < <(od -An -tu2 -j $((8 + 12 + 512 + 4)) -N 4 "$1/crate.wood.tim")
    for corner in 0 2 4 6; do
        echo -n "$(((words[3] % 16 * 64 - pixels[0]) * 2 + words[corner] % 256)),"
        echo -n "$((words[3] / 16 % 2 * 256 + words[corner] / 256 - pixels[1])) "
    done
    echo "palette $((words[1] - clut[0] / 16 - clut[1] * 64))"
}

@test "finished files are checked, placed and archived" {
    picture a.png 16x16
    tone a.wav 0.1
    song a.mid
    mkdir art
    kiln tim -q a.png --at 0,0 -o art/A.TIM
    kiln vag -q a.wav -o art/a.vag
    kiln vab -q a.wav -o art/a.vh
    kiln seq -q a.mid -o art/a.seq
    kiln xa -q a.wav -o art/a.xa
    kiln build -q art -o out
    equal "$(entries main)" "A.TIM:tim a.seq:song a.vab:bank a.vag:sound"
    (($(macro ASSET_A_TIM_X) >= 320 || $(macro ASSET_A_TIM_Y) >= 480))
    (($(macro ASSET_A_VAB_ADDRESS) != $(macro ASSET_A_VAG_ADDRESS)))
    cat art/a.vh art/a.vb | cmp - out/a.vab
    cmp art/a.xa out/a.xa
    grep -q 'ASSET_A_XA_ON_DISC "A.XA"' out/assets.h

    head -c 100 out/A.TIM >art/A.TIM
    refuses "art/A.TIM: error: is cut short" kiln build art -o out
}

@test "a finished file gives way to the source that it was made from" {
    picture art/a.png 16x16
    kiln tim -q art/a.png --bpp 4 -o art/A.TIM
    run -0 kiln build art -o out
    contains "$output" "art/A.TIM: warning: is left out, since a.tim is made from art/a.png"
    equal "$(macro ASSET_A_TIM_BPP)" 8
}

@test "a finished TMD follows its own TIM, of two that claim one place, and takes it along" {
    finished_model one 1
    finished_model two 2
    picture art/other.png 200x200
    manifest '{"buffers": [[320, 0], [640, 0]], "scenes": {"s": ["*/crate.tmd", "other.png"]}}'
    run -0 kiln build art -o out
    [[ $output != *warning* ]]
    equal "$(entries s)" "one/crate.tmd:model one/crate.wood.tim:tim other.tim:tim two/crate.tmd:model two/crate.wood.tim:tim"
    for folder in one two; do
        run ! cmp -s art/$folder/crate.tmd out/$folder/crate.tmd
        equal "$(shown out/$folder)" "$(shown art/$folder)"
    done
    contains "$(shown out/two)" "31,23 "

    rm art/*/*.tim
    run -0 kiln build art -o out
    contains "$output" "art/one/crate.tmd: warning: shows a texture at "
}

@test "keep-place leaves a finished TIM, and the TMD that shows it, as they are" {
    finished_model one 1
    kiln tim -q source/one/wood.png --bpp 16 --at 560,250 -o art/one/across_pages.tim
    manifest '{"rules": [{"match": "**", "keep-place": true}]}'
    kiln build -q art -o out
    diff -r art/one out/one
}

@test "textures keep clear of buffers anywhere, and wrong buffers are refused" {
    picture art/a.png 256x256
    manifest '{"screen": "512x240", "buffers": [[0, 256], [512, 0]]}'
    kiln build -q art -o out
    equal "$(macro ASSET_A_TIM_X),$(macro ASSET_A_TIM_Y)" 0,0
    manifest '{"buffers": [[0, 0], [300, 0]]}'
    refuses '"buffers" puts them, or overlap' kiln build art -o out
    manifest '{"buffers": [[0, 0], [0, 300]]}'
    refuses 'do not fit video memory' kiln build art -o out
    manifest '{"buffers": [0, 0]}'
    refuses 'one or two corners' kiln build art -o out
}

@test "assets that take turns share room for the largest, and stay whole in the archive" {
    picture art/run/0.png 250x100
    picture art/run/1.png 60x250
    picture art/still.png 64x64
    tone art/run/short.wav 0.1
    tone art/run/long.wav 0.3
    tone art/still.wav 0.2
    manifest '{"rules": [{"match": "run", "turns": "hero"}, {"match": "run/1.png", "bpp": 4}]}'
    kiln build art -o out --json >facts.json
    equal "$(place RUN_1_TIM)" "$(place RUN_0_TIM)"
    local x=$(($(macro ASSET_STILL_TIM_X) - $(macro ASSET_RUN_0_TIM_X)))
    local y=$(($(macro ASSET_STILL_TIM_Y) - $(macro ASSET_RUN_0_TIM_Y)))
    ((x >= 125 || x <= -32 || y >= 250 || y <= -64))
    equal "$(macro ASSET_RUN_SHORT_VAG_ADDRESS)" "$(macro ASSET_RUN_LONG_VAG_ADDRESS)"
    equal "$(macro ASSET_STILL_VAG_ADDRESS)" $((0x1010 + $(macro ASSET_RUN_LONG_VAG_BYTES)))
    equal "$(jq '.scenes[0].video_bytes' facts.json)" $((250 * 100 + 512 + 64 * 64 + 512))
    contains "$(entries main)" "run/0.tim:deferred run/1.tim:deferred run/long.vag:deferred"

    manifest '{"rules": [{"match": "run", "turns": "hero"}, {"match": "run/1.png", "at": [512, 256]}]}'
    kiln build -q art -o out
    contains "$(place RUN_0_TIM)" "512,256 "
    refuses "needs the same size and format" kiln build art -o out --target ps2
}

@test "every clash of pins is listed, once" {
    for name in a b c d e; do picture art/$name.png 16x16; done
    manifest '{"scenes": {"one": "*.png", "two": "*.png"}, "rules": [{"match": "[ab].png", "at": [512, 0]},
        {"match": "[cd].png", "clut-at": [0, 490]}, {"match": "e.png", "at": [0, 0]}]}'
    run -1 kiln build art -o out
    equal "$(grep -c ': error: ' <<<"$output")" 3
    contains "$output" 'art/b.png: error: its "at" puts it on top of the "at" of art/a.png'
    contains "$output" 'art/d.png: error: its "clut-at" puts it on top of the "clut-at" of art/c.png'
    contains "$output" 'art/e.png: error: has "at" 0,0, on the frame buffer'
}

@test "fit lowers for main RAM on every target" {
    picture art/a.png 200x200
    tone art/a.wav 1
    manifest '{"fit": true, "ram": 51200}'
    for target in ps1 ps2 n64dd gp2x yaroze; do
        run -0 kiln build art -o $target --target $target
        contains "$output" "note: lowered to"
        (($(macro BYTES_FOR_ANY_SCENE $target) <= 51200))
    done
}

@test "a model whose texture fit lowers is what it would be had a rule said so" {
    picture art/wood.png 250x250
    square art/crate.obj wood.png
    manifest '{"fit": true, "ram": 51200}'
    kiln build -q art -o out
    manifest '{"rules": [{"match": "wood.png", "bpp": 4}]}'
    kiln build -q art -o told
    cmp out/crate.tmd told/crate.tmd
}

@test "a load list refuses a name that siocons cannot take" {
    picture 'art/a b.png' 8x8
    refuses 'siocons cannot load "a b.tim"' kiln build art -o out --target yaroze
}
