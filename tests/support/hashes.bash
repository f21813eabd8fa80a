# Stored hashes of what two games' art becomes, with a file in fixtures/hashes for each extension.

# build_hashed_art: the demo's, and the released game's for each target, into the working folder.
build_hashed_art() {
    kiln build -q "$FIXTURES/demo/art" -o demo --no-disc || return
    for target in ps1 ps2 n64dd gp2x; do
        kiln build -q "$FIXTURES/version1/game/art" -o "$target" --target "$target" --no-disc 2>/dev/null || return
    done
}

# write_hashes FOLDER
write_hashes() {
    mkdir -p "$1"
    find demo ps1 ps2 n64dd gp2x -type f ! -path '*/.kiln/*' | LC_ALL=C sort | xargs sha256sum |
        awk -v folder="$1" '{ n = split($2, parts, "."); print substr($1, 1, 16), $2 > folder "/" parts[n] ".txt" }'
}
