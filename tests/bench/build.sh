#!/usr/bin/env bash
# kiln build on 2,000 textures and sound effects from Debian's games, and on ten times as many.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

TEXTURES=1800
SOUNDS=200

# gather COUNT: copies the first of the files named on standard input into art/PACKAGE/FOLDER/,
# under plain names that make can take.
gather() {
    local file folder number=0
    while read -r file; do
        ((number++ < $1)) || continue
        folder=${file#"$CORPUS"/}
        folder=${folder%/*}
        folder=art/${folder%%/*}/${folder##*/}
        folder=${folder//[^a-z0-9\/]/_}
        [ -d "$folder" ] || mkdir -p "$folder"
        cp "$file" "$folder/$number.${file##*.}"
    done
}

# describe FIND-TEST PACKAGE...: the packages' files, each with what `file` says of it after a '|'.
describe() {
    local name
    for name in "${@:2}"; do
        find "$(package "$name")" -type f -regex "$1" -size -200k -print0 | sort -z | xargs -0 file -F '|'
    done
}

# A PlayStation texture has at most 256 pixels a side.
describe '.*\.png' neverball-data foobillardplus-data chromium-bsu-data pingus-data frozen-bubble-data |
    awk -F '|' '{ split($2, part, /[,x]/); width = part[2] + 0; height = part[3] + 0 }
        width >= 24 && width <= 256 && height >= 24 && height <= 256 { print $1 }' | gather $TEXTURES
describe '.*\.\(wav\|ogg\)' lbreakout2-data pingus-data chromium-bsu-data sound-icons \
    foobillardplus-data frozen-bubble-data lmms-common |
    awk -F '|' '/Microsoft PCM|Vorbis audio/ { print $1 }' | gather $SOUNDS
heading "kiln build: $(find art -name '*.png' | wc -l) textures and $(find art -type f -not -name '*.png' | wc -l) sounds"

# clean_build FOLDER THREADS RUNS
clean_build() {
    local run
    for ((run = 0; run < $3; run++)); do
        rm -rf out
        timed 1 kiln build -q "$1" -o out -j "$2"
        echo "$WALL $CPU $PEAK"
    done | sort -n | head -n 1
}

read -r one_wall one_cpu one_peak < <(clean_build art 1 3)
read -r two_wall _ < <(clean_build art 2 3)
row "clean build, one core" "$one_cpu" "ms CPU"
row "two cores against one" "$(calc "$one_wall / $two_wall")" x '>=' 1.8

# Wine's server and its calls to Linux are part of the cost, so this is wall-clock time.
wine_programs=$ROOT/build/wine/bin
"$wine_programs/in-wine" wineserver -p60 </dev/null >/dev/null 2>&1 || true # it may be running
"$wine_programs/kiln" --version </dev/null >/dev/null 2>&1
read -r wine_wall _ < <(PATH=$wine_programs:$PATH clean_build art 2 3)
row "the Windows programs under Wine, against two cores here" "$(calc "$wine_wall / $two_wall")" x '<=' 2
rm -rf out

kiln build -q art -o out 2>/dev/null
timed 21 find art out -newer out/assets.h
find_wall=$WALL
timed 21 kiln build -q art -o out
null_wall=$WALL
row "nothing to do" "$null_wall" ms
row "  against find -newer" "$(calc "$null_wall / $find_wall")" x '<=' 3

changed=$(find art -name '*.png' -size +30k | sort | sed -n 1p)
cp "$changed" first.png
convert first.png -flip second.png
for round in 1 2 3 4 5 6 7 8 9; do
    cp "$([ $((round % 2)) = 1 ] && echo second.png || echo first.png)" "$changed"
    timed 1 kiln build -q art -o out
    echo "$WALL"
done | sort -n | sed -n 5p >changed.ms
timed 9 kiln tim -q first.png -o first.tim
row "one changed texture" "$(<changed.ms)" ms
row "  against nothing to do plus kiln tim" "$(calc "$(<changed.ms) / ($null_wall + $WALL)")" x '<=' 1.5

if command -v psxavenc >/dev/null; then
    mkdir peer
    cp -rl art peer
    find art -type f >peer/sources
    # shellcheck disable=SC2016 # make's variables
    printf '%s\n' 'all: $(addsuffix .out,$(file <sources))' \
        '%.png.out: %.png ; @pngquant --nofs -o $@ 256 $<' \
        '%.out: % ; @psxavenc -q -t vag $< $@' >peer/Makefile
    timed 1 make -s -C peer
    standing "build, 2,000 assets" "$one_cpu" "$one_peak" "pngquant and psxavenc" "$CPU"
    row "a Makefile of pngquant and psxavenc" "$CPU" "ms CPU"
    row "  against the clean build" "$(calc "$CPU / $one_cpu")" x '>=' 10
fi

# The small input is the released game's 29 assets.
for target in ps1 ps2 n64dd gp2x; do
    for size in small large; do
        rm -rf each
        timed 1 kiln build -q "$([ $size = small ] && echo "$ROOT/fixtures/version1/game/art" || echo art)" \
            -o each --target $target --no-disc 2>/dev/null
        row "--target $target, $size" "$CPU" "ms CPU"
        row "  peak memory" "$PEAK" MB
    done
done

# On every file of the large build at once, and on one of them.
kiln build -q art -o out 2>/dev/null
mapfile -t files < <(find out -name '*.tim' -o -name '*.vag' | sort)
for tool in info check; do
    timed 5 kiln $tool "${files[@]}"
    row "kiln $tool, ${#files[@]} files" "$CPU" "ms CPU"
    row "  peak memory" "$PEAK" MB
    timed 21 kiln $tool first.tim
    row "kiln $tool, one file" "$CPU" "ms CPU"
done
timed 21 kiln export first.tim -o exported.png
row "kiln export, one texture" "$CPU" "ms CPU"

mkdir objs pngs
convert -size 16x16 -seed 1 plasma:fractal -depth 8 PNG24:small.png
for number in {1..300}; do
    printf 'v 0 0 0\nv %d 0 0\nv 0 1 0\nf 1 2 3\n' $((number % 50 + 1)) >"objs/$number.obj"
    cp small.png "pngs/$number.png"
done
read -r _ objs_cpu _ < <(clean_build objs 1 5)
read -r _ pngs_cpu _ < <(clean_build pngs 1 5)
row "300 one-triangle OBJs, against 300 small PNGs" "$(calc "$objs_cpu / $pngs_cpu")" x '<=' 4

mkdir ten
for copy in 0 1 2 3 4 5 6 7 8 9; do cp -rl art "ten/$copy"; done
read -r _ ten_cpu ten_peak < <(clean_build ten 2 1)
row "ten times as many, against the clean build" "$(calc "$ten_cpu / $one_cpu")" x '<=' 12
row "  peak memory" "$ten_peak" MB '<=' 500
timed 5 kiln build -q ten -o out
row "  nothing to do" "$WALL" ms
timed 1 kiln build -q ten -o out --report
row "  its report" "$CPU" "ms CPU"
row "  against the clean build" "$(calc "$CPU / $ten_cpu")" x '<=' 0.5
row "  size" "$(calc "$(wc -c <out/report.html) / 1000000")" MB '<=' 30
