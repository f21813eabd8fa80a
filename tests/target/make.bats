#!/usr/bin/env bats
# What the consoles' kiln.mk files share, tried on the GP2X's, whose library is the smallest.

load ../support/common

start_game() {
    mkdir art
    echo text >art/note.txt
    echo 'int main(void) { return 0; }' >main.c
    echo 'int spare;' >spare.c
    printf 'KILN_HOME := %s\ninclude %s/runtime/gp2x/kiln.mk\n' "$ROOT" "$ROOT" >Makefile
}

@test "any change of a flag builds again what it bears on, and a deleted source links again" {
    start_game
    make
    equal "$(make)" ""
    equal "$(make GAME_CFLAGS="-DA='\"a, b\"'" | xargs)" "CC main.c.o CC spare.c.o LINK game.gpe"
    equal "$(make GAME_CFLAGS="-DA='\"a, b\"'")" ""
    make
    echo 'build/objects/game/spare.c.o: GAME_CFLAGS += -O0' >>Makefile
    equal "$(make | xargs)" "CC spare.c.o LINK game.gpe"
    rm spare.c
    equal "$(make | xargs)" "LINK game.gpe"
    equal "$(make GAME_LDFLAGS=-Wl,-O1 | xargs)" "LINK game.gpe"
    make GP2X_PATHS='-DKILN_GP2X_MEMORY_DEVICE=\"elsewhere\"'
    grep -q elsewhere build/objects/libkiln-gp2x.a
}

@test "make clean never takes BUILD from the environment" {
    mkdir precious
    for target in ps1 ps2 n64dd gp2x; do
        for flags in -s -e; do
            mkdir build
            BUILD=precious make $flags -f "$ROOT/runtime/$target/kiln.mk" KILN_HOME="$ROOT" clean
            equal "$(ls)" precious
        done
    done
    make -f "$ROOT/runtime/gp2x/kiln.mk" KILN_HOME="$ROOT" BUILD=precious clean
    equal "$(ls)" ""
}

@test "a missing compiler is named, with its package" {
    start_game
    run ! make GP2X_PREFIX=absent-
    contains "$output" "absent-gcc is missing: install Debian's gcc-arm-linux-gnueabi"
}

@test "make run starts an emulator, or says what to install" {
    start_game
    run ! make run
    contains "$output" "No emulator was found. Copy build/game.gpe"
    equal "$(make -s run EMULATOR='echo playing')" "playing build/game.gpe"
    mkdir bin
    printf '#!/bin/sh\necho "found $*"\n' >bin/ginge_prep
    chmod +x bin/ginge_prep
    equal "$(PATH=$PWD/bin:$PATH make -s run)" "found ./game.gpe"
}

@test "a sound too long for a scene is advised to stream only in a way that the target has" {
    mkdir art
    ffmpeg -v error -f lavfi -i sine=d=4 art/long.wav
    for as in vag adpcm; do
        echo "{\"ram\": 50000, \"rules\": [{\"match\": \"*\", \"as\": \"$as\"}]}" >art/kiln.json
        run -0 kiln build art -o $as --target gp2x --verbose --effort fast
        contains "$output" '"as": "stream"'
        [[ $output != *"sound RAM"* ]]
    done
}
