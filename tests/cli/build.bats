#!/usr/bin/env bats
# kiln build: what each source becomes, and where it is put.
load ../support/common
load ../support/art

manifest() { mkdir -p art && cat >art/kiln.json; }

@test "the tree is mirrored, other files are passed over, and every output checks" {
    picture "art/ui/Font é.PNG" 30x20
    picture art/models/wood.png 64x64 2
    square art/models/crate.obj wood.png
    tone art/jump.wav 0.1
    song art/music/theme.mid
    echo notes >art/notes.txt
    echo '{"not": "ours"}' >art/data.json
    echo junk >art/._jump.wav
    run kiln build art -o out
    equal "${#lines[@]}" 1
    contains "$output" "out: 5 assets in 1 scene; 5 converted, 7 written, 0 removed; VRAM"
    equal "$(cd out && find . -type f -not -path './.kiln/*' | LC_ALL=C sort | tr '\n' ' ')" \
        "./assets.h ./jump.vag ./main.kar ./models/crate.tmd ./models/wood.tim ./music/theme.seq ./ui/Font é.tim "
    kiln check -q --strict out/*.vag out/*.kar out/*/*
    equal "$(macro ASSET_UI_FONT_TIM_WIDTH) $(macro ASSET_JUMP_VAG_PITCH)" "30 4096"
    kiln export out/main.kar -o unpacked
    diff -r unpacked/models out/models
}

@test "a model points at its texture, which is converted once for all that use it" {
    picture art/a-first.png 256x200
    picture art/textures/wood.png 64x64 2
    square art/crate.obj 'Textures\WOOD.png'
    square art/props/door.obj ../textures/wood.png
    equal "$(built written)" "a-first.tim assets.h crate.tmd main.kar props/door.tmd textures/wood.tim"
    kiln tmd -q art/crate.obj -o alone/crate.tmd
    kiln export alone/crate.tmd -o alone.png
    for model in crate props/door; do
        kiln export "out/$model.tmd" --with out -o placed.png
        cmp alone.png placed.png
    done
}

@test "a texture is cropped to what its models show, unless a scene has it without them" {
    picture art/icons.png 64x64
    square art/coin.obj icons.png
    sed -i '/^vt/s/ 1/ 0.25/g' art/coin.obj
    width() { manifest <<<"{\"scenes\": {$1}}" && kiln build -q art -o out && macro ASSET_ICONS_TIM_WIDTH; }
    equal "$(width '"level": "*"')" 16
    equal "$(width '"level": "*", "menu": "icons.png"')" 64
}

@test "one bad file does not stop the others, and every error is listed" {
    picture art/good.png 8x8
    head -c 60 art/good.png >art/cut.png
    : >art/empty.wav
    square art/lost.obj nowhere.png
    run kiln build art -o out
    equal "$status" 1
    equal "$(grep ': error: ' <<<"$output" | cut -d. -f1 | sort | xargs)" "art/cut art/empty art/lost"
    equal "$(ls out)" good.tim
}

@test "two sources with one output are an error that names both" {
    picture art/a.png 8x8
    convert art/a.png art/a.bmp
    refuses "art/a.png: error: would become a.tim, and so would art/a.bmp" kiln build art -o out
    [ ! -e out/a.tim ]
}

@test "the manifest's mistakes are named, with the nearest spelling" {
    picture art/ui/font.png 8x8
    manifest <<<'{"rules": [{"match": "ui/*.png", "bp": 4}]}'
    refuses 'rule 1 has the unknown key "bp"; did you mean "bpp"?' kiln build art -o out
    manifest <<<'{"rules": [{"match": "ui/*.png", "bpp": 5}]}'
    refuses '"bpp" takes one of 4|8|16|24, not "5"' kiln build art -o out
    manifest <<<'{"scene": {}}'
    refuses 'did you mean "scenes"?' kiln build art -o out
    printf '{\n  "fit": true\n  "rules": []\n}' | manifest
    refuses 'kiln.json:3: error: the JSON goes wrong at column 3' kiln build art -o out
    [ ! -e out ]
    manifest <<<'{"rules": [{"match": "iu/*.png", "bpp": 4}]}'
    run kiln build art -o out
    contains "$output" '"iu/*.png" matches nothing; did you mean "ui/*.png"?'
    cp art/ui/font.png art/é.png
    manifest <<<'{"rules": [{"match": "e\u0301.png", "bpp": 4}]}'
    run kiln build art -o out
    contains "$output" 'did you mean "é.png", whose accents are encoded another way?'
}

