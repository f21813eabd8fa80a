#!/usr/bin/env bats
# What only Windows has, under Wine. The drive Z: is the root of the file system.

load ../support/common
load ../support/art

LINUX=$ROOT/build

kiln() {
    kiln.exe "$@"
}

# same_as_linux ART: on every target, and a second build converts nothing.
same_as_linux() {
    for target in ps1 ps2 n64dd gp2x; do
        "$LINUX/kiln" build -q "$1" -o "linux/$target" --target "$target" 2>linux.log
        kiln build -q "$1" -o "sortie d'été\\$target" --target "$target" 2>windows.log
        diff linux.log windows.log
        equal "$(kiln build "$1" -o "sortie d'été/$target" --target "$target" --json | jq '.converted | length')" 0
    done
    diff -r -x .kiln linux "sortie d'été"
}

@test "the demo's art builds to the same bytes as on Linux" {
    same_as_linux "$FIXTURES/demo/art"
}

@test "other people's files build to the same bytes as on Linux" {
    need_samples
    mkdir art
    cp -r "$KILN_SAMPLES"/{png,wav,obj,midi} art
    # Some models come in two formats.
    echo '{"rules": [{"match": ["**/car_taxi.obj", "**/truck-green.obj"], "skip": true}]}' >art/kiln.json
    same_as_linux art
}

@test "the zip has the runtimes, the template, the CMake package, the manual and the licences" {
    cd "$ROOT"/build/wine/Mes*/kiln-*
    ls share/kiln/runtime/{ps1,ps2,n64dd,gp2x}/kiln.mk manual/kiln.1.html licenses/{libsndfile,assimp,kiln}.txt
    [ -n "$(find . -name 'KilnConfig.cmake')" ]
    equal "$(kiln --home)" "Z:$PWD/share/kiln"
    # Nothing else is to be fetched: every DLL is Windows' own, or is here.
    equal "$(x86_64-w64-mingw32-objdump -p bin/* | sed -n 's/.*DLL Name: //p' | tr '[:upper:]' '[:lower:]' | sort -u |
        grep -vxE '(kernel32|ntdll|msvcrt|shlwapi|libsndfile)\.dll')" ""
}

@test "drives, backslashes, any letter case and long paths name the same files" {
    picture art/Logo.png 8x8
    kiln tim art/Logo.png -o plain.tim
    kiln tim "z:${PWD//\//\\}\\ART\\LOGO.PNG" -o '.\out\a.tim' --depfile a.d
    cmp plain.tim out/a.tim
    contains "$(cat a.d)" "z:$PWD/ART/LOGO.PNG"
    kiln tim 'Z:art\Logo.png' -o "\\\\?\\Z:${PWD//\//\\}\\b.tim"
    cmp plain.tim b.tim
    local deep
    deep=$(printf 'a folder with a long name %d/' {1..12})
    kiln tim art/Logo.png -o "$deep/c.tim"
    cmp plain.tim "$deep/c.tim"
    kiln tim art/Logo.png -o NUL
    [ ! -e NUL ]
    refuses "is an input" kiln export plain.tim -o PLAIN.TIM.png --depfile PLAIN.TIM
}

@test "a server's share is a root like any other" {
    picture share/a.png 8x8
    mkdir -p "$ROOT/build/wine/prefix/dosdevices/unc/server"
    ln -sfn "$PWD/share" "$ROOT/build/wine/prefix/dosdevices/unc/server/art"
    kiln build '\\server\art' -o '\\server\art\out'
    equal "$(macro ASSET_A_TIM_WIDTH share/out)" 8
}

@test "standard input and output carry bytes unchanged" {
    picture a.png 64x64
    "$LINUX/kiln" tim a.png -o linux.tim
    kiln tim - -o - < <(cat a.png) | cmp - linux.tim
}

@test "names that Windows forbids are exported as ordinary files, and go back on the disc" {
    echo data >a.dat
    printf '%s' '<iso_project><track type="data"><directory_tree><file name="CON" source="a.dat"/>' \
        '<dir name="NUL"><file name="AUX.TXT" source="a.dat"/><file name="WHY?" source="a.dat"/></dir>' \
        '</directory_tree></track></iso_project>' >game.xml
    kiln disc game.xml
    kiln export game.cue -o files
    equal "$(find files -type f -size -6c | LC_ALL=C grep -c $'\xef')" 3
    kiln disc files/project.xml -o again.bin
    cmp game.bin again.bin

    mkdir art
    echo data | tee art/a:b.dat >art/end.
    echo '{"rules": [{"match": "*", "copy": true}]}' >art/kiln.json
    "$LINUX/kiln" build -q art -o out
    kiln export out/main.kar -o entries
    equal "$(cat entries/a$'\xef\x80\xba'b.dat entries/end$'\xef\x80\xae' | xargs)" "data data"
}

# hold FILE MILLISECONDS: returns once the file is held.
hold() {
    read -r _ < <(exec in-wine /usr/lib/wine/wine64 "$ROOT/build/wine/hold.exe" "$@" 3>&-)
}

@test "an output that another program holds is waited for, or else left whole" {
    picture a.png 8x8
    picture b.png 16x16
    kiln tim a.png -o out.tim
    hold out.tim 1500
    kiln tim b.png -o out.tim
    equal "$(fact out.tim .width)" 16
    hold out.tim 12000
    refuses "out.tim: error: cannot be written" kiln tim a.png -o out.tim
    equal "$(fact out.tim .width) $(find . -name '.kiln*' | wc -l)" "16 0"
}

@test "the vector kernels are in the programs" {
    x86_64-w64-mingw32-objdump -d "$ROOT"/build/wine/Mes*/kiln-*/bin/kiln-vag.exe >code.txt
    grep -q 'vpmaddwd.*ymm\|vpmulld.*ymm' code.txt
    # gcc cannot align Windows' stack to 32 bytes.
    run -1 grep -E 'vmov(dqa|aps|apd) .*ymm.*\(%r[sb]p\)' code.txt
}
