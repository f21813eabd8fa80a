#!/bin/bash
# A full 64DD disk, built, converted and checked, against cp of its image; then smaller jobs, and
# kiln build. ddconvert is timed too if it is on PATH.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

heading "64DD: a full disk of random bytes (CPU time)"
mkdir few many
head -c 63000000 /dev/urandom >bytes
split -b 1000000 bytes few/
head -c 38000000 bytes | split -b 9500 -a 3 - many/
kiln dd -q few -o full.ndd
kiln dd -q full.ndd -o full.mame

# against_cp LABEL COMMAND...: both are timed afresh, since the page cache's mood changes.
against_cp() {
    versus 3 5 "${@:2}" -- 5 cp full.ndd copy.ndd
    row "$1 (${CPU%.*} ms, $PEAK MB)" "$(calc "$CPU / $PEER_CPU")" "x cp" '<=' 1.25
}

against_cp "build an .ndd from 63 files" kiln dd few -o out.ndd
timed 9 kiln dd many -o out.ndd
ours=$CPU
timed 9 sh -c 'cat many/* >copy.ndd'
row "build an .ndd from 4000 files (${ours%.*} ms)" "$(calc "$ours / $CPU")" "x cat"
against_cp "build a MAME image from 63 files" kiln dd few -o out.mame
against_cp "check an .ndd" kiln check full.ndd
against_cp "convert .ndd to .d64" kiln dd full.ndd -o out.d64
against_cp "convert MAME to .ndd" kiln dd full.mame -o out.ndd
against_cp "convert .ndd to MAME" kiln dd full.ndd -o out.mame

if command -v ddconvert >/dev/null; then
    versus 3 5 kiln dd full.ndd -o out.mame -- 5 ddconvert full.ndd peer.mame
    cmp out.mame peer.mame
    standing "dd, .ndd to MAME" "$CPU" "$PEAK" ddconvert "$PEER_CPU"
    row "the same against ddconvert (${PEER_CPU%.*} ms)" "$(calc "$PEER_CPU / $CPU")" "x speed" '>=' 2
fi

# cost LABEL COMMAND...
cost() {
    timed 5 "${@:2}"
    row "$1 ($PEAK MB)" "$CPU" ms
}

heading "64DD: from a small job to ten and a hundred times it (CPU time)"
for count in 6 60 600; do
    mkdir "$count"
    head -c $((count * 30000)) bytes | split -b 30000 -a 3 - "$count/"
    cost "build an .ndd from $count files of 30 KB" kiln dd "$count" -o out.ndd
    cost "add them to an MFS volume" kiln dd out.ndd --mfs-format FILES --mfs-add "$count" -o mfs.ndd
    cost "check that disk" kiln check mfs.ndd
done
cost "kiln build --target n64dd, the example's art afresh" \
    bash -c 'rm -rf built && kiln build "$@"' - "$ROOT/runtime/n64dd/example/art" -o built --target n64dd
