#!/usr/bin/env bash
# Textures: picture quality against the best of five peers, and speed against pngquant.
# shellcheck source=common.bash
. "$(dirname "$0")/common.bash"

REFERENCE=${KILN_SAMPLES:-/nonexistent}/../peers/textures.tsv
IMAGES=(
    python3-skimage:usr/lib/python3/dist-packages/skimage/data/{astronaut,coffee,chelsea}.png
    neverball-data:usr/share/games/neverball/shot-fwp/{museum,adventure}.png
    foobillardplus-data:usr/share/games/foobillardplus/data/{fire3,graffity1,sphere_map_128x128}.png
    chromium-bsu-data:usr/share/games/chromium-bsu/png/{enemy06,enemy02}.png
)

file_of() {
    echo "$(package "${1%%:*}")/${1#*:}"
}

# gains COLOURS OPTION...: sets MEAN and WORST, in dB over the best peer.
gains() {
    local colours=$1 image ours best
    shift
    for image in "${IMAGES[@]}"; do
        ours=$(kiln tim "$(file_of "$image")" --bpp $((colours == 16 ? 4 : 8)) -o out.tim --json "$@" |
            jq '.outputs[0].psnr')
        best=$(awk -v path="${image#*:}" -v colours="$colours" \
            '$2 == path && $3 == colours { print $7 }' "$REFERENCE")
        calc "$ours - $best"
        echo
    done | sort -g >gains
    WORST=$(head -n 1 gains)
    MEAN=$(awk '{ sum += $1 } END { print sum / NR }' gains)
}

# quality COLOURS TARGET OPTION...
quality() {
    gains "$1" "${@:3}"
    row "$1 colours, ${*:3}: mean" "$MEAN" dB '>=' "$2"
    row "$1 colours, ${*:3}: worst image" "$WORST" dB '>=' -0.1
}

speed() {
    local colours=$1 image file peak=0 log_ours=0 log_theirs=0
    for image in "${IMAGES[@]}"; do
        file=$(file_of "$image")
        versus 3 9 kiln tim "$file" --bpp $((colours == 16 ? 4 : 8)) -o out.tim \
            -- 3 pngquant --nofs --force --output out.png "$colours" "$file"
        peak=$(calc "$PEAK > $peak ? $PEAK : $peak")
        log_ours=$(calc "$log_ours + log($CPU) / ${#IMAGES[@]}")
        log_theirs=$(calc "$log_theirs + log($PEER_CPU) / ${#IMAGES[@]}")
    done
    row "$colours colours: kiln tim" "$(calc "exp($log_ours)")" ms
    row "$colours colours: pngquant --nofs" "$(calc "exp($log_theirs)")" ms
    standing "tim, $colours colours" "$(calc "exp($log_ours)")" "$peak" pngquant "$(calc "exp($log_theirs)")"
    row "$colours colours: times faster" "$(calc "exp($log_theirs - $log_ours)")" x '>=' 10
}

if [ -f "$REFERENCE" ]; then
    heading "Textures: PSNR over the best peer"
    quality 256 0.35 --effort normal
    quality 256 0.5 --effort best
    # One photograph is 451 wide, and its clear padding takes an entry that the peers do not spend.
    quality 16 0 --effort normal --pad-edge
    quality 16 0.1 --effort best --pad-edge
fi

heading "Textures: CPU time of the whole process, as a geometric mean"
speed 16
speed 256

heading "Textures: 4096x4096 against 512x512"
small=$(file_of "${IMAGES[0]}")
convert -size 4096x4096 "tile:$small" -depth 8 -define png:compression-level=1 PNG24:large.png
timed 9 kiln tim "$small" -o out.tim
small_cost=$CPU
timed 3 kiln tim large.png -o out.tim
row "CPU time a pixel, large over small" "$(calc "$CPU / 64 / $small_cost")" x '<=' 1
row "peak memory" "$PEAK" MB '<' 150
