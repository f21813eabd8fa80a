#!/usr/bin/env bats
# kiln disc as users call it, and its images in readers that Kiln did not write.
# shellcheck disable=SC2154 # bats sets stderr

load ../support/common

# program FILE: a PlayStation ELF with data, small data and zeroed memory.
program() {
    mkdir -p "$(dirname "$1")"
    echo 'int zeros[100], three = 3; void __start(void) { for (;;) zeros[three]++; }' |
        mipsel-linux-gnu-gcc -O1 -march=mips1 -mfp32 -mno-abicalls -fno-pic -nostdlib -static \
            -Wl,-N,-Ttext=0x80010000,--no-warn-rwx-segments -x c - -o "$1"
}

tone() {
    ffmpeg -v error -f lavfi -i "sine=440:duration=$2" -ac 2 -ar "${3:-44100}" "$1"
}

# project ELEMENTS [TRACKS]
project() {
    echo "<iso_project><track type='data'><directory_tree>$1</directory_tree></track>${2:-}</iso_project>"
}

@test "cd-info, bchunk, isoinfo and chdman read a disc with one of everything" {
    program game/main.elf
    mkdir -p game/many game/a/b/c/d/e/f/g game/hollow
    for i in $(seq 100); do seq "$((i * 20))" >"game/many/file$i.txt"; done
    echo deep >game/a/b/c/d/e/f/g/deep.txt
    : >game/empty.dat
    tone song.wav 4
    kiln xa song.wav -o game/song.xa
    kiln disc game -o game.bin --audio song.wav

    run cd-info --no-device-info --iso9660 --cue-file game.cue
    equal "$status" 0
    contains "$output" "mixed mode CD   XA sectors"
    equal "$(grep -c ' file[0-9]*\.txt$' <<<"$output")" 100
    contains "$output" "/A/B/C/D/E/F/G/:"
    contains "$(grep song.xa <<<"$output")" "--i21xrxrxr"

    bchunk game.bin game.cue track >/dev/null
    isoinfo -i track01.iso -x '/MANY/FILE100.TXT;1' | cmp - game/many/file100.txt
    equal "$(isoinfo -i track01.iso -x '/A/B/C/D/E/F/G/DEEP.TXT;1')" deep
    equal "$(isoinfo -i track01.iso -l | awk '/EMPTY.DAT/ { print $5 }')" 0
    equal "$(isoinfo -i track01.iso -p | grep -c ' HOLLOW$')" 1
    ffmpeg -v error -i song.wav -f s16le - | cmp - track02.cdr

    chdman createcd -i game.cue -o game.chd -c none >/dev/null 2>&1
    chdman extractcd -i game.chd -o back.cue -ob back.bin >/dev/null 2>&1
    cmp game.bin back.bin
    kiln check --strict --quiet game.cue game.bin back.cue

    kiln export game.cue -o out
    cmp out/SONG.XA game/song.xa
    cmp out/MANY/FILE7.TXT game/many/file7.txt
    [ -d out/HOLLOW ]
    kiln disc out/project.xml -o again.bin
    cmp game.bin again.bin
}

@test "an ELF becomes the bytes that objcopy gives, under a header that loads them" {
    program "game/My Game.elf"
    kiln disc game -o game.bin
    equal "$(fact game.cue .boots)" SLUS_000.00
    kiln export game.cue -o out
    mipsel-linux-gnu-objcopy -O binary -j .text -j .data -j .sdata "game/My Game.elf" flat
    cmp -n "$(stat -c %s flat)" -i 2048:0 out/SLUS_000.00 flat
    equal "$(fact out/SLUS_000.00 .load_address)" 0x80010000
    equal "$(fact out/SLUS_000.00 .global_pointer)" \
        "0x$(mipsel-linux-gnu-nm "game/My Game.elf" | awk '$3 == "_gp" { print toupper(substr($1, length($1) - 7)) }')"
    [ "$(fact out/SLUS_000.00 .clear_bytes)" -ge 400 ]
}

