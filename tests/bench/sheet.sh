#!/usr/bin/env bash
# Sprite sheets, fonts and maps: many palettes against one, and each kind of source, small and large.
# shellcheck source=common.bash
. "$(dirname "$0")/common.bash"

SCIKIT=$(package python3-skimage)/usr/lib/python3/dist-packages/skimage/data
NEVERBALL=$(package neverball-data)/usr/share/games/neverball
BILLIARDS=$(package foobillardplus-data)/usr/share/games/foobillardplus/data
TUNED=("$SCIKIT"/{astronaut,coffee,chelsea}.png "$NEVERBALL"/shot-fwp/{museum,adventure}.png
    "$BILLIARDS"/{fire3,graffity1,sphere_map_128x128}.png
    "$(package chromium-bsu-data)"/usr/share/games/chromium-bsu/png/{enemy06,enemy02}.png)
mapfile -t OTHERS < <(find "$SCIKIT"/{rocket.jpg,retina.jpg,ihc.png,hubble_deep_field.jpg,motorcycle_left.png}
    find "$NEVERBALL"/shot-{easy,hard} -name '*.[jp][pn]g' | sort | awk 'NR % 7 == 0' | head -n 5)

# map_of IMAGE SIDE CELLS: SIDE cells each way, of 16 pixels.
map_of() {
    echo "<map width='$2' height='$2' tilewidth='16' tileheight='16'><tileset firstgid='1'>
        <image source='$1'/></tileset><layer><data encoding='csv'>$3</data></layer></map>"
}

psnr() {
    kiln tim "$@" --bpp 4 -o out.tim --json --quiet | jq '.outputs[0].psnr'
}

model_psnr() {
    kiln tmd model.obj --bpp 4 --palettes "$1" -o model/a.tmd --json --quiet | jq '[.outputs[].psnr] | max'
}

mean() {
    awk -v column="$1" '{ sum += $column } END { print sum / NR }' figures
}

# many_palettes TITLE IMAGE...
many_palettes() {
    heading "Pictures of 256x256 at 4 bits, 16 palettes over one: $1"
    for image in "${@:2}"; do
        convert -quiet "$image" -resize '256x256!' -channel A -threshold 50% -depth 8 PNG32:a.png
        versus 2 5 kiln tim map.tmx --bpp 4 -o out.tim -- 5 kiln tim map.tmx --bpp 4 --palettes 1 -o out.tim
        echo "$(calc "$(psnr map.tmx) - $(psnr map.tmx --palettes 1)")" "$(calc "log($CPU / $PEER_CPU)")" \
            "$(calc "$(psnr sheet.json) - $(psnr sheet.json --palettes 1)")" \
            "$(calc "$(model_psnr 16) - $(model_psnr 1)")"
    done >figures
    row "as a map of 16x16 tiles: mean gain" "$(mean 1)" dB '>=' 3.5
    row "as a map: least gain" "$(sort -g figures | awk 'NR == 1 { print $1 }')" dB
    row "as a map: time over one palette's" "$(calc "exp($(mean 2))")" x '<=' 5
    row "as a sheet of 16 frames: mean gain" "$(mean 3)" dB '>' 0
    row "on a model of 64 squares: mean gain" "$(mean 4)" dB '>' 0
}

map_of a.png 16 "$(seq -s, 256)" >map.tmx
jq -n '{frames: [range(16) | {frame: {x: (. % 4 * 64), y: ((. / 4 | floor) * 64), w: 64, h: 64}}],
    meta: {image: "a.png"}}' >sheet.json
printf 'newmtl m\nmap_Kd a.png\n' >model.mtl
awk 'BEGIN { print "mtllib model.mtl\nusemtl m"; for (i = 0; i < 256; i++) {
    x = int(i / 4) % 8 + (i % 4 == 1 || i % 4 == 2); y = int(i / 32) + (i % 4 > 1)
    print "v", x, y, 0; print "vt", x / 8, y / 8; if (i % 4 == 3) print "f -4/-4 -3/-3 -2/-2 -1/-1" } }' >model.obj
many_palettes "the textures' ten" "${TUNED[@]}"
many_palettes "ten others" "${OTHERS[@]}"

# cost LABEL COMMAND...
cost() {
    timed 3 "${@:2}"
    row "$1" "$CPU" ms
}

heading "Aseprite files against their exported sheets"
for frames in 8 512; do
    sprite_file $frames >sprite.aseprite
    kiln bitmap sprite.aseprite --format rgba32 -o whole.kbm
    kiln export whole.ksp -o exported.png
    jq -n "{frames: [range($frames) | {frame: {x: (. % 16 * 64), y: ((. / 16 | floor) * 64), w: 64, h: 64}}]}" >exported.json
    versus 5 5 kiln tim sprite.aseprite -o out.tim -- 5 kiln tim exported.json -o out.tim
    row "$frames frames of 64x64 in two layers" "$CPU" ms
    row "$frames frames: over the exported sheet's time" "$(calc "$CPU / $PEER_CPU")" x '<=' 1
done

heading "Fonts"
LATO=/usr/share/fonts/truetype/lato/Lato-Regular.ttf
cost "TrueType, ASCII at 16 pixels" kiln tim $LATO -o out.tim
for ((code = 0xA1; code < 0x500; code++)); do printf '%b\0\0' "$(printf '\\x%02x' $((code % 256)) $((code / 256)))"; done |
    iconv -f UTF-32LE -t UTF-8 >letters.txt
cost "TrueType, Latin, Greek and Cyrillic at 32 pixels" kiln tim $LATO --font-size 32 --characters-from letters.txt -o out.tim
cost "OpenType, ASCII at 16 pixels" kiln tim /usr/share/fonts/opentype/inter/Inter-Regular.otf -o out.tim
for count in 100 10000; do
    awk -v count=$count 'BEGIN { print "common lineHeight=9\npage id=0 file=a.png"; for (i = 0; i < count; i++)
        print "char id=" i, "x=" i % 240, "y=" int(i / 240), "width=8 height=8 xadvance=8" }' >font.fnt
    cost "BMFont, $count glyphs" kiln tim font.fnt -o out.tim
done

heading "Maps, with an object to every 16 cells"
for side in 40 400; do
    cells=$(awk -v count=$((side * side)) 'BEGIN { srand(1); for (i = 1; i < count; i++) printf "%d,", rand() * 256; print 1 }')
    objects=$(seq $((side * side / 16)))
    map_of a.png $side "$cells" | sed '$s|</map>|<objectgroup>|' >big.tmx
    awk '{ print "<object x=\"" $1 "\" y=\"9\"/>" } END { print "</objectgroup></map>" }' <<<"$objects" >>big.tmx
    echo "{\"width\": $side, \"height\": $side, \"tilewidth\": 16, \"tileheight\": 16, \"tilesets\": [{\"firstgid\": 1,
        \"image\": \"a.png\"}], \"layers\": [{\"data\": [$cells]}, {\"type\": \"objectgroup\",
        \"objects\": $(jq -sc 'map({x: ., y: 9})' <<<"$objects")}]}" >big.tmj
    cost "${side}x$side as TMX" kiln tim big.tmx -o big.tim
    cost "${side}x$side as JSON" kiln tim big.tmj -o big.tim
done
timed 3 kiln export big.kmp -o big.png
row "400x400 exported to PNG" "$CPU" ms '<=' 900
