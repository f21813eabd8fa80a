#!/usr/bin/env bats
# The kernels give the same bytes with AVX2 and without. The sanitizers do not run under qemu, so
# this is the release build.
load ../support/common
load ../support/art

@test "a whole game is the same on a CPU with no AVX2" {
    [ "$(uname -m)" = x86_64 ] || skip "only x86-64 has two sets of kernels"
    cp -r "$FIXTURES/version1/game/art" art
    picture art/ui/photo.png 96x64
    picture art/ui/grainy.png 64x64 2
    tone art/stream.wav 0.2
    jq '.rules += [{match: "ui/grainy.png", bpp: 4, dither: "diffuse"}, {match: "sfx", rate: 16000},
        {match: "stream.wav", as: "xa"}]' "$FIXTURES/version1/game/art/kiln.json" >art/kiln.json
    for target in ps1 ps2; do
        "$ROOT/build/kiln-build" -q art --target $target -o native/$target
        qemu-x86_64 -cpu qemu64 "$ROOT/build/kiln-build" -q art --target $target -o baseline/$target
    done
    ls native/ps1/{demo.bin,stream.xa} native/ps2/ui/photo.gsp
    diff -r -x .kiln native baseline
}
