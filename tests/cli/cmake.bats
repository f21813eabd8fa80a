#!/usr/bin/env bats
# Ninja, the CMake package, and the CMake project that kiln init writes.
load ../support/common
load ../support/art

# from_the_manual FILE: the block of code under that heading.
from_the_manual() {
    awk -v heading="### $1" '$0 == heading { found = 1 } /^```/ { if (inside) exit; inside = found; next } inside' \
        "$ROOT/docs/existing-games.md" >"$1"
}

# steps: builds, and prints the first word of each step that ran.
steps() {
    NINJA_STATUS='step ' ninja -C build >ninja.log || cat ninja.log
    awk '$1 == "step" { print $2 == "Building" ? $3 : $2 }' ninja.log | uniq | xargs
}

@test "the manual's example builds with Ninja, and each later build does only what it must" {
    mkdir "my game" && cd "my game"
    for file in CMakeLists.txt iso.xml system.cnf main.c; do from_the_manual $file; done
    picture art/hero.png 32x32 1
    tone art/jump.wav 0.05
    cmake -G Ninja -B build -DKILN="$(command -v kiln)" \
        -DCMAKE_TOOLCHAIN_FILE="$ROOT/runtime/cmake/ps1_toolchain.cmake" \
        -DCMAKE_PROJECT_INCLUDE="$ROOT/tests/cli/stand_in_sdk.cmake"
    ninja -C build
    kiln check build/game.cue
    equal "$(steps)" ""
    touch art/hero.png
    equal "$(steps)" Converting

    picture art/hero.png 32x32 2
    equal "$(steps)" "Converting CD"
    contains "$(<ninja.log)" "1 converted"
    kiln export -q build/game.cue -o disc
    cmp "$(find disc -name MAIN.KAR)" build/assets/main.kar

    picture 'art/né w/a b.png' 8x8
    equal "$(steps)" "Converting C Linking CD"
    equal "$(steps)" ""
    rm -r 'art/né w' build/assets/.kiln
    equal "$(steps)" "Converting C Linking CD"
    equal "$(steps)" ""

    # Every call that the header lists among the loaders is in their library.
    # shellcheck disable=SC2046 # a list of options
    mipsel-linux-gnu-ld --defsym=mem{cpy,set,move,cmp}=0 -e 0 -o all.elf $(sed '/--- The machine/q' "$ROOT/runtime/ps1/kiln.h" |
        sed -n 's/^[A-Za-z][^(]*[ *]\(kiln_[a-z_]*\)(.*/--require-defined=\1/p') build/libkiln-ps1-loaders.a
}

@test "a game's own converter feeds a second folder, and other rules can name the outputs" {
    picture art/a.png 8x8
    echo '{"rules": [{"match": "*.dat", "copy": true}]}' >art/kiln.json
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(game NONE)
find_package(Kiln REQUIRED)
add_custom_command(OUTPUT made/map.dat DEPENDS map.txt
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/map.txt made/map.dat)
kiln_add_assets(art art ${PROJECT_BINARY_DIR}/made DEPENDS made/map.dat FILES map.dat OPTIONS --target ps2)
add_custom_command(OUTPUT embedded DEPENDS art ${art_FOLDER}/map.dat
  COMMAND ${CMAKE_COMMAND} -E copy ${art_FOLDER}/map.dat embedded)
add_custom_target(game ALL DEPENDS embedded)
END
    touch map.txt
    for generator in Ninja "Unix Makefiles"; do
        cmake -G "$generator" -B "$generator" -DKiln_DIR="$ROOT/runtime/cmake" -DKILN="$(command -v kiln)"
        for text in one two; do
            echo $text >map.txt
            cmake --build "$generator"
            equal "$(<"$generator/embedded")" $text
        done
        [[ $(cmake --build "$generator") != *Converting* ]]
        [ -e "$generator/art/a.gsp" ]
    done
}

@test "Ninja takes the depfile of a tool with several outputs, and of names that it cannot spell" {
    picture wood.png 8x8
    square crate.obj wood.png
    picture 'art/100% [a|b]=c.png' 8x8
    cat >build.ninja <<'END'
rule tmd
  command = kiln tmd -q $in -o $out --depfile $out.d
  depfile = $out.d
rule art
  command = kiln build -q art -o out --depfile $out
  depfile = $out
build crate.tmd: tmd crate.obj
build art.d: art
END
    ninja
    ninja art.d
    contains "$(ninja crate.tmd)" "no work"
    picture wood.png 8x8 2
    contains "$(ninja crate.tmd)" "kiln tmd"
}

@test "kiln init's CMake project finds a mipsel-none-elf compiler, and makes the disc" {
    mkdir tools
    for tool in gcc ar ranlib ld nm objcopy objdump strip; do
        ln -s "$(command -vp mipsel-linux-gnu-$tool)" tools/mipsel-none-elf-$tool
    done
    kiln init -q "new game"
    cd "new game"
    PATH=$PATH:$PWD/../tools cmake -G Ninja -B build -DCMAKE_MAKE_PROGRAM="$(command -v ninja)" \
        -DCMAKE_IGNORE_PATH="/usr/bin;/bin;/usr/lib/ccache"
    grep 'PS1_CC.*mipsel-none-elf-gcc' build/CMakeCache.txt
    ninja -C build
    kiln check build/new_game.cue
    contains "$(ninja -C build)" "no work"
    picture art/ui/glow.png 8x8
    contains "$(ninja -C build)" "Making the disc"
    contains "$(ninja -C build)" "no work"
}
