#!/usr/bin/env bats
# make install and uninstall, kiln init, and shell completion.
load ../support/common

# goal GOAL: on the release build, which is already made, into a staging folder.
goal() {
    make -s -C "$ROOT" --old-file=all "$1" DESTDIR="$PWD/staged here" PREFIX=/opt/kiln
}

# completions WORD...: what bash offers for the last word.
completions() {
    bash -c 'source "$0"; COMP_WORDS=(kiln "$@") COMP_CWORD=$#
        _kiln kiln "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' \
        "$ROOT/cli/packaging/completion.bash" "$@"
}

@test "an installed Kiln can be moved, and builds a game with nothing from the checkout" {
    goal install
    mv "staged here/opt/kiln" "moved here"
    ls "moved here"/share/{man/man1/kiln-tim.1,man/man5/kiln.json.5,kiln/kiln.schema.json} \
        "moved here"/share/{bash-completion/completions/kiln,zsh/site-functions/_kiln} \
        "moved here"/share/fish/vendor_completions.d/kiln.fish
    ln -s "moved here"/bin/kiln kiln
    PATH=$PWD:$PATH
    equal "$(kiln --home)" "$PWD/moved here/share/kiln"
    kiln init "my game"
    make -C "my game" V=1 >commands
    run ! grep -F "$ROOT/" commands
    kiln check "my game/build/my_game.cue"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(a NONE)' 'find_package(Kiln REQUIRED)' \
        'kiln_add_assets(assets "my game/art")' >CMakeLists.txt
    PATH="$PWD/moved here/bin:$PATH" cmake -G Ninja -B cmake
    ninja -C cmake
    [ -e cmake/assets/assets.h ]
}

@test "uninstall removes all that was installed, and nothing else" {
    goal install
    touch "staged here/opt/kiln/"{bin/kiln-mine,share/kiln/mine}
    goal uninstall
    equal "$(find . -type f -printf '%f\n' | sort | paste -s)" $'kiln-mine\tmine'
}

@test "kiln init joins a folder that exists, but replaces nothing" {
    mkdir game
    echo mine >game/.gitignore
    echo mine >game/main.c
    refuses "game/main.c: error: exists already" kiln init game
    equal "$(find game -mindepth 1 | wc -l) $(<game/main.c)" "2 mine"
    rm game/main.c
    (cd game && kiln init .)
    equal "$(<game/.gitignore)" mine
    equal "$(jq -r .disc.image game/art/kiln.json)" game.bin
    [ ! -e game/rules.mk ]
}

@test "kiln init says that a target has no game to start from" {
    run kiln init game --target yaroze
    equal "$status" 2
    contains "$output" "no game to start from for yaroze"
    [ ! -e game ]
}

@test "bash completes tools, options and choices from the option tables" {
    equal "$(completions va)" "vag vab"
    equal "$(completions tim --di)" --dither
    equal "$(completions tim --dither '')" "none ordered diffuse"
    equal "$(completions tim --at '')" ""
}
