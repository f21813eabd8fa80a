#!/usr/bin/env bats
# Memory cards in Beetle PSX, and the icons and card images of the host's tools.

load ../support/common
load ps1

# Three frames, with clear and with black pixels.
draw_icon() {
    convert -size 16x16 xc:none +antialias -fill black -draw 'point 1,0' \
        \( +clone -fill red -draw 'rectangle 2,2 9,5' \) \( +clone -fill blue -draw 'point 15,15' \) \
        +append PNG32:icon.png
}

card_disc() {
    mkdir disc
    draw_icon
    kiln icon icon.png --title 'Kiln 1: セーブ' -o disc/SAVE.ICN
    make_disc card
}

@test "a save outlasts a restart, costs no frame, and is there whenever the card is pulled" {
    card_disc
    equal "$(emulate test.cue hold cross until "done" card first.mcd | xargs)" "load was not found: 0 done"
    equal "$(emulate test.cue insert first.mcd hold cross card-states pulled until "done" | xargs)" "load worked: 1 done"
    for ((i = 0; i < $(find . -name 'pulled*.mcd' | wc -l); i++)); do
        kiln check "pulled$i.mcd" >/dev/null
        emulate test.cue insert "pulled$i.mcd" hold cross until load
    done >found
    equal "$(sed 's/load worked: //' found | xargs)" "1 1 1 1 2"

    equal "$(fact pulled4.mcd '[.free_blocks, .files]')" \
        '[14,[{"name":"BASLUS-00000TEST","title":"Kiln 1: セーブ","blocks":1,"icon_frames":3,"kiln_save":true,"data_bytes":300}]]'
    kiln export pulled4.mcd -o saves
    cmp saves/01-BASLUS-00000TEST.bin <(head -c 300 /dev/zero | tr '\0' '\2')
    equal "$(compare -metric AE icon.png saves/01-BASLUS-00000TEST.png null: 2>&1)" 0
    equal "$(fact saves/01-BASLUS-00000TEST.mcs '.files[0].data_bytes')" 300
    { printf 123-456-STD; head -c 3893 /dev/zero; cat pulled4.mcd; } >card.gme
    equal "$(fact card.gme .free_blocks)" 14

    printf X | dd of=pulled4.mcd bs=1 seek=140 conv=notrunc status=none
    run -1 kiln check pulled4.mcd
    contains "$output" card-checksum
}

@test "a card that we format is as the emulator's own" {
    card_disc
    head -c 131072 /dev/zero >blank.mcd
    emulate test.cue card fresh.mcd
    equal "$(emulate test.cue insert blank.mcd hold cross until "done" card ours.mcd | xargs)" \
        "load finds a memory card that is not formatted: 0 done"
    cmp -n 128 ours.mcd fresh.mcd
    cmp -i 256 -n $((34 * 128)) ours.mcd fresh.mcd
}

@test "an icon has these bytes, from a row or a column of any size, and in a build" {
    draw_icon
    kiln icon icon.png --title 'a!' -o a.icn
    equal "$(od -An -tx1 -N10 a.icn | xargs) $(wc -c <a.icn)" "53 43 13 01 82 81 81 49 00 00 512"
    convert icon.png +repage -crop 16x16 +repage -append PNG32:column.png
    kiln icon column.png --title 'a!' -o b.icn
    cmp a.icn b.icn
    mkdir art
    convert -size 100x50 plasma: -depth 8 art/large.png
    echo '{"rules": [{"match": "large.png", "as": "icon", "title": "Large"}]}' >art/kiln.json
    kiln build art -o out
    equal "$(fact out/large.icn '[.title, .frames]')" '["Large",2]'

    convert -size 64x16 xc:red four.png
    refuses "two or three in a row" kiln icon four.png -o c.icn
    refuses "33 characters" kiln icon icon.png --title "$(printf 'x%.0s' {1..33})" -o c.icn
    refuses "the BIOS lacks" kiln icon icon.png --title '😀' -o c.icn
}
