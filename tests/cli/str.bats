#!/usr/bin/env bats
# kiln str, and films in info, check, export and build. FFmpeg is the other reader.

load ../support/common

# source_film FILE SIZE FPS FRAMES [OPTION...]
source_film() {
    ffmpeg -v error -f lavfi -i "testsrc2=s=$2:r=$3" -frames:v "$4" "${@:5}" "$1"
}

# counting FILE FPS FRAMES: limited-range greys that rise with each frame, from black.
counting() {
    ffmpeg -v error -f lavfi -i "color=s=32x32:r=$2,geq=lum=16+N*219*5/255+0.5:cb=128:cr=128" \
        -frames:v "$3" "$1"
}

# counts FILM: the number of the source frame that each frame shows.
counts() {
    kiln export "$1" -o - | ffmpeg -v error -i - -vf crop=2:2 -pix_fmt yuvj420p -f rawvideo - |
        od -An -v -tu1 -w6 | awk '{ print int($1 / 5 + 0.5) }' | xargs
}

tone() {
    ffmpeg -v error -f lavfi -i "sine=440:d=$2" -ac 2 "$1"
}

# at_least DB A B: the PSNR of two videos, frame for frame.
at_least() {
    local psnr
    psnr=$(ffmpeg -r 15 -i "$2" -r 15 -i "$3" -lavfi '[0]format=yuvj420p[a];[1]format=yuvj420p[b];[a][b]psnr' \
        -f null - 2>&1 | sed -n 's/.*PSNR.* min:\([0-9]*\|inf\).*/\1/p')
    echo "$2 against $3: $psnr dB"
    [ "$psnr" = inf ] || [ "$psnr" -ge "$1" ]
}

bytes_at() {
    od -An -v -tx1 -j "$2" -N "$3" "$1" | xargs
}

@test "FFmpeg decodes both versions, with their sound, as we do" {
    source_film in.y4m 320x240 15 4 -pix_fmt yuvj420p
    tone in.wav 0.27
    for version in 2 3; do
        kiln str in.y4m --audio in.wav --bs-version $version --sector 2352 -o a.str
        kiln check a.str
        kiln export a.str -o ours.y4m
        at_least 38 a.str in.y4m
        at_least 52 a.str ours.y4m
    done
    kiln export a.str -o ours.wav
    equal "$(ffprobe -v fatal -show_entries stream=codec_name,sample_rate -of csv=p=0 a.str | xargs)" \
        "mdec adpcm_xa,37800"
    ffmpeg -v fatal -i a.str -vn -f s16le - | wc -c >heard
    equal "$(cat heard)" $((5 * 2016 * 4))
    contains "$(ffmpeg -i ours.wav -af bandpass=440,volumedetect -f null - 2>&1)" "mean_volume: -24"
}

@test "--gain sets the sound's level, from a sound file or from the video's own" {
    not_on_windows "ffmpeg"
    source_film in.y4m 32x32 15 8
    tone in.wav 0.5
    ffmpeg -v error -i in.y4m -i in.wav -c:v ffv1 -c:a flac in.mkv
    kiln str in.y4m --audio in.wav --gain -6 -o a.str
    kiln str in.mkv --gain -6 -o b.str
    for name in a b; do
        kiln export $name.str -o $name.wav
        contains "$(ffmpeg -t 0.4 -i $name.wav -af volumedetect -f null - 2>&1)" "mean_volume: -30"
    done
}

@test "the sectors are laid out as the format says" {
    source_film in.y4m 64x48 15 4
    tone in.wav 0.1
    kiln str in.y4m --audio in.wav --size 64x48 -o a.str
    equal "$(bytes_at a.str 0 20)" "01 00 48 00 01 00 48 00 60 01 01 80 00 00 08 00 01 00 00 00"
    equal "$(bytes_at a.str 24 4) $(bytes_at a.str 30 10)" "40 00 30 00 00 38 01 00 02 00 00 00 00 00"
    # Frames of 8, 9, 9 and 9 sectors, and sound in every eighth from the sixteenth.
    equal "$(od -An -v -tx1 -w2336 a.str | awk '{ printf "%s", $3 == 48 ? $17 + 0 : $3 == 20 ? "." : $3 == 64 ? "s" : $3 }')" \
        111111112222222s2233333s3333444s444444.s.......e4
    equal "$(fact a.str '[.format, .width, .height, .frames, .fps, .speed, .sound.stereo]')" '["STR",64,48,4,15,2,true]'
    kiln str in.y4m --audio in.wav --size 64x48 --speed 1 --fps 7.5 --channels 1 --frame-bytes 400 -o b.str
    equal "$(fact b.str '[.frames, .speed, .most_frame_bytes, .sound.stereo]')" '[2,1,400,false]'
}

