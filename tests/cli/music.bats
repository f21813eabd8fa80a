load ../support/common

FONT=$ROOT/build/music/band.sf2
BAND=$ROOT/build/music/band.mid

# midi FILE EVENT...: one track, in midicsv's words. At the default tempo a tick is one frame.
midi() {
    local file=$1
    shift
    local last=${*: -1}
    mkdir -p "$(dirname "$file")"
    { echo '0, 0, Header, 0, 1, 30'; printf '1, %s\n' '0, Start_track' "$@" "${last%%,*}, End_track"
      echo '0, 0, End_of_file'; } | csvmidi >"$file"
}

# tune FILE PROGRAM: one note.
tune() {
    midi "$1" "0, Program_c, 0, $2" '0, Note_on_c, 0, 60, 100' '30, Note_off_c, 0, 60, 0'
}

# events SEQ [OPTION...]: what midicsv reads in its export.
events() {
    kiln export "$@" -o back.mid
    midicsv back.mid
}

# lateness MIDI SEQ RATE
lateness() {
    awk -v rate="$3" -f "$ROOT/tests/music/lateness.awk" <(midicsv "$1" | sort -st, -k2,2n) <(events "$2")
}

@test "midicsv reads the export, which holds only events that libsnd survives" {
    midi in.mid '0, Text_t, "hello"' '0, Control_c, 0, 0, 1' '0, Program_c, 0, 40' \
        '0, Control_c, 0, 11, 64' '0, Control_c, 0, 64, 127' '0, Note_on_c, 0, 60, 99' \
        '5, Channel_aftertouch_c, 0, 9' '10, Note_off_c, 0, 60, 0' '30, Control_c, 0, 64, 0'
    kiln seq in.mid -o out.seq
    kiln check --strict out.seq
    [ ! -e out.vab ]
    equal "$(events out.seq | grep -E 'Header|Tempo|_c')" "0, 0, Header, 0, 1, 120
1, 0, Tempo, 500000
1, 1, Program_c, 0, 40
1, 1, Control_c, 0, 7, 50
1, 1, Control_c, 0, 10, 64
1, 1, Note_on_c, 0, 60, 99
1, 121, Note_on_c, 0, 60, 0"
    equal "$(fact out.seq '[.seconds, .notes, .programs]')" '[0.5,1,[40]]'
}

@test "an export ends the notes of every channel that shares a program" {
    midi in.mid '0, Note_on_c, 0, 60, 99' '0, Note_on_c, 1, 60, 99' '9, Note_off_c, 0, 60, 0' \
        '9, Note_off_c, 1, 60, 0'
    run kiln seq in.mid -o out.seq
    contains "$output" "channels 1 and 2 play program 0 at once"
    equal "$(events out.seq | grep -c 'Note_on_c, ., 60, 0$')" 2
}

@test "notes start on their frames for NTSC and PAL, at a tempo that libsnd would round" {
    midi in.mid '0, Tempo, 493000' '0, Note_on_c, 0, 60, 99' '9000, Tempo, 333777' \
        '9001, Note_on_c, 0, 62, 99' '30007, Note_on_c, 0, 64, 99' '30020, Control_c, 0, 123, 0'
    kiln seq in.mid -o ntsc.seq
    kiln seq in.mid --pal -o pal.seq
    [[ $(lateness in.mid ntsc.seq 59.826) == 0.* ]]
    [[ $(lateness in.mid pal.seq 49.761) == 0.* ]]
}

@test "a loop survives the way to MIDI and back" {
    midi in.mid '0, Note_on_c, 0, 60, 99' '120, Note_off_c, 0, 60, 0'
    kiln seq in.mid --loop 0.5:1.5 -o out.seq
    contains "$(events out.seq)" 'Marker_t, "loopStart"'
    kiln seq back.mid -o again.seq
    equal "$(fact again.seq '[.loop_start_seconds, .seconds]')" '[0.5,1.51]'
    kiln seq back.mid --loop none -o again.seq
    equal "$(fact again.seq .loops)" false
    refuses "its loop starts at 9.00 s and ends at 2.00 s" kiln seq in.mid --loop 9 -o out.seq
}

@test "a SoundFont gives a bank, a dependency and a preview that FFmpeg reads" {
    kiln seq "$BAND" --soundfont "$FONT" -o 'my sóng.seq' --depfile song.d
    kiln check --strict 'my sóng.seq' 'my sóng.vab'
    contains "$(cat song.d)" band.sf2
    kiln export 'my sóng.seq' -o song.wav
    run ffmpeg -i song.wav -af volumedetect -f null -
    contains "$output" "44100 Hz, stereo"
    [[ $output =~ max_volume:\ -[0-9]\.[0-9]\ dB ]]
    rm ./*.vab
    refuses "name one with --with" kiln export 'my sóng.seq' -o song.wav
}

@test "several songs share a bank, in a folder or a SEP" {
    tune a.mid 0
    tune b.MID 40
    kiln seq a.mid b.MID --soundfont "$FONT" -o out
    kiln seq a.mid b.MID --soundfont "$FONT" -o all.sep
    kiln check --strict out/{a.seq,b.seq,bank.vab} all.sep
    cmp out/bank.vab all.vab
    kiln export all.sep --index 1 -o b.seq
    cmp b.seq out/b.seq
    refuses "has no song 2" kiln export all.sep --index 2 -o c.mid
    run -2 kiln seq a.mid b.MID -o one.seq
}

@test "a song with no notes is converted with a warning" {
    midi rest.mid '30, Program_c, 0, 1'
    run -0 kiln seq rest.mid -o rest.seq
    contains "$output" "warning: has no notes"
}

@test "bad input leaves the old outputs" {
    echo old | tee out.seq >out.vab
    head -c 40 "$BAND" >short.mid
    head -c 999 "$FONT" >short.sf2
    truncate -s 17M huge.mid
    refuses "short.mid: error: track 1 is cut short" kiln seq short.mid -o out.seq
    refuses "the limit for a MIDI file is 16.0 MiB" kiln seq huge.mid -o out.seq
    refuses "is not a MIDI file" kiln seq "$FONT" -o out.seq
    refuses "short.sf2: error: its smpl chunk is cut short" \
        kiln seq "$BAND" --soundfont short.sf2 -o out.seq
    equal "$(cat out.seq out.vab)" $'old\nold'
}

@test "a build gives songs their own banks or a shared one, and follows the SoundFont" {
    tune art/solo.mid 0
    tune art/cave/a.mid 0
    tune art/cave/b.mid 40
    cp "$FONT" art/gm.sf2
    echo '{"rules": [{"match": "**/*.mid", "soundfont": "gm.sf2"}, {"match": "cave", "share": "cave"}]}' \
        >art/kiln.json
    kiln build art -o out
    kiln seq art/solo.mid --soundfont "$FONT" -o own/solo.seq
    kiln seq art/cave/*.mid --soundfont "$FONT" -o own/cave --bank own/cave.vab
    for file in solo.seq solo.vab cave/a.seq cave/b.seq cave.vab; do
        cmp "own/$file" "out/$file"
    done
    truncate -s 999 art/gm.sf2
    run -1 kiln build art -o out
    contains "$output" "smpl chunk is cut short"
}

@test "other people's MIDI files convert" {
    need_samples
    kiln seq -q "$KILN_SAMPLES"/midi/*.mid -o out
    kiln check --strict out/*.seq
}
