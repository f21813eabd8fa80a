#!/usr/bin/env bats
# kiln tim --like and --raw.

load ../support/common
load ../support/pixels

# Two palettes. In each, entry 1 is a colour that blends, 2 is the same colour solid, and 3 is white.
old_tim() {
    { printf '\x10\0\0\0\x08\0\0\0\x4C\0\0\0\x20\0\xEA\x01\x10\0\x02\0'
      printf '\0\0\x1F\x80\x1F\0\xFF\x7F'; head -c 24 /dev/zero
      printf '\0\0\xE0\x83\xE0\x03\xFF\x7F'; head -c 24 /dev/zero
      printf '\x10\0\0\0\xC0\x01\0\x01\x02\0\x01\0\x10\x32\x11\x22'; } >old.tim
}

@test "a picture comes back byte for byte from either palette, indexed or not" {
    old_tim
    for index in 0 1; do
        kiln export old.tim --index $index -o a.png
        convert a.png PNG32:b.png
        for source in a.png b.png; do
            kiln tim $source --like old.tim -o new.tim
            cmp old.tim new.tim
        done
    done
}

@test "new pixels take the old palette, and blend where the old ones did" {
    old_tim
    picture a.png white none white red white red '#F00808' red
    run -0 kiln tim a.png --like old.tim -o new.tim
    contains "$output" "has 1 pixel in colours that the palette of old.tim lacks"
    equal "$(bytes new.tim 96 4)" 03231322
    cmp -n 96 old.tim new.tim

    picture a.png '#FF000080' '#00FF00' black
    kiln tim a.png --bpp 16 --semi alpha --at 448,256 -o old.tim
    picture a.png blue blue black white
    run -0 kiln tim a.png --like old.tim -o new.tim
    contains "$output" "is 4x1, and old.tim only 3x1"
    equal "$(bytes new.tim 12 16)" c00100010400010000fc007c0080ff7f
    run -2 kiln tim a.png --like old.tim --bpp 4 -o new.tim
}

@test "other tools' TIMs come back from PNG byte for byte" {
    need_samples
    for old in "$KILN_SAMPLES"/tim/*.tim; do
        kiln export "$old" -o a.png
        convert a.png PNG32:b.png
        for source in a.png b.png; do
            kiln tim $source --like "$old" -o new.tim
            cmp "$old" new.tim
        done
    done
}

@test "--raw writes the texels and the palette bare" {
    picture a.png red blue none blue
    kiln tim a.png --raw -o a.dat
    equal "$(bytes a.dat 0 9) $(bytes a.pal 0 6) $(wc -c <a.pal)" "2120 00001f00007c 32"
    kiln tim a.png --raw --raw-palette b.dat --bpp 8 -o a.dat
    equal "$(bytes a.dat 0 9) $(wc -c <b.dat)" "01020002 512"
    equal "$(kiln tim a.png --raw --bpp 16 -o - | od -An -tx2 | xargs)" "001f 7c00 0000 7c00"
    run -2 kiln tim a.png --raw -o a.tim
}