@test "later rules win; files can be skipped, copied, pinned and put on one palette" {
    picture art/ui/a.png 16x16 1
    picture art/ui/b.png 16x16 2
    picture art/ui/deep/c.png 16x16 3
    picture art/sketch.png 8x8
    tone art/hit.wav 0.1
    echo 'level data' >'art/level 1.dat'
    printf '\xEF\xBB\xBF%s\r\n' '{"reserved": [[320, 0, 384, 512]], "reverb": "hall", "compress": true,
        "rules": [{"match": "**/*.png", "bpp": 16}, {"match": "UI\\*.png", "bpp": 4, "share": "ui"},
        {"match": "ui/b.png", "at": [960, 256], "clut-at": "16,500"}, {"match": "sketch.png", "skip": true},
        {"match": "*.dat", "copy": true}, {"match": "hit.wav", "rate": 11025, "address": "0x2000"}]}' | manifest
    kiln build -q art -o out
    [ ! -e out/sketch.tim ]
    cmp 'art/level 1.dat' 'out/level 1.dat'
    equal "$(fact out/ui/a.tim .bpp) $(fact out/ui/deep/c.tim .bpp)" "4 16"
    equal "$(macro ASSET_UI_B_TIM_X) $(macro ASSET_UI_B_TIM_PAGE)" "960 31"
    equal "$(macro ASSET_UI_A_TIM_CLUT) $(macro ASSET_UI_B_TIM_CLUT)" "32001 32001"
    equal "$(macro ASSET_HIT_VAG_ADDRESS) $(macro ASSET_HIT_VAG_PITCH)" "8192 1024"
    (($(macro ASSET_UI_A_TIM_X) >= 704 || $(macro ASSET_UI_A_TIM_Y) >= 480))
    (($(fact out/main.kar .loaded_bytes) <= $(macro BYTES_FOR_SCENE_MAIN)))
}

@test "a pin that breaks a rule or lands on something is an error" {
    picture art/a.png 64x64
    cp art/a.png art/b.png
    pinned() { manifest <<<"{\"rules\": [{\"match\": \"$1\", $2}]}" && kiln build art -o out; }
    refuses "on the frame buffer" pinned a.png '"at": "100,100"'
    refuses "within one texture page" pinned a.png '"at": "640,200"'
    refuses "a multiple of 16" pinned a.png '"clut-at": "8,490"'
    refuses 'on top of the "at" of art/a.png' pinned '*.png' '"at": "640,0"'
}

large_pictures() {
    picture art/large.png 256x256
    for name in "$@"; do
        mkdir -p "art/$(dirname "$name")"
        cp art/large.png "art/$name.png"
    done
    rm art/large.png
}

@test "what does not fit one scene is split by folder, a model with its textures" {
    large_pictures cave/{1,2,3} town/{1,2,3} shared/wood
    square art/cave/crate.obj ../shared/wood.png
    manifest <<<'{"rules": [{"match": "**", "bpp": 16}]}'
    run kiln build art -o out
    contains "$output" "split by folder into 2 (cave, town)"
    equal "$(fact out/cave.kar '[.entries[].name] | sort | join(" ")')" \
        "cave/1.tim cave/2.tim cave/3.tim cave/crate.tmd shared/wood.tim"
}

@test "a declared scene that does not fit gives its shortfall, unless it may be lowered" {
    large_pictures {1,2,3,4,5}
    convert -size 256x256 xc:red -fill blue -draw 'circle 99,99 9,99' +antialias -colors 4 PNG24:art/plain.png
    tone art/low.wav 12 200
    tone art/high.wav 12 19000
    local keys='"scenes": {"all": "*"}, "rules": [{"match": "*.png", "bpp": 16}]'
    manifest <<<"{$keys}"
    run kiln build art -o out --effort fast
    equal "$status" 1
    contains "$output" 'the scene "all" does not fit VRAM: it needs 768.0 KiB of the 724.0 KiB free, which is 44.0 KiB too much; the largest are 1.tim (128.0 KiB)'
    contains "$output" 'does not fit sound RAM'
    equal "$(ls out)" ""

    manifest <<<"{$keys, \"fit\": true}"
    run kiln build art -o out --effort fast
    equal "$status" 0
    contains "$output" 'art/plain.png: note: lowered to "bpp": 4'
    contains "$output" 'art/low.wav: note: lowered to "rate"'
    equal "$(fact out/high.vag .rate)" 44100
    equal "$(built converted --effort fast)" ""
}

