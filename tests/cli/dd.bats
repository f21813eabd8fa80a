#!/usr/bin/env bats
# kiln dd, and check, info and export on what it makes.
# shellcheck disable=SC2154 # bats sets stderr

load ../support/common

make_files() {
    mkdir -p files/maps notes/old
    seq 12000 >files/maps/cave.txt
    local quote='"'
    may_name "$quote" || quote="'"
    printf 123456789 >"files/é ${quote}a$quote.dat"
    : >files/empty
    seq 9000 >notes/old/日本語.text
    echo hello >notes/name.backup1
}

# poke FILE OFFSET BYTES
poke() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "a folder becomes a disk that checks, exports and builds again to the same bytes" {
    make_files
    : >files/.hidden
    seq 100 >boot.bin
    kiln dd files --boot boot.bin --slot save:100 --mfs-add notes --game TEST -o game.d64
    kiln check --strict game.d64
    equal "$(fact game.d64 '[.type, .game, .files[2].crc32, .slots[0].copies]')" '[0,"TEST","CBF43926",2]'
    kiln export game.d64 -o out
    rm files/.hidden
    diff -r files out/files
    diff -r notes out/mfs
    cmp boot.bin out/boot.bin
    kiln dd out/layout.xml -o again.d64
    cmp game.d64 again.d64
}

@test "the header compiles, whatever the files are called" {
    make_files
    echo x >'files/maps_cave.txt'
    kiln dd files --slot save:16317 -o files/game.d64 --header files/disk.h
    kiln dd files --slot save:16317 -o files/game.d64 --header files/disk.h
    equal "$(fact files/game.d64 '.files | length')" 4
    cat >use.c <<'END'
#include "files/disk.h"
_Static_assert(DD_FILE_MAPS_CAVE_TXT_LBA == 1 && DD_FILE_MAPS_CAVE_TXT_BLOCKS == 4, "file");
_Static_assert(DD_FILE_MAPS_CAVE_TXT_BYTES == 60894 && DD_FILE_MAPS_CAVE_TXT_2_BYTES == 2, "size");
_Static_assert(DD_SLOT_SAVE_LBA == 1418 && DD_SLOT_SAVE_BLOCKS == 4 && DD_RAM_LBA == 1418, "slot");
END
    cc -std=c11 -fsyntax-only -Wall -Werror use.c
}

@test "every container gives the same disk, built or converted" {
    make_files
    echo '<disk type="1"><file source="files/maps/cave.txt" lba="1500"/><slot name="s" size="9"/></disk>' >a.xml
    kiln dd a.xml -o built.ndd
    kiln dd a.xml -o built.mame
    kiln dd built.ndd -o converted.mame
    cmp built.mame converted.mame
    kiln dd converted.mame -o converted.d64
    kiln dd converted.d64 --region japan -o - | cmp - built.ndd
    kiln dd converted.d64 -o development.ndd
    equal "$(fact development.ndd .region)" development
    kiln dd development.ndd -o again.d64
    cmp converted.d64 again.d64
}

@test "a layout saved on Windows sets every field" {
    make_files
    printf '\xEF\xBB\xBF' >game.XML
    sed 's/$/\r/' >>game.XML <<'END'
<disk type="3" region="USA" game="DKLE" company="9Z" version="2" number="1" date="1999-12-11 09:30:05">
  <boot source="FILES\Maps\cave.txt" address="0x80100000"/>
  <file source="files\maps\cave.txt" name="pinned" lba="2000"/>
  <folder source="files" name="data"/>
  <slot name="old" size="20000" checksum="classic" source="notes/name.backup1"/>
  <mfs name="メモ"><file source="notes/name.backup1" name="x/y.z"/></mfs>
</disk>
END
    kiln dd game.XML -o game.ndd
    kiln check --strict game.ndd
    equal "$(fact game.ndd '[.type, .region, .game, .company, .version, .disk_number, .date,
        .boot_blocks, .boot_address, .files[1].name, .files[3].lba, .slots[0].checksum,
        .mfs_name, .mfs_files[0].name] | join(" ")')" \
        '3 usa DKLE 9Z 2 1 1999-12-11 09:30:05 4 0x80100000 data/maps/cave.txt 2000 classic メモ x/y.z'
}

@test "an ELF boot program brings its own address" {
    mkdir empty
    printf '.globl __start\nnop\n__start: nop\n' | mips-linux-gnu-as -o boot.o
    link() { mips-linux-gnu-ld -N -Ttext=0x80200000 "$@" boot.o -o all.elf &&
        mips-linux-gnu-objcopy -j .text all.elf boot.elf; }
    link
    refuses "link the entry point first" kiln dd empty --boot boot.elf -o game.d64
    link -e 0x80200000
    kiln dd empty --boot boot.elf -o game.d64
    equal "$(fact game.d64 .boot_address)" 0x80200000
}

@test "what does not fit gives the shortfall for each type" {
    mkdir big
    truncate -s 60M big/movie
    refuses "type 0 lacks 35.2 MiB of ROM area;" kiln dd big --slot s:100 -o game.ndd
    contains "$stderr" "type 6 lacks 18.0 KiB of RAM area"
    refuses "type 6 fits" kiln dd big --type 2 -o game.ndd
    [ ! -e game.ndd ]
}

