# awk -v rate=59.826 -f lateness.awk SOURCE.csv PLAYED.csv
# Both are from midicsv: a song, sorted by time, and its SEQ exported as MIDI. This plays the second
# with libsnd's arithmetic, at the real rate, and prints how many frames the worst note of the first is from the
# nearest start of its key on its channel: 9 if there is none close by.
BEGIN { FS = ", " }
FNR == 1 { played = NR > 1; tick = seconds = 0; tempo = 500000 }
$3 == "Header" { division = $6 }

!played {
    seconds += ($2 - tick) * tempo / 1e6 / (division ? division : 1)
    tick = $2
    if ($3 == "Tempo") tempo = $4
    if ($3 == "Note_on_c" && $6 > 0) { voice[++notes] = $4 " " $5; due[notes] = seconds * rate }
    next
}

# Whole beats a minute, and then whole tenths of a tick in a frame.
$3 == "Tempo" {
    beats = step ? int(6e7 / $4) : int(6e7 / $4 + 0.5)
    nominal = int(rate + 0.5)
    step = int(division * beats * 10 / (nominal * 60) + 0.5) * nominal / rate
}
$1 == 1 && step {
    wait += ($2 - tick) * 10
    while ($2 > tick && (wait > step || wait == step && busy)) { wait -= step; frame++; busy = 0 }
    tick = $2
    busy = 1
    if ($3 == "Note_on_c" && $6 > 0) started[$4 " " $5, frame + 0] = 1
}

END {
    for (note = 1; note <= notes; note++) {
        least = 9
        for (frame = int(due[note]) - 2; frame <= due[note] + 3; frame++) {
            gap = frame > due[note] ? frame - due[note] : due[note] - frame
            if ((voice[note], frame) in started && gap < least) least = gap
        }
        if (least > worst) worst = least
    }
    printf "%.2f\n", notes ? worst : 9
}
