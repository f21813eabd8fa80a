#!/usr/bin/env bats
# The 64DD runtime in mupen64plus, under its default recompiler.

load ../support/common
load ../support/pixels
load n64dd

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
    run mupen64plus_run "$EXAMPLE/disk.z64" "$1"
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

# shows_error_screen PICTURE: by the top of the 'E' of "Error".
shows_error_screen() {
    equal "$(convert "$1" -crop 5x1+52+80 -threshold 90% -format '%[fx:mean]' info:)" 1
}

@test "the example shows its picture, follows the pad, plays its sound and saves" {
    cp --sparse=always "$EXAMPLE/game.ndd" .
    mupen64plus_watch "$EXAMPLE/game.z64" game.ndd 0:record=heard.raw 20:hold=0100 30:hold=8000 \
        32:hold=0 60:picture=moved.ppm 61:exit
    local flag=$ROOT/runtime/n64dd/example/art/flag.png
    convert -size 320x200 xc:'#213152' "$flag" -gravity center -geometry +10-20 -composite wanted.png
    compare -metric AE -fuzz 4% 'moved.ppm[320x200+0+40]' wanted.png null:
    kiln export "$EXAMPLE/beep.kpc" -o beep.wav
    equal "$(peak -f s16le -i heard.raw)" "$(peak -i beep.wav)"
    kiln dd game.ndd --merge saves/game.ram -o game.ndd
    kiln export game.ndd -o out
    equal "$(bytes out/saves/runs 0 4)" 00000001
}

@test "the error screen stays for another game's disk, and goes once the player has answered" {
    cp --sparse=always "$EXAMPLE/game.ndd" .
    truncate -s 26487360 game.ndd # its RAM area becomes zeros
    truncate -s 64931840 game.ndd
    mupen64plus_watch "$EXAMPLE/game.z64" game.ndd 20:hold=8000 22:hold=0 90:picture=asking.ppm \
        91:hold=8000 93:hold=0 120:picture=after.ppm 121:exit
    shows_error_screen asking.ppm
    equal "$(pixels 'after.ppm[1x1+0+0]')" 213152ff

    mkdir other
    kiln dd other --game ELSE -o other.d64
    mupen64plus_watch "$EXAMPLE/game.z64" other.d64 30:picture=wrong.ppm 31:exit
    shows_error_screen wrong.ppm
}

@test "the RDP draws every format, in strips, flipped, faded and cut by the screen's edges" {
    mkdir disk
    convert -seed 2 -size 77x70 plasma: \( -size 77x70 gradient: \) -alpha off \
        -compose CopyOpacity -composite -depth 8 PNG32:small.png
    convert -seed 3 -size 1100x21 plasma: -depth 8 PNG32:wide.png
    for format in rgba16 rgba32 ci8 ci4 i4 i8 ia4 ia8 ia16; do
        kiln bitmap -q small.png --format $format --strips -o disk/$format.kbm
    done
    kiln bitmap -q wide.png --format rgba16 --strips -o disk/wide.kbm
    kiln dd disk -o pictures.d64
    mupen64plus_watch "$EXAMPLE/pictures.z64" pictures.d64
    for file in disk/*.kbm; do
        kiln export "$file" -o it.png
        [[ $file != disk/i[48].kbm ]] || mogrify -alpha off it.png
        read -r width height < <(identify -format '%w %h\n' it.png)
        convert -size 320x240 xc:'#218463' it.png -geometry -3+10 -composite \
            \( it.png -flop \) -geometry "$(printf %+d $((325 - width)))-5" -composite \
            \( it.png -flip \) -geometry +7+$((247 - height)) -composite \
            \( it.png -crop 21x17+5+3 +repage -alpha set -channel A -evaluate multiply 0.5 +channel \) \
            -geometry +200+150 -composite wanted.png
        echo "$file"
        compare -metric AE -fuzz 6% "${file#disk/}.ppm" wanted.png null:
    done
}

@test "50 sprites and 16 voices hold 30 frames a second while the disk is read" {
    busy_disk
    run mupen64plus_run "$EXAMPLE/busy.z64" busy.d64 0:record=heard.raw
    figure() { sed -n "s/^$1: //p" <<<"$output"; }
    (($(figure 'vblanks for 150 frames') <= 300 && $(figure 'fewest voices') == 16))
    (($(figure 'frames with the disk busy') > 135 && $(figure 'kilobytes loaded') > 300))
    (($(sounding -f s16le -ac 2 -i heard.raw | wc -l) >= 5 * 22047)) # so it never ran dry
}

@test "a stream from the disk is heard whole, beside scenes that are being read" {
    busy_disk
    run mupen64plus_run "$EXAMPLE/busy.z64" busy.d64 0:hold=2000 0:record=heard.raw
    contains "$output" 'gaps in the stream: 0'
    kiln export busy/long.vag -o long.wav
    cmp -n 400000 <(sounding -f s16le -ar 22047 -ac 2 -i heard.raw) <(sounding -i long.wav)
}

@test "make run starts the game, and a rebuild keeps what it saved" {
    cp -r "$ROOT/runtime/n64dd/example/." .
    make KILN_HOME="$ROOT"
    mkdir build/mupen64plus
    mupen64plus_run build/game.z64 build/game.ndd 20:hold=8000 22:hold=0 60:exit
    mv saves/game.ram build/mupen64plus
    SDL_AUDIODRIVER=dummy run xvfb-run -a timeout 4 make KILN_HOME="$ROOT" run
    equal "$status" 124
    [ -e build/mupen64plus/play ] && [ ! -e build/mupen64plus/game.ram ]
    echo new >art/new.dat
    echo '{"disc": {"layout": "disk.xml"}, "rules": [{"match": "*.dat", "copy": true}]}' >art/kiln.json
    make KILN_HOME="$ROOT"
    kiln export build/game.ndd -o out
    grep -q new.dat out/*/main.kar
    equal "$(bytes out/saves/runs 0 4)" 00000001
}
