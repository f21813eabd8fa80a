#!/usr/bin/env bats
# The PlayStation runtime, in Beetle PSX. The programs in ps1/ check most things themselves, and
# report only what fails.

load ../support/common
load ps1

# sine HZ SECONDS FILE
sine() {
    ffmpeg -v error -f lavfi -i "aevalsrc=0.5*sin(2*PI*$1*t):s=44100:d=$2" "$3"
}

# word FILE OFFSET: 16 bits, little-endian.
word() {
    od -An -tu2 -j "$2" -N2 "$1" | tr -d ' '
}

# in_vram TIM OFFSET: vram.bin holds the block at OFFSET, and zeros all round it.
in_vram() {
    local x y width height
    read -r x y width height < <(od -An -tu2 -j $(($2 + 4)) -N8 "$1")
    tail -c +$(($2 + 13)) "$1" | head -c $((2 * width * height)) >block.bin
    convert -size "${width}x$height" -depth 16 gray:block.bin -bordercolor black -border 1 gray:wanted.bin
    convert -size 1024x512 -depth 16 gray:vram.bin \
        -crop "$((width + 2))x$((height + 2))+$((x - 1))+$((y - 1))" gray:found.bin
    cmp wanted.bin found.bin
}

# in_sound_ram ADDRESS FILE: and zeros after it.
in_sound_ram() {
    head -c 64 /dev/zero | cat "$2" - >wanted.bin
    cmp -i "$(($1)):0" -n "$(wc -c <wanted.bin)" sound-ram.bin wanted.bin
}

# heard RECORDING SIDE: the frequency and the peak of the left (1) or the right (2), gaps aside.
heard() {
    od -An -v -td2 -w4 "$1" | awk -v side="$2" '
        $side > peak { peak = $side }
        low && $side > 200 { if (last && NR - last < 200) { periods++; span += NR - last } last = NR; low = 0 }
        $side < -200 { low = 1 }
        END { printf "%.0f %d\n", (periods ? periods * 44100 / span : 0), peak }'
}

# sounds RECORDING SIDE HZ LEAST MOST: at that frequency, with a peak in that range.
# Half of full scale comes out at 12288, since Beetle leaves a quarter as headroom.
sounds() {
    local frequency peak
    read -r frequency peak < <(heard "$1" "$2")
    echo "$1: $frequency Hz, peak $peak"
    ((frequency >= $3 - 1 && frequency <= $3 + 1 && peak >= $4 && peak <= $5))
}

# shows_failure PICTURE: writing on a red ground.
shows_failure() {
    equal "$(convert "$1" -format '%k %[fx:p{0,0}.r > p{0,0}.g]' info:)" "2 1"
}

@test "the loaders leave exactly the expected bytes in VRAM and sound RAM" {
    mkdir -p disc/TIM disc/MANY
    convert -seed 1 -size 35x19 plasma: -depth 8 odd.png
    kiln tim odd.png --bpp 4 --at 321,7 --clut-at 320,480 -o disc/TIM/4.TIM -q
    kiln tim odd.png --bpp 8 --at 450,301 --clut-at 320,490 -o disc/TIM/8.TIM -q
    kiln tim odd.png --bpp 16 --at 700,1 -o disc/TIM/16.TIM -q
    kiln tim odd.png --bpp 24 --at 900,400 -o disc/TIM/24.TIM -q
    convert -seed 2 -size 201x199 xc: +noise Random -depth 8 gray:disc/PATTERN.BIN
    for i in {10..99}; do printf %s "$i" >"disc/MANY/F$i.TXT"; done
    sine 440 0.113 a.wav
    kiln vag a.wav -o disc/A.VAG -q
    kiln vab a.wav -o disc/A.VAB -q
    make_disc loaders --audio a.wav

    run emulate test.cue until "done" vram vram.bin sound-ram sound-ram.bin
    equal "$output" "texture 5 4 7 19
texture 151 4 45 19
texture 266 60 1 19
texture 286 2 144 19
done"
    in_vram disc/TIM/4.TIM 8
    in_vram disc/TIM/4.TIM 52
    in_vram disc/TIM/8.TIM 8
    in_vram disc/TIM/8.TIM 532
    in_vram disc/TIM/16.TIM 8
    in_vram disc/TIM/24.TIM 8
    in_sound_ram 0x70000 <(head -c $((201 * 199 / 8 * 8)) disc/PATTERN.BIN)
    in_sound_ram 0x1010 <(tail -c +49 disc/A.VAG)
    in_sound_ram 0x20008 <(tail -c +$((0xA20 + 512 * $(word disc/A.VAB 18) + 1)) disc/A.VAB)
}