@test "mistakes in a layout are refused with their cause" {
    echo x >a
    try() {
        echo "<disk>$2</disk>" >bad.xml
        refuses "$1" kiln dd bad.xml -o game.d64
    }
    try 'cannot find "b"' '<file source="b"/>'
    try 'is used twice' '<file source="a"/><slot name="a" size="1"/>'
    try 'both a file and a folder' '<file source="a"/><file source="a" name="a/b"/>'
    try '".."' '<file source="a" name="../a"/>'
    try 'on top of' '<file source="a" lba="0"/>'
    try 'LBA 5, for s, outside its RAM area' '<slot name="s" size="1" lba="5"/>'
    try 'classic checksum' '<slot name="s" size="1" copies="2" checksum="classic"/>'
    try 'too large for the save slot' '<slot source="a" size="1"/>'
    try 'cannot load at 0x00001000' '<boot source="a" address="0x1000"/>'
    try '20 bytes of Shift-JIS' '<mfs><file source="a" name="twenty-one-characters"/></mfs>'
}

@test "an MFS volume is made, added to and replaced in, in place" {
    make_files
    kiln dd files --type 5 -o game.d64
    refuses "has no MFS volume" kiln dd game.d64 --mfs-add notes -o game.d64
    kiln dd game.d64 --mfs-format NOTES --mfs-add notes -o game.d64
    seq 20000 >notes/name.backup1
    kiln dd game.d64 --mfs-add notes/name.backup1 -o game.d64
    head -c 2000000 /dev/zero >huge
    refuses "the MFS volume lacks" kiln dd game.d64 --mfs-add huge -o game.d64
    kiln check --strict game.d64
    kiln export game.d64 -o out
    diff -r notes out/mfs
}

@test "a save is taken out and merged in, but only on its own type" {
    make_files
    kiln dd files --type 5 --mfs-add notes -o played.d64
    kiln dd files --type 5 -o new.d64
    kiln dd played.d64 -o played.ram
    kiln dd new.d64 --merge played.ram -o merged.d64
    equal "$(fact merged.d64 '.mfs_files | length')" 2
    refuses "type 0 disk holds 38444480" kiln dd files --merge played.ram -o bad.d64
    truncate -s 64931840 played.ndr
    refuses "is a whole disk" kiln dd new.d64 --merge played.ndr -o bad.d64
}

@test "an element that has lost its bracket is not left off the disk" {
    echo '<disk><mfs> file source="a"/> </mfs></disk>' >disk.xml
    refuses '<mfs> holds the text "file source' kiln dd disk.xml -o game.d64
}

@test "outputs and the boot program stay off the disk, however their paths are spelt" {
    mkdir data
    echo text | tee data/note.txt >data/boot.bin
    kiln dd data --boot data/boot.bin --header data/disk.h -o data/game.d64
    kiln dd "$PWD/data" --boot data/boot.bin --header data/disk.h -o data/game.d64
    kiln dd "$PWD/data/game.d64" --mfs-format NOTES -o data/game.d64
    equal "$(fact data/game.d64 '[.files[].name]')" '["note.txt"]'
}

@test "a disk with no Kiln directory passes, and a cut or damaged one does not" {
    make_files
    kiln dd files -o game.d64
    cp game.d64 damaged.d64
    poke damaged.d64 $((512 + 19720 + 5)) X
    run -1 kiln check damaged.d64
    contains "$output" maps/cave.txt
    refuses "maps/cave.txt is damaged" kiln export damaged.d64 -o out

    head -c 30000 game.d64 >cut.d64
    run -1 kiln check cut.d64
    contains "$output" "its header calls for"
    seq 1000 >text.ndd
    refuses "where an .ndd image holds 64931840" kiln dd text.ndd -o a.d64

    poke game.d64 $((256 + 26)) '\0\0\0\0\0\0'
    kiln check --strict game.d64
    kiln export game.d64 -o out
    cmp -n 60894 out/rom.bin files/maps/cave.txt
}

@test "input past a limit is refused unread" {
    mkdir empty
    truncate -s 1G huge huge.xml
    refuses "larger than 128.0 MiB" kiln dd empty --boot huge -o game.d64
    refuses "larger than 4.0 MiB" kiln dd huge.xml -o game.d64
    { echo '<disk>' && seq -f '<slot name="%g" size="1"/>' 16385 && echo '</disk>'; } >many.xml
    refuses "more than 16384 files" kiln dd many.xml -o game.d64
}

@test "with room kept for the boot program, the header does not depend on it" {
    make_files
    seq 20000 >boot.bin
    kiln dd files --boot-room 200000 --header before/disk.h -o game.d64
    kiln dd files --boot-room 200000 --header after/disk.h --boot boot.bin -o game.d64
    cmp before/disk.h after/disk.h
    equal "$(fact game.d64 '[.boot_blocks, .files[1].lba]')" '[6,11]'
    refuses "is 1 byte larger" kiln dd files --boot-room 108893 --boot boot.bin -o game.d64
}