@test "a sound too large for sound RAM is left to be streamed, and a picture too large is an error" {
    tone art/long.wav 22
    run kiln build art -o out --effort fast
    equal "$status" 0
    contains "$output" "so it is in no scene"
    picture art/wide.png 800x300
    manifest <<<'{"rules": [{"match": "*.png", "bpp": 16}]}'
    run -0 kiln build art -o out --effort fast
    contains "$output" "art/wide.png: warning: has no room in VRAM beside the frame buffers"
    kiln check out/wide.tim
    equal "$(grep -o 'ASSET_WIDE_TIM_[A-Z_]*' out/assets.h | sort | xargs)" \
        "ASSET_WIDE_TIM_BPP ASSET_WIDE_TIM_HEIGHT ASSET_WIDE_TIM_ON_DISC ASSET_WIDE_TIM_WIDTH"
    picture art/tall.png 8x600
    refuses "art/tall.png: error: does not fit VRAM even alone" kiln build art -o out --effort fast
}

@test "sounds can become one bank or one stream, and the build can go on to a disc" {
    tone art/sfx/a.wav 0.1
    cp art/sfx/a.wav art/sfx/b.wav
    tone art/voice/hello.wav 0.5
    manifest <<<'{"disc": {"image": "my game.bin"}, "rules": [{"match": "sfx", "as": "vab", "share": "sfx/all"},
        {"match": "voice", "as": "xa", "share": "voices"}]}'
    equal "$(built written)" "assets.h main.kar my game.bin my game.cue sfx/all.vab voices.xa"
    kiln check -q "out/my game.cue"
    kiln export -q "out/my game.cue" -o files
    cmp "$(find files -name MAIN.KAR)" out/main.kar
    grep -q 'ASSET_VOICES_XA_ON_DISC "VOICES.XA"' out/assets.h
    equal "$(built converted)" ""
    equal "$(built removed --no-disc)" ""
    tone art/sfx/a.wav 0.2
    kiln build -q art -o out --no-disc
    contains "$(built written)" "my game.bin"
    same_as_clean
}

@test "assets.h compiles whatever the names are" {
    picture 'art/a b.png' 8x8
    for name in a_b a-b 1 $'new\nline' 'q"uote??)' 'é' '*/x' 'a b.tim u'; do
        may_name "$name" || name=${#name}
        mkdir -p "art/$(dirname "$name")"
        cp 'art/a b.png' "art/$name.png"
    done
    echo data >'art/a_b_tim.u'
    manifest <<<'{"rules": [{"match": "*.u", "copy": true}], "scenes": {"a": "**", "a!": "1.png", "*": "1.png"}}' 
    kiln build -q art -o out
    echo 'const char *name = ASSET_1_TIM;' | cc -std=c89 -pedantic -Wall -Werror -include out/assets.h -fsyntax-only -xc -
    equal "$(grep -c '^#define ASSET_.*"$' out/assets.h)" 10
}

@test "a name in assets.h never comes to mean another asset" {
    picture art/盾.png 8x8
    cp art/盾.png art/鎧.png
    kiln build -q art -o before
    cp art/盾.png art/剣.png
    kiln build -q art -o out
    names() { grep '^#define ASSET_.*"$' "$1/assets.h"; }
    equal "$(names out | grep -cFxf <(names before))" 2
}

@test "a scene must fit main RAM, and a file too large for any is left on its own" {
    mkdir -p art/{a,b}
    truncate -s 1M art/{a,b}/level.dat
    truncate -s 3M art/film.dat
    local copy='"rules": [{"match": "**", "copy": true}]'
    manifest <<<"{$copy}"
    run -0 kiln build art -o out
    contains "$output" "split by folder into 2 (a, b)"
    contains "$output" "main RAM 64% full"
    grep -q 'ASSET_FILM_DAT_FILE_ON_DISC "FILM.DAT"' out/assets.h
    manifest <<<"{$copy, \"scenes\": {\"both\": \"*/*\"}}"
    refuses 'the scene "both" does not fit main RAM: it needs 2.0 MiB of the 1.6 MiB free' kiln build art -o out
    kiln build -q art -o out --target ps2
    manifest <<<"{$copy, \"ram\": 6000000}"
    contains "$(kiln build art -o out)" "3 assets in 1 scene"
}

@test "what the manifest asks in vain is a warning" {
    picture art/logo.png 8x8
    picture art/wood.png 8x8
    square art/crate.obj wood.png
    cp "$FIXTURES"/version1/game/art/ui/font.* art
    echo data >art/level.dat
    warnings() { manifest <<<"$1" && kiln build -q art -o out 2>&1; }
    contains "$(warnings '{"rules": [{"match": "logo.png", "scale": 2}]}')" \
        'in rule 1, "scale" has no effect on logo.png, whose tool has no such option'
    contains "$(warnings '{"rules": [{"match": "font.png", "bpp": 8}]}')" "as part of another source"
    contains "$(warnings '{"scenes": {"a": ["*.png", "level.dat"]}}')" '"level.dat" adds nothing'
    mkdir art/sub && echo '{}' >art/sub/kiln.json
    contains "$(warnings '{}')" "art/sub/kiln.json: warning: is not read"
    rm -r art/sub
    equal "$(warnings '{"scenes": {"a": "*"}, "rules": [{"match": "*", "psm": 4, "scale": 2},
        {"match": "wood.png", "max-texture": 64, "bpp": 8}, {"match": "crate.obj", "dither": "none"}]}')" ""
}

