#!/usr/bin/env bats
# Which files a single tool may replace.
load ../support/common
load ../support/art

LOST="would be lost"

# unsigned FILE...: as a plain copy leaves them, or Kiln 0.1.
unsigned() {
    for file; do
        cp --preserve=timestamps "$file" copy && mv copy "$file"
    done
}

need_signatures() {
    not_on_windows "alternate data stream"
    touch probe
    setfattr -n user.probe -v 1 probe || skip "this file system keeps no signatures"
    rm probe
}

@test "no tool replaces a side file that it did not write, and the main output is not written either" {
    picture wood.png 8x8
    square crate.obj wood.png
    tone cd/a.wav 0.05
    kiln tmd -q crate.obj -o made/crate.tmd
    while read -r side command; do
        rm -rf out && mkdir out && echo mine >"out/$side"
        # shellcheck disable=SC2086 # a command line
        refuses "$LOST" kiln $command
        equal "$(ls -A out) $(<"out/$side")" "$side mine"
    done <<END
a.wood.tim tmd crate.obj -o out/a.tmd
a.clt tim wood.png --bpp 4 -o out/a.pxl
wood.tim tim wood.png $FIXTURES/demo/art/ui/glow.png -o out
a.kfn tim $FIXTURES/version1/game/art/ui/font.fnt -o out/a.tim
a.vb vab cd/a.wav -o out/a.vh
a.cue disc cd -o out/a.bin
a.mtl export made/crate.tmd -o out/a.obj
layout.xml export $(kiln dd -q cd -o made/a.ndd && echo made/a.ndd) -o out
END
}

@test "a tool replaces its own side files, until somebody edits them" {
    need_signatures
    square crate.obj wood.png
    for seed in 1 2; do
        picture wood.png 8x8 $seed
        kiln tmd -q crate.obj -o out/a.tmd
        rm out/a.tmd
    done
    printf x >>out/a.wood.tim
    refuses "$LOST" kiln tmd crate.obj -o out/a.tmd
    kiln tim -q wood.png --bpp 16 -o out/a.wood.tim
    refuses "$LOST" kiln tmd crate.obj -o out/a.tmd
}

@test "with no signatures, a side file is replaced if it is as old as the main output" {
    square crate.obj wood.png
    picture wood.png 8x8 1
    kiln tmd -q crate.obj -o a.tmd
    unsigned a.tmd a.wood.tim
    picture wood.png 8x8 2
    kiln tmd -q crate.obj -o a.tmd
    unsigned a.tmd a.wood.tim
    touch -d '1 minute ago' a.tmd
    picture wood.png 8x8 3
    refuses "$LOST" kiln tmd crate.obj -o a.tmd
}

@test "an export replaces neither a model's own material file nor an edit to an earlier export" {
    picture wood.png 8x8
    square hero.obj wood.png
    kiln tmd -q hero.obj -o out/hero.tmd
    refuses "hero.mtl: error" kiln export out/hero.tmd -o hero.obj

    mkdir cd && echo one >cd/A.TXT
    kiln disc -q cd -o a.bin
    kiln export -q a.cue -o files
    kiln export -q a.cue -o files
    local exported
    exported=$(find files -name A.TXT)
    echo translated >"$exported"
    refuses "A.TXT: error" kiln export a.cue -o files
    equal "$(<"$exported")" translated

    need_signatures
    rm "$exported"
    kiln export -q a.cue -o files
    echo two >cd/A.TXT
    kiln disc -q cd -o a.bin
    kiln export -q a.cue -o files
    equal "$(<"$exported")" two
}

@test "an option whose file name was forgotten does not take an input for its output" {
    picture a.png 8x8
    kiln tim -q a.png -o a.tim
    tone cd/a.wav 0.05
    cp a.png b.png && cp a.tim b.tim && cp cd/a.wav a.wav
    refuses "is another kind of file" kiln check -q --junit ./*.tim
    refuses "is another kind of file" kiln tim --depfile ./*.png -o c.tim
    for option in --header --listing --cue; do
        refuses "is another kind of file" kiln disc $option a.wav cd -o a.bin
    done
    refuses "is another kind of file" kiln dd --header a.wav cd -o a.ndd
    cmp a.tim b.tim && cmp a.png b.png && cmp a.wav cd/a.wav
    for file in a.tim b.tim; do
        kiln check -q --junit report.xml $file
        kiln tim -q a.png -o $file --depfile a.d
    done
}
