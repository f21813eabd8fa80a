#!/usr/bin/env bats
# The GP2X runtime on an ARMv4T core. Only the tests' build is run: it takes files in the working
# folder for its devices.

load ../support/common

make_devices() {
    truncate -s $((0xC0010000)) mem
    touch dsp
    cp "$ROOT/build/gp2x-test/main.kar" .
}

# poke OFFSET BYTES: sets a register in the stand-in for /dev/mem.
poke() {
    printf '%b' "$2" | dd of=mem bs=1 seek=$((0xC0000000 + $1)) conv=notrunc status=none
}

@test "the library needs nothing from outside, and calls Linux only by the old ABI" {
    arm-linux-gnueabi-ld -r --whole-archive "$ROOT"/build/gp2x/objects/{libkiln-gp2x.a,archives.o} \
        -o all.o
    equal "$(arm-linux-gnueabi-nm -u all.o | xargs)" "U main"
    contains "$(arm-linux-gnueabi-readelf -h "$ROOT/build/gp2x/example.gpe")" "0x60"
    equal "$(arm-linux-gnueabi-objdump -d all.o | grep -oP '\tsvc\t\K0x......' | sort -u)" 0x009000
}

@test "the example is under 8 KB without its assets" {
    (($(stat -c %s "$ROOT/build/gp2x/example.gpe") < 8192))
}

@test "screen, buttons, timer, sound, scenes and the second core work as they should" {
    make_devices
    ffmpeg -v error -f lavfi -i 'aevalsrc=sin(900*t*t)/2|sin(3000*t)/3:s=22050:d=8' long.wav
    kiln vag long.wav --interleave 2048 --effort fast -o long.vag
    kiln export long.vag -o decoded.wav
    ffmpeg -v error -i decoded.wav -f s16le long.raw
    equal "$(qemu-arm -cpu ti925t "$ROOT/build/gp2x-test/runtime.gpe")" ok
}

@test "without its memory device the runtime says so" {
    run -3 qemu-arm -cpu ti925t "$ROOT/build/gp2x-test/runtime.gpe"
}

@test "the example's frame is its source image, and it leaves for the menu" {
    make_devices
    poke 0x1198 '\xFF\xFF'
    poke 0x1184 '\xFF\xFE\xFF\xFF' # only Start is down
    mkdir menu
    printf '#!/bin/sh\nprintenv GREETING\n' >menu/gp2xmenu
    chmod +x menu/gp2xmenu
    equal "$(GREETING=menu qemu-arm -cpu ti925t "$ROOT/build/gp2x-test/example.gpe")" menu

    dd if=mem of=frame bs=1024 skip=$((0x02C00000 / 1024)) count=150 status=none
    ffmpeg -v error -f rawvideo -pix_fmt rgb565le -s 320x240 -i frame frame.png
    # No channel is further off than rounding to five bits makes it.
    compare -metric AE -fuzz 1.7% frame.png "$ROOT/runtime/gp2x/example/art/picture.png" null:
    kiln export "$ROOT/build/gp2x/picture.kbm" -o bitmap.png
    compare -metric AE frame.png bitmap.png null:
}