@test "a program keeps its own name only where a licence gives the disc a region" {
    program game/main.elf
    head -c 28032 /dev/zero >licence.dat
    kiln disc game --license licence.dat -o licensed.bin
    equal "$(fact licensed.cue .boots)" MAIN.EXE
    kiln export licensed.cue -o out
    rm game/main.elf
    cp out/MAIN.EXE game
    kiln disc game -o plain.bin
    equal "$(fact plain.cue '[.boots, .files[].path]')" '["SLUS_000.00","MAIN.EXE","SLUS_000.00","SYSTEM.CNF"]'
}

@test "the same files give the same bytes, whatever their dates or the clock" {
    mkdir game
    echo one >game/a.txt
    run --separate-stderr kiln disc game -o game/disc.bin --header game/lbas.h
    contains "$stderr" "data disc"
    cp game/disc.bin first.bin
    touch -d 1999-01-01 game/a.txt game/.hidden
    TZ=Asia/Tokyo kiln disc game -o game/disc.bin --header game/lbas.h
    cmp first.bin game/disc.bin
    SOURCE_DATE_EPOCH=900000000 kiln disc game -o dated.bin
    equal "$(fact dated.cue .created)" "1998-07-09 16:00:00"
}

@test "a SYSTEM.CNF of the user's names the program, and may have a byte order mark" {
    program game/main.elf
    printf 'BOOT=cdrom:\\SLUS_000.00;1\nTCB=4\nEVENT=10\nSTACK=801FFF00\n' >clean.cnf
    cp clean.cnf game/system.cnf
    kiln disc game -o clean.bin
    equal "$(fact clean.cue .boots)" SLUS_000.00
    { printf '\xEF\xBB\xBF' && cat clean.cnf; } >game/system.cnf
    kiln disc game -o marked.bin
    cmp clean.bin marked.bin
    rm game/main.elf
    refuses "boots SLUS_000.00" kiln disc game -o game.bin
}

@test "a PlayStation 2 program is not made into a PS-EXE" {
    mkdir game
    printf '.globl __start\n__start: nop\n' | mipsel-linux-gnu-as -march=r5900 -o main.o
    mipsel-linux-gnu-ld -N -Ttext=0x100000 main.o -o game/main.elf
    refuses "is a PlayStation 2 program" kiln disc game -o game.bin
    printf '%s\n' 'BOOT2 = cdrom0:\MAIN.ELF;1' >game/system.cnf
    refuses "--exe is for the PlayStation" kiln disc game --exe game/main.elf -o game.bin
    kiln disc game -o game.bin
    kiln export game.bin -o out
    cmp game/main.elf out/MAIN.ELF
}

@test "what cannot go on a disc is refused before anything is written" {
    program game/a.elf
    program game/b.elf
    refuses "more than one program" kiln disc game -o out/game.bin
    refuses "is neither a folder nor a project" kiln disc game/a.elf -o out/game.bin
    rm game/b.elf
    echo x | tee game/x.txt >game/X.txt
    refuses "is X.TXT too" kiln disc game -o out/game.bin
    mv game/X.txt game/café.txt
    refuses "only A-Z, 0-9 and _" kiln disc game -o out/game.bin --any-names
    rm game/café.txt
    truncate -s 700M game/huge.dat
    refuses "more than a 74-minute disc holds" kiln disc game -o out/game.bin
    rm game/huge.dat
    refuses "is not a licence file" kiln disc game -o out/game.bin --license game/x.txt
    refuses "quotation mark" kiln disc game -o 'out/a"b.bin'
    ln -s . game/loop
    refuses "eighth folder down" kiln disc game -o out/game.bin
    [ ! -e out ]
}

