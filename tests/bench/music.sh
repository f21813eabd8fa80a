#!/bin/bash
# Music: the 31 songs of OpenMSX on TimGM6mb, against FluidSynth's sound and, if it is on PATH,
# the time of PCSX-Redux's midi2psm.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

songs=("$(package openttd-openmsx)"/usr/share/games/openttd/baseset/openmsx/*.mid)
font=$(package timgm6mb-soundfont)/usr/share/sounds/sf2/TimGM6mb.sf2
peer=$(command -v midi2psm || true)

# likeness_of SONG FONT: compares song.wav with FluidSynth's rendering.
likeness_of() {
    fluidsynth -qni -R0 -C0 -g 0.3 -r 44100 -T raw -O s16 -F theirs.raw "$2" "$1" >/dev/null 2>&1
    tail -c +45 song.wav >ours.raw
    likeness ours.raw theirs.raw
}

# least|most|mean COLUMN: over the songs.
least() { cut -d' ' -f"$1" figures | sort -g | sed -n 1p; }
most() { cut -d' ' -f"$1" figures | sort -g | tail -n 1; }
mean() { awk -v column="$1" '{ sum += $column } END { print sum / NR }' figures; }

heading "Music: each song"
printf '  %-26s %11s %8s %7s %7s %8s %11s %9s\n' song correlation 'bands dB' 'peak dB' cents \
    'kiln ms' 'midi2psm ms' 'preview x'
for song in "${songs[@]}"; do
    kiln seq --quiet --json "$song" --soundfont "$font" -o song.seq >facts.json 2>/dev/null
    kiln check --quiet song.seq song.vab
    cents=$(jq '[.. | .worst_tuning_cents? // empty] | max' facts.json)
    timed 7 kiln seq "$song" --soundfont "$font" -o song.seq
    ours=$CPU memory=$PEAK CPU=0
    [ -z "$peer" ] || timed 7 midi2psm "$song" -s "$font" -o peer.psm -b peer.vab
    theirs=$CPU
    timed 1 kiln export song.seq -o song.wav
    speed=$(calc "$(stat -c %s song.wav) / 176.4 / $CPU")
    alike=$(likeness_of "$song" "$font")
    read -r correlation bands peak <<<"$alike"
    printf '  %-26s %11.3f %8.2f %7.1f %7.1f %8.1f %11.1f %9.0f\n' "$(basename "$song" .mid)" \
        "$correlation" "$bands" "$peak" "$cents" "$ours" "$theirs" "$speed"
    echo "$correlation $bands $peak $cents $ours $(calc "$theirs / $ours") $speed $memory $theirs" >>figures
done

heading "Music"
row "loudness correlation with FluidSynth, mean" "$(mean 1)" ''
row "third-octave difference from FluidSynth, worst song" "$(most 2)" dB '<=' 3
row "third-octave difference from FluidSynth, mean" "$(mean 2)" dB
row "highest peak" "$(most 3)" dB
row "worst tuning" "$(most 4)" cents '<=' 7
row "a song with its bank, mean" "$(mean 5)" ms
row "a song with its bank, peak memory" "$(most 8)" MB
if [ -n "$peer" ]; then
    standing "seq, a song with its bank" "$(mean 5)" "$(most 8)" midi2psm "$(mean 9)"
    row "speed against midi2psm, worst song" "$(least 6)" x '>=' 2
    row "speed against midi2psm, mean" "$(mean 6)" x
fi
row "preview against real time, worst song" "$(least 7)" x '>=' 100