@test "kiln build follows a layout, and writes disk.h before there is a program" {
    mkdir art
    echo level >art/level.dat
    echo '{"rules": [{"match": "*.dat", "copy": true}], "disc": {"layout": "disk.xml"}}' >art/kiln.json
    echo '<disk game="ABCD"><slot name="save" size="9"/></disk>' >art/disk.xml
    kiln build -q art -o out --target n64dd --no-disc
    [ ! -e out/game.ndd ]
    cp out/disk.h before.h
    seq 20000 >boot.bin
    kiln build -q art -o out --target n64dd --executable boot.bin
    kiln dd out/game.ndd --header found/disk.h -o game.d64
    cmp before.h out/disk.h
    cmp before.h found/disk.h
    kiln build -q art -o out --target n64dd --no-disc
    contains "$(kiln build art -o out --target n64dd --executable boot.bin)" "0 converted, 0 written"

    echo '<disk game="WXYZ"><boot room="100"/></disk>' >art/disk.xml
    refuses "kept for the boot program" kiln build -q art -o out --target n64dd --executable boot.bin
    kiln build -q art -o out --target n64dd
    equal "$(fact out/game.ndd '[.game, .files[0].name, .files[0].lba]')" '["WXYZ","main.kar",1]'
    grep -q 'DD_GAME_CODE "WXYZ"' out/disk.h
}

@test "no system block of a retail disk starts with the zero that a SummerCart64 takes for development" {
    make_files
    kiln dd files -o game.ndd
    for block in 0 1 2 3 8 9 10 11; do od -An -tx1 -j $((block * 19720)) -N4 game.ndd; done >words
    equal "$(tr -d ' ' <words | xargs)" \
        "e848d316 e848d316 ffffffff ffffffff e848d316 e848d316 ffffffff ffffffff"
}

# disk NAME GAME-CODE SLOTS [OPTION...]
disk() {
    echo "<disk game='$2' type='5'>$3</disk>" >disk.xml
    kiln dd disk.xml -o "$1" "${@:4}"
}

# play IMAGE: saves the word "played" in its slot "save" of 100 bytes.
play() {
    echo played >progress
    disk donor.d64 GAME "<slot name='save' size='100' source='progress'/>" -q
    kiln dd donor.d64 -o played.ram
    kiln dd "$1" --merge played.ram -o "$1"
}

saved() {
    rm -rf out
    kiln export -q "$1" -o out
    tr -d '\0' <out/saves/save
}

@test "another game's save is refused, and the disk stays as it was" {
    make_files
    seq 100 >long
    disk other.d64 ELSE "<slot name='save' size='500' source='long'/>"
    kiln dd other.d64 -o other.ram
    for slots in "size='100'" "size='50000'" "size='500' checksum='classic' copies='1'"; do
        disk game.d64 GAME "<slot name='save' $slots/>"
        cp game.d64 before
        refuses "does not hold the slot save" kiln dd game.d64 --merge other.ram -o game.d64
        cmp game.d64 before
    done
    disk game.d64 GAME "" --mfs-add notes
    refuses "lacks the MFS volume" kiln dd game.d64 --merge other.ram -o game.d64
}

@test "a rebuild keeps a save wherever its slot goes, and refuses to lose it" {
    disk game.d64 GAME "<slot name='save' size='100'/>"
    play game.d64
    disk game.d64 GAME "<slot name='first' size='9'/><slot name='save' size='30000'/>" --depfile deps
    equal "$(saved game.d64)" played
    kiln check --strict game.d64
    equal "$(grep -o game.d64 deps)" game.d64
    refuses "holds a save in the slot save" disk game.d64 GAME "<slot name='other' size='100'/>"
    refuses "holds a save in the slot save" disk game.d64 GAME "<slot name='save' size='3'/>"
    refuses "holds a save in the slot save" disk game.d64 ELSE "<slot name='save' size='100'/>"
    equal "$(saved game.d64)" played
}

@test "a disk that was never played takes a slot's new first contents" {
    for text in one two; do
        echo $text >first
        disk game.d64 GAME "<slot name='save' size='100' source='first'/>"
    done
    equal "$(saved game.d64)" two
}

@test "a rebuild keeps blocks and MFS files that a game wrote, and names an emulator's copy" {
    disk game.ndd GAME ""
    poke game.ndd 64931830 mine
    touch game.ndr
    contains "$(disk game.ndd GAME "" 2>&1)" "game.ndr: warning: is an emulator's copy"
    rm game.ndr
    equal "$(tail -c 10 game.ndd | head -c 4)" mine
    refuses "outside its save slots" disk game.ndd GAME "" --type 4

    make_files
    disk mfs.d64 GAME "" --mfs-format ALBUM
    SOURCE_DATE_EPOCH=1000000000 kiln dd mfs.d64 --mfs-add notes -o mfs.d64
    disk mfs.d64 GAME "" --mfs-format ALBUM
    equal "$(fact mfs.d64 '.mfs_files | length')" 2
}
