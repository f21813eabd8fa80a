#!/usr/bin/env bats
# kiln vag and kiln xa.

load ../support/common

# synthesise FILE RATE SECONDS EXPRESSION [FFMPEG-OPTION...]: a | separates channels.
synthesise() {
    ffmpeg -v error -f lavfi -i "aevalsrc='$4':s=$2:d=$3" "${@:5}" -bitexact "$1"
}

setup_file() {
    export MONO=$BATS_FILE_TMPDIR/mono.wav STEREO=$BATS_FILE_TMPDIR/stereo.wav
    synthesise "$MONO" 22050 0.5 'sin(2*PI*440*t)/2'
    synthesise "$STEREO" 37800 0.5 'sin(2*PI*440*t)/2|sin(2*PI*1000*t)/4'
}

# pcm FILE [FFMPEG-OPTION...]: as FFmpeg decodes it.
pcm() {
    ffmpeg -v error -i "$1" "${@:2}" -f s16le -
}

# samples FILE: those of a WAV with a plain header, one a line.
samples() {
    od -An -v -td2 -w2 -j44 "$1"
}

# close_to WANTED.wav HEARD.wav DB: the first's frames are there with this signal-to-noise ratio.
close_to() {
    paste <(samples "$1") <(samples "$2") | awk -F '\t' -v least="$3" '
        $1 != "" { signal += $1 * $1; noise += ($1 - $2) ^ 2 }
        END { snr = 10 * log(signal / (noise + 1)) / log(10); print snr; exit !(snr >= least) }'
}

peak() {
    samples "$1" | sort -n | tail -n 1 | tr -d ' '
}

@test "FFmpeg reads a VAG, and hears exactly what export does" {
    kiln vag "$MONO" -o a.vag --arithmetic ffmpeg --match stored
    kiln check a.vag
    equal "$(ffprobe -v error -show_entries stream=codec_name,sample_rate,channels -of csv=p=0 a.vag)" \
        adpcm_psx,22050,1
    kiln export a.vag -o a.wav --arithmetic ffmpeg
    close_to "$MONO" a.wav 50
    pcm a.vag >heard
    cmp -i 56:44 -n 22050 heard a.wav
}

@test "by default a VAG is made for the console, and says how well" {
    kiln vag "$MONO" -o a.vag --match stored --json >facts
    kiln export a.vag -o a.wav
    close_to "$MONO" a.wav "$(jq '.outputs[0].snr - 1' facts)"
    ffmpeg -v error -i "$MONO" -ar 44100 -bitexact doubled.wav
    kiln export a.vag --heard -o dull.wav
    run ! close_to doubled.wav dull.wav 45
    kiln vag "$MONO" -o a.vag
    kiln export a.vag --heard -o a.wav
    close_to doubled.wav a.wav 45
    equal "$(fact a.vag '[.name, .rate, .frames, .looped, .pitch]')" '["mono",22050,11032,false,2048]'
    kiln vag - -o - --raw <"$MONO" >a.spu
    cmp -i 48:0 a.vag a.spu
    kiln vag "$MONO" -o b.spu --raw --no-lead
    kiln check a.spu b.spu
    equal "$(fact b.spu .frames)" 11032
}

