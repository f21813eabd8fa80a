#!/usr/bin/env bash
# kiln str beside psxavenc, if that is on the PATH: quality at the same sectors, time and memory.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

opencv=$(package opencv-doc)/usr/share/doc/opencv-doc
imageio=$(package python3-imageio)/usr/lib/python3/dist-packages/imageio/resources/images
fillets=$(package fillets-ng-data)/usr/share/games/fillets-ng
kivy=$(package python-kivy-examples)/usr/share/kivy-examples
gunzip <"$opencv/opencv4/html/box.mp4.gz" >box.mp4
gunzip <"$opencv/opencv4/html/cup.mp4.gz" >cup.mp4

# A name, a file and where to start. The encoder was tuned on the first five only.
clips=(
    "cockatoo $imageio/cockatoo.mp4 0" "vtest $opencv/examples/data/vtest.avi 0"
    "megamind $opencv/examples/data/Megamind.avi 2" "city $kivy/widgets/cityCC0.mpg 1"
    "fillets $fillets/images/menu/intro.mpg 20"
    "box box.mp4 3" "cup cup.mp4 1" "fillets2 $fillets/images/menu/intro.mpg 45"
)
TUNED=5 FRAMES=122 SCORED=116
RAW=(-f rawvideo -s 320x240)

quiet_ffmpeg() {
    ffmpeg -nostdin -v fatal -y "$@"
}

# prepare FILE START: reference.rgb and reference.yuv.
prepare() {
    quiet_ffmpeg -ss "$2" -i "$1" -vsync passthrough -frames:v $FRAMES -pix_fmt rgb24 \
        -vf 'crop=min(iw\,ih*4/3):min(ih\,iw*3/4),scale=320:240:flags=lanczos+accurate_rnd+full_chroma_int' \
        -f rawvideo reference.rgb
    quiet_ffmpeg "${RAW[@]}" -pix_fmt rgb24 -i reference.rgb -sws_flags area+accurate_rnd \
        -pix_fmt yuvj420p -f rawvideo reference.yuv
}

# at_rate FPS: in.y4m and in.wav, and both as in.nut. There the frames come half a frame early,
# since psxavenc would otherwise repeat one and drop another.
at_rate() {
    quiet_ffmpeg "${RAW[@]}" -pix_fmt yuvj420p -r "$1" -i reference.yuv in.y4m
    quiet_ffmpeg -i "$fillets/music/rybky04.ogg" -t "$(calc "$FRAMES / $1 + 0.2")" -ar 44100 -ac 2 in.wav
    quiet_ffmpeg -i in.y4m -i in.wav -vf "settb=1/600,setpts=max(N-0.5\\,0)*600/$1" -vsync passthrough \
        -enc_time_base 1/600 -c:v rawvideo -c:a copy in.nut
}

# score FILM: prints luma and RGB PSNR and luma SSIM, as FFmpeg decodes it.
score() {
    local planes=("${RAW[@]}" -pix_fmt yuvj420p)
    quiet_ffmpeg -i "$1" -vsync passthrough -frames:v $SCORED -f rawvideo decoded.yuv
    echo "$(film_score 320 240 $SCORED reference.rgb reference.yuv decoded.yuv)" \
        "$(ffmpeg -nostdin "${planes[@]}" -i decoded.yuv "${planes[@]}" -i reference.yuv \
            -lavfi ssim=shortest=1 -f null - 2>&1 | sed -n 's/.*SSIM Y:\([0-9.]*\).*/\1/p')"
}

