#!/usr/bin/env bats
# Files that a released Kiln wrote open, whole, in this one.

load ../support/common
load ../support/contents

FROZEN=$FIXTURES/version1

@test "every frozen file checks, and info finds in it all that its own release did" {
    cp "$FROZEN"/*.* .
    mapfile -t files < <(jq -r '.[].file' facts.json)
    equal "${#files[@]}" 18
    kiln check --strict "${files[@]}"
    kiln info --json "${files[@]}" >now.json
    # Later releases may tell more, so only the old facts are compared.
    equal "$(jq -c --slurpfile now now.json '. as $old | paths(type != "object" and type != "array") as $path |
        select(($old | getpath($path)) != ($now[0] | getpath($path))) | $path' facts.json)" ""
}

@test "every frozen file exports the same pixels, samples and entries" {
    cp "$FROZEN"/*.* .
    while read -r hash file; do
        equal "$(contents "$file" </dev/null) $file" "$hash $file"
    done <contents.txt
}

@test "a frozen 64DD disk gives its file and both kinds of save" {
    gunzip <"$FROZEN/disk.d64.gz" >disk.d64
    kiln check --strict disk.d64
    kiln export disk.d64 -o out
    equal "$(cat out/files/note.txt)" "a file on the disk"
    equal "$(tr -d '\0' <out/saves/new)" "saved with two copies"
    equal "$(tr -d '\0' <out/saves/old)" "saved the classic way"
}

@test "a frozen export of a CD, with its sectors.patch, builds the image that it came from" {
    kiln disc "$FROZEN/cd/project.xml" -o game.bin
    equal "$(sha256sum <game.bin)" "63e66494dcc55ee2bbde44c093026634d3d2577214af35c0c6a5407d9f814434  -"
}
