#!/usr/bin/env bats
# What every tool has in common.
# shellcheck disable=SC2016 # dollars for an inner shell, and in names
load ../support/common
load ../support/art

# Each is a tool, and a source that it takes.
CONVERSIONS=(tim:a.png gs:a.png bitmap:a.png tmd:a.obj vag:a.wav xa:a.wav vab:a.wav pcm:a.wav seq:a.mid)

sources() {
    picture a.png 64x64
    square a.obj a.png
    tone a.wav 0.2
    song a.mid
}

@test "every tool has help and a manual page, which names each of its options" {
    for tool in $(kiln --completions | cut -f1); do
        contains "$(kiln help "$tool")" "usage: kiln $tool"
        manual=$(cat "$ROOT/man/kiln.1" "$ROOT/man/kiln-${tool/sheet/tim}.1" "$ROOT/man/kiln-$tool.1" |
            mandoc -Tascii -Owidth=999 | sed 's/.\x08//g')
        for option in $(kiln "$tool" --completions | cut -f1); do
            [[ $manual == *"$option"* ]] || { echo "kiln-$tool(1) lacks $option"; false; }
        done
    done
    equal "$(kiln --completions | wc -l)" "$(find "$ROOT"/{cli,converters} -path '*/cli/tools/*.c' -o -name '*_tool.c' | wc -l)"
    equal "$(kiln tim --version)" "$(kiln --version)"
}

@test "wrong usage gives status 2 and the nearest spelling" {
    run -2 kiln
    run -2 kiln tmi
    contains "$output" 'did you mean "t'
    run -2 kiln tim a.png -o a.tim --diter none
    contains "$output" "did you mean --dither?"
    run -2 kiln tim a.png -o a.tim --bpp 5
    contains "$output" "one of 4|8|16|24"
    run -2 kiln tim a.png
    contains "$output" "-o is missing"
    run -2 kiln tim a.png -o - --json
    run -2 kiln vag a.wav -o a.vag --rate
    run -2 kiln build '' -o out
}

@test "a missing, empty, cut or foreign input is one error, and the old output stays" {
    sources
    mkdir bad out
    for conversion in "${CONVERSIONS[@]}"; do
        tool=${conversion%:*} name=${conversion#*:}
        echo old >out/old
        rm -f "bad/$name"
        refuses "bad/$name: error: " kiln "$tool" "bad/$name" -o out/old
        for spoil in "head -c 0" "head -c 20" "gzip -c"; do
            $spoil "$name" >"bad/$name"
            refuses "bad/$name" kiln "$tool" "bad/$name" -o out/old
        done
        equal "$(ls -A out) $(<out/old)" "old old"
    done
}

@test "a full disk or an unwritable output is one error, and the old output stays" {
    not_on_windows "ulimit"
    sources
    mkdir out
    echo old >out/old
    for conversion in "${CONVERSIONS[@]}"; do
        # The messages go through a pipe, which the limit on file sizes does not reach.
        run -1 bash -c 'set -o pipefail; (ulimit -f 0; exec "$@") 2>&1 | cat' - \
            kiln "${conversion%:*}" "${conversion#*:}" -o out/old
        contains "$output" "error: cannot be written: File too large"
        equal "$(ls -A out) $(<out/old)" "old old"
    done
    refuses "No space left on device" kiln tim a.png -o /dev/full
    refuses "cannot be written" kiln tim a.png -o a.wav/a.tim
    refuses "Is a directory" kiln tim a.png -o out
    cp a.png a.dat
    refuses "is an input, and would be lost" kiln tim a.dat -o ./a.dat
}

@test "pipes give the same bytes as files, and a closed one is an error" {
    sources
    for conversion in tim:a.png gs:a.png bitmap:a.png pcm:a.wav xa:a.wav seq:a.mid; do
        kiln "${conversion%:*}" "${conversion#*:}" -o file
        # shellcheck disable=SC2002 # a pipe, which cannot be sought in
        cat "${conversion#*:}" | kiln "${conversion%:*}" - -o - | cmp - file
    done
    picture large.png 256x256
    run -1 bash -c 'set -o pipefail; kiln tim --bpp 24 large.png -o - | true'
    contains "$output" "Broken pipe"
}

@test "standard output or a picture's name is never taken for a folder" {
    sources
    kiln build -q . -o out
    refuses "standard output takes one file" kiln export out/main.kar -o -
    run -2 kiln export out/main.kar -o main.png
    cp a.png b.png
    refuses "standard output takes one file" kiln tim a.png b.png -o -
    [ ! -e ./- ]
}

@test "a tool killed in mid-write leaves the old output" {
    not_on_windows "Unix signal"
    mkdir files out
    truncate -s 200M files/LARGE.DAT
    echo old >out/a.bin
    for signal in TERM KILL; do
        kiln disc files -o out/a.bin &
        until [ -n "$(find out -type f -size +1k)" ]; do sleep 0.01; done
        kill -"$signal" $!
        wait $! || true
        equal "$(ls out) $(<out/a.bin)" "a.bin old"
        [ "$signal" = KILL ] || equal "$(ls -A out)" a.bin
    done
}

@test "--json is JSON whatever the names, and lists each output with its size" {
    sources
    not_on_windows "file with a quote or a tab in its name"
    name=$'"quote\\ \t é'
    for conversion in "${CONVERSIONS[@]}"; do
        kiln "${conversion%:*}" "${conversion#*:}" -o "$name" --json >result
        equal "$(jq .outputs[0].bytes result)" "$(wc -c <"$name")"
        contains "$(jq -r .outputs[0].file result)" "\"quote\\"
        equal "$(kiln check --json "$name" | jq -r '.. | .passed? | booleans' | sort -u)" true
    done
}

@test "a depfile survives every character that means something to make" {
    for name in 'a b' 'a$b' 'a#b' 'a:b' 'a=b' 'a%b' 'a;b' 'a|b' 'a*b' 'a[b]' 'a(b)' '~a' 'a\b' é; do
        may_name "$name" || continue
        picture "./$name.png" 1x1
        kiln tim "$name.png" -o a.tim --depfile a.d
        printf 'a.tim:\n\t@echo stale\ninclude a.d\n' >Makefile
        touch -d '1 minute ago' "./$name.png"
        equal "$(make -s)" ""
        touch -d '2 minutes ago' a.tim
        equal "$name $(make -s)" "$name stale"
        rm "./$name.png"
    done
}
