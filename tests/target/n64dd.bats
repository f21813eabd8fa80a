#!/usr/bin/env bats
# The example cartridge in mupen64plus, reading and saving through the disk thread.

load ../support/common

EXAMPLE=$ROOT/build/n64dd

# make_disk OUTPUT TYPE REGION: one file crosses from head 0 to head 1 on type 0, and one lies
# near the end of the ROM area.
make_disk() {
    local last_lba=(1415 1963 2511 3059 3607 4085)
    seq 15000 >long
    seq 3000 >last
    echo "<disk type='$2' region='$3' game='KEXA'><file source='$EXAMPLE/main.kar'/>
        <file source='long' lba='832'/><slot name='runs' size='4'/>
        <file source='last' lba='${last_lba[$2]}'/></disk>" >layout.xml
    kiln dd -q layout.xml -o "$1"
}

crc() {
    gzip -c "$1" | tail -c 8 | od -An -tu4 -N4 --endian=little | tr -d ' '
}

# start DISK
start() {
    # The emulator switches the drive on only if its ROM starts like a real one.
    printf '\x80\x27\x07\x40' >drive.rom
    truncate -s 4M drive.rom
    mkdir -p saves
    run timeout 100 "$EXAMPLE/n64dd_emulator" "$EXAMPLE/game.z64" "$1" drive.rom saves/
    contains "$output" $'frames missed: 0\n'
}

play() {
    start "$1"
    contains "$output" "last has CRC $(crc last)"
    contains "$output" "long has CRC $(crc long)"
    [ "$(sed -n 's/^frames while the disk was busy: //p' <<<"$output")" -ge 8 ]
}

play_twice() {
    play "$1"
    contains "$output" $'earlier runs: 0\n'
    contains "$output" 'exit 0'
    play "$1"
    contains "$output" $'earlier runs: 1\n'
}

@test "the example's art arrives from the disk that its Makefile builds" {
    start "$EXAMPLE/game.ndd"
    contains "$output" "first colour: $((0xF801))"
    contains "$output" $'first sample: 10000\nmilliseconds: 100\n'
    contains "$output" 'exit 0'
    kiln check --strict "$EXAMPLE/game.ndd"
    # The drive's boot ROM would load the very program that the cartridge holds.
    kiln export "$EXAMPLE/game.ndd" -o out
    cmp -n "$(wc -c <out/boot.bin)" out/boot.bin "$EXAMPLE/game.z64" 0 4096
}

@test "a retail .ndd is read and saved to, and the emulator's save merges back" {
    make_disk game.ndd 0 japan
    play_twice game.ndd
    kiln dd game.ndd --merge saves/game.ram -o played.ndd
    kiln check --strict played.ndd
    kiln export played.ndd -o out
    equal "$(od -An -tu4 --endian=big out/saves/runs | tr -d ' ')" 2
}

@test "a .d64 is read and saved to" {
    make_disk game.d64 3 development
    play_twice game.d64
}

@test "a MAME image is read and saved to" {
    make_disk game.mame 5 usa
    play_twice game.mame
}

@test "a damaged save is reported, and rewritten when the player agrees" {
    make_disk game.ndd 5 development
    truncate -s -1942080 game.ndd # the whole RAM area
    truncate -s +1942080 game.ndd
    play game.ndd
    contains "$output" "Erase it and start afresh? Error 100"
    contains "$output" 'exit 0'
}
