#!/usr/bin/env bash
# Building, checking, extracting and mending CDs, beside cp and whichever peers are on PATH.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

RUNS=5

# project FILES BYTES: that many files of noise, in folders of 25, and game.xml for them.
project() {
    local folder file
    {
        echo '<iso_project><track type="data"><directory_tree>'
        for ((folder = 0; folder < $1 / 25; folder++)); do
            mkdir -p "game/D$folder"
            head -c $((25 * $2)) /dev/urandom | split -d -b "$2" - "game/D$folder/F"
            echo "<dir name=\"D$folder\">"
            for file in "game/D$folder"/*; do echo "<file source=\"$file\"/>"; done
            echo '</dir>'
        done
        echo '</directory_tree></track></iso_project>'
    } >game.xml
}

# fresh OUTPUT COMMAND...: the median of several runs, none of which pays for removing the last one's.
fresh() {
    local output=$1 i cpus=()
    shift
    for ((i = 0; i < RUNS; i++)); do
        rm -rf "$output"
        timed 1 "$@"
        cpus+=("$CPU")
    done
    CPU=$(printf '%s\n' "${cpus[@]}" | sort -n | sed -n "$((RUNS / 2 + 1))p")
}

# against LABEL TARGET OUTPUT PEER ARGUMENT...: sets Kiln's last time against cp's and a peer's.
against() {
    local label=$1 target=$2 output=$3 ours=$CPU peak=$PEAK
    shift 3
    row "$label" "$ours" ms
    row "  peak memory" "$PEAK" MB '<=' 64
    row "  against cp" "$(calc "$ours / $copy")" x
    command -v "$1" >/dev/null || return 0
    fresh "$output" "$@"
    standing "CD of $size: $label" "$ours" "$peak" "$1" "$CPU"
    row "  times faster than $1" "$(calc "$CPU / $ours")" x ${target:+'>=' "$target"}
}

# mending [TARGET]: one sector in every megabyte has been patched.
mending() {
    local at
    for ((at = 100 * 2352 + 1000; at < $(wc -c <game.bin); at += 425 * 2352)); do
        printf patch | dd of=game.bin bs=1 seek=$at conv=notrunc status=none
    done
    fresh game-mended.bin kiln disc game.bin --mend -o game-mended.bin
    row "mend" "$CPU" ms
    row "  peak memory" "$PEAK" MB '<' 20
    row "  against cp" "$(calc "$CPU / $copy")" x ${1:+'<=' "$1"}
}

# race [BUILD CHECK EXTRACT MEND]: the four jobs on game.xml, with their targets.
race() {
    kiln disc game.xml -o game.bin
    size="$(($(wc -c <game.bin) / 1000000)) MB, $(find game -type f | wc -l) files"
    fresh copy.bin cp --reflink=never game.bin copy.bin
    copy=$CPU
    fresh copy.bin kiln disc game.xml -o copy.bin
    against "build" "${1:-}" copy.bin mkpsxiso -y -q -w -o copy.bin -c copy.cue game.xml
    fresh none kiln check game.cue
    against "check" "${2:-}" none edcre -t game.bin
    fresh out kiln export game.cue -o out
    against "extract" "${3:-}" out dumpsxiso -x out game.bin
    mending "${4:-}"
    rm -rf game* copy.* out
}

heading "PlayStation CD of 3 MB, 25 files (CPU time)"
project 25 104400
race

heading "PlayStation CD of 300 MB, 250 files"
project 250 1044000
race 10 10 1 2

heading "PlayStation CD of 300 MB, 2,500 files"
project 2500 104400
race

heading "A full CD: 40 minutes of XA in one file, and 33 of data in another"
RUNS=3
mkdir game
ffmpeg -v error -f lavfi -i anoisesrc=duration=10:amplitude=0.3:seed=1 -ac 2 noise.wav
kiln xa -q noise.wav -o noise.xa
for ((i = 0; i < 120; i++)); do cat noise.xa; done >game/MUSIC.XA
head -c $((150000 * 2048)) /dev/urandom >game/REST.DAT
echo '<iso_project><track type="data"><directory_tree><file source="game/MUSIC.XA" type="mixed"/>
<file source="game/REST.DAT"/></directory_tree></track></iso_project>' >game.xml
race