@test "a project is read as people save it, and names its own outputs" {
    mkdir -p "src/Mes Données"
    echo hello >"src/Mes Données/read.txt"
    tone src/song.flac 1 22050
    head -c 28032 /dev/zero >src/license.dat
    cat >src/iso.xml <<'END'
<iso_project image_name="discs/one.bin" cue_sheet="cues/one.cue">
  <track type="data">
    <license file="LICENSE.DAT"/>
    <directory_tree>
      <dir name="a"><file source="Mes Données\READ.TXT"/></dir>
      <file name="a_read.txt" source="Mes Données/read.txt" hidden="1"/>
      <file name="song.da" type="da" trackid="x"/>
    </directory_tree>
  </track>
  <track type="audio" source="song.flac" trackid="x"><pregap duration="00:03:00"/></track>
</iso_project>
</xml>
END
    kiln disc src/iso.xml --header lbas.h --listing lbas.txt --depfile one.d
    contains "$(cat cues/one.cue)" 'FILE "../discs/one.bin" BINARY'
    equal "$(fact cues/one.cue '.tracks[1] | [.gap, .lba, .sectors]')" "[225,251,75]"
    contains "$(cat lbas.txt)" "/A/READ.TXT"
    contains "$(cat one.d)" song.flac
    equal "$(grep -c 'define LBA_A_READ_TXT' lbas.h)" 2
    echo 'int lba = LBA_SONG_DA + TRACK_SONG_DA;' | cc -Werror -include lbas.h -fsyntax-only -x c -

    mv discs/one.bin plain.bin
    { printf '\xFF\xFE' && sed 's/$/\r/' src/iso.xml | iconv -f UTF-8 -t UTF-16LE; } >src/wide.XML
    kiln disc src/wide.XML
    cmp plain.bin discs/one.bin
}

@test "one project file may hold several discs" {
    echo a >a.txt
    project "<file source='a.txt'/>" | sed 's/<iso_project/& image_name="1.bin"/p; s/1.bin/2.bin/' >two.xml
    refuses "second disc" kiln disc two.xml -o game.bin
    kiln disc two.xml
    cmp 1.bin 2.bin
}

@test "check names the LBA and the file in text, JSON and JUnit" {
    seq 2000 >a.txt
    project "<file source='a.txt'/>" >iso.xml
    kiln disc iso.xml -o game.bin
    kiln check game.cue
    run -1 kiln check --strict game.cue
    printf X | dd of=game.bin bs=1 seek=$((24 * 2352 + 99)) conv=notrunc status=none
    run -1 kiln check game.cue --junit report.xml
    contains "$(grep sector-edc <<<"$output")" "A.TXT"
    contains "$(xmllint --xpath 'string(//failure)' report.xml)" "LBA 24"
    equal "$(kiln check --json game.cue | jq -c '[.[0].findings[] | select(.code == "sector-edc") | .lba]')" "[24]"
    refuses "/A.TXT is damaged from LBA 24" kiln export game.cue -o out
}

@test "no entity in a project reads another file" {
    echo '<!ENTITY e "a.txt">' >names.dtd
    echo "<file source='a.txt'/>" | tee a.txt >more.xml
    { echo '<!DOCTYPE a [<!ENTITY e SYSTEM "more.xml">]>' && project '&e;'; } >general.xml
    { echo '<!DOCTYPE a [<!ENTITY % p SYSTEM "names.dtd"> %p;]>' && project '<file source="&e;"/>'; } >parameter.xml
    { echo '<!DOCTYPE a SYSTEM "names.dtd">' && project '<file source="&e;"/>'; } >subset.xml
    for file in general parameter subset; do
        refuses "ntity" kiln disc "$file.xml" -o game.bin
    done
}

@test "an export follows no link out of its folder" {
    not_on_windows "symbolic link"
    mkdir -p game/sub game/void out out2
    echo new | tee game/a.txt >game/sub/b.txt
    echo old >out2/a.txt
    kiln disc game -o game.bin
    for link in A.TXT:../out2/a.txt SUB:../out2 VOID:../out2; do
        ln -s "${link#*:}" "out/${link%:*}"
        refuses "a link leads it out of the folder" kiln export game.cue -o out
        rm "out/${link%:*}"
    done
    equal "$(find out out2 -mindepth 1) $(cat out2/a.txt)" "out2/a.txt old"
    ln -s out way
    kiln export game.cue -o way --depfile out.d
    cmp out/SUB/B.TXT game/sub/b.txt
}

