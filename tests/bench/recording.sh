#!/usr/bin/env bash
# Sound: what Beetle PSX plays of our VAGs and of psxavenc's, against the source.
# shellcheck source=common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=../target/ps1.bash
. "$ROOT/tests/target/ps1.bash"

command -v psxavenc >/dev/null || exit 0

heading "Sound: SNR over psxavenc's, recorded from the emulator"
mkdir disc
for file in alsa-utils:usr/share/sounds/alsa/Side_Left.wav lbreakout2-data:usr/share/games/lbreakout2/sounds/damn.wav; do
    for rate_and_floor in 44100:4 22050:4 11025:3; do
        rate=${rate_and_floor%:*}
        ffmpeg -v error -y -i "$(package "${file%%:*}")/${file#*:}" -t 1 -ac 1 -ar "$rate" -c:a pcm_s16le source.wav
        kiln vag -q source.wav -o disc/OURS.VAG
        psxavenc -q -t vag -f "$rate" -n source.wav disc/PEER.VAG
        make_disc listen
        emulate test.cue until OURS record ours.raw until PEER record peer.raw until "done" run 2 >/dev/null
        row "${file##*/} at $rate Hz" "$(calc "$(hear recording source.wav ours.raw) - $(hear recording source.wav peer.raw)")" \
            dB '>=' "${rate_and_floor#*:}"
    done
done