# Lines of: set, clip, fps, version, encoder, CPU ms, luma, RGB, SSIM.
for i in "${!clips[@]}"; do
    read -r name file start <<<"${clips[i]}"
    prepare "$file" "$start"
    for fps in 15 30; do
        at_rate $fps
        for version in 2 3; do
            key="$((i >= TUNED)) $name $fps $version"
            ours=(kiln-str in.y4m --audio in.wav --fps "$fps" --bs-version "$version" --sector 2352 -j1 -q -o ours.str)
            if command -v psxavenc >/dev/null; then
                versus 2 1 "${ours[@]}" -- 1 psxavenc -q -t strcd -v "v$version" -r $fps in.nut peer.str
                echo "$key peer $PEER_CPU $(score peer.str)"
            else
                timed 3 "${ours[@]}"
            fi
            echo "$key normal $CPU $(score ours.str)"
            timed 1 "${ours[@]}" --effort best
            echo "$key best $CPU $(score ours.str)"
        done
    done
done >scores

# against SET FPS VERSION ENCODER: mean gains in luma, RGB and SSIM; the worst in luma and in RGB;
# our CPU, the peer's, and the lowest ratio of the two.
against() {
    awk -v key="$1 $2 $3" -v encoder="$4" '$1 " " $3 " " $4 != key { next }
        $5 == "peer" { cpu = $6; luma = $7; rgb = $8; ssim = $9 }
        $5 == encoder {
            l += $7 - luma; c += $8 - rgb; s += $9 - ssim; ours += $6; theirs += cpu
            if (!n || $7 - luma < worst_l) worst_l = $7 - luma
            if (!n || $8 - rgb < worst_c) worst_c = $8 - rgb
            if (!n++ || cpu / $6 < slowest) slowest = cpu / $6
        }
        END { print l / n, c / n, s / n, worst_l, worst_c, ours / n, theirs / n, slowest }' scores
}

heading "Video: 122 frames of 320x240 at double speed with stereo sound, on one thread"
while read -r _ name fps version encoder cpu luma _; do
    [ "$version$encoder" != 2normal ] || row "$name, $fps frames a second, in ${cpu%.*} ms: luma" "$luma" dB
done <scores
if command -v psxavenc >/dev/null; then
    sets=("five clips" "three other clips")
    for case in {0,1}\ {15,30}\ {2,3}; do
        read -r set fps version <<<"$case"
        wanted=0.55 best_wanted=0.8
        [ "$fps" = 30 ] || wanted=0.7 best_wanted=1.2
        read -r luma rgb ssim worst_luma worst_rgb cpu peer_cpu slowest < <(against "$set" "$fps" "$version" normal)
        heading "Video over psxavenc: ${sets[set]}, $fps frames a second, version $version"
        row "luma, mean" "$luma" dB '>=' $wanted
        row "RGB, mean" "$rgb" dB
        row "luma, the worst clip" "$worst_luma" dB '>=' 0
        row "RGB, the worst clip" "$worst_rgb" dB '>=' 0
        row "SSIM, mean" "$(calc "1000 * $ssim")" /1000 '>=' 0
        row "speed" "$(calc "$peer_cpu / $cpu")" x '>=' 4
        row "speed, the worst clip" "$slowest" x
        [ "$case" != "0 15 2" ] || standing "STR, 122 frames with sound" "$cpu" "$PEAK" psxavenc "$peer_cpu"
        read -r luma _ _ _ _ cpu peer_cpu _ < <(against "$set" "$fps" "$version" best)
        row "--effort best: luma, mean" "$luma" dB '>=' $best_wanted
        row "--effort best: speed" "$(calc "$peer_cpu / $cpu")" x
    done
else
    echo "  NOT COMPARED: psxavenc is not on the PATH, so the targets against it were not checked"
fi

heading "Video: ten minutes, from a file of y4m"
quiet_ffmpeg "${RAW[@]}" -pix_fmt yuvj420p -r 15 -stream_loop -1 -i reference.yuv -t 600 long.y4m
quiet_ffmpeg -stream_loop -1 -i in.wav -t 600 long.wav
timed 1 kiln-str long.y4m --audio long.wav -q -o long.str
row "CPU" "$(calc "$CPU / 1000")" s
row "memory" "$PEAK" MB '<' 100
