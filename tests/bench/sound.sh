#!/usr/bin/env bash
# Sound: quality and speed against psxavenc, loops, and how time and memory grow.
# shellcheck source=common.bash
. "$(dirname "$0")/common.bash"

REFERENCE=${KILN_SAMPLES:-/nonexistent}/../peers/sounds.tsv
# Others of the same kinds, which the encoder was never tuned on.
UNSEEN=(
    alsa-utils:usr/share/sounds/alsa/{Side_Left,Noise}.wav
    lbreakout2-data:usr/share/games/lbreakout2/sounds/{damn,exp}.wav
    chromium-bsu-data:usr/share/games/chromium-bsu/wav/{life_add,music_menu}.wav
    sound-icons:usr/share/sounds/sound-icons/xylofon.wav
    lmms-common:usr/share/lmms/samples/instruments/{flute01,piano01}.ogg
    asc-music:usr/share/games/asc/music/machine_wars.mp3
)
PEER=$(command -v psxavenc || true)

convert_sound() {
    ffmpeg -nostdin -v error -y -i "$1" "${@:2}"
}

# snr_of VAG ARITHMETIC [chip]: against source.wav.
snr_of() {
    kiln export -q "$1" -o heard.wav --arithmetic "$2"
    hear "${3:-snr}" source.wav heard.wav
}

# gains PACKAGE PATH [PEER-DB]: our lead in dB, at normal effort and at best.
gains() {
    local theirs=${3:-} effort
    convert_sound "$(package "$1")/$2" -t 180 -ac 1 -c:a pcm_s16le source.wav
    for effort in normal best; do
        kiln vag -q source.wav -o "$effort.vag" --effort "$effort" --loop none --match stored
    done
    if [ -z "$theirs" ]; then
        psxavenc -q -t vag -f "$(kiln info --json best.vag | jq '.[0].rate')" -n source.wav peer.vag
        theirs=$(snr_of peer.vag pcsx2)
    fi
    echo "$(calc "$(snr_of normal.vag ps1) - $theirs") $(calc "$(snr_of best.vag ps1) - $theirs")"
}

# summarise LABEL COLUMN WORST MEAN: the rows for a column of the file `leads`.
summarise() {
    row "$1: worst file" "$(cut -d ' ' -f "$2" leads | sort -g | head -n 1)" dB '>=' "$3"
    row "$1: mean" "$(awk -v at="$2" '{ sum += $at } END { print sum / NR }' leads)" dB '>=' "$4"
}

quality() {
    heading "Sound: SNR over psxavenc's under its own arithmetic, with --match stored, $1"
    summarise "--effort normal" 1 0.1 0.6
    summarise "--effort best" 2 0.3 0.95
}

# heard_lead PACKAGE:PATH: our lead at the chip's output, in dB, at each of three rates.
heard_lead() {
    local rate theirs
    for rate in 44100 22050 11025; do
        convert_sound "$(package "${1%%:*}")/${1#*:}" -t 4 -ac 1 -ar $rate -c:a pcm_s16le source.wav
        psxavenc -q -t vag -f $rate -n source.wav peer.vag
        kiln vag -q source.wav -o ours.vag --loop none
        theirs=$(snr_of peer.vag pcsx2 chip)
        printf '%s ' "$(calc "$(snr_of ours.vag ps1 chip) - $theirs")"
    done
    echo
}

# as_heard LABEL PACKAGE:PATH...
as_heard() {
    local file
    for file in "${@:2}"; do heard_lead "$file"; done >leads
    heading "Sound: SNR at the chip's output over psxavenc's, $1"
    summarise "44100 Hz" 1 4 8
    summarise "22050 Hz" 2 4 7
    summarise "11025 Hz" 3 3 5
}

# race LABEL PEER-OPTIONS TOOL INPUT [OPTION...]
race() {
    local label=$1 peer_options best target=()
    read -ra peer_options <<<"$2"
    timed 3 kiln "${@:3}" -o out --effort best
    best=$CPU
    versus 5 3 kiln "${@:3}" -o out -- 1 "${PEER:-true}" "${peer_options[@]}" "$4" peer
    row "$label: kiln" "$CPU" ms
    row "$label: peak memory" "$PEAK" MB
    [ -n "$PEER" ] || return 0
    standing "$label, three minutes" "$CPU" "$PEAK" psxavenc "$PEER_CPU"
    row "$label: psxavenc" "$PEER_CPU" ms
    row "$label: times faster" "$(calc "$PEER_CPU / $CPU")" x '>=' 4
    # A change of rate is libsamplerate's, which has no target.
    [ "$label" != VAG ] || target=('<=' 2)
    row "$label: --effort best, over psxavenc's time" "$(calc "$best / $PEER_CPU")" x "${target[@]}"
}

