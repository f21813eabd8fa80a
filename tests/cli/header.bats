#!/usr/bin/env bats
# Every macro of assets.h, on every target. Each test lists them all, so a new one must be added
# here. The values come from the hardware's documents and the files' raw bytes, never from Kiln.
load ../support/common
load ../support/art

# all_macros: "NAME VALUE" for each, sorted, with numbers in decimal.
all_macros() {
    local name value
    sed -n 's/^#define \([^ ]* \)/\1/p' out/assets.h | while read -r name value; do
        [[ $value == \"* ]] || value=$((value))
        echo "$name $value"
    done | LC_ALL=C sort
}

# macros_are <LIST: the same, from lines whose values may be shell arithmetic.
macros_are() {
    local name value
    while read -r name value; do
        [[ $value == \"* ]] || value=$((value))
        echo "$name $value"
    done | LC_ALL=C sort | diff - <(all_macros)
}

# number FILE OFFSET BYTES
number() {
    od -An -j "$2" -N "$3" -tu"$3" "$1" | tr -d ' '
}

size() {
    wc -c <"$1"
}

# A VAG's samples follow a header of 48 bytes, and DMA moves 64 at a time.
sample_bytes() {
    echo $((($(size "$1") - 48 + 63) / 64 * 64))
}

# An archive that is not packed loads into as many bytes as its file has.
scene_macros() {
    echo "SCENE_MAIN \"$1\""
    echo "BYTES_FOR_SCENE_MAIN $(size out/main.kar)"
    echo "BYTES_FOR_ANY_SCENE $(size out/main.kar)"
}

small_art() {
    picture art/a.png 100x20
    tone art/s.wav 0.1
    echo data >art/notes.txt
    echo '{"rules": [{"match": "*.txt", "copy": true}, {"match": "s.wav", "rate": 11025}]}' >art/kiln.json
}

# tim_macros NAME X Y BPP DEPTH CLUT_X CLUT_Y WIDTH HEIGHT: psx-spx, "Texpage Attribute" and "Clut
# Attribute". A page starts every 64 halfwords across and every 256 rows down.
tim_macros() {
    local macro=ASSET_${1^^}_TIM
    printf '%s\n' "$macro \"$1.tim\"" "${macro}_X $2" "${macro}_Y $3" "${macro}_BPP $4" \
        "${macro}_PAGE $2/64 + $3/256*16 + $5*128" "${macro}_U $2%64 * 16/$4" "${macro}_V $3%256" \
        "${macro}_CLUT $6/16 + $7*64" "${macro}_CLUT_X $6" "${macro}_CLUT_Y $7" \
        "${macro}_WIDTH $8" "${macro}_HEIGHT $9"
}

@test "the PlayStation's macros" {
    picture art/four.png 21x9
    picture art/eight.png 30x17
    picture art/direct.png 7x5
    tone art/s.wav 0.1
    tone art/bank.wav 0.1
    tone art/long.wav 0.1
    echo data >art/notes.txt
    cat >art/kiln.json <<'EOF'
{"screen": "256x224", "buffers": [[16, 8], [288, 0]], "reverb": "room", "rules": [
  {"match": "four.png", "bpp": 4, "at": [709, 300], "clut-at": [48, 481]},
  {"match": "eight.png", "bpp": 8, "at": [970, 131], "clut-at": [512, 499]},
  {"match": "direct.png", "bpp": 16, "at": [603, 258]},
  {"match": "s.wav", "rate": 11025, "address": 65552},
  {"match": "bank.wav", "as": "vab", "address": 8192},
  {"match": "long.wav", "as": "xa"},
  {"match": "*.txt", "copy": true}]}
EOF
    kiln build -q art -o out
    macros_are <<EOF
ASSETS_SCREEN_WIDTH 256
ASSETS_SCREEN_HEIGHT 224
ASSETS_REVERB_BYTES 0x26C0
ASSETS_FIRST_BUFFER_X 16
ASSETS_FIRST_BUFFER_Y 8
ASSETS_SECOND_BUFFER_X 288
ASSETS_SECOND_BUFFER_Y 0
$(scene_macros MAIN.KAR)
$(tim_macros four 709 300 4 0 48 481 21 9)
$(tim_macros eight 970 131 8 1 512 499 30 17)
$(tim_macros direct 603 258 16 2 0 0 7 5)
ASSET_S_VAG "s.vag"
ASSET_S_VAG_ADDRESS 65552
ASSET_S_VAG_BYTES $(sample_bytes out/s.vag)
ASSET_S_VAG_RATE 11025
ASSET_S_VAG_PITCH 0x400
ASSET_BANK_VAB "bank.vab"
ASSET_BANK_VAB_ADDRESS 8192
ASSET_BANK_VAB_BYTES ($(size out/bank.vab) - 0xA20 - 512 + 63) / 64 * 64
ASSET_LONG_XA "long.xa"
ASSET_LONG_XA_ON_DISC "LONG.XA"
ASSET_NOTES_TXT_FILE "notes.txt"
EOF
    equal "$(number out/four.tim 12 2) $(number out/four.tim 14 2)" "48 481"
    equal "$(number out/direct.tim 12 2) $(number out/direct.tim 14 2)" "603 258"
}

@test "the Net Yaroze's macros are the addresses in its load list" {
    picture art/a.png 16x16
    tone art/bank.wav 0.1
    cat >art/kiln.json <<'EOF'
{"program": "../main.exe", "rules": [{"match": "*.wav", "as": "vab"},
  {"match": "a.png", "bpp": 4, "at": [320, 0], "clut-at": [0, 480]}]}
EOF
    kiln build -q art -o out --target yaroze
    local bank=$((($(size out/bank.vab) + 15) / 16 * 16))
    macros_are <<EOF
ASSETS_SCREEN_WIDTH 320
ASSETS_SCREEN_HEIGHT 240
ASSETS_REVERB_BYTES 0
ASSETS_FIRST_BUFFER_X 0
ASSETS_FIRST_BUFFER_Y 0
ASSETS_SECOND_BUFFER_X 0
ASSETS_SECOND_BUFFER_Y 240
SCENE_MAIN "main.sio"
BYTES_FOR_SCENE_MAIN $bank + $(size out/a.tim)
BYTES_FOR_ANY_SCENE $bank + $(size out/a.tim)
$(tim_macros a 320 0 4 0 0 480 16 16)
ASSET_A_TIM_RAM 0x80090000 + $bank
ASSET_BANK_VAB "bank.vab"
ASSET_BANK_VAB_ADDRESS 0x1010
ASSET_BANK_VAB_BYTES ($(size out/bank.vab) - 0xA20 - 512 + 63) / 64 * 64
ASSET_BANK_VAB_RAM 0x80090000
ASSET_BANK_VAB_BODY_RAM 0x80090000 + 0xA20 + 512
EOF
    printf 'local dload a.tim %X\r\nlocal dload bank.vab 80090000\r\nlocal load ..\\main.exe\r\ngo\r\n' \
        $((0x80090000 + bank)) | cmp - out/main.sio
}

@test "the PS2's macros" {
    small_art
    kiln build -q art -o out --target ps2
    # Where the packet's two uploads go: DBP is bits 32 to 45 of BITBLTBUF, register 0x50.
    local writes pixels palette
    mapfile -t writes < <(od -An -v -tx8 -w16 out/a.gsp | awk '$2 == "0000000000000050" { print $1 }')
    pixels=$((0x${writes[0]} >> 32 & 0x3FFF)) palette=$((0x${writes[1]} >> 32 & 0x3FFF))
    # A page is 32 blocks: 64 by 32 pixels at 32 bits, and 64 by 64 at 16. TEX0 has TBP0, TBW,
    # PSM, TW, TH, TCC, CBP and CLD.
    macros_are <<EOF
ASSETS_SCREEN_WIDTH 640
ASSETS_SCREEN_HEIGHT 448
ASSETS_REVERB_BYTES 0
ASSETS_FIRST_FRAME_BLOCK 0
ASSETS_SECOND_FRAME_BLOCK 10 * 14 * 32
ASSETS_DEPTH_BLOCK 2 * 10 * 14 * 32
$(scene_macros main.kar)
ASSET_A_GSP "a.gsp"
ASSET_A_GSP_BLOCK $pixels
ASSET_A_GSP_TEX0 $pixels | 2 << 14 | 0x13 << 20 | 7 << 26 | 5 << 30 | 1 << 34 | $palette << 37 | 1 << 61
ASSET_A_GSP_WIDTH 100
ASSET_A_GSP_HEIGHT 20
ASSET_A_GSP_BPP 8
ASSET_S_VAG "s.vag"
ASSET_S_VAG_ADDRESS 0x5010
ASSET_S_VAG_BYTES $(sample_bytes out/s.vag)
ASSET_S_VAG_RATE 11025
ASSET_S_VAG_PITCH (11025 * 4096 + 24000) / 48000
ASSET_NOTES_TXT_FILE "notes.txt"
EOF
    ((pixels >= (2 * 10 * 14 + 10 * 7) * 32))
}

@test "the 64DD's and the GP2X's macros" {
    small_art
    for target in n64dd gp2x; do
        kiln build -q art -o out --target $target
        macros_are <<EOF
ASSETS_SCREEN_WIDTH 320
ASSETS_SCREEN_HEIGHT 240
$(scene_macros main.kar)
ASSET_A_KBM "a.kbm"
ASSET_A_KBM_WIDTH 100
ASSET_A_KBM_HEIGHT 20
ASSET_A_KBM_BPP 16
ASSET_S_KPC "s.kpc"
ASSET_S_KPC_RATE 11025
ASSET_NOTES_TXT_FILE "notes.txt"
EOF
    done
}
