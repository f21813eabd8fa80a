# Compares recordings, each 16-bit stereo at 44100 Hz with no header.

# loudness RECORDING FILTER SAMPLES: of each stretch of that length on the left side, one a line.
loudness() {
    ffmpeg -v error -f s16le -ar 44100 -ac 2 -i "$1" -af "pan=mono|c0=c0,$2" -f s16le - |
        od -An -v -td2 -w$((2 * $3)) |
        awk '{ sum = 0; for (i = 1; i <= NF; i++) sum += $i * $i; print sqrt(sum) }'
}

# agreement A B: the best correlation, in percent, of 240 lines of A with B at up to 24 of delay.
agreement() {
    awk 'NR == FNR { a[FNR] = $1; next } { b[FNR] = $1 }
        END {
            for (lag = 0; lag < 24; lag++) {
                n = x = y = xx = yy = xy = 0
                for (i = 1; i <= 240; i++) {
                    p = a[i]; q = b[i + lag]
                    n++; x += p; y += q; xx += p * p; yy += q * q; xy += p * q
                }
                r = (n * xy - x * y) / sqrt((n * xx - x * x) * (n * yy - y * y) + 1)
                if (r > best) best = r
            }
            print int(100 * best)
        }' "$1" "$2"
}