@test "every frame appears once, at the nearest time, and black is black" {
    counting 15.y4m 15 40
    kiln str 15.y4m --size 32x32 -o a.str
    equal "$(counts a.str)" "$(seq 0 39 | xargs)"
    kiln export a.str -o first.png -q
    equal "$(convert first.png -format '%k %[hex:p{0,0}]' info: | cut -c1-8)" "1 000000"
    kiln str 15.y4m --size 32x32 --fps 5 -o a.str
    equal "$(counts a.str)" "$(seq 0 3 39 | xargs)"
    counting 5.y4m 5 3
    kiln str 5.y4m --size 32x32 -o a.str
    equal "$(counts a.str)" "0 0 0 1 1 1 2 2 2"
}

@test "the bytes are the same on any number of threads, and from a pipe" {
    source_film in.y4m 96x64 30 50
    tone in.wav 1.6
    options=(--audio in.wav --size 96x64 --fps 30 --frame-bytes 1000)
    kiln str in.y4m "${options[@]}" -j1 -o a.str
    kiln str - "${options[@]}" -j3 -o b.str < <(cat in.y4m)
    cmp a.str b.str
}

@test "y4m of any layout, depth, range and size gives the same picture" {
    source_film big.y4m 204x152 15 1 -vf scale=204:151 -pix_fmt yuv444p
    ffmpeg -v error -i big.y4m -vf scale=96:64 -pix_fmt yuvj420p wanted.y4m
    for layout in yuv420p yuvj422p yuv411p yuv420p10le yuva444p; do
        ffmpeg -v error -y -i big.y4m -pix_fmt $layout -strict -1 in.y4m
        kiln str in.y4m --size 96x64 --sector 2352 -o a.str
        at_least 31 a.str wanted.y4m
    done
    for shape in "640x360 1 320 176" "360x640 1 128 240" "720x480 8/9 320 240" "64x48 1 320 240"; do
        read -r size pixel width height <<<"$shape"
        source_film in.y4m "$size" 15 1 -y -vf "setsar=$pixel" -pix_fmt gray
        kiln str in.y4m -o a.str
        equal "$(fact a.str '[.width, .height]')" "[$width,$height]"
    done
}

