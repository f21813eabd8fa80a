#!/usr/bin/env bats
# What `kiln build` says of main RAM, held against the runtime in Beetle PSX. The game is built by
# kiln.mk, as a user's would be.

load ../support/common
load ../support/art
load ps1

# A floor of 800 textured triangles, a font, a sound, and two frames that take turns.
make_game() {
    picture art/wood.png 32x32
    printf 'newmtl face\nmap_Kd wood.png\n' >art/floor.mtl
    awk 'BEGIN {
        print "mtllib floor.mtl\nusemtl face\nvt 0 0\nvt 1 0\nvt 0 1"
        for (i = 0; i < 21 * 21; i++) print "v", i % 21 / 10 - 1, int(i / 21) / 10 - 1, i * i % 7 / 99
        for (i = 1; i < 20 * 21; i++) if (i % 21)
            printf "f %d/1 %d/2 %d/3\nf %d/1 %d/2 %d/3\n", i, i + 1, i + 21, i + 22, i + 21, i + 1
    }' >art/floor.obj
    cp "$FIXTURES"/version1/game/art/ui/font.* art
    tone art/beep.wav 0.1
    convert -size 16x16 xc:red art/frame0.png
    convert -size 16x16 xc:blue art/frame1.png
    : >art/ballast.dat
    echo '{"buffers": [[0, 0], [320, 0]], "scenes": {"level": "*"}, "rules": [
        {"match": "*.dat", "copy": true}, {"match": "frame*", "turns": "hero"}]}' >art/kiln.json
    cp "$BATS_TEST_DIRNAME/ps1/budget_game.c" "$BATS_TEST_DIRNAME/ps1/report.c" .
    echo "include $ROOT/runtime/ps1/kiln.mk" >Makefile
    export KILN_HOME=$ROOT
}

# A ballast that leaves so many bytes free by the build's count, which may be negative.
leave_free() {
    local end needed
    end=$((0x$(mipsel-linux-gnu-nm build/game.elf | awk '$3 == "__bss_end" { print substr($1, length($1) - 5) }')))
    head -c 1000000 /dev/zero >art/ballast.dat
    needed=$(kiln build art -o build --no-disc --json | jq '.scenes[0].bytes')
    head -c $(((1000000 + 0x1F0000 - end - 214056 - needed - $1) / 16 * 16)) /dev/zero >art/ballast.dat
}

# pixel PICTURE X Y
pixel() {
    convert "$1" -format "%[fx:round(p{$2,$3}.r)]%[fx:round(p{$2,$3}.g)]%[fx:round(p{$2,$3}.b)]" info:
}

draws_everything() {
    equal "$(pixel shot.ppm 48 18)" 001 # the frame that was asked for last
    (($(convert shot.ppm -crop 60x60+140+90 -format %k info:) > 100))
}

@test "a scene a kilobyte under its budget loads and draws, and one over it stops the build" {
    make_game
    make -s
    leave_free 1024
    make -s
    run -0 emulate build/game.cue until "done" run 3 picture shot.ppm
    # The build rounds each entry up, by less than 16 bytes.
    [[ ${lines[0]} =~ ^free\ ([0-9]+)$ ]]
    ((BASH_REMATCH[1] >= 1024 && BASH_REMATCH[1] < 1024 + 64))
    equal "${lines[1]}" "done"
    draws_everything
    make -s report
    make -s
    [ -s build/report.html ]

    leave_free -1024
    run ! make -s
    contains "$output" 'the scene "level" does not fit main RAM'
    contains "$output" " too much"
    contains "$output" "the program takes"

    # "ram" speaks for a game with a smaller packet area, but cannot add to the console's.
    sed -i '1s/{/{"ram": 4000000, /' art/kiln.json
    make -s
    head -c 2000000 /dev/zero >art/ballast.dat
    run ! make -s
    contains "$output" 'the scene "level" does not fit main RAM'
}

@test "a game with EMBED=1 is one PS-EXE, whose scenes count twice" {
    make_game
    make -s EMBED=1
    [ ! -e build/game.bin ]
    disc_of build/game.exe # alone: Beetle starts a bare PS-EXE only by patching a real BIOS
    run -0 emulate test.cue until "done" run 3 picture shot.ppm
    equal "${lines[1]}" "done"
    draws_everything

    head -c 900000 /dev/zero >art/ballast.dat
    run ! make -s EMBED=1
    contains "$output" 'the scene "level" does not fit main RAM'
}
