#!/usr/bin/env bats

load ../support/common
load ../support/pixels

@test "alpha is stored from 0 to 0x80, and comes back" {
    picture a.png '#102030FF' '#40506080' '#70809001' '#A0B0C000'
    kiln gs a.png -o a.gsp --psm 32
    equal "$(bytes a.gsp 160 16)" 102030804050604070809001a0b0c000
    kiln export a.gsp -o b.png
    equal "$(pixels b.png)" "102030ff 40506080 70809002 a0b0c000"
}

@test "16 bits show as the GS widens them, and solid black is no hole" {
    picture a.png '#FFFFFF' '#000000' '#F00F0000' '#0D1B00'
    kiln gs a.png -o a.gsp --psm 16
    equal "$(bytes a.gsp 160 8)" ffff008000006280
    kiln export a.gsp -o b.png
    equal "$(pixels b.png)" "f8f8f8ff 000000ff 00000000 101800ff"
}

@test "a second round trip changes nothing, in any format" {
    faded a.png
    for options in 32 24 16 8 4 8h 4hl 4hh "8 --clut 16" "4 --clut 16 --swizzle"; do
        read -ra words <<<"$options"
        kiln gs a.png -o 1.gsp --psm "${words[@]}"
        kiln export 1.gsp -o 1.png
        kiln gs 1.png -o 2.gsp --psm "${words[@]}"
        cmp 1.gsp 2.gsp
    done
}

@test "the default is 4 bits if that loses nothing, else 8" {
    picture few.png red '#00FF0080' none
    faded many.png
    kiln gs few.png -o few.gsp
    kiln gs many.png -o many.gsp
    equal "$(fact few.gsp .psm) $(fact many.gsp .psm)" "PSMT4 PSMT8"
    kiln export few.gsp -o back.png
    equal "$(pixels back.png)" "$(pixels few.png)"
    kiln check few.gsp many.gsp
}

@test "a palette of 256 keeps its order, in CSM1" {
    for i in {0..31}; do colours+=("rgb($i,1,2)"); done
    picture a.png "${colours[@]}"
    kiln gs a.png -o a.tm2
    equal "$(bytes a.tm2 64 4)" 00010203
    equal "$(bytes a.tm2 $((96 + 4 * 7)) 8)" 0701028010010280
}

@test "mipmaps share a palette, which has room for their blends" {
    convert -size 32x32 pattern:gray50 PNG24:a.png
    kiln gs a.png -o a.gsp --mipmaps --filter trilinear --lod-bias -1.5
    equal "$(fact a.gsp '[.levels, .psm, .tex1]')" '[3,"PSMT4","0x00000FE800000168"]'
    kiln export a.gsp -o 0.png
    compare -metric AE a.png 0.png null:
    kiln export a.gsp -o 2.png --level 2
    equal "$(pixels 2.png | cut -d ' ' -f 28)" bcbcbcff # half the light
    refuses "has 3 levels" kiln export a.gsp -o 3.png --level 3
    refuses "no level after 6x3" kiln gs a.png -o b.gsp --resize 12x6 --levels 3
}

@test "art that fits stays exact under its mipmaps, though its indices are far apart" {
    convert -seed 1 -size 16x16 xc: +noise Random -type Palette PNG8:colours.png
    kiln tim colours.png -o all.tim
    # Sixteen of the entries, from 97 up, as noise.
    { head -c -256 all.tim && seq 500 | sha512sum | tr -d ' \n-' | tr 0-9a-f a-p | sed p | tr -d '\n'; } >few.tim
    kiln export few.tim -o few.png
    kiln gs few.png --psm 4 --mipmaps -o few.gsp
    kiln export few.gsp -o shown.png
    cmp <(convert few.png rgb:-) <(convert shown.png rgb:-)
}

@test "a TIM2 converts to the same packet as its source" {
    faded a.png
    kiln gs a.png -o a.tm2 --psm 4 --mipmaps
    kiln gs a.png -o a.gsp --psm 4 --mipmaps
    kiln gs a.tm2 -o b.gsp
    cmp a.gsp b.gsp
    equal "$(fact a.tm2 '.pictures[0] | [.width, .psm, .levels]')" '[48,"PSMT4",3]'
}

@test "--raw is the packet without its header, and can be inspected too" {
    faded a.png
    kiln gs a.png -o a.gsp --swizzle --at 4000
    kiln gs a.png -o a.raw --swizzle --at 4000 --raw
    cmp -i 64:0 a.gsp a.raw
    equal "$(fact a.raw '[.width, .height, .swizzled, .pieces[0].block]')" '[48,32,true,4000]'
}

@test "what does not fit is refused with the figures" {
    convert -size 1030x8 xc:red wide.png
    refuses "1030x8 pixels, 6 more than" kiln gs wide.png -o a.gsp
    refuses "spans 64 blocks, so --at 16330 is 10 past" \
        kiln gs wide.png -o a.gsp --resize 64x64 --psm 32 --at 16330
    refuses "needs 1.0 KiB more than the 4 MiB" kiln gs wide.png -o a.gsp --resize 1024x1024 --psm 8h
    [ ! -e a.gsp ]
}