@test "numbered pictures go in the order of their numbers, however they are named" {
    mkdir "my shots"
    for i in 8 9 10 11; do convert -size 16x16 "xc:gray($((5 * i)))" "PNG24:my shots/é$i.PNG"; done
    kiln str "my shots" --size 16x16 -o a.str
    equal "$(counts a.str)" "8 9 10 11"
    kiln str "my shots"/* --size 16x16 -o b.str
    kiln str "my shots/é%d.png" --size 16x16 -o c.str
    cmp a.str b.str
    cmp a.str c.str
    kiln export a.str -o frames
    equal "$(cd frames && echo *)" "frame00001.png frame00002.png frame00003.png frame00004.png"
    rm "my shots/é9.PNG"
    contains "$(kiln str "my shots" -o a.str 2>&1)" "follows é8.PNG"
}

@test "ffmpeg gets a name as a file, brings the sound along, and its absence is explained" {
    not_on_windows "ffmpeg"
    counting 15.y4m 15 40
    ffmpeg -v error -i 15.y4m -c:v ffv1 15.mkv
    kiln str 15.mkv --size 32x32 -o a.str
    equal "$(counts a.str)" "$(seq 0 39 | xargs)"

    ffmpeg -v error -f lavfi -i testsrc2=s=128x72:d=0.4 -f lavfi -i sine=d=0.4 in.mkv
    for name in "-y.mkv" "concat:a b.mkv"; do
        cp in.mkv "./$name"
        kiln str -o a.str -- "$name"
        equal "$(fact a.str '[.height, .frames, .sound.stereo]')" "[176,6,false]"
    done
    kiln str in.mkv --silent --size 32x32 -o a.str
    equal "$(fact a.str .sound)" null
    printf 'ffconcat version 1.0\nfile in.mkv\n' >list.mp4
    refuses "is a playlist" kiln str list.mp4 -o b.str
    refuses "needs the ffmpeg program" env PATH="$(dirname "$(command -v kiln)")" kiln str in.mkv -o b.str
    [ ! -e b.str ]
}

@test "a y4m file may end with a newline" {
    source_film in.y4m 64x48 15 3
    kiln str in.y4m --size 64x48 -o a.str
    echo >>in.y4m
    kiln str in.y4m --size 64x48 -o b.str
    cmp a.str b.str
}

@test "a source that is cut short, too long or too large for its frames leaves nothing" {
    not_on_windows "ffmpeg"
    source_film in.y4m 64x48 15 20
    source_film in.mkv 64x48 15 20 -c:v ffv1
    source_film in.avi 64x48 15 20 -c:v ffv1
    source_film in.mp4 64x48 15 20
    for extension in y4m mkv avi mp4; do
        head -c $(($(wc -c <in.$extension) * 2 / 3)) in.$extension >cut.$extension
        refuses "cut short" kiln str cut.$extension --size 64x48 -o a.str
    done
    sed '1s/F15:1/F1:200/' in.y4m >long.y4m
    refuses "holds 40 minutes" kiln str long.y4m -o a.str
    refuses "give --bs-version 3" kiln str in.y4m --size 640x480 --fps 30 -o a.str
    [ ! -e a.str ]
    tone long.wav 3
    contains "$(kiln str in.y4m --size 64x48 --audio long.wav -o a.str 2>&1)" "the last 1.7 seconds"
}

@test "noise gets coarser and does not fail" {
    convert -seed 1 -size 640x480 xc: +noise Random -depth 8 noise.png
    kiln str noise.png --size 640x480 --fps 30 --bs-version 3 -o a.str
    kiln str noise.png -o a.bs
    kiln check a.str a.bs
}

@test "a still keeps its size, which export finds again" {
    convert -seed 1 -size 96x160 plasma: -blur 0x2 -depth 8 in.png
    kiln str in.png -o a.bs
    kiln export a.bs -o out.png
    [ "$(compare -metric PSNR in.png out.png null: 2>&1 | cut -d. -f1)" -ge 38 ]
    kiln str in.png --frame-bytes 1000 -o b.bs
    equal "$(wc -c <b.bs)" 1000
    head -c 600 b.bs >cut.bs
    run -1 kiln check cut.bs
    contains "$output" bs-bits
}

@test "check finds a damaged film, alone and on a disc, and export goes on past it" {
    source_film in.y4m 64x48 15 3
    mkdir disc
    kiln str in.y4m --size 64x48 -o good.str
    { head -c $((12 * 2336)) good.str; tail -c +$((13 * 2336 + 1)) good.str; } >short.str
    run -1 kiln check short.str
    contains "$output" "frame 2 has only the first 2 of its 10 sectors"
    cp good.str disc/BAD.STR
    dd if=/dev/zero of=disc/BAD.STR bs=1 seek=$((10 * 2336 + 100)) count=50 conv=notrunc status=none
    contains "$(kiln export disc/BAD.STR -o out.y4m 2>&1)" "1 frame cannot be decoded"
    kiln disc disc -o game.bin --ignore bs-bits
    run -1 kiln check game.cue
    contains "$output" "frame 2 is damaged"

    # As a copy of 2048 bytes a sector holds it.
    for i in {0..29}; do dd if=good.str iflag=skip_bytes skip=$((i * 2336 + 8)) bs=2048 count=1 status=none; done >plain.str
    cmp <(kiln export good.str -o -) <(kiln export plain.str -o -)
}

@test "in a build a video becomes a stream on the disc, and a picture a still" {
    mkdir art
    source_film art/opening.y4m 64x48 15 3
    tone art/music.wav 0.2
    convert -size 32x32 xc:red art/map.png
    echo '{"disc": true, "rules": [{"match": "*.y4m", "audio": "music.wav", "size": "64x48"},
        {"match": "map.png", "as": "bs"}]}' >art/kiln.json
    kiln build art -o out
    contains "$(cat out/assets.h)" '#define ASSET_OPENING_STR_ON_DISC "'
    kiln export out/game.cue -o files
    cmp "$(find files -iname opening.str)" out/opening.str
    equal "$(fact out/opening.str .sound.rate) $(fact out/map.bs .macroblocks)" "37800 4"
    [ ! -e out/music.vag ]
}

@test "in a build a folder of numbered pictures becomes a film of that name" {
    mkdir -p art/film/{opening,ending}
    for i in 9 10 11; do convert -size 16x16 "xc:gray($((5 * i)))" "PNG24:art/film/opening/$i.png"; done
    cp art/film/opening/9.png art/film/ending
    tone art/film/wind.wav 0.1
    echo '{"rules": [{"match": "film/*/*.png", "as": "film", "audio": "film/wind.wav", "size": "16x16"}]}' >art/kiln.json
    kiln build art -o out
    equal "$(cd out/film && echo *): $(counts out/film/opening.str)" "ending.str opening.str: 9 10 11"
    rm art/film/opening/11.png
    kiln build art -o out
    equal "$(counts out/film/opening.str)" "9 10"
}
