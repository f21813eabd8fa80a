#!/usr/bin/env bats

load ../support/common
load ../support/pixels

@test "each format has its console's bytes, and exports to its source" {
    picture a.png '#FF0000' '#0000FF' '#000000' none '#00FF00'
    while read -r format expected; do
        kiln bitmap a.png -o a.kbm --format "$format"
        equal "$(bytes a.kbm 32 99)" "$expected"
        kiln check a.kbm
        kiln export a.kbm -o b.png
        equal "$(pixels b.png)" "$(pixels a.png)"
    done <<END
rgb565 00f81f0000001ff8e0070000
pal8 000000000000ff00ff0000000000000000ff00000000000000000000000000000102030004000000
rgba16 f801003f0001000007c1000000000000
ci8 0000f801003f000107c10000000000000102030004000000
ci4 0000f801003f000107c10000000000001230400000000000
END
    equal "$(bytes a.kbm 0 18)" 4b424d500100040005000100080005000000
}

@test "solid magenta is never taken for the key" {
    picture a.png '#FF00FF' none
    kiln bitmap a.png -o a.kbm
    kiln export a.kbm -o b.png
    equal "$(pixels b.png)" "ff00ffff 00000000"
    kiln bitmap a.png -o a.kbm --key FF00FF
    equal "$(bytes a.kbm 32 4) $(fact a.kbm .key)" "1ff81ff8 63519"
}

@test "several inputs share a palette, and --palette keeps one" {
    picture a.png red blue
    picture b.png lime blue
    kiln bitmap a.png b.png -o out --format pal8
    equal "$(bytes out/a.kbm 32 16)" "$(bytes out/b.kbm 32 16)"
    kiln export out/a.kbm -o palette.png
    kiln bitmap b.png -o b.kbm --format pal8 --palette palette.png
    cmp b.kbm out/b.kbm
    picture hole.png red none
    refuses "has clear pixels, but" kiln bitmap hole.png -o c.kbm --format pal8 --palette palette.png
    kiln bitmap b.png -o c.kbm --format pal8 --palette a.png
    equal "$(bytes c.kbm 32 8)" 0000ff00ff000000
    run -2 kiln bitmap a.png -o c.kbm --palette palette.png
}

@test "damage fails the check" {
    faded a.png
    kiln bitmap a.png -o a.kbm --format ci4
    head -c -1 a.kbm >short.kbm
    run -1 kiln check short.kbm
    contains "$output" bitmap-truncated
    printf '\x09' | dd of=a.kbm bs=1 seek=14 conv=notrunc status=none
    run -1 kiln check a.kbm
    contains "$output" bitmap-index
}

@test "the N64's intensity and 32-bit formats have its bytes" {
    picture a.png '#FFFFFFFF' '#49494988' '#FF0000FF' '#FFFFFF22'
    while read -r format expected shown; do
        kiln bitmap a.png -o a.kbm --format "$format"
        equal "$(bytes a.kbm 4 2) $(bytes a.kbm 32 99)" "0200 $expected"
        kiln check a.kbm
        kiln export a.kbm -o b.png
        equal "$(pixels b.png)" "$shown"
    done <<END
rgba32 ffffffff49494988ff0000ffffffff22 ffffffff 49494988 ff0000ff ffffff22
i4 f232000000000000 ffffffff 222222ff 333333ff 222222ff
i8 ff27362200000000 ffffffff 272727ff 363636ff 222222ff
ia4 f53e000000000000 ffffffff 494949ff 242424ff ffffff00
ia8 ff483ff200000000 ffffffff 44444488 333333ff ffffff22
ia16 ffff498836ffff22 ffffffff 49494988 363636ff ffffff22
END
}

@test "to fit, an N64 picture of intensity and alpha stays one" {
    mkdir art
    convert -size 256x256 gradient:white-none -depth 8 PNG32:art/a.png
    for formats in ia16:ia8 i8:i4 rgba32:ci8; do
        ram=$([ "$formats" = i8:i4 ] && echo 50000 || echo 100000)
        echo "{\"fit\": true, \"ram\": $ram, \"rules\": [{\"match\": \"*\", \"format\": \"${formats%:*}\"}]}" >art/kiln.json
        run -0 kiln build art -o out --target n64dd --no-disc
        contains "$(kiln info out/a.kbm)" " ${formats#*:}"
    done
    contains "$output" "see-through"
}

@test "a picture past the N64's texture memory is warned of" {
    convert -size 64x32 xc:red PNG24:fits.png
    convert -size 64x33 xc:red PNG24:over.png
    for format in rgba16 ci8; do
        run -0 kiln bitmap fits.png --format $format -o a.kbm
        equal "$output" ""
        run -0 kiln bitmap over.png --format $format -o a.kbm
        contains "$output" "the N64's texture memory holds"
    done
    equal "$(kiln bitmap over.png --format ci8 --strips -o a.kbm 2>&1; kiln bitmap over.png -o a.kbm 2>&1)" ""
}
