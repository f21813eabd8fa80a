#!/usr/bin/env bats
# Aseprite's own files, and the tags of its exported sheets.

load ../support/common
load ../support/pixels

@test "an Aseprite file's visible layers are flattened, with its links, tags and slices" {
    kiln bitmap "$FIXTURES/sheets/layers.aseprite" --format rgba32 -o a.kbm
    kiln export a.ksp -o a.png
    # Multiply and a faint group; a linked cel; and a cel that is raised above another.
    equal "$(pixels a.png)" "ff0000ff 00ff00ff 808080ff 0000ff80 ff0000ff 00ff00ff ffffffff 00000000 \
00ff00ff 0000ffff 00000000 00000000"
    equal "$(fact a.ksp '[.frames[].milliseconds]')" "[70,90,100]"
    equal "$(fact a.ksp '[.tags[][]]')" '["walk",0,1,"pingpong",3,"rest",2,2,"forward",0]'
    equal "$(fact a.ksp '[.slices[][]]')" '["hit",0,-1,0,2,1,1,0,"hit",2,0,0,0,0,0,0]'
}

@test "an indexed one keeps its palette's order, through its tile maps too" {
    kiln tim "$FIXTURES/sheets/indexed.aseprite" -o a.tim
    equal "$(bytes a.tim 20 10) $(bytes a.tim 64 4)" "007c00001f00007ce003 23324014"
}

@test "a damaged one is refused" {
    head -c 300 "$FIXTURES/sheets/layers.aseprite" >a.ase
    refuses "is cut short" kiln tim a.ase -o a.tim
    cp "$FIXTURES/sheets/layers.aseprite" a.ase
    printf '\xFF' | dd of=a.ase bs=1 seek=$(($(wc -c <a.ase) - 1)) conv=notrunc status=none
    refuses "has a damaged cel" kiln tim a.ase -o a.tim
}

@test "a build converts an Aseprite file unless its export lies beside it" {
    mkdir art
    for name in alone.ASE exported.aseprite; do cp "$FIXTURES/sheets/indexed.aseprite" art/$name; done
    picture art/exported.png red
    echo ASEF >art/swatches.ase
    kiln build art -o out
    equal "$(cd out && echo ./*.tim ./*.ksp)" "./alone.tim ./exported.tim ./alone.ksp"
}

# tags NAME...: those of a sheet with frames of these names, whose sprite has a: 0-1 and b: 2-4.
tags() {
    picture a.png red
    printf '%s\n' "$@" | jq -Rn '{frames: [inputs | {filename: ., frame: {x: 0, y: 0, w: 1, h: 1}}],
        meta: {frameTags: [{name: "a", from: 0, to: 1}, {name: "b", from: 2, to: 4}],
               slices: [{name: "s", keys: [{frame: 3, bounds: {x: 0, y: 0, w: 1, h: 1}}]}]}}' >a.json
    kiln tim a.json -o a.tim && fact a.ksp '[.tags[] | "\(.name):\(.first)-\(.last)"] | join(" ")'
}

@test "tags follow the frames' names, however the sheet was exported" {
    equal "$(tags 'h '{0..4}.aseprite)" "a:0-1 b:2-4"
    equal "$(tags h_00{1..5})" "a:0-1 b:2-4"
    equal "$(tags 'h '{3,4}.ase)" "b:0-1"
    equal "$(tags 'h2 '{0,2,4}.aseprite)" "a:0-0 b:1-2"
    equal "$(fact a.ksp '.slices[0].frame')" 2
    equal "$(tags 'h #b '{0..2}.aseprite 'h #a '{0,1}.aseprite)" "b:0-2 a:3-4"
    equal "$(tags a_{0,1} b_{0,2})" "a:0-1 b:2-3"
    equal "$(tags 'h (body) '{0..4}.ase 'h (hat) '{1,2}.ase)" "a:0-1 b:2-4 hat/a:5-5 hat/b:6-6"
    refuses 'its tag "b" runs to frame 4' tags one two three
}

@test "others' Aseprite files match the PNGs that Aseprite exported" {
    need_samples
    for file in "$KILN_SAMPLES"/aseprite/*.aseprite; do
        [ -e "$file" ] || skip "there are none"
        kiln bitmap "$file" --format rgba32 -o a.kbm
        kiln export a.ksp -o a.png
        equal "$file $(compare -metric AE a.png "${file%.*}.png" null: 2>&1)" "$file 0"
    done
}
