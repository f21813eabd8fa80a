#!/usr/bin/env bash
# Actors, on the figure that character.c writes: clips, reduction, and a frame in Beetle PSX.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=../target/ps1.bash
source "$ROOT/tests/target/ps1.bash"

fact() {
    kiln info --json "$1" | jq -r ".[0] | $2"
}

heading "Actors: 5,184 triangles and 23 joints, all of which swing in every frame"
character 76 >some.gltf
character 760 >many.gltf
versus 2 1 kiln actor -q some.gltf -o some.kac -- 1 kiln actor -q many.gltf -o many.kac
row "76 clips of a second each" "$CPU" ms '<=' 1000
row "ten times the clips" "$(calc "$PEER_CPU / $CPU")" x '<=' 11
row "the most that a vertex strays, of the height" "$(fact some.kac '[.clips[].error_percent] | max')" % '<=' 0.25
row "a second of clip" "$(fact some.kac .clip_bytes_a_second)" bytes

character 2 >actor.gltf
kiln actor -q actor.gltf --lighting off -o whole.kac
for polygons in 1500 800 500; do
    kiln actor -q actor.gltf --lighting off --polygons $polygons -o reduced.kac
    read -r overlap wrong < <(silhouette whole.kac reduced.kac whole.atlas.tim)
    row "$polygons triangles, 100 pixels tall: silhouettes overlap" "$(calc "100 * $overlap")" %
    row "  miscoloured" "$wrong" %
done

mkdir art disc
mv actor.gltf art
echo '{"scenes": {"actor": "*"}, "rules": [{"match": "*.gltf", "as": "actor", "polygons": 800}]}' >art/kiln.json
kiln build -q art -o built
cp built/actor.kar disc
make_disc actor_cycles
emulate test.cue until "done" >times.txt
read -r blended single posing <times.txt
row "a frame of 800 lit, textured triangles, blending two clips" "$(calc "$blended / 1000")" ms '<=' 3.2
row "  of which posing" "$(calc "$posing / 1000")" ms
row "  with one clip" "$(calc "$single / 1000")" ms
row "  what kiln info estimates, against that" "$(calc "$(fact built/actor.kac .frame_milliseconds) * 1000 / $blended")" x
