#!/usr/bin/env bats
# Damaged and patched discs: kiln disc --mend, an export that goes on, and the check of a folder.

load ../support/common
load ../support/art

# patch FILE OLD NEW: as a hex editor would.
patch() {
    local at
    at=$(grep -abo "$2" "$1" | head -n 1 | cut -d: -f1)
    printf %s "$3" | dd of="$1" bs=1 seek="$at" conv=notrunc status=none
}

make_discs() {
    mkdir cd
    echo 'second file' >cd/B.TXT
    tone theme.wav 4
    echo 'hello there' >cd/A.TXT
    kiln disc -q cd --audio theme.wav -o wanted.bin
    echo 'hello world' >cd/A.TXT
    kiln disc -q cd --audio theme.wav -o game.bin
    patch game.bin 'hello world' 'hello there'
}

@test "a mended image is the one that the patched files would have made" {
    make_discs
    run -1 kiln check game.cue
    equal "$(kiln disc game.cue --mend -o out/new.bin --json | jq '.outputs[0].mended_sectors')" 1
    cmp out/new.bin wanted.bin
    equal "$(cat out/new.cue)" "$(sed s/game.bin/new.bin/ game.cue)"
    kiln disc game.cue --mend
    cmp game.bin wanted.bin
}

@test "a Mode 1 track is mended as Mode 1" {
    make_discs
    kiln disc -q cd -o plain.iso
    for ((sector = 0; sector < 30; sector++)); do
        printf '\0\377\377\377\377\377\377\377\377\377\377\0\0\0\0\1'
        dd if=plain.iso bs=2048 skip=$sector count=1 status=none
        head -c 288 /dev/zero
    done >one.bin
    printf '%s\n' 'FILE one.bin BINARY' 'TRACK 01 MODE1/2352' 'INDEX 01 00:00:00' >one.cue
    kiln disc one.cue --mend
    equal "$(od -An -tx1 -j 12 -N 4 one.bin | xargs)" "00 02 00 01"
    equal "$(od -An -tx1 -j 2064 -N 4 one.bin | xargs)" "c5 13 68 2b" # the EDC of a blank sector
    cmp -n 2048 -i $((16 * 2352 + 16)):$((16 * 2048)) one.bin plain.iso
    equal "$(kiln disc one.cue --mend --json | jq '.outputs[0].mended_sectors')" 0
}

@test "mending leaves a zero Form 2 EDC, and refuses an image that has no checksums" {
    echo data >a.dat
    echo '<iso_project><track type="data" xa_edc="false"><directory_tree><file source="a.dat"/>
        </directory_tree></track></iso_project>' >game.xml
    kiln disc game.xml
    kiln disc game.bin --mend -o same.bin
    cmp game.bin same.bin
    kiln disc game.xml -o plain.iso
    refuses "no checksums to mend" kiln disc plain.iso --mend
}

@test "an export goes on past damaged sectors, names their files, and exits 1" {
    make_discs
    refuses "/A.TXT is damaged from LBA 23" kiln export game.cue -o files
    equal "$(cat files/A.TXT files/B.TXT | xargs)" "hello there second file"
}

@test "an export of an image that is cut short saves the files that are there" {
    make_discs
    head -c $((24 * 2352)) wanted.bin >short.bin
    run -1 kiln export short.bin -o files
    contains "$output" "B.TXT cannot be read"
    equal "$(cat files/A.TXT)" "hello there"
}

@test "check takes a folder, and --ignore waives a code" {
    make_discs
    mkdir -p out/deep out/.hidden
    kiln tim "$FIXTURES/example/picture.png" -o out/deep/a.tim
    echo junk | tee out/data.bin out/.hidden/b.tim >out/notes.txt
    ln -s .. out/deep/up
    cp wanted.{bin,cue} out
    equal "$(kiln check out --json | jq -r '.[].file' | xargs)" "out/deep/a.tim out/wanted.cue"
    run -1 kiln check --strict out
    kiln check --strict --ignore boot-none out
    refuses "holds no console file" kiln check cd
}
