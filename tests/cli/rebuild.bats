#!/usr/bin/env bats
# kiln build: doing no more than it must, and leaving the folder whole whatever happens.
load ../support/common
load ../support/art

small_game() {
    picture art/ui/a.png 32x32 1
    picture art/ui/b.png 48x16 2
    picture art/wood.png 16x16 3
    square art/crate.obj wood.png
    tone art/jump.wav 0.05
}

@test "only a change of content or of options converts again, and equal bytes are not written" {
    small_game
    kiln build -q art -o out
    touch art/ui/a.png art/crate.mtl
    equal "$(built converted)" ""
    picture art/ui/a.png 32x32 9
    equal "$(built written)" "main.kar ui/a.tim"
    echo '# a remark' >>art/crate.obj
    equal "$(built written)" ""
    echo '{"rules": [{"match": "**", "rate": 22050}]}' >art/kiln.json
    equal "$(built converted)" art/jump.wav
    echo '{"rules": [{"match": "**", "rate": 22050}, {"match": "wood.png", "at": "900,300"}]}' >art/kiln.json
    equal "$(built converted)" ""
    equal "$(macro ASSET_WOOD_TIM_X)" 900
    same_as_clean
}

@test "a file changed at once, with its size and time kept, is still seen" {
    mkdir art
    echo '{"rules": [{"match": "*.dat", "copy": true}]}' >art/kiln.json
    for content in 1 2 3; do
        echo "$content" >art/a.dat
        touch -d 2001-01-01 art/a.dat
        kiln build -q art -o out
        equal "$(cat out/a.dat)" "$content"
    done
}

@test "the bytes are the same for any thread count and from any directory" {
    small_game
    kiln build -q art -o out -j1 --report
    (cd art/ui && kiln build -q .. -o ../../other -j8 --report)
    diff -r -x .kiln out other
    equal "$(cd art && kiln build . -o ../out --report --json | jq -c '[.written, [.converted[].file | select(endswith("png"))]]')" '[[],[]]'
}

@test "after any sequence of edits the folder is as a clean build leaves it" {
    small_game
    RANDOM=7
    for round in 1 2 3 4 5 6 7 8; do
        local name=art/d$((RANDOM % 2))/p$((RANDOM % 2)).png
        case $((round % 4)) in
        0) find art -name 'p0.png' -delete ;;
        1) picture "$name" "$((8 + RANDOM % 99))x$((8 + RANDOM % 99))" "$round" ;;
        2) picture "$name" 64x64 "$round" && square art/crate.obj "${name#art/}" ;;
        3) square art/crate.obj ui/b.png && echo "{\"screen\": \"$((256 + round * 32))x240\"}" >art/kiln.json ;;
        esac
        kiln build -q art -o out
        same_as_clean
    done
}

@test "stale outputs go, but never a file that Kiln did not write or that was edited since" {
    small_game
    kiln build -q art -o out
    echo mine >out/mine.tim
    echo edited >out/jump.vag
    rm -r art/ui art/jump.wav
    equal "$(built removed)" "ui/a.tim ui/b.tim"
    equal "$(cat out/mine.tim out/jump.vag | xargs)" "mine edited"
    [ ! -e out/ui ]
}

@test "an output stays when its old name still leads to it, as where letter case is ignored" {
    not_on_windows "symbolic link"
    picture art/UI/a.png 8x8
    kiln build -q art -o out
    mv art/UI art/ui
    ln -s UI out/ui
    equal "$(built removed)" ""
    kiln check out/ui/a.tim
}

@test "a file can become a folder, and a folder a file" {
    mkdir art
    echo '{"rules": [{"match": "levels", "copy": true}]}' >art/kiln.json
    for file in levels levels/deep/one levels; do
        rm -rf art/levels
        install -D /dev/null "art/$file"
        kiln build -q art -o out
        same_as_clean
    done
}

@test "a game's own assets.h is not replaced" {
    picture art/a.png 8x8
    echo '// mine' >assets.h
    refuses "was not written by Kiln" kiln build art -o .
    equal "$(<assets.h)" "// mine"
    kiln build -q art -o out
    rm -r out/.kiln
    kiln build -q art -o out
}