@test "models draw as the plain loop draws them, and sanely in extreme places" {
    make_disc models
    equal "$(emulate test.cue until "done")" "done"
}

@test "a world has no holes from inside, fog takes its colour, and floors stay under things" {
    make_disc world
    equal "$(emulate test.cue until "done")" "done"
}

@test "effects, banks, reverb, XA and audio tracks sound as they should" {
    mkdir disc
    for hertz in 440 700 1000 1500; do sine $hertz 1 $hertz.wav; done
    kiln vag 440.wav --rate 22050 --loop 0 -o disc/TONE.VAG -q
    kiln vab 700.wav -o disc/TONE.VAB -q
    kiln xa 700.wav 1000.wav --file 7 -o disc/TWO.XA -q
    make_disc sound --audio 1500.wav --audio 440.wav
    steps=()
    for name in effect changed stopped bank reverb xa track; do
        steps+=(until "$name" record "$name.raw" run 16 record rest.raw)
    done
    # Long enough to hold a pass, wherever the silence of the seek back falls.
    steps+=(until repeated record repeated.raw run 100 record rest.raw)
    run emulate test.cue "${steps[@]}" until "done"
    equal "${output//$'\n'/ }" "effect changed stopped bank reverb xa track repeated done"

    sounds effect.raw 1 440 11700 12700
    sounds effect.raw 2 440 11700 12700
    sounds changed.raw 1 0 0 0
    sounds changed.raw 2 880 2900 3200
    sounds stopped.raw 2 0 0 0
    sounds bank.raw 1 700 11500 12700
    [ "$(heard reverb.raw 1 | cut -d' ' -f2)" -gt 500 ]
    sounds xa.raw 1 1000 11000 12700
    sounds track.raw 1 1500 11700 12700
    sounds repeated.raw 1 700 11000 12700
}

# At a nominal 60 frames a second, the second note would be 44 ms late.
@test "a song keeps its tempo" {
    mkdir disc
    sine 700 0.1 note.wav
    kiln vab note.wav -o disc/SONG.VAB -q
    printf '%s\n' '0,0,Header,0,1,100' '1,0,Start_track' '1,0,Tempo,1000000' \
        '1,0,Note_on_c,0,60,127' '1,10,Note_off_c,0,60,0' '1,1500,Note_on_c,0,60,127' \
        '1,1510,Note_off_c,0,60,0' '1,1510,End_track' '0,0,End_of_file' | csvmidi >song.mid
    kiln seq song.mid -o disc/SONG.SEQ -q
    make_disc song
    equal "$(emulate test.cue record song.raw run 900 until "done")" "done"
    late=$(od -An -v -td2 -w4 song.raw | awk '$1 > 2000 { if (!first) first = NR
        if (NR > first + 44100) { printf "%d", (NR - first) / 44.1 - 15000; exit } }')
    echo "$late ms late"
    ((late >= -17 && late <= 17))
}

