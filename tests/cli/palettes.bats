#!/usr/bin/env bats
# Many palettes at 4 bits.

load ../support/common
load ../support/palettes

# unlike PICTURE PICTURE: how many pixels differ by more than rounding to five bits.
unlike() {
    compare -metric AE -fuzz 1% "$1" "$2" null: 2>&1 || true
}

@test "a map's tiles and a sheet's frames get palettes of their own, unless they share or are given one" {
    quarters .
    kiln tim map.tmx --bpp 4 -o map.tim
    kiln export map.kmp -o b.png
    equal "$(fact map.tim .palettes) $(unlike a.png b.png)" "4 0"
    kiln tim sheet.json --bpp 4 -o sheet.tim
    kiln export sheet.ksp -o b.png
    convert a.png -crop 32x32 +append +repage want.png
    equal "$(fact sheet.tim .palettes) $(unlike want.png b.png)" "4 0"

    kiln tim map.tmx --bpp 4 --palettes 3 -o three.tim
    kiln tim sheet.json --bpp 4 --palettes 1 -o one.tim
    kiln tim map.tmx sheet.json --bpp 4 -o shared
    kiln tim map.tmx --bpp 4 --palette one.tim -o given.tim
    equal "$(kiln info --json three.tim one.tim shared/map.tim given.tim | jq -c 'map(.palettes)')" "[3,1,1,1]"
    equal "$(od -An -tu2 -j4 -N2 one.ksp | xargs)" 1
}

@test "a model's faces get palettes of their own, unless one face joins their texels" {
    quarters .
    kiln tmd model.obj --bpp 4 -o out/model.tmd
    equal "$(fact out/*.tim .palettes)" 4
    kiln check out/*
    printf 'vt .4 .2\nvt .6 .2\nvt .6 .3\nf 1/-3 3/-2 9/-1\n' >>model.obj
    kiln tmd model.obj --bpp 4 -o out/model.tmd
    equal "$(fact out/*.tim .palettes)" 3
}

@test "fit goes from 8 bits to many palettes" {
    quarters art
    rm art/model.* art/sheet.json
    convert -seed 1 -size 1024x768 plasma: -depth 8 PNG24:art/a.png
    echo "<map width='32' height='24' tilewidth='32' tileheight='32'><tileset firstgid='1'><image source='a.png'/>
        </tileset><layer><data encoding='csv'>$(seq -s, 768)</data></layer></map>" >art/map.tmx
    echo '{"fit": true, "rules": [{"match": "*", "effort": "fast"}]}' >art/kiln.json
    kiln build art -o out
    equal "$(fact out/map.tim '[.bpp, .palettes]')" "[4,16]"
}
