#!/usr/bin/env bats
# What pictures have in common on every console.
# shellcheck disable=SC2154 # bats sets stderr

load ../support/common
load ../support/pixels

@test "--bpp is bits a pixel on every console" {
    convert -seed 1 -size 16x8 plasma: -depth 8 PNG24:a.png
    while read -r bpp gs n64 gp2x; do
        kiln gs a.png --bpp "$bpp" -o a.gsp
        kiln bitmap a.png --bpp "$bpp" --console n64 -o a.kbm
        equal "$(fact a.gsp .psm) $(fact a.kbm .pixel_format)" "$gs $n64"
        run kiln bitmap a.png --bpp "$bpp" -o a.kbm
        [ "$status" = 2 ] || output=$(fact a.kbm '"\(.pixel_format) \(.colours // 0 | . > 16)"')
        contains "$output" "$gp2x"
    done <<END
4 PSMT4 ci4 pal8 false
8 PSMT8 ci8 pal8 true
16 PSMCT16 rgba16 rgb565
24 PSMCT24 rgba32 cannot show --bpp 24
32 PSMCT32 rgba32 cannot show --bpp 32
END
    kiln gs a.png --bpp 4 --psm 16 -o a.gsp
    equal "$(fact a.gsp .psm)" PSMCT16
    run -2 kiln bitmap a.png --console gp2x --format ci4 -o a.kbm
    contains "$output" "the GP2X cannot show --format ci4"
}

@test "a shadow that is cut hard is warned of, and a smoothed edge is not" {
    convert -size 32x32 xc:none -fill red -draw 'circle 16,16 16,4' PNG32:ball.png
    convert ball.png -channel A -evaluate multiply 0.4 PNG32:shadow.png
    while IFS='|' read -r command remedy; do
        read -ra words <<<"$command"
        run -0 kiln "${words[@]}" ball.png -o out
        equal "$output" ""
        run -0 kiln "${words[@]}" shadow.png -o out
        contains "$output" "shadow.png: warning: is see-through over 100% of what it shows"
        contains "$output" "solid; $remedy"
        run -0 kiln "${words[@]}" shadow.png --alpha-cut 64 -o out
        equal "$output" ""
        kiln export out -o out.png
        equal "$(convert out.png -format '%[fx:p{16,16}.a]' info:)" 1
    done <<END
tim|--semi alpha keeps it
gs --psm 16|--psm 32 keeps it
bitmap --console n64|--bpp 32 keeps it
bitmap|--alpha-cut 128 accepts
END
    equal "$(kiln tim shadow.png --semi alpha -o a.tim 2>&1; kiln gs shadow.png -o a.gsp 2>&1)" ""
}