@test "every kind of source converts, and the lossless ones alike" {
    mkdir in
    ffmpeg -v error -i "$MONO" -c pcm_s24le in/deep.WAV -c pcm_f64le in/float.wav in/apple.aiff \
        "in/é b.flac" -af 'pan=stereo|c0=c0|c1=c0' in/both.wav in/vorbis.ogg in/mpeg.mp3
    kiln vag "$MONO" in/* -o out --raw
    for name in deep float apple "é b" both; do
        cmp out/mono.spu "out/$name.spu"
    done
    kiln export out/vorbis.spu -o vorbis.wav
    close_to "$MONO" vorbis.wav 20
    kiln export out/mpeg.spu -o mpeg.wav
    close_to "$MONO" mpeg.wav 20
}

@test "a sound that does not state its length is read to its end" {
    # The first frames of the MP3 are its largest, so a guess from them falls far short.
    ffmpeg -v error -f lavfi -i 'anoisesrc=d=0.5:r=44100:seed=1,apad=whole_dur=3' noise.wav
    ffmpeg -v error -i noise.wav -q:a 2 -write_xing 0 bare.mp3 whole.mp3 apple.caf -f flac - >piped.flac
    kiln vag bare.mp3 piped.flac apple.caf noise.wav --raw --effort fast -o out
    equal "$(fact out/bare.spu '.seconds * 10 | floor')" 30
    cmp out/noise.spu out/piped.spu
    cmp out/noise.spu out/apple.spu
    head -c 9000 whole.mp3 >cut.mp3
    refuses "is cut short" kiln vag cut.mp3 -o out.vag
    cat whole.mp3 whole.mp3 >joined.mp3
    kiln pcm whole.mp3 -o whole.kpc
    kiln pcm joined.mp3 -o joined.kpc
    equal "$(kiln info --json joined.kpc | jq '.[0].frames')" "$(kiln info --json whole.kpc | jq '2 * .[0].frames')"
    head -c 30000 piped.flac >cut.flac
    refuses "is cut short" kiln vag cut.flac -o out.vag
}

@test "loop tags are followed, as comments or in ID3" {
    # loop_of FILE FFMPEG-OPTION...: the length of the loop, and where it ends to the nearest 1000
    loop_of() {
        ffmpeg -v error -f lavfi -i sine=441:r=28000:d=0.5 "${@:2}" "$1"
        kiln vag "$1" --quiet -o out.vag
        fact out.vag '[.loop_end - .loop_start, (.loop_end / 1000 | round)]'
    }
    pages=$(printf '%070000d' 0)
    equal "$(loop_of a.ogg -metadata "a=$pages" -metadata LOOPSTART=1400 -metadata LOOPLENGTH=5600)" '[5600,7]'
    equal "$(loop_of b.flac -metadata loop_start=0:00.1 -metadata LoopEnd=0.4)" '[8400,11]'
    equal "$(loop_of c.flac -metadata LOOPSTART=2800)" '[11200,14]'
    equal "$(loop_of d.aiff -write_id3v2 1 -metadata "a=$pages" -metadata LOOP-START=2800)" '[11200,14]'
    equal "$(loop_of e.mp3 -ar 24000 -id3v2_version 3 -metadata LOOPSTART=1400 -metadata LOOPEND=7000)" '[5600,7]'
    { printf 'ID3\3\0\0\0\0\0\4\0\0\0\0' && cat c.flac; } >tagged.flac
    kiln vag tagged.flac -o out.vag
    equal "$(fact out.vag '.loop_end - .loop_start')" 11200
    cat a.ogg a.ogg >joined.ogg
    refuses "is several Ogg files joined" kiln vag joined.ogg -o out.vag
    ffmpeg -v error -i c.flac -metadata LOOPLENGTH=99999 past.ogg
    refuses "its own loop from frame 2800 to 102799" kiln vag past.ogg -o out.vag
}

@test "a change of rate keeps the pitch, and high rates come down to 48000" {
    synthesise high.wav 96000 0.2 'sin(2*PI*440*t)/2'
    synthesise wanted.wav 48000 0.2 'sin(2*PI*440*t)/2'
    kiln vag high.wav -o a.vag
    kiln export a.vag -o a.wav
    close_to wanted.wav a.wav 45
    kiln vag "$MONO" -o b.vag --rate 48000
    kiln export b.vag -o b.wav
    close_to wanted.wav b.wav 45
}

@test "floats over full scale are clipped with a warning, or normalized" {
    synthesise loud.wav 22050 0.1 '2*sin(2*PI*100*t)' -c pcm_f32le
    synthesise clipped.wav 22050 0.1 '2*sin(2*PI*100*t)'
    run -0 kiln vag loud.wav -o a.vag
    contains "$output" "6.0 dB over full scale"
    kiln export a.vag -o a.wav
    close_to clipped.wav a.wav 40
    kiln vag loud.wav -o b.vag --normalize --gain -6.02 --match stored
    kiln export b.vag -o b.wav
    equal $((($(peak b.wav) + 50) / 100)) 164
}

@test "a loop survives export, and one outside the sound is refused" {
    kiln vag "$MONO" -o a.vag --loop 5001:9481
    equal "$(fact a.vag '[.loop_start, .loop_end]')" "[5040,9520]"
    kiln export a.vag -o a.wav
    kiln vag a.wav -o b.vag
    equal "$(fact b.vag '.loop_end - .loop_start')" 4480
    kiln vag a.wav -o c.vag --loop none
    equal "$(fact c.vag .looped)" false
    refuses "does not lie inside its 11025 frames" kiln vag "$MONO" -o d.vag --loop 100:11026
    run -2 kiln vag "$MONO" -o d.vag --loop 1.5
    [ ! -e d.vag ]
}

@test "a stream has the layout that PSn00bSDK's examples read" {
    kiln vag "$STEREO" -o a.vag --channels 2
    kiln check a.vag
    # VAGi, version, a little-endian chunk of 2048, 6 chunks a channel, 37800 Hz, 2 channels.
    equal "$(od -An -v -tx1 -N32 a.vag | tr -d ' \n')" \
        56414769000000200008000000003000000093a8000000000000000000000200
    equal "$(od -An -v -tu1 -w16 -j2048 a.vag | awk '$2 != (NR % 128 ? 0 : 3) { bad++ }
        END { print NR, bad + 0 }')" "1536 0"
    kiln export a.vag -o a.wav
    close_to "$STEREO" a.wav 40
    kiln vag "$STEREO" -o b.vag --interleave 4096 --loop 1000
    equal "$(fact b.vag '[.channels, .looped, (.loop_end + 28) % 7168]')" "[2,true,0]"
}

@test "a long sound gives the same bytes on any number of threads" {
    synthesise long.wav 37800 4 'sin(2*PI*440*t)/2+random(0)/50'
    for tool in vag xa; do
        kiln "$tool" long.wav -o "one.$tool" -j 1
        kiln "$tool" long.wav -o "five.$tool" -j 5
        cmp "one.$tool" "five.$tool"
    done
}

@test "a sound too large for sound RAM converts, with a note" {
    synthesise long.wav 48000 20 0
    run -0 kiln vag long.wav -o a.vag
    contains "$output" "stream it"
    kiln check a.vag
}

@test "bad input is refused, and the old output stays" {
    echo old >a.vag
    touch empty.wav
    head -c 9000 "$MONO" >short.wav
    head -c 30 "$MONO" >stub.wav
    synthesise slow.wav 999 0.1 0
    refuses "is empty" kiln vag empty.wav -o a.vag
    refuses "is cut short" kiln vag short.wav -o a.vag
    refuses "is not a WAV" kiln vag stub.wav -o a.vag
    refuses "outside 1000 to 768000" kiln vag slow.wav -o a.vag
    refuses "is cut short" kiln xa "$MONO" short.wav -o a.xa
    equal "$(cat a.vag)" old
}

@test "FFmpeg reads each channel of an XA stream, and hears exactly what export does" {
    kiln xa "$STEREO" "$MONO" -o a.xa --sector 2352 --arithmetic pcsx2
    kiln xa "$MONO" "$MONO" -o b.xa --sector 2352 --arithmetic pcsx2 --rate 18900
    kiln check a.xa b.xa
    for name in a b; do
        kiln export "$name.xa" -o "$name" --arithmetic pcsx2
        for channel in 0 1; do
            ffmpeg -v error -f psxstr -i "$name.xa" -map "0:$channel" -f s16le - |
                cmp -i 0:44 - "$name/file1-channel0$channel.wav"
        done
    done
    close_to "$STEREO" a/file1-channel00.wav 40
    synthesise low.wav 18900 0.49 'sin(2*PI*440*t)/2'
    close_to low.wav b/file1-channel01.wav 40
}

@test "each coding takes its share of the drive's sectors" {
    # rate, channels, bits and speed, then one sector in how many, and the coding byte
    for row in "37800 2 4 2 8 1" "37800 1 4 1 8 0" "18900 1 4 2 32 4" "18900 2 8 2 8 21"; do
        read -r rate channels bits speed period coding <<<"$row"
        kiln xa "$STEREO" -o a.xa --rate "$rate" --channels "$channels" --bits "$bits" \
            --speed "$speed" --file 7 --first-channel 2
        od -An -v -tu1 -w2336 a.xa | awk -v period="$period" -v coding="$coding" '
            NR % period == 1 { bad += $1 != 7 || $2 != 2 || $3 % 128 != 100 || $4 != coding; end = $3 }
            NR % period != 1 { bad += $3 != 32 }
            END { exit bad || end != 228 || NR % period }'
    done
}

@test "8-bit XA is cleaner, and both sector sizes hold the same" {
    kiln xa "$STEREO" -o a.xa --bits 8
    kiln xa "$STEREO" -o b.xa --bits 8 --sector 2352
    kiln check a.xa b.xa
    cmp -i 0:16 -n 2336 a.xa b.xa
    kiln export a.xa -o a.wav
    close_to "$STEREO" a.wav 64
    refuses "the drive has time for 2" kiln xa "$STEREO" "$MONO" "$MONO" -o c.xa --bits 8 --speed 1
    kiln xa "$STEREO" -o d.xa --no-fill
    contains "$(kiln check d.xa 2>&1)" xa-spacing
}

@test "the PS2 target encodes for PCSX2's arithmetic" {
    mkdir art
    cp "$MONO" art
    kiln build -q art -o out --target ps2
    kiln vag "$MONO" -o a.vag --arithmetic pcsx2
    cmp a.vag out/mono.vag
}

@test "other people's WAV files convert, and their VAG files are read" {
    need_samples
    kiln vag "$KILN_SAMPLES"/wav/*.wav -o out
    kiln check out/* "$KILN_SAMPLES"/vag/*.vag
    equal "$(fact out/tone-smpl-5001-9480.vag '.loop_end - .loop_start')" 4480
    kiln export "$KILN_SAMPLES/vag/psxavenc-oneshot.vag" -o a.wav --arithmetic pcsx2
    close_to "$KILN_SAMPLES/vag/tone.wav" a.wav 35
}
