# Shared by the film tests and benchmark, after ps1.bash.

# counting_film SECONDS FPS: count.y4m and count.wav. Noise fills each frame's
# sectors; the middle's brightness counts the frames in eights; and each second opens with a click.
counting_film() {
    ffmpeg -v error -y -f lavfi -i "testsrc2=s=320x240:r=$2:d=$1,format=yuvj420p,noise=alls=12:allf=t" \
        -f lavfi -i "color=s=32x32:r=$2:d=$1,format=yuvj420p,geq=lum=32+28*mod(N\\,8):cb=128:cr=128" \
        -filter_complex overlay=144:96:format=yuv420,format=yuvj420p count.y4m
    ffmpeg -v error -y -f lavfi -i "aevalsrc=0.6*lt(mod(t\\,1)\\,0.01):s=37800:d=$1" -ac 2 count.wav
}

# play_film HOW STEP...: runs ps1/film_program.c with disc/FILM.STR.
play_film() {
    printf %s "$1" >disc/HOW.TXT
    make_disc film
    emulate test.cue "${@:2}"
}

# follow_film LOG RECORDING FPS: of a counting film that was watched and recorded from the start,
# prints the frames seen, those out of order, the most vblanks that one but the last was shown for,
# and how many ms the picture was behind the sound at the first and at the last click.
follow_film() {
    od -An -v -td2 -w4 "$2" | awk '$1 > 4000 && (!last || NR > last + 22050) { print last = NR }' >clicks
    awk -v fps="$3" 'NR == FNR { click[clicks++] = $1; next }
        $2 > 16 {
            count = int(($2 - 32) / 28 + 0.5)
            if (!seen || count != before) {
                wrong += count != seen % 8
                if (seen && held > longest) longest = held
                # The middle of the picture goes out half way through the frame.
                if (seen % fps == 0) shown[seen / fps] = ($4 + samples) / 2
                seen++; held = 0
            }
            before = count; held++
        }
        { samples = $4 }
        END {
            printf "%d %d %d %.0f %.0f\n", seen, wrong, longest, (shown[0] - click[0]) / 44.1,
                (shown[clicks - 1] - click[clicks - 1]) / 44.1
        }' clicks "$1"
}