@test "a source that goes bad leaves its output, the archive and the header as they were" {
    small_game
    kiln build -q art -o out
    cp -r out before
    echo broken >art/ui/a.png
    refuses art/ui/a.png kiln build art -o out
    cmp before/ui/a.tim out/ui/a.tim
    cmp before/main.kar out/main.kar
    cmp before/assets.h out/assets.h
    picture art/ui/a.png 8x8
    ! on_windows || return 0 # Wine does not list a link that leads nowhere
    ln -s nowhere art/sheet.json
    refuses art/sheet.json kiln build art -o out
    cmp before/main.kar out/main.kar
}

@test "a damaged cache or ledger, and a missing or empty output, are made good" {
    small_game
    kiln build -q art -o out
    for file in .kiln/cache .kiln/store .kiln/ledger; do
        printf 'damage%.0s' {1..999} | dd of="out/$file" bs=1 seek=20 conv=notrunc status=none
        rm out/main.kar
        : >out/ui/a.tim
        run kiln build -q art -o out
        equal "$status$output" 0
    done
    same_as_clean
}

@test "builds that race or are killed do not corrupt the folder" {
    small_game
    for delay in 0.03 0.06 0.09 0.12; do
        picture art/ui/a.png 200x200 "${delay#0.}"
        timeout -s KILL "$delay" kiln build -q art -o out || true
    done
    kiln build -q art -o out &
    kiln build -q art -o out
    wait $!
    same_as_clean
}

@test "a full disk is one error, and what was there stays" {
    not_on_windows "ulimit"
    small_game
    kiln build -q art -o out
    cp -r out before
    picture art/ui/a.png 200x200
    refuses "cannot be written" bash -c 'ulimit -f 20; kiln build art -o out'
    diff -r -x .kiln before out
    kiln build -q art -o out
    same_as_clean
}

@test "an output folder inside the art folder is not read, and link loops end" {
    not_on_windows "symbolic link"
    picture art/sub/a.png 8x8
    ln -s .. art/sub/up
    ln -s ../.. art/sub/above
    ln -s self art/self
    echo '{"rules": [{"match": "sub/**", "copy": true}]}' >art/kiln.json
    kiln build -q art -o art/sub/one
    run kiln build art -o art/sub/two
    contains "$output" "1 asset in 1 scene"
    refuses "is the art folder itself" kiln build art -o art/.
}

@test "a dry run gives each reason and changes nothing" {
    small_game
    run kiln build art -o out --dry-run
    contains "$output" "would convert art/jump.wav: is new"
    [ ! -e out ]
    kiln build -q art -o out
    rm art/jump.wav
    cp -a out before
    contains "$(kiln build art -o out -n)" "would remove out/jump.vag"
    picture art/ui/a.png 8x8
    echo 'Kd 1 0 0' >>art/crate.mtl
    run kiln build art -o out -n
    contains "$output" "would convert art/ui/a.png: has changed"
    contains "$output" "would convert art/crate.obj: art/crate.mtl has changed"
    diff -r before out
}

@test "the depfile has make run the build when a source changes or appears, and only then" {
    small_game
    # shellcheck disable=SC2016 # make's function
    printf '%s\n' 'assets.d:' $'\t+@kiln build art -o out --depfile $@' 'include $(wildcard assets.d)' >Makefile
    contains "$(make -j2 2>&1)" "5 assets"
    make -q
    picture 'art/ui/$ #new.png' 8x8
    run make -j2
    contains "$output" "6 assets"
    [[ $output != *jobserver* ]]
    make -q
    touch 'art/ui/$ #new.png'
    contains "$(make)" "0 converted"
}

@test "threads wait for make's job tokens, and give back those they take" {
    not_on_windows "pipe of job tokens"
    small_game
    mkfifo tokens
    exec 8<>tokens
    MAKEFLAGS="-j2 --jobserver-auth=8,8" kiln build -q art -o none -j4
    printf ab >&8
    MAKEFLAGS="-j3 --jobserver-auth=fifo:tokens" kiln build -q art -o out -j4
    read -r -N 2 -t 5 -u 8 returned
    equal "$(fold -w1 <<<"$returned" | sort | xargs)" "a b"
    diff -r -x .kiln none out
}

@test "--watch builds again when a file appears" {
    picture art/a.png 8x8
    timeout 60 kiln build -q art -o out --watch 3>&- &
    appears() { timeout 50 bash -c "until [ -e $1 ]; do sleep 0.1; done"; }
    appears out/a.tim
    cp art/a.png art/b.png
    appears out/b.tim
    kill $!
}
