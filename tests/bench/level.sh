#!/usr/bin/env bash
# Levels: an indoor and an outdoor one of about 5,000 polygons, compiled, and then walked in
# Beetle PSX. tests/level/ has the scenes and the judge. Outdoors, fog ends the view at 39 m.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=../target/ps1.bash
source "$ROOT/tests/target/ps1.bash"
# shellcheck source=../level/level.bash
source "$ROOT/tests/level/level.bash"

VIEWS=100

# reported WORD PROGRAM: runs an awk program's END part over the report's lines that start so.
reported() {
    awk "\$1 == \"$1\" { n++; for (i = 2; i <= NF; i++) { sum[i] += \$i; if (\$i > most[i]) most[i] = \$i }
        late += \$4 > 1 } END { print $2 }" report.txt
}

compiling() {
    local small
    timed 3 kiln-level art/level.gltf -o alone/level.klv -j 1 --quiet --packet-bytes 4000000
    small=$CPU
    row "compiling $(kiln info alone/level.klv --json | jq '.. | .polygons? // empty' | head -n 1) polygons" \
        "$(calc "$CPU / 1000")" s '<' 3
    (cd art && level_scene "$1" 10 large)
    timed 1 kiln-level art/large.gltf -o alone/large.klv -j 1 --quiet --packet-bytes 4000000 --memory 8192
    rm art/large.*
    row "  ten times the size" "$(calc "$CPU / $small")" x '<=' 15
    row "  its peak memory" "$PEAK" MB
}

drawing() {
    local holes wrong
    walk_level $VIEWS "$1"
    row "drawing, the mean of $VIEWS views; half are by a wall, if one is near" "$(reported cost 'sum[2] / n / 1000')" ms '<=' 8
    row "  the most" "$(reported cost 'most[2] / 1000')" ms
    row "  views at 60 frames a second, with 800 lit triangles more" "$(reported cost '100 - 100 * late / n')" % '>=' 90
    row "  the slowest" "$(reported cost '60 / most[4]')" fps '>=' 30
    row "  polygons dropped for want of room" "$(reported cost 'sum[5]')" "" '<=' 0
    read -r holes wrong < <("$LEVEL_RIG/judge" built/level.klv pictures $VIEWS "$1" 2>pictures.txt)
    row "against a z-buffer: holes, in all" "$holes" pixels '<=' 0
    row "  wrongly sorted, the mean" "$wrong" pixels '<' 50
}

bench_level() {
    local most all kept escapes gone
    heading "Levels: $1"
    mkdir -p "$1/art" && cd "$1"
    (cd art && level_scene "$1" 1 level)
    compiling "$1"
    drawing "$2"
    read -r most all kept < <("$LEVEL_RIG/judge" built/level.klv table 1000 2>table.txt)
    row "from 1,000 places, the most that a view loses to the table" "$most" pixels '<=' 10
    row "  all of them together" "$all" pixels
    row "  clusters that the table keeps" "$(calc "100 * $kept")" %
    if [ "$1" = indoor ]; then # only it is closed
        read -r escapes gone < <("$LEVEL_RIG/judge" built/level.klv walk 100000)
        row "a sphere's escapes in 100,000 moves, over $(calc "$gone / 1000" | cut -d. -f1) km" "$escapes" "" '<=' 0
    fi
    row "a sphere's move at a walk, the mean" "$(reported slide 'sum[2] / 1000000')" ms '<' 0.3
    row "  the most" "$(reported slide 'most[3] / 1000')" ms
    row "loading and checking it, against only reading its scene" \
        "$(reported load '(sum[2] + sum[3]) / sum[4]')" x '<=' 1
    row "  of which, to check the level" "$(reported load 'sum[3] / 1000')" ms

    kiln tmd art/level.gltf --scale 400 -o alone/whole.tmd --quiet 2>warnings.txt # it must fit 16 bits
    row "RAM, with collision; the target is a TMD and its prepared copy" \
        "$(calc "$(wc -c <built/level.klv) / 1024")" KB '<' "$("$LEVEL_RIG/judge" alone/whole.tmd prepared 1)"
    cd ..
}

bench_level indoor 0
bench_level outdoor 20000

heading "Levels: the indoor one as a TMD"
cd indoor
cp art/level.gltf art/whole.gltf
echo '{"scenes": {"scene": ["*.gltf"]}, "rules": [{"match": "level.*", "as": "level"}]}' >art/kiln.json
walk_level 1 0
row "with the camera beside it, turned away" "$(reported behind 'sum[2] / 1000')" ms '<' 0.5
