# What a console file shows or plays, as readers that are not Kiln's decode its export.

# contents FILE: a hash of its pixels, its samples, or the files that it holds.
contents() {
    local out
    out=$(mktemp -d contents.XXXXXX)
    case $1 in
    *.kpc) kiln export -q "$1" -o "$out/a.wav" && ffmpeg -v error -i "$out/a.wav" -f s16le - ;;
    *.kar) kiln export -q "$1" -o "$out" && (cd "$out" && find . -type f ! -path '*/.*' | LC_ALL=C sort | xargs sha256sum) ;;
    *) kiln export -q "$1" -o "$out/a.png" && convert "$out/a.png" -depth 8 rgba:- ;;
    esac | sha256sum | cut -c1-16
}
