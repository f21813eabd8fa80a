#!/usr/bin/env bats
# TrueType and OpenType fonts, held against HarfBuzz and FreeType; and BMFont's forms and quirks.
# shellcheck disable=SC2154 # bats sets stderr

load ../support/common
load ../support/pixels

TRUETYPE=/usr/share/fonts/truetype/lato/Lato-Regular.ttf
OPENTYPE=/usr/share/fonts/opentype/inter/Inter-Regular.otf

# records TABLE FIRST-BYTE COUNT BYTES: each as 16-bit numbers on a line.
records() {
    od -An -v -td2 -j "$2" -N $(($3 * $4)) -w"$4" "$1"
}

codes() {
    records "$1" 20 "$(fact "$1" .glyphs)" 20 | awk '{ print $1 }' | xargs
}

# span TABLE FIRST SECOND: the first one's advance, with its kerning.
span() {
    local glyphs
    glyphs=$(fact "$1" .glyphs)
    echo $(($(records "$1" 20 "$glyphs" 20 | awk -v a="$2" '$1 == a { print $9 }') +
        $(records "$1" $((20 + 20 * glyphs)) "$(fact "$1" .kerning_pairs)" 12 |
            awk -v a="$2" -v b="$3" '$1 == a && $3 == b { sum = $5 } END { print sum + 0 }')))
}

@test "a font's advances and kerning are HarfBuzz's, and its glyphs FreeType's" {
    for font in $TRUETYPE $OPENTYPE; do
        kiln gs "$font" --font-size 100 --characters AVToé -o a.gsp
        equal "$(codes a.kfn)" "32 65 84 86 111 233"
        for pair in 65,86 84,111 111,65; do
            wanted=$(hb-shape "$font" --font-size 100 -O json -u "$(printf %x,%x "${pair%,*}" "${pair#*,}")" | jq '.[0].ax')
            ours=$(span a.kfn "${pair%,*}" "${pair#*,}")
            ((ours >= wanted - 1 && ours <= wanted + 1))
        done
        kiln gs "$font" --font-size 100 --characters é --bpp 32 -o a.gsp
        kiln export a.kfn -o a.png
        convert a.png -alpha extract -trim -resize '16x24!' ours.png
        convert -background black -fill white -font "$font" -pointsize 100 label:é -trim -resize '16x24!' theirs.png
        equal "$(compare -metric AE -fuzz 40% ours.png theirs.png null: 2>&1)" 0
    done
}

@test "a font's characters come from a text, and those that it lacks are named" {
    printf '\xEF\xBB\xBFba\r\n漢' >words.txt
    run -0 kiln tim $TRUETYPE --characters-from words.txt --characters 1 -o a.tim
    equal "$output" "$TRUETYPE: warning: lacks 1 of the characters, which will not be drawn: U+6F22"
    equal "$(codes a.kfn)" "32 49 97 98"
    kiln tim $TRUETYPE -o a.tim
    equal "$(fact a.kfn '[.glyphs, .line_height, .base]') $(fact a.tim .bpp)" "[95,19,16] 4"
}

@test "a damaged font is refused" {
    head -c 9000 $TRUETYPE >a.ttf
    refuses "is cut short or damaged" kiln tim a.ttf -o a.tim
    cp $OPENTYPE a.otf
    printf 'damage' | dd of=a.otf bs=1 seek=40000 conv=notrunc status=none
    refuses "is a damaged font" kiln tim a.otf -o a.tim
    echo wOFF >a.ttf
    refuses "is a WOFF web font" kiln tim a.ttf -o a.tim
}

@test "BMFont's binary and JSON forms, and its writers' quirks, give what clean text does" {
    picture 'a b.png' red blue
    cat >clean.fnt <<'END'
common lineHeight=9 base=7
page id=0 file="a b.png"
char id=34 x=0 y=0 width=2 height=1 xoffset=-1 yoffset=2 xadvance=3
char id=-1 x=0 y=0 width=0 height=0 xadvance=3
kerning first=34 second=34 amount=-2
END
    cat >odd.fnt <<'END'
info face=A "B" unicode=0 charset=""
char id=34 letter=""" x=-1 y=0 width=4 height=1 xoffset=-2 yoffset=1,6 xadvance = 3
char id=4294967295 letter=" " x=0 y=0 width=-1 height=0 xadvance=3
kerning first=34 second=34 amount=-2
page id=0 file=a b.png
common lineHeight=9 base=7
END
    printf 'BMF\3\2\17\0\0\0\11\0\7\0\2\0\1\0\1\0\0\0\0\0\0\3\10\0\0\0a b.png\0\4\50\0\0\0%b%b\5\12\0\0\0%b' \
        '"\0\0\0\0\0\0\0\02\0\01\0\0377\0377\02\0\03\0\0\017' \
        '\0377\0377\0377\0377\0\0\0\0\0\0\0\0\0\0\0\0\03\0\0\017' '"\0\0\0"\0\0\0\0376\0377' >binary.fnt
    cat >data.json <<'END'
{"pages": ["a b.png"], "common": {"lineHeight": 9, "base": 7}, "kernings": [{"first": 34, "second": 34, "amount": -2}],
 "chars": [{"id": 34, "x": 0, "y": 0, "width": 2, "height": 1, "xoffset": -1, "yoffset": 2, "xadvance": 3},
           {"id": -1, "x": 0, "y": 0, "width": 0, "height": 0, "xadvance": 3}]}
END
    kiln tim clean.fnt -o clean.tim
    { printf 'info face=%08000000d unicode=1\n' 0 | tr 0 a && cat clean.fnt; } >long.fnt
    for source in odd.fnt long.fnt binary.fnt data.json; do
        kiln tim $source -o a.tim
        cmp a.kfn clean.kfn
    done
    truncate -s -3 binary.fnt
    refuses "is cut short" kiln tim binary.fnt -o a.tim
}

@test "a BMFont in a code page gets Unicode's codes" {
    picture a.png red
    while read -r info ids wanted; do
        printf 'info %s\ncommon lineHeight=1\npage id=0 file=a.png\n' "${info/,/ }" >a.fnt
        for id in ${ids//,/ }; do echo "char id=$id x=0 y=0 width=1 height=1 xadvance=1"; done >>a.fnt
        kiln tim a.fnt -o a.tim
        equal "$(codes a.kfn)" "$wanted"
    done <<END
unicode=0,charset="RUSSIAN" 65,192 65 1040
unicode=0,charset="ANSI" 128,233 233 8364
unicode=1,charset="ANSI" 128,233 128 233
unicode=0,charset="RUSSIAN" 192,1040 192 1040
END
}
