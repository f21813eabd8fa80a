#!/usr/bin/env bats
# kiln-disc where a build named mkpsxiso, and other tools' cue sheets.

load ../support/common
load ../support/art

# project ROOT-ATTRIBUTES TREE [TRACKS]
project() {
    echo data >a.dat
    echo "<iso_project $1><track type='data' cdvd_style='false'><directory_tree>$2
        </directory_tree></track>${3:-}</iso_project>" >iso.xml
}

@test "mkpsxiso's flags work, and its header's names have no folders" {
    project '' '<dir name="data"><file name="a-b.dat" source="a.dat"/></dir>'
    run -0 kiln-disc -y -q -l CAVE -noxa -o game.bin -c sheet.cue -lba lba.txt -lbahead lba.h iso.xml
    equal "$output" ""
    equal "$(fact sheet.cue '[.volume, .files[1].path]')" '["CAVE","DATA/A-B.DAT"]'
    grep -x '#define LBA_A_B_DAT 24' lba.h
    grep 'DATA/A-B.DAT' lba.txt
    contains "$(kiln check sheet.cue 2>&1)" xa-absent
    kiln-disc -noisogen -lba only.txt -o none.bin iso.xml
    [ ! -e none.bin ]
}

@test "a name that the BIOS cannot open gets a warning, unless -w is given" {
    project '' '<file name="a long name.data" source="a.dat"/><file name="é.dat" source="a.dat"/>'
    equal "$(kiln-disc iso.xml 2>&1 | grep -c 'the BIOS cannot open')" 2
    equal "$(kiln-disc -w iso.xml 2>&1)" ""
}

@test "an .iso has sectors of 2048 bytes, and is refused if the disc needs more" {
    mkdir cd
    seq 30000 >cd/a.txt
    kiln disc -q cd -o game.iso
    isoinfo -i game.iso -x '/A.TXT;1' | cmp - cd/a.txt
    kiln check game.cue
    tone a.wav 1
    refuses "name it more.bin" kiln disc cd --audio a.wav -o more.iso
    kiln xa a.wav -o cd/a.xa
    refuses "cd/a.xa" kiln disc cd -o more.iso
    [ ! -e more.iso ]
}

@test "split gives a file for each track, which together are the whole image" {
    tone a.wav 4
    ffmpeg -v error -i a.wav -ac 2 -f s16le raw.bin
    cp a.wav DUMPED.RAW
    local tracks='<track type="audio" source="raw.bin"/><track type="audio" source="DUMPED.RAW"/>'
    project 'split="true"' '<file source="a.dat"/>' "$tracks"
    kiln-disc iso.xml -o game.bin
    project '' '<file source="a.dat"/>' "$tracks"
    kiln-disc iso.xml -o whole.bin
    cat 'game (Track 0'?').bin' | cmp - whole.bin
    equal "$(fact game.cue .tracks)" "$(fact whole.cue .tracks)"
    equal "$(fact game.cue '[.tracks[1, 2].sectors]')" '[300,300]'
    chdman createcd -i game.cue -o game.chd
}

@test "a cue sheet's WAVE track is read as its samples" {
    project '' '<file source="a.dat"/>'
    kiln-disc iso.xml -o game.bin
    ffmpeg -v error -f lavfi -i anoisesrc=d=4:r=44100 -ac 2 a.wav
    printf '%s\n' 'FILE "game.bin" BINARY' 'TRACK 01 MODE2/2352' 'INDEX 01 00:00:00' \
        'FILE "a.wav" WAVE' 'TRACK 02 AUDIO' 'PREGAP 00:02:00' 'INDEX 01 00:00:00' >wave.cue
    kiln check wave.cue
    kiln export wave.cue -o files
    cmp <(ffmpeg -v error -i a.wav -f s16le -) <(ffmpeg -v error -i files/track02.wav -f s16le -)
}

@test "no disc is made that a check would fail, unless its code is ignored" {
    mkdir cd
    kiln tim "$FIXTURES/example/picture.png" -o whole.tim
    head -c 1000 whole.tim >cd/a.tim
    refuses "A.TIM" kiln disc cd -o game.bin
    [ ! -e game.bin ]
    # shellcheck disable=SC2154 # bats sets it
    kiln disc cd -o game.bin --ignore "${stderr##* }"
    run -1 kiln check game.cue
    echo packed >cd/a.tim
    kiln disc cd -o game.bin
    contains "$(kiln check game.cue 2>&1)" "warning: LBA 23 (A.TIM): is named as TIM"
}
