#!/usr/bin/env bats
# The film player, in Beetle PSX.

load ../support/common
load ps1
load ps1_film

# film_of SECONDS FPS [OPTION...]
film_of() {
    mkdir -p disc
    counting_film "$1" "$2"
    kiln str count.y4m --audio count.wav --fps "$2" -o disc/FILM.STR --effort fast "${@:3}"
}

# in_vram IMAGE X Y: vram.bin holds it there, in 15 bits and with the mask bit set.
in_vram() {
    local size
    size=$(identify -format %wx%h "$1")
    cmp <(convert "$1" -depth 8 rgb:- | od -An -v -tu1 -w3 | awk '
            function five(c) { return c > 251 ? 31 : int((c + 4) / 8) }
            { print 32768 + five($1) + 32 * five($2) + 1024 * five($3) }') \
        <(convert -size 1024x512 -depth 16 gray:vram.bin -crop "$size+$2+$3" gray:- | od -An -v -tu2 -w2 | tr -d ' ')
}

@test "30 frames a second show one after another, in step with the sound, as we decode them" {
    film_of 1.2 30 --bs-version 3
    equal "$(play_film C watch log record heard.raw until frame vram vram.bin | xargs)" \
        "playing frame 36 dropped 0 skipped 0 overwritten 480x480 done"
    read -r seen wrong longest first last < <(follow_film log heard.raw 30)
    echo "held for up to $longest vblanks; $first and $last ms behind"
    equal "$seen $wrong" "36 0"
    ((longest <= 3 && first > -33 && first < 33 && last > -33 && last < 33))

    for buffer in 0 1; do
        kiln export disc/FILM.STR --index $((34 + buffer)) -o wanted.png
        convert -size 2048x512 -depth 8 gray:vram.bin -crop "960x240+0+$((240 * buffer))" gray:- |
            cmp - <(convert wanted.png -depth 8 rgb:-)
    done
}

@test "at single speed in 15 bits it keeps to the game's buffers, and Start skips it" {
    film_of 2 10 --speed 1 --size 160x112
    run play_film F until playing until-lit run 30 picture seen.ppm hold start until frame vram vram.bin
    [[ $output =~ frame\ [5-7]\ dropped\ 0\ skipped\ 1\ overwritten\ 0x0 ]]
    equal "$(convert seen.ppm -bordercolor black -border 1 -format %@ info:)" 160x112+81+65
    equal "$(convert -size 1024x512 -depth 16 gray:vram.bin -threshold 0 -bordercolor black -border 1 -format %@ info:)" 160x224+81+1
}

@test "a game steps a film of any size into a texture, and loads a still" {
    film_of 0.4 15 --size 100x70
    equal "$(play_film M until frame vram vram.bin | xargs)" "playing frame 6 dropped 0 skipped 0 overwritten 0x0 done"
    kiln export disc/FILM.STR --index 5 -o last.png
    in_vram last.png 410 200

    kiln str count.y4m -o disc/STILL.BS -q
    equal "$(play_film S until frame vram vram.bin | tail -n 1)" "done"
    kiln export disc/STILL.BS -o still.png
    in_vram still.png 410 200
}

@test "it goes on after sectors that are missing or damaged, on a PAL screen too" {
    film_of 1 30 --size 160x112
    spoil() { dd if="$1" of=disc/FILM.STR bs=1 seek="$2" count="$3" conv=notrunc status=none; }
    spoil /dev/zero $((20 * 2336 + 8)) 32
    spoil /dev/zero $((44 * 2336 + 100)) 100
    spoil count.y4m $((70 * 2336 + 12)) 20
    printf P >disc/HOW.TXT
    make_disc film --ignore str-pieces --ignore bs-bits --ignore str-header
    equal "$(emulate test.cue until "done" | xargs)" "playing frame 30 dropped 3 skipped 0 overwritten 480x224 done"
}

@test "a film waits while the lid is open" {
    film_of 1.6 15 --size 160x112
    run play_film F until playing until-lit run 10 lid open run 40 lid shut until "done"
    [[ $output =~ frame\ 24\ dropped\ [0-2]\ skipped ]]
}