@test "sheets, fonts and maps show the same on every console, each in its own colours" {
    cp "$FIXTURES"/sheets/* .
    for source in sprites.json font.fnt map.tmx; do
        kiln gs $source --bpp 32 -o whole/a.gsp
        kiln export whole/a.k?? -o want.png
        for command in "gs -o out/a.tm2" "bitmap --format pal8 -o out/a.kbm" "bitmap --format rgba32 -o out/a.kbm"; do
            read -ra words <<<"$command"
            kiln "${words[@]}" $source
            kiln check out/*
            kiln export out/a.k[sfm][pn] -o got.png
            equal "$(pixels got.png)" "$(pixels want.png)"
            rm -r out
        done
        rm -r whole
    done
    picture a.png '#12345680' '#FEDCBAFF'
    echo '{"frames":[{"frame":{"x":0,"y":0,"w":2,"h":1}}]}' >a.json
    kiln-gs a.json -o a.gsp
    kiln export a.ksp -o got.png
    equal "$(pixels got.png)" "12345680 fedcbaff"
}

@test "no tool writes its format under another's extension" {
    picture a.png red
    for command in "tim -o a.gsp" "sheet -o a.kbm" "gs -o a.TIM" "bitmap -o b.png" "tim -o a.ksp" "vag -o a.kpc"; do
        read -ra words <<<"$command"
        run -2 kiln "${words[@]}" a.png
        contains "$output" "-o ${words[2]} "
    done
    equal "$(ls)" a.png
    kiln tim a.png -o a.dat
}

@test "the default effort keeps its floor of PSNR, which the fast one misses" {
    kiln tim "$FIXTURES/demo/art/title/logo.png" --bpp 4 -o a.tim --json >facts.json
    equal "$(jq '.outputs[0].psnr > 30.25' facts.json)" true
}

@test "a build gives every target its sheets and its depths, and refuses another console's format" {
    mkdir art
    cp "$FIXTURES"/sheets/{a.png,font.fnt,map.tmx,sprites.json} art
    echo '{"rules": [{"match": "*.tmx", "bpp": 4}]}' >art/kiln.json
    while read -r target page key depth; do
        kiln build art -o "$target" --target "$target"
        kiln check "$target"/{font.kfn,map.kmp,sprites.ksp} "$target"/{font,map,sprites}."$page"
        equal "$(fact "$target/map.$page" ".$key")" "$depth"
        [ ! -e "$target/a.$page" ]
    done <<END
ps2 gsp psm PSMT4
n64dd kbm pixel_format ci4
gp2x kbm pixel_format pal8
END
    echo '{"rules": [{"match": "*.tmx", "format": "ci4"}]}' >art/kiln.json
    refuses "the GP2X cannot show --format ci4" kiln build art -o gp2x --target gp2x
}

@test "a photograph is set upright, whichever way its EXIF says it lies" {
    convert -size 16x8 xc:red xc:blue +append \( -size 16x8 xc:lime xc:white +append \) -append -quality 100 a.jpg
    for way in 1 2 3 4 5 6 7 8; do
        { printf '\xFF\xD8\xFF\xE1\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0%b\0\0\0\0\0\0' "\\x0$way"
          tail -c +3 a.jpg; } >b.jpg
        kiln tim b.jpg --bpp 24 -o b.tim
        convert b.jpg -auto-orient want.png
        equal "$way $(compare -metric AE -fuzz 5% b.tim want.png null: 2>&1)" "$way 0"
    done
}

@test "a BMP's masks are followed at every depth" {
    picture want.png red lime blue
    # bmp HEADER-BYTES BITS CODING MASKS PIXELS
    bmp() {
        printf 'BM\0\0\0\0\0\0\0\0\x8A\0\0\0%b\0\0\0\3\0\0\0\1\0\0\0\1\0%b\0%b\0\0\0' "$1" "$2" "$3" >a.bmp
        truncate -s 54 a.bmp && printf %b "$4" >>a.bmp && truncate -s 138 a.bmp && printf %b "$5" >>a.bmp
        kiln bitmap a.bmp --format rgba32 -o a.kbm && kiln export a.kbm -o a.png && pixels a.png
    }
    solid=$(pixels want.png)
    equal "$(bmp '\x7C' '\x18' '\x03' '\0\0\xFF\0\0\xFF\0\0\xFF' '\0\0\xFF\0\xFF\0\xFF\0\0')" "$solid"
    equal "$(bmp '\x28' '\x10' '\x03' '\0\xF8\0\0\xE0\x07\0\0\x1F' '\0\xF8\xE0\x07\x1F\0')" "$solid"
    equal "$(bmp '\x28' '\x10' '\0' '' '\0\x7C\xE0\x03\x1F\0')" "$solid"
    equal "$(bmp '\x28' '\x20' '\0' '' '\0\0\xFF\0\0\xFF\0\0\xFF\0\0\0')" "$solid"
    equal "$(bmp '\x38' '\x20' '\x03' '\0\0\0\xFF\0\0\xFF\0\0\xFF\0\0\xFF' '\x80\0\0\xFF\xFF\0\xFF\0\0\xFF\0\0')" \
        "ff000080 00ff00ff 0000ff00"
}

@test "off the PlayStation a frame may pass 256 pixels, and under a filter it has a border" {
    convert -seed 1 -size 700x20 xc: +noise Random -channel RGB -threshold 50% PNG32:a.png
    echo '{"frames":[{"frame":{"x":0,"y":0,"w":350,"h":20}},{"frame":{"x":350,"y":0,"w":350,"h":20}}]}' >a.json
    kiln gs a.json --filter linear -o a.gsp
    kiln export a.ksp -o b.png
    equal "$(compare -metric AE a.png b.png null: 2>&1) $(fact a.ksp '[.frames[] | .u, .v]')" "0 [1,1,1,23]"
}

@test "a GP2X scene's 8-bit pictures and sheets get one palette, and other scenes their own" {
    mkdir -p art/{a,b,c}
    picture art/a/red.png red none
    picture art/a/glyphs.png '#102030' '#405060'
    echo '{"frames":[{"frame":{"x":0,"y":0,"w":2,"h":1}}]}' >art/a/glyphs.json
    picture art/both.png lime magenta
    picture art/b/blue.png blue
    picture art/c/white.png white
    echo '{"rules": [{"match": ["*", "*/*"], "bpp": 8}, {"match": "both.png", "key": "ff00ff"}],
        "scenes": {"a": ["a/*", "both.png"], "b": ["b/*", "both.png"], "c": ["c/*"]}}' >art/kiln.json
    kiln build art -o out --target gp2x
    for name in a/glyphs both b/blue; do
        cmp -i 32 -n 32 out/a/red.kbm out/$name.kbm
    done
    kiln export out/both.kbm -o both.png
    equal "$(pixels both.png) $(fact out/both.kbm .colours) $(fact out/c/white.kbm .colours)" "00ff00ff 00000000 6 1"
    picture art/b/blue.png yellow
    kiln build art -o out --target gp2x
    kiln build art -o clean --target gp2x
    diff -r -x .kiln out clean
}
