#!/bin/bash
# Large SoundFonts: each channel of the OpenMSX songs, and each General MIDI program, played alone
# beside FluidSynth. A whole mix would hide a part that is missing.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

songs=("$(package openttd-openmsx)"/usr/share/games/openttd/baseset/openmsx/*.mid)
fluid=$(package fluid-soundfont-gm)/usr/share/sounds/sf2/FluidR3_GM.sf2
musescore=$(package musescore-general-soundfont)/usr/share/sounds/sf3/MuseScore_General_Full.sf3

# reference NAME FONT RATE SONG...: prints the file of FluidSynth's levels. Rendering the songs takes
# minutes, so it is kept with the corpus.
reference() {
    local levels=$CORPUS/$1.levels
    if [ ! -f "$levels" ]; then
        parts solos "${@:4}" >solos.mid
        fluidsynth -qni -R0 -C0 -g 1 -r "$3" -T raw -O float -F - "$2" solos.mid 2>/dev/null |
            parts levels "$3" >"$levels.new"
        mv "$levels.new" "$levels"
    fi
    echo "$levels"
}

# convert FONT SONG...: each with a bank of its own, as N.seq, N.vab, N.gain and N.messages.
convert() {
    local song number=0
    for song in "${@:2}"; do
        kiln seq --json "$song" --soundfont "$1" -o $number.seq 2>$number.messages |
            jq '.. | .gain_db? // empty' >$number.gain
        number=$((number + 1))
    done
}

# channels NAME FONT
channels() {
    local levels song channel audible missing over=0 unwarned=0
    levels=$(reference "openmsx-$1" "$2" 24000 "${songs[@]}")
    convert "$2" "${songs[@]}"
    parts silence "$levels" "${songs[@]}" >silence.txt
    heading "Music: channels of OpenMSX on $1 that are over 20 dB below FluidSynth's"
    while read -r song channel audible missing; do
        over=$((over + 1))
        grep -Eq "warning: .*channels?( [0-9]+,?| and)* $channel\b.* too quiet" "$song.messages" || unwarned=$((unwarned + 1))
        row "$(basename "${songs[song]}" .mid), channel $channel" "$(calc "100 * $missing / $audible")" %
    done < <(awk '$3 > 0 && $4 >= 0.03 * $3' silence.txt)
    row "of all audible time" "$(awk '{ all += $3; low += $4 } END { print 100 * low / all }' silence.txt)" %
    row "channels in all" "$(wc -l <silence.txt)" ''
    row "those that are so for 3% of their time" $over ''
    row "those of which the build did not warn" $unwarned '' '==' 0
    timed 3 kiln seq "${songs[0]}" --soundfont "$2" -o song.seq
    row "a song with its bank" "$CPU" ms
    row "a song with its bank, peak memory" "$PEAK" MB
}

# Middle C for a second, at velocities 30 and 120.
programs() {
    local program files=() levels
    for program in {0..127}; do
        printf '%s\n' '0, 0, Header, 0, 1, 100' '1, 0, Start_track' "1, 0, Program_c, 0, $program" \
            '1, 0, Note_on_c, 0, 60, 30' '1, 200, Note_off_c, 0, 60, 0' '1, 600, Note_on_c, 0, 60, 120' \
            '1, 800, Note_off_c, 0, 60, 0' '1, 800, End_track' '0, 0, End_of_file' | csvmidi >"$program.mid"
        files+=("$program.mid")
    done
    levels=$(reference "programs-$1" "$2" 44100 "${files[@]}")
    convert "$2" "${files[@]}"
    parts notes "$levels" "${files[@]}" >notes.txt
    heading "Music: the 128 programs of $1 at velocities 30 and 120, against FluidSynth"
    row "worst difference in level" "$(awk '{ print $3 < 0 ? -$3 : $3 }' notes.txt | sort -g | tail -n 1)" dB '<=' 3
    row "mean difference in level" "$(awk '{ sum += $3 < 0 ? -$3 : $3 } END { print sum / NR }' notes.txt)" dB
    row "the most that one is too bright" "$(cut -d ' ' -f 4 notes.txt | sort -g | tail -n 1)" octaves '<=' 1
}

programs MuseScore "$musescore"
channels FluidR3 "$fluid"
channels MuseScore "$musescore"