@test "dropped alpha, and alpha on the wrong scale, are pointed out" {
    picture a.png '#10203040'
    run kiln gs a.png -o a.gsp --psm 24
    contains "$output" "has alpha, which --psm 24 drops"
    kiln gs a.png -o a.gsp --psm 32
    printf '\xFF' | dd of=a.gsp bs=1 seek=163 conv=notrunc status=none
    run kiln check a.gsp
    contains "$output" "has an alpha of 255"
}

@test "an image that is too large is refused from its header" {
    convert -size 2000x1100 xc:red PNG24:- | head -c 200 >cut.png
    refuses "2000x1100 pixels, 976 more than" kiln gs cut.png -o a.gsp
    run -2 kiln gs cut.png -o a.gsp --resize 2048x0
}

@test "a build takes TIM2 files, and keeps their format" {
    faded a.png
    kiln gs a.png -o art/a.TM2 --psm 16
    kiln build -q art -o out --target ps2
    equal "$(fact out/a.gsp '[.psm, .pieces[0].block]')" '["PSMCT16",11200]'
}

@test "a scene over GS memory is refused with the figures, or lowered just enough" {
    mkdir art
    convert -seed 1 -size 256x192 plasma: -depth 8 art/a.png
    cp art/a.png art/b.png
    # These buffers leave 256 KiB.
    local manifest='"screen": "640x512", "depth-bits": 32, "scenes": {"all": "*"},
        "rules": [{"match": "*", "psm": 32}]'
    echo "{$manifest}" >art/kiln.json
    refuses "needs 384.0 KiB of the 256.0 KiB free" kiln build art -o out --target ps2
    echo "{\"fit\": true, $manifest}" >art/kiln.json
    kiln build -q art -o out --target ps2
    equal "$(kiln info --json out/*.gsp | jq -r '.[].psm' | sort | xargs)" "PSMCT32 PSMT8"
}

@test "under a linear filter, a clear texel takes its neighbours' colour in every format" {
    picture a.png '#F80000' none none none '#0000F8' none none none
    for options in "--psm 32" "--psm 16" "--psm 8" "--psm 4 --clut 16"; do
        read -ra words <<<"$options"
        kiln gs a.png "${words[@]}" --filter linear -o a.gsp
        kiln export a.gsp -o b.png
        equal "$(pixels b.png | cut -d' ' -f1,2,4-6,8)" "f80000ff f8000000 0000f800 0000f8ff 0000f800 f8000000"
    done
}

# tim2 LEVELS CLUT-TYPE TYPE TEXA PIXELS [CLUT]: two pixels, or a CLUT of 32-bit colours.
tim2() {
    printf %b "$5" >image.bin
    printf %b "${6:-}" >clut.bin
    {
        printf 'TIM2\4\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0'
        printf '%b\0\0\0' "\\x$(printf %x "$(wc -c <clut.bin)")" "\\x$(printf %x "$(wc -c <image.bin)")"
        printf '\x30\0%b\0\0%b%b%b\2\0\1\0' "\\x$(printf %x $(($(wc -c <clut.bin) / 4)))" "\\x$1" "\\x$2" "\\x$3"
        head -c 16 /dev/zero
        printf '%b\0\0\0\0' "$4"
        cat image.bin clut.bin
    } >a.tm2
    kiln check -q a.tm2 && kiln export a.tm2 -o a.png && pixels a.png
}

@test "other writers' TIM2 files show as they meant" {
    none='\0\0\0\0'
    equal "$(tim2 0 0 3 "$none" '\x01\x02\x03\xFF\x04\x05\x06\x80')" "010203ff 04050680"
    equal "$(tim2 1 0 3 "$none" '\x01\x02\x03\x80\x04\x05\x06\x40')" "010203ff 04050680"
    equal "$(tim2 1 0 3 "$none" '\x01\x02\x03\0\x04\x05\x06\0')" "010203ff 040506ff"
    equal "$(tim2 1 0 1 "$none" '\x1F\0\0\x7C')" "f80000ff 0000f8ff"
    equal "$(tim2 1 0 1 '\x80\x80\x40\0' '\0\0\0\xFC')" "00000000 0000f880"
    equal "$(tim2 1 0 2 '\x40\0\0\0' '\0\0\0\x01\x02\x03')" "00000080 01020380"
    equal "$(tim2 0 3 0 "$none" '' '\x01\x02\x03\xFF\x04\x05\x06\0')" "010203ff 04050600"
    equal "$(tim2 1 3 4 "$none" '\x10' "$(printf '\\x%02x\\0\\0\\xFF' {1..32})")" "010000ff 020000ff"
    kiln gs a.tm2 --index 1 -o a.gsp
    kiln export a.gsp -o a.png
    equal "$(pixels a.png)" "110000ff 120000ff"
}
