#!/usr/bin/env bats
# The small game of `kiln init --target`, built as a user builds it, on all four consoles. For its
# first five seconds it stands still and plays its song.

load ../support/common
load hearing
load n64dd
load ps1

# start_game TARGET. The extra file must link, though it is never run.
start_game() {
    kiln init --target "$1" .
    cp "$ROOT/tests/target/ordinary_c.c" .
    echo 'void test_output(void) {} void test_exit(void) {}' >unused.c
    sed -i 's/^int main(void) {/void test_ordinary_c(void);\n&if (!*(volatile char *)"1") test_ordinary_c();/' main.c
    run --separate-stderr make -s KILN_HOME="$ROOT"
    # shellcheck disable=SC2154 # bats sets it
    equal "$status $stderr" "0 "
}

# The first frame, put together from the source art by ImageMagick alone.
wanted_picture() {
    local pieces
    read -r -a pieces < <(
        {
            echo hills.png 256 72 0 0 0 128 && echo hills.png 256 72 0 0 256 128
            grep '^[0-9]' art/wall.tmx | awk -F , '{ for (i = 1; i <= 20; i++) if ($i)
                print "bricks.png 16 16", 16 * ($i % 16 - 1), 0, 16 * i - 16, 16 * NR - 16,
                    ($i > 16 ? "-flop" : "") }'
            echo flame.png 32 48 0 0 121 96 && echo flame.png 32 48 0 0 258 80
            echo pot.png 16 16 0 0 32 176
            awk -F '"' -v text="$(printf 'CATCH THE FIRE' | od -An -tu1)" '
                /<char / { glyph[$2] = $8 " " $10 " " $4 " " $6; advance[$2] = $16 }
                END { x = 24; count = split(text, codes, " ")
                    for (i = 1; i <= count; x += advance[codes[i++]])
                        if (codes[i] != 32) print "font.png", glyph[codes[i]], x, 24 }' art/font.fnt
        } | awk '{ printf "( art/%s -crop %dx%d+%d+%d +repage %s ) -geometry +%d+%d -composite ",
            $1, $2, $3, $4, $5, $8, $6, $7 } END { print "" }'
    )
    convert -size 320x240 xc:'#293163' "${pieces[@]}" wanted.png
}

# looks_right PICTURE: no pixel is further off than five bits and a palette make it.
looks_right() {
    wanted_picture
    compare -metric AE -fuzz 5% "$1" wanted.png null:
}

# sounds_right RECORDING RATE [GAIN]: it rises and falls in each band as the song does, and is as loud.
sounds_right() {
    local trimmed=(-af silenceremove=start_periods=1 -t 4.5 -ar 44100 -f s16le)
    kiln export build/music/theme.seq --with build/music/instruments.vab -o theme.wav
    ffmpeg -v error -i theme.wav "${trimmed[@]}" exported.raw
    ffmpeg -v error -f s16le -ar "$2" -ac 2 -i "$1" "${trimmed[@]}" trimmed.raw
    for band in lowpass=150 bandpass=500:width_type=o:w=1 highpass=3000; do
        percent=$(agreement <(loudness trimmed.raw $band 735) <(loudness exported.raw $band 735))
        echo "$band: $percent%"
        [ "$percent" -ge 90 ]
    done
    paste <(loudness trimmed.raw anull 176400) <(loudness exported.raw anull 176400) |
        awk -v gain="${3:-1}" 'NR == 1 { print "gain:", $1 / $2; exit (($1 / $2 / gain - 1) ^ 2 > 0.01) }'
}

@test "on the PlayStation, in Beetle" {
    start_game ps1
    emulate build/game.cue record heard.raw until-lit run 10 picture first.ppm run 275
    looks_right first.ppm
    sounds_right heard.raw 44100 0.75 # Beetle turns everything down by a quarter
}

@test "on the 64DD, in mupen64plus" {
    start_game n64dd
    mupen64plus_watch build/game.z64 build/game.ndd 0:record=heard.raw 30:picture=first.ppm 295:exit
    looks_right first.ppm
    sounds_right heard.raw 22047
}

# Each leaves a frame in first.png.
play_on_gp2x() {
    cp "$ROOT/tests/target/gp2x_console.c" .
    make KILN_HOME="$ROOT" GAME_LDFLAGS=-Wl,--wrap=kiln_gp2x_read,--wrap=kiln_linux_ioctl \
        GP2X_PATHS='-DKILN_GP2X_MEMORY_DEVICE=\"mem\" -DKILN_GP2X_SOUND_DEVICE=\"dsp\" \
        -DKILN_GP2X_MENU_FOLDER=\"menu\"'
    truncate -s $((0xC0010000)) mem
    touch dsp
    cp build/main.kar .
    run -1 qemu-arm -cpu ti925t build/game.gpe # there is no menu to go back to
    dd if=mem of=frame bs=1024 skip=$((0x02C00000 / 1024)) count=150 status=none
    ffmpeg -v error -y -f rawvideo -pix_fmt rgb565le -s 320x240 -i frame first.png
}

play_on_ps2() {
    cp "$ROOT"/tests/target/ps2/{console.c,dmac.c,linux.S} .
    make -f "$ROOT/tests/target/ps2/console.make" -f Makefile KILN_HOME="$ROOT"
    qemu-mipsn32el -cpu R4000 build/game.elf >sent
    "$ROOT/build/ps2/render" <sent | convert - first.png
}

# follows_the_manual TARGET: the whole program in its page draws the hills.
follows_the_manual() {
    sed -n '/^#include "assets.h"/,/^}/p' "$ROOT/man/kiln-$1.3" >main.c
    "play_on_$1"
    convert -size 320x240 xc:'#203060' art/hills.png -geometry +0+128 -composite hills.png
    compare -metric AE -fuzz 5% first.png hills.png null:
}

@test "on the GP2X, under qemu" {
    start_game gp2x
    play_on_gp2x
    looks_right first.png
    sounds_right dsp 22050
    follows_the_manual gp2x
}

@test "on the PS2, under qemu and a model of the GS" {
    start_game ps2
    rm unused.c
    play_on_ps2
    looks_right first.png
    "$ROOT/build/ps2/render" middle <sent | compare -metric AE - first.png null:
    follows_the_manual ps2
}
