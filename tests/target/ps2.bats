#!/usr/bin/env bats
# The PS2 runtime. Its R5900 build is only inspected: qemu runs the builds for other CPUs.

load ../support/common

@test "the console's library needs nothing from outside" {
    mipsel-linux-gnu-ld -m elf32ltsmipn32 -r --whole-archive \
        "$ROOT"/build/ps2/objects/{libkiln-ps2.a,archives.o} -o all.o
    # The linker itself defines the first two.
    equal "$(mipsel-linux-gnu-nm -uj all.o | LC_ALL=C sort | xargs)" "__bss_start _end main"
}

@test "the example is R5900 code that loads inside main RAM" {
    contains "$(mipsel-linux-gnu-readelf -h "$ROOT/build/ps2/example.elf")" 5900
    mipsel-linux-gnu-readelf -lW "$ROOT/build/ps2/example.elf" | grep LOAD >segments
    while read -r _ _ address _ _ size _; do
        ((address >= 0x100000 && address + size <= 0x2000000))
    done <segments
}

# short_loops FILE: the loops that meet the R5900's erratum, as binutils states it: six instructions
# or fewer, no branch but the conditional one at the end, and no nop in its delay slot.
short_loops() {
    mipsel-linux-gnu-objdump -dz --no-show-raw-insn "$1" | awk -F '\t' '
        /^ *[0-9a-f]+:\t/ {
            gsub(/[ :]/, "", $1)
            line[$1] = ++n
            if (closes == n - 1 && closes && $2 != "nop") print $1
            if ($2 !~ /^[bj]/ || $2 == "break") next
            sub(/ <.*/, "", $3)
            first = line[substr($3, match($3, /[0-9a-f]+$/))]
            if ($2 ~ /^b./ && first > branch && n + 2 - first <= 6) closes = n
            branch = n
        }'
}

@test "no loop of the library or of a game meets the R5900's short-loop erratum" {
    cp -r "$ROOT/runtime/ps2/example/." .
    echo 'void fill(volatile int *at, int *end) { do *at++ = 1; while (at != end); }' >loop.c
    local whole=-Wl,--no-gc-sections,--whole-archive
    make KILN_HOME="$ROOT" GAME_LDFLAGS="$whole"
    equal "$(short_loops build/example.elf)" ""
    make KILN_HOME="$ROOT" GAME_LDFLAGS="$whole" GAME_CFLAGS='-O2 -fdelayed-branch'
    [ -n "$(short_loops build/example.elf)" ]
}

@test "a program whose embedded scenes overflow main RAM is refused" {
    cp -r "$ROOT/runtime/ps2/example/." .
    head -c 18M /dev/zero >art/big.dat
    echo '{"rules": [{"match": "*.dat", "copy": true}]}' >art/kiln.json
    run ! make KILN_HOME="$ROOT"
    contains "$output" "example.elf: error: needs 36."
    [ ! -e build/example.elf ]
}

@test "both kinds of chain arrive whole over shuffled pages, under n32" {
    equal "$(qemu-mipsn32el -cpu R4000 "$ROOT/build/ps2-n32/chain.elf")" ok
}

@test "both kinds of chain arrive whole over shuffled pages, under o32" {
    equal "$(qemu-mipsel "$ROOT/build/ps2-o32/chain.elf")" ok
}

@test "the example loads its scene and draws the texture, clear of the screen's buffers" {
    qemu-mipsn32el -cpu R4000 "$ROOT/build/ps2-console/example.elf" |
        "$ROOT/build/ps2/render" >shown.ppm
    kiln export "$ROOT/build/ps2/picture.gsp" -o picture.png
    convert -size 640x448 xc:'#102040' picture.png -gravity center -composite wanted.png
    compare -metric AE -fuzz 3% shown.ppm wanted.png null:
}

@test "a game's Makefile links every scene, and after a repaint compiles nothing" {
    cp -r "$ROOT/runtime/ps2/example/." .
    cp "$FIXTURES/example/picture.png" "art/a b.png"
    echo '{"compress": true, "scenes": {"main": "*", "côte d'\''or": "a b.png"}}' >art/kiln.json
    make KILN_HOME="$ROOT"
    equal "$(grep -aoP 'KARC\x01' build/example.elf | wc -l)" 2
    equal "$(make KILN_HOME="$ROOT")" ""
    convert art/picture.png -negate "art/a b.png"
    equal "$(make KILN_HOME="$ROOT" | xargs)" "LINK example.elf"
}

@test "with \"disc\" in its manifest a game gets an image that boots it, and otherwise none" {
    cp -r "$ROOT/runtime/ps2/example/art" .
    kiln build art -o out --target ps2 --executable "$ROOT/build/ps2/example.elf"
    [ ! -e out/game.iso ]
    echo '{"disc": true, "scenes": {"first-level": "*"}}' >art/kiln.json
    kiln build art -o out --target ps2 --executable "$ROOT/build/ps2/example.elf"
    grep -q 'SCENE_FIRST_LEVEL "first-level.kar"' out/assets.h
    kiln check out/game.iso
    mkdir files
    bsdtar -xf out/game.iso -C files
    equal "$(cat files/SYSTEM.CNF)" $'BOOT2 = cdrom0:\\SLUS_000.00;1\r\nVER = 1.00\r\nVMODE = NTSC\r'
    cmp files/SLUS_000.00 "$ROOT/build/ps2/example.elf"
    cmp files/FIRST-LEVEL.KAR out/first-level.kar
}

@test "an .adp has audsrv's header, and keeps both sides of a stereo sound" {
    mkdir art
    ffmpeg -v error -f lavfi -i 'aevalsrc=sin(2000*t)/2|0:s=24000:d=0.35' art/left.wav
    echo '{"rules": [{"match": "*.wav", "as": "adp", "channels": 2}]}' >art/kiln.json
    kiln build art -o out --target ps2
    equal "$(od -An -tx1 -N16 out/left.adp | tr -d ' ')" 4150434d0102000000080000d0200000
    kiln check --strict out/left.adp
    # FFmpeg decodes the first half, as the body of a VAG.
    local half=$((($(wc -c <out/left.adp) - 16) / 2))
    kiln vag art/left.wav -o mono.vag
    { head -c 48 mono.vag && tail -c +17 out/left.adp | head -c $half; } >half.vag
    contains "$(ffmpeg -i half.vag -af volumedetect -f null - 2>&1)" 'mean_volume: -9.'
    equal "$(tail -c $half out/left.adp | od -An -v -tx1 -w16 | cut -c 7- | sort -u | tr -d ' 0')" ""
    kiln export out/left.adp -o back.wav
    equal "$(ffprobe -v error -show_entries stream=sample_rate,channels -of csv=p=0 back.wav)" 24000,2
    contains "$(kiln vag art/left.wav -o left.adp 2>&1)" "plays only the left"
}