@test "the code is MIPS I, and keeps the gaps that the console needs" {
    for program in "$PS1_RIG"/*_program.elf; do
        contains "$(mipsel-linux-gnu-readelf -h "$program")" mips1
    done
    link_runtime
    run hazards sized.elf
    [[ $output =~ ^[1-9][0-9]\ commands$ ]]
}

@test "the check of the disassembly finds each kind of hazard" {
    # shellcheck disable=SC2016 # these are registers
    echo '.set noreorder
        mtc2 $2, $0; nop; cop2 1
        b 1f; lwc2 $0, 0($4); nop; nop; 1: cop2 1
        jr $31; cop2 1
        mfc2 $2, $7; sw $2, 0($4)
        lw $3, 0($4); addu $2, $2, $3
        lw $3, 0($4); addu $3, $30, $2
        .word 0x70421002' | mipsel-linux-gnu-as -mips1 -o faulty.o
    equal "$(hazards faulty.o)" "0: under two instructions between a GTE write and a command
10: under two instructions between a GTE write and a command
24: a GTE command in a delay slot
28: a value is used in its load's delay slot
30: a value is used in its load's delay slot
40: not a MIPS I integer instruction
3 commands"
}

@test "the loaders link without the rest" {
    link_loaders
    run ! grep -w 'kiln_frame\|kiln_handle_exception' <(mipsel-linux-gnu-nm sized.elf)
}

@test "sprites, layers, video modes and the pad work, and a crash says so on the screen" {
    make_disc frame
    run emulate test.cue until waiting hold up run 4 hold up+cross run 4 hold none until "done" \
        run 6 picture crash.ppm
    equal "$output" "pal 50 240
interlaced 60 200
ntsc 60 200
-214748
waiting
held 10 pressed 10 released 0
held 4010 pressed 4000 released 0
held 0 pressed 0 released 4010
done"
    shows_failure crash.ppm
}

@test "a failure before kiln_init() is shown too, with the bytes needed and free" {
    make_disc failure
    emulate test.cue until "drawn" run 2 picture wanted.ppm until "failing" run 8 picture failure.ppm
    shows_failure failure.ppm
    cmp <(convert wanted.ppm -crop 320x8+0+24 rgb:-) <(convert failure.ppm -crop 320x8+0+24 rgb:-)
}

@test "the pad outlasts CD interrupts, a read an open lid, and a DualShock is set up and rumbles" {
    mkdir disc
    convert -seed 2 -size 512x512 xc: +noise Random -depth 8 gray:disc/LONG.BIN
    make_disc devices
    run emulate test.cue hold cross until "reading" run 20 lid open until "open" run 200 lid shut \
        until "digital" plug dualshock stick -16384 until "analogue" run 2 motors on.txt \
        until "resting" until "analogue again" run 2 motors still.txt until "done" motors off.txt
    equal "${output//$'\n'/, }" "reading, open, digital, analogue, resting, analogue again, done"
    equal "$(cat on.txt still.txt off.txt | xargs)" "255 200 255 200 0 0"
}

@test "a game's screen and buffers are the manifest's, and a larger screen is refused" {
    for layout in "0 0 0 240" "8 16 400 100"; do
        read -r x1 y1 x2 y2 <<<"$layout"
        printf '#define ASSETS_%s %s\n' SCREEN_WIDTH 320 SCREEN_HEIGHT 240 FIRST_BUFFER_X "$x1" \
            FIRST_BUFFER_Y "$y1" SECOND_BUFFER_X "$x2" SECOND_BUFFER_Y "$y2" >assets.h
        link_program "$ROOT/tests/target/ps1/buffers.c" -include assets.h "$ROOT/runtime/ps1/display.c"
        equal "$(emulate test.cue until "done" vram vram.bin picture seen.ppm)" "done"
        convert -size 1024x512 xc:black -fill white +antialias \
            -draw "rectangle $x1,$y1 $((x1 + 319)),$((y1 + 239))" \
            -draw "rectangle $x2,$y2 $((x2 + 319)),$((y2 + 239))" -depth 8 gray:wanted.bin
        convert -size 1024x512 -depth 16 gray:vram.bin -threshold 0 -depth 8 gray:- | cmp - wanted.bin
        equal "$(convert seen.ppm -format '%k %[hex:p{0,0}] %[hex:p{319,239}]' info:)" "2 0000F8 F80000"
    done
}

@test "kiln.mk finds a mipsel-none-elf compiler" {
    mkdir "my tools"
    touch "my tools/mipsel-none-elf-gcc"
    # shellcheck disable=SC2016 # for make
    printf 'include %s\n$(info $(PS1_CC))\nnothing:;' "$ROOT/runtime/ps1/toolchain.mk" >Makefile
    equal "$(PATH="/absent:$PWD/my tools" "$(command -v make)" -s nothing)" mipsel-none-elf-gcc
}
