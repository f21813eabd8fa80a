#!/usr/bin/env bats
# kiln level, and what info, check and export make of its files. unit/level_test.c has the rest.

load ../support/common

# A floor and a wall, whose texture repeats.
arcade() {
    convert -size 32x32 pattern:bricks -fill '#c08040' -colorize 60 brick.png
    printf 'newmtl brick\nmap_Kd brick.png\n' >arcade.mtl
    printf '%s\n' 'mtllib arcade.mtl' 'usemtl brick' 'v -9 0 -9' 'v -9 0 9' 'v 9 0 9' 'v 9 0 -9' \
        'v 9 6 -9' 'v -9 6 -9' 'vt 0 0' 'vt 0 9' 'vt 9 9' 'vt 9 0' 'f 1/1 2/2 3/3 4/4' \
        'f 1/1 4/4 5/3 6/2' >arcade.obj
}

@test "a level is the same on any number of threads, and is checked, described and exported" {
    arcade
    kiln level arcade.obj -o one/a.klv -j 1 -q
    kiln level arcade.obj -o two/a.klv -j 2 -q
    diff -r one two
    kiln check one/a.klv
    contains "$(kiln info one/a.klv)" "in Blender's axes"
    kiln export one/a.klv -o a.obj
    equal "$(grep -c '^f ' a.obj)" "$(fact one/a.klv .polygons)"
    contains "$(cat a.mtl)" map_Kd
    kiln export one/a.klv -o a.png
    [ "$(convert a.png -format %k info:)" -gt 10 ]

    head -c 900 one/a.klv >short.klv
    run -1 kiln check short.klv
    contains "$output" level-truncated
    refuses "is cut short" kiln info short.klv
}

@test "an export keeps a level's true size and place, past 16 bits" {
    printf 'v 900 1 0\nv 900 1 4\nv 904 1 4\nv -700 0 0\nv -700 0 2\nv -698 0 2\nf 1 2 3\nf 4 5 6\n' >far.obj
    kiln level far.obj -o far.klv --lighting off -q
    kiln export far.klv -o back.obj
    equal "$(grep '^v ' back.obj | cut -d' ' -f1-4 | sort -u)" "$(grep '^v ' far.obj | sort)"
    refuses "a level ends at" kiln level far.obj -o far.klv --scale 2000
}

@test "a build warns of a view that will not fit the packet area, and says where it is" {
    mkdir art && cd art && arcade && cd ..
    echo '{"rules": [{"match": "arcade.obj", "as": "level", "packet-bytes": 1024}]}' >art/kiln.json
    run kiln build art -o built
    contains "$output" "its worst view, from"
    contains "$(cat built/assets.h)" ASSET_ARCADE_KLV
    kiln check built/*.kar
}
