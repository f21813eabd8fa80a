# Shared by the 64DD's tests and benchmark. ROOT must be set.

# mupen64plus_run CARTRIDGE DISK [FRAME:STEP...]: see n64dd_emulator.c.
mupen64plus_run() {
    # The emulator switches the drive on only if its ROM starts like a real one.
    printf '\x80\x27\x07\x40' >drive.rom
    truncate -s 4M drive.rom
    mkdir -p saves
    # shellcheck disable=SC2086 # a command and its option
    ${WITH_DISPLAY:-} timeout 100 "$ROOT/build/n64dd/n64dd_emulator" "$1" "$2" drive.rom saves/ "${@:3}"
}

# The same, with pictures.
mupen64plus_watch() {
    VIDEO_PLUGIN=${N64_VIDEO_PLUGIN:-/usr/lib/$(gcc -print-multiarch)/mupen64plus/mupen64plus-video-z64.so} \
        WITH_DISPLAY='xvfb-run -a' mupen64plus_run "$@"
}

# busy.d64, for n64dd/busy.c: the small game's art, a full map of 64 tiles, and a stream at
# just the rate that the console makes of 22050 Hz.
busy_disk() {
    cp -r "$ROOT/fixtures/starter/art" .
    convert -seed 1 -size 128x128 plasma: -depth 8 art/tiles.png
    {
        sed -n '1,/<data/p' art/wall.tmx | sed 's/height="15"/height="16"/; s/"4" columns="4"/"64" columns="8"/
            s/bricks.png" width="64" height="16"/tiles.png" width="128" height="128"/'
        seq 960 | awk '{ printf "%s%d", (NR > 1 ? "," : ""), $1 * 37 % 64 + 1 }'
        echo '</data></layer></map>'
    } >art/full.tmx
    ffmpeg -v error -f lavfi -i 'aevalsrc=cos(900*t*t)/2|cos(3000*t)/3:s=22047:d=8' art/long.wav
    sed -i 's/"rules": \[/&{"match": "long.wav", "as": "stream"}, /' art/kiln.json
    kiln build -q art -o busy --target n64dd
    kiln dd -q busy/game.ndd -o busy.d64
}

# peak FFMPEG-INPUT...: in whole dB below full scale.
peak() {
    ffmpeg "$@" -af volumedetect -f null - 2>&1 | sed -n 's/.*max_volume: \([-0-9]*\).*/\1/p'
}

# sounding FFMPEG-INPUT...: its samples, from the first that is not silent.
sounding() {
    ffmpeg -v quiet "$@" -f s16le - | od -An -v -td2 -w4 | sed -n '/[1-9]/,$p'
}
