#!/usr/bin/env bats
# Actors in Beetle PSX.

load ../support/common
load ps1

@test "the console draws the pose that the host exports, and plays, blends and hides" {
    mkdir art disc
    "$ROOT/build/bench/character" 2 >art/hero.gltf
    kiln actor -q art/hero.gltf --polygons 800 -o hero.kac
    kiln export hero.kac --clip clip1 --time 0.3 -o art/pose.obj
    echo '{"rules": [{"match": "*.gltf", "as": "actor", "polygons": 800, "lods": "200@8"}]}' >art/kiln.json
    kiln build -q art -o out
    cp out/main.kar disc
    make_disc actor
    emulate test.cue until "done" >report.txt
    cat report.txt
    (($(awk '$1 == "export" { print $2 }' report.txt) < 8))
    equal "$(grep -v ^export report.txt | xargs)" "hand -374 -717 0 done"
}
