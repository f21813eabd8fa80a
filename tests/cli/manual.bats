#!/usr/bin/env bats
# The commands and files that the README shows, and the guide's Makefile.
# shellcheck disable=SC2016 # dollars in names
load ../support/common
load ../support/art
load ../support/pages

# made: the files that make converts, on a line.
made() {
    make all | sed -n "s/.* -o '\([^']*\)'.*/\1/p" | LC_ALL=C sort | paste -sd '|'
}

@test "the README's commands start a game, and its goals exist" {
    not_on_windows make
    follow README.md
    equal "$(fact game/build/game.cue .format)" "CD image"
    grep -o 'make setup [a-z]*' "$ROOT/README.md" | while read -r _ _ goal; do
        make -nq -p -C "$ROOT" FORCE | grep -q "^\.PHONY:.* $goal\b"
    done
}

@test "the guide's Makefile rebuilds a model when its texture changes, and nothing else" {
    not_on_windows make
    awk '/^```/ { inside = $2 == "single.mk"; next } inside' "$ROOT/docs/guide.md" | sed '1d; s/glb$/obj/' >Makefile
    echo 'all: out/ui/logo\ 2.tim out/sfx/$$jump\ \#1.vag' \
        'out/models/plain.tmd out/models/with\ space.tmd out/models/with$$dollar.tmd out/models/with\#hash.tmd' >>Makefile
    picture "art/ui/logo 2.png" 8x8
    tone 'art/sfx/$jump #1.wav' 0.01
    names=(plain "with space" 'with$dollar' 'with#hash')
    for name in "${names[@]}"; do
        picture "art/models/$name.png" 8x8
        square "art/models/$name.obj" "$name.png"
    done
    equal "$(made | tr '|' '\n' | wc -l)" 6
    equal "$(made)" ""
    for name in "${names[@]}"; do
        find art out -type f -exec touch -d '1 minute ago' {} +
        touch "art/models/$name.png"
        equal "$(made)" "out/models/$name.tmd"
        equal "$(made)" ""
    done
    kiln check out/*/*.{tim,tmd,vag}
}