@test "a write that fails, or a kill, leaves the old image and the old export" {
    not_on_windows "ulimit"
    mkdir game
    echo old >game/a.txt
    kiln disc game -o out/game.bin
    kiln export out/game.cue -o out/files
    cp -r out before
    echo new >game/a.txt
    head -c 2000000 /dev/zero >game/b.dat
    kiln disc game -o new.bin
    refuses "File too large" prlimit --fsize=1000000 kiln disc game -o out/game.bin
    refuses "File too large" prlimit --fsize=1000000 kiln export new.cue -o out/files
    diff -r before out

    # The listing is opened after the image is made, and waits there for a reader.
    mkfifo listing
    kiln disc game -o out/game.bin --listing listing &
    until [ "$(find out -maxdepth 1 -name '.kiln-*' | wc -l)" -eq 2 ]; do
        kill -0 $!
        sleep 0.01
    done
    kill -9 $!
    wait $! || true
    diff -r -x '.kiln-*' before out
}

@test "kiln build makes the disc that kiln.json describes, and makes it again when it must" {
    program main.elf
    mkdir art
    tone art/theme.wav 4
    tone art/beep.wav 0.1
    echo '{"disc": {"image": "v1.2", "executable": "../main.elf", "label": "HELLO", "audio": "theme.wav"}}' >art/kiln.json
    kiln build -q art -o out
    kiln check --strict -q out/v1.2.cue
    equal "$(fact out/v1.2.cue '[.volume, .boots, .tracks[1].sectors]')" '["HELLO","SLUS_000.00",300]'
    [ ! -e out/theme.vag ]
    rm art/theme.wav
    tone art/theme.wav 5
    kiln build -q art -o out
    equal "$(fact out/v1.2.cue '.tracks[1].sectors')" 375

    rm art/theme.wav
    project "<file name='PSX.EXE' source='main.elf'/><file source='out/main.kar'/>" >iso.xml
    echo '{"disc": {"project": "../iso.xml"}}' >art/kiln.json
    refuses "leave out --executable" kiln build art -o out --executable main.elf
    kiln build -q art -o out
    kiln export out/game.cue -o files
    cmp files/MAIN.KAR out/main.kar
}

@test "a plain ISO from genisoimage is checked and extracted" {
    mkdir -p files/sub
    seq 3000 >files/sub/a.txt
    echo b >files/noext
    genisoimage -quiet -J -o plain.iso files
    run -0 kiln check plain.iso
    contains "$output" "[image-cooked]"
    kiln export plain.iso -o out
    cmp out/SUB/A.TXT files/sub/a.txt
    kiln disc out/project.xml -o raw.bin
    kiln check raw.cue
    equal "$(fact raw.cue '[.files[].path]')" '["NOEXT","SUB","SUB/A.TXT"]'

    mkdir -p "files$(printf '/%031d' 1 2 3 4 5 6 7 8)"
    genisoimage -quiet -l -D -o deep.iso files
    run -1 kiln check --strict deep.iso
    contains "$output" "[iso-depth]"
    contains "$output" "[iso-path-length]"
    seq 20000 >numbers.iso
    refuses "[image-format]" kiln check numbers.iso
}

@test "other people's projects build, and to mkpsxiso's LBAs if that is on PATH" {
    need_samples
    for sample in "$KILN_SAMPLES"/disc/*.xml; do
        mkdir "$(basename "$sample" .xml)" && cd "$(basename "$sample" .xml)"
        grep -qF "\${" "$sample" && refuses "has not been filled in" kiln disc "$sample" -o game.bin
        sed -E 's/\$\{PROJECT_[A-Z]*_DIR\}/./; s/\$\{audio_tracks\}//; s/\$\{[A-Z0-9_]*\}/GAME/g' "$sample" >iso.xml
        while read -r path; do
            mkdir -p "$(dirname "$path")"
            head -c $((${#path} * 2336)) /dev/zero >"$path"
        done < <(sed -nE 's/^\s*<file .*source="([^"]*)".*/\1/p' iso.xml)
        kiln disc iso.xml -o game.bin --ignore cnf-no-boot
        if command -v mkpsxiso; then
            mkpsxiso -y -q -w -o theirs.bin -c theirs.cue iso.xml
            equal "$(fact game.cue '[.sectors, .files]')" "$(fact theirs.cue '[.sectors, .files]')"
        fi
        cd ..
    done
    command -v mkpsxiso || skip "they build, but mkpsxiso is not on PATH to compare with"
}