@test "a manifest past its limits is refused" {
    manifest <<<"{\"reserved\": [$(yes '[0,0,1,1]' | head -n 65 | paste -sd,)]}"
    refuses "over 64 rectangles" kiln build art -o out
    truncate -s 9M art/kiln.json
    refuses "larger than 8.0 MiB" kiln build art -o out
}

@test "the other targets get their own formats, and say what they have none for" {
    picture art/a.png 40x30
    tone art/b.wav 0.1
    cp "$ROOT/tests/model/moving.gltf" art/c.gltf
    run kiln build art -o out --target ps2
    contains "$output" "art/c.gltf: warning: is a model, for which Kiln has no ps2 format"
    kiln check -q --strict out/a.gsp out/b.vag out/main.kar
    (($(macro ASSET_A_GSP_BLOCK) > $(macro ASSETS_DEPTH_BLOCK)))
    equal "$(macro ASSET_B_VAG_PITCH)" 3763
    equal "$(built written --target gp2x 2>/dev/null)" "a.kbm assets.h b.kpc main.kar"
    equal "$(built written --target n64dd 2>/dev/null)" "a.kbm b.kpc disk.h game.ndd main.kar"
    kiln check -q --strict out/game.ndd
    contains "$(kiln info out/a.kbm)" rgba16
}

@test "the manifest means the same however it is saved" {
    picture art/ui/é.png 16x16
    picture art/b.png 16x16
    manifest <<<'{"rules": [{"match": "ui/é.png", "bpp": 4}], "scenes": {"a": "ui", "b": "*.png"}}'
    kiln build -q art -o out
    rm art/kiln.json
    printf '%s\r\n' '{"scenes": {"b": "*.PNG ", "a": ".\\UI\\"},' \
        '"rules": [{"bpp": " 4", "match": "ui\\é.png"}]}' | iconv -f UTF-8 -t UTF-16 >art/KILN.JSON
    same_as_clean
}

@test "the schema has every tool's options, and none that a build owns" {
    kiln build --schema >schema.json
    equal "$(jq -c '.properties.rules.items.properties | [has("bpp", "soundfont", "psm", "skip", "raw")]' schema.json)" \
        '[true,true,true,true,false]'
    equal "$(jq -c '.properties.rules.items.properties.bpp.anyOf[0].enum[0:2]' schema.json)" '["4",4]'
}

@test "other tools' pictures, sounds and songs all build and check" {
    need_samples
    for kind in png wav midi; do
        kiln build -q "$KILN_SAMPLES/$kind" -o "$kind" --effort fast
        find "$kind" -type f -not -path '*/.kiln/*' -not -name assets.h -exec kiln check -q {} +
    done
}

@test "models are read while many threads have other work, and none hangs on an inherited lock" {
    picture art/skin.png 8x8
    for number in {1..24}; do
        square "art/model$number.obj" skin.png
        cp art/skin.png "art/picture$number.png"
    done
    for round in 1 2 3; do
        timeout 60 kiln build art -o "out$round" -j 16 --quiet
    done
    kiln build art -o alone -j 1 --quiet
    diff -r -x .kiln out3 alone
}