# loop RATE START:END
loop() {
    local figures
    ffmpeg -v error -y -f lavfi -i "aevalsrc=sin(2*PI*440*t)/2:s=$1:d=0.5" sine.wav
    kiln vag -q sine.wav -o loop.vag --loop "$2" 2>/dev/null
    figures=$(hear loop sine.wav "$2" loop.vag)
    figures=${figures#-}
    row "frames $2 at $1 Hz: pitch error" "${figures% *}" cents '<=' 2
    row "frames $2 at $1 Hz: worst block at the seam" "${figures#* }" dB '<=' 3
}

# cost LABEL RUNS KILN-ARGUMENT...
cost() {
    timed "$2" kiln "${@:3}"
    row "$1" "$CPU" ms
    row "$1: peak memory" "$PEAK" MB
}

if [ -f "$REFERENCE" ]; then
    heading "Sound: other people's files"
    row "samples of the console captures that we decode wrongly" \
        "$(hear captures "$KILN_SAMPLES/vag/spu-captures")" samples '==' 0
    failures=0
    for file in "$KILN_SAMPLES"/wav/*.wav; do
        { kiln vag -q "$file" -o out.vag && kiln check -q out.vag; } || failures=$((failures + 1))
    done
    row "WAV files that do not convert" "$failures" files '==' 0

    tail -n +2 "$REFERENCE" | while read -r name path _ _ theirs; do
        gains "$name" "$path" "$theirs"
    done >leads
    quality "on the reference files"
    mapfile -t files < <(awk 'NR > 1 { print $1 ":" $2 }' "$REFERENCE")
    [ -z "$PEER" ] || as_heard "on the reference files" "${files[@]}"
fi
if [ -n "$PEER" ]; then
    for file in "${UNSEEN[@]}"; do
        gains "${file%%:*}" "${file#*:}"
    done >leads
    quality "on ten others"
    as_heard "on ten others" "${UNSEEN[@]}"
fi

heading "Sound: a looped 440 Hz sine on passes 2 and 3, over the same sound encoded straight through"
loop 22050 5001:9481
loop 22400 5001:9481
loop 44100 1000:3205
loop 8800 100:120

heading "Sound: CPU time for three minutes of music at 44100 Hz"
convert_sound "$(package asc-music)/usr/share/games/asc/music/frontiers.mp3" \
    -t 180 -ar 44100 stereo.wav -t 180 -ar 44100 -ac 1 mono.wav -t 0.5 -ar 22050 -ac 1 effect.wav
race "VAG" "-t vag -f 44100" vag mono.wav
race "VAG at 22050 Hz" "-t vag -f 22050" vag mono.wav --rate 22050
race "stereo XA" "-t xa" xa stereo.wav

heading "Sound: small inputs, ten times the size, and kiln build"
cost "VAG of half a second" 21 vag effect.wav -o out
if [ -n "$PEER" ]; then
    versus 3 7 kiln vag effect.wav -o out -- 3 psxavenc -t vag -f 22050 effect.wav peer
    standing "VAG, half a second" "$CPU" "$PEAK" psxavenc "$PEER_CPU"
fi
mkdir art
for number in {10..89}; do cp effect.wav "art/$number.wav"; done
cost "VAB of 8 such effects" 9 vab art/1[0-7].wav -o out.vab
cost "VAB of 80" 9 vab art/*.wav -o out.vab
cost "kiln build of the 80 as VAG files" 1 build art -o built
mkdir music
mv stereo.wav music
echo '{"rules": [{"match": "*.wav", "as": "xa"}]}' >music/kiln.json
cost "kiln build of three minutes as XA" 1 build music -o built-music
ffmpeg -v error -stream_loop 19 -i mono.wav -c copy long.wav
for job in vag "vag --loop 1000 --rate 32000" pcm; do
    read -ra words <<<"$job"
    timed 1 kiln "${words[@]}" long.wav -o out
    row "an hour, $job" "$CPU" ms
    row "an hour, $job: peak memory" "$PEAK" MB '<' 100
done
convert_sound music/stereo.wav -t 90 half.mp3
cat half.mp3 half.mp3 >joined.mp3
cost "VAG of two MP3 files joined, three minutes" 1 vag joined.mp3 -o out.vag
cost "kiln export --heard of that" 1 export out.vag --heard -o out.wav
ffmpeg -v error -y -stream_loop 9 -i music/stereo.wav -c copy long.wav
timed 1 kiln xa long.wav -o out.xa
row "XA of 30 minutes" "$CPU" ms
row "XA of 30 minutes: peak memory" "$PEAK" MB '<' 100
cost "kiln check of that" 1 check out.xa
cost "kiln export of that" 1 export out.xa -o long.wav
