#!/usr/bin/env bats
# Sprite sheets, fonts and tile maps. What kiln export draws from the table and the pages is held
# against the same picture put together by ImageMagick.

load ../support/common

# noise FILE WxH SEED: eight pure colours, which lose nothing at 15 bits.
noise() {
    convert -seed "$3" -size "$2" xc: +noise Random -channel RGB -threshold 50% "PNG32:$1"
}

# draws TABLE IMAGE [OPTION...]
draws() {
    kiln export "$1" -o drawn.png "${@:3}"
    equal "$(identify -format %wx%h drawn.png)" "$(identify -format %wx%h "$2")"
    cmp <(convert drawn.png -background '#123456' -alpha remove -depth 8 rgb:-) \
        <(convert "$2" -background '#123456' -alpha remove -depth 8 rgb:-)
}

# frame X Y W H [MORE]
frame() {
    printf '{"frame":{"x":%d,"y":%d,"w":%d,"h":%d},"spriteSourceSize":{"x":0,"y":0,"w":%d,"h":%d},' \
        "$1" "$2" "$3" "$4" "$3" "$4"
    printf '"sourceSize":{"w":%d,"h":%d}%s}' "$3" "$4" "${5:-}"
}

@test "an Aseprite sheet keeps its frames, durations and tags, trimmed and merged" {
    noise a.png 5x6 1
    noise b.png 9x10 2
    convert -size 36x10 xc:none a.png -geometry +2+3 -composite b.png -geometry +9+0 -composite \
        a.png -geometry +18+1 -composite PNG32:Hero.png
    printf '\xEF\xBB\xBF{"frames":{"a":%s,\r\n"b":%s,"c":%s,"d":%s},"meta":{"image":"C:\\\\art\\\\hero.PNG",%s}}' \
        "$(frame 0 0 9 10 ',"duration":70')" "$(frame 9 0 9 10)" "$(frame 18 0 9 10)" "$(frame 27 0 9 10)" \
        '"frameTags":[{"name":"walk","from":1,"to":2,"direction":"pingpong","repeat":"3"}]' >hero.json
    kiln tim hero.json -o out/hero.tim --depfile hero.d
    kiln check out/hero.tim out/hero.ksp
    draws out/hero.ksp Hero.png
    contains "$(cat hero.d)" Hero.png
    equal "$(fact out/hero.ksp '.frames[0] | [.x, .y, .width, .height, .milliseconds]')" "[2,3,5,6,70]"
    equal "$(fact out/hero.ksp '[.frames[0].u == .frames[2].u, .frames[3].width]')" "[true,0]"
    equal "$(fact out/hero.ksp '.tags[0] | [.[]]')" '["walk",1,2,"pingpong",3]'

    convert Hero.png -channel RGB -negate PNG32:night.png
    kiln tim hero.json --variant night.png -o hero.tim
    draws hero.ksp Hero.png
    draws hero.ksp night.png --index 1
}

@test "a sheet wider than a page is laid out over several, and a turned frame is set upright" {
    noise big.png 450x150 3
    printf '{"frames":[%s,%s,%s]}' "$(frame 0 0 150 150)" "$(frame 150 0 150 150)" \
        "$(frame 300 0 150 150 ',"rotated":true')" >big.json
    kiln tim big.json -o big.tim
    equal "$(fact big.ksp .pages) $(fact big.2.tim .bpp)" "3 4"
    convert big.png \( +clone -crop 150x150+300+0 +repage -rotate -90 \) -geometry +300+0 -composite want.png
    draws big.ksp want.png

    printf '{"frames":[%s]}' "$(frame 0 0 300 150)" >big.json
    refuses "frame 0 is 300x150" kiln tim big.json -o big.tim
    printf '{"frames":[%s]}' "$(frame 400 0 51 8)" >big.json
    refuses "outside its 450x150 image" kiln tim big.json -o big.tim
    rm big.png
    refuses '"big.png", which is not there' kiln tim big.json -o big.tim
}

@test "a BMFont gives the same from XML and from text, with its offsets and kerning" {
    noise 'the page.png' 12x8 4
    cat >font.fnt <<'END'
info face="A B" size=8
common lineHeight=10 base=8 pages=1
page id=0 file="the page.png"
char id=86 x=6 y=0 width=6 height=8 xoffset=0 yoffset=2 xadvance=6 page=0
char id=65 x=0 y=0 width=6 height=8 xoffset=1 yoffset=0 xadvance=9 page=0
kerning first=65 second=86 amount=-2
END
    { echo '<font>' && sed -E 's/=([-0-9]+)/="\1"/g; s|.*|<&/>|' font.fnt && echo '</font>'; } >font.xml
    sed -i 's/$/\r/' font.fnt
    kiln tim font.fnt -o text.tim
    kiln tim font.xml -o xml.tim
    cmp text.kfn xml.kfn
    convert 'the page.png' -crop 6x8 +repage glyph%d.png
    convert -size 13x10 xc:none glyph0.png -geometry +1+0 -composite glyph1.png -geometry +7+2 -composite want.png
    draws xml.kfn want.png

    sed -i 's/xadvance=9/xadvance=wide/' font.fnt
    refuses "font.fnt:5: error: this char needs xadvance" kiln tim font.fnt -o text.tim
}

# Four tiles in a row: one, its mirror image, a second and a blank.
tile_set() {
    noise one.png 8x8 5
    noise two.png 8x8 6
    convert one.png \( one.png -flop \) two.png -size 8x8 xc:none +append PNG32:tiles.png
    echo "<tileset tilewidth='8' tileheight='8'><image source='tiles.png'/>${1:-}</tileset>" >tiles.tsx
}

# map DATA: three cells by two.
map() {
    echo "<map orientation='orthogonal' width='3' height='2' tilewidth='8' tileheight='8'>
        <tileset firstgid='1' source='tiles.tsx'/><layer name='ground' width='3' height='2'>$1</layer></map>"
}

@test "a Tiled map merges duplicates and flips, in every encoding" {
    tile_set
    # The second row is turned a quarter clockwise, flipped down, and blank.
    map "<data encoding='csv'>1,2,3,
        $((0xA0000003)),$((0x40000002)),4</data>" >csv.tmx
    kiln tim csv.tmx -o csv.tim
    equal "$(fact csv.kmp '[.tiles, .layers[0].name]')" '[3,"ground"]'
    convert \( one.png \( one.png -flop \) two.png +append \) \
        \( \( two.png -rotate 90 \) \( one.png -rotate 180 \) -size 8x8 xc:none +append \) -append want.png
    draws csv.kmp want.png

    printf '\1\0\0\0\2\0\0\0\3\0\0\0\3\0\0\xA0\2\0\0\x40\4\0\0\0' >cells
    map "<data encoding='base64'> $(base64 cells) </data>" >plain.tmx
    map "<data encoding='base64' compression='gzip'>$(gzip <cells | base64)</data>" >gzip.tmx
    map "<data encoding='base64' compression='zlib'>eJxjZGBgYAJiZgheAGQ7sADZAAesAPA=</data>" >zlib.tmx
    map "<data>$(od -An -v -tu4 cells | xargs printf '<tile gid="%s"/>')</data>" >xml.tmx
    kiln tim plain.tmx gzip.tmx zlib.tmx xml.tmx -o out
    for name in plain gzip zlib xml; do
        cmp csv.kmp "out/$name.kmp"
    done

    map "<data encoding='csv'>1,2,3,1,2</data>" >bad.tmx
    refuses "does not hold its 6 cells" kiln tim bad.tmx -o bad.tim
    map "<data encoding='csv'>1,2,3,1,2,5</data>" >bad.tmx
    refuses "uses tile 5" kiln tim bad.tmx -o bad.tim
    map "<data encoding='base64' compression='zstd'/>" >bad.tmx
    refuses "in zstd" kiln tim bad.tmx -o bad.tim
}

@test "tiles that are large, offset and overlapping show as Tiled draws them" {
    noise tree.png 12x14 8
    convert tree.png -transparent black PNG32:tree.png
    trees() {
        echo "<map width='3' height='2' tilewidth='8' tileheight='8' renderorder='$1'>
            <tileset firstgid='1' tilewidth='12' tileheight='14'><tileoffset x='-1' y='1'/>
            <image source='tree.png'/></tileset>
            <layer $2><data encoding='csv'>0,0,0,1,$((0x80000001)),0</data></layer></map>" >trees.tmx
        kiln tim trees.tmx -o trees.tim
    }
    left=(tree.png -geometry -1+3 -composite)
    right=(\( tree.png -flop \) -geometry +7+3 -composite)
    trees right-down ""
    convert -size 24x16 xc:none "${left[@]}" "${right[@]}" want.png
    draws trees.kmp want.png
    trees left-down "tintcolor='#ff00ff'"
    convert -size 24x16 xc:none "${right[@]}" "${left[@]}" -channel G -evaluate set 0 want.png
    draws trees.kmp want.png
}

@test "a tile set on its own is a map of itself, and keeps its animations" {
    tile_set "<tile id='2'><animation><frame tileid='2' duration='50'/><frame tileid='1' duration='50'/></animation></tile>"
    kiln tim tiles.tsx -o tiles.tim
    draws tiles.kmp tiles.png
    equal "$(fact tiles.kmp .animation_steps)" 2

    # A flipped animated tile needs no texels of its own.
    map "<data encoding='csv'>3,$((0x80000003)),0,0,0,0</data>" >flipped.tmx
    kiln tim flipped.tmx -o flipped.tim
    equal "$(fact flipped.tim '.width * .height')" 128
    convert two.png \( two.png -flop \) +append -background none -extent 24x16 want.png
    draws flipped.kmp want.png
}

@test "an infinite map, with groups and a set of separate images" {
    tile_set
    cat >far.tmx <<'END'
<map infinite="1" width="30" height="20" tilewidth="8" tileheight="8">
 <tileset firstgid="5"><tile id="7"><image source="one.png"/></tile></tileset>
 <group offsetx="3" parallaxx="0.5"><layer offsetx="1" parallaxx="0.5"><data encoding="csv">
  <chunk x="-1" y="2" width="1" height="1">12</chunk><chunk x="1" y="2" width="1" height="1">12</chunk>
 </data></layer></group>
 <objectgroup/>
</map>
END
    kiln tim far.tmx -o far.tim
    equal "$(fact far.kmp '.layers[0] | [.x, .y, .parallax_x]')" "[-4,16,0.25]"
    convert one.png -size 8x8 xc:none one.png +append want.png
    draws far.kmp want.png
}

@test "kiln build tells sheets from other JSON, even those with only a rectangle for each frame" {
    mkdir art
    noise art/hero.png 8x8 7
    echo '{"frames":[{"frame":{"x":0,"y":0,"w":8,"h":8}}]}' >art/hero.json
    echo '{"frames":[{"frame":3,"sound":"step"}]}' >art/events.json
    kiln build art -o out
    draws out/hero.ksp art/hero.png
    [ ! -e out/events.ksp ]
}

@test "--tile cuts large tiles into small ones, which merge and draw the same" {
    tile_set
    convert \( one.png two.png +append \) \( \( two.png -flop \) one.png +append \) -append block.png
    cat >blocks.tsx <<<'<tileset tilewidth="16" tileheight="16"><image source="block.png"/></tileset>'
    cat >blocks.tmx <<'END'
<map infinite="1" tilewidth="16" tileheight="16"><tileset firstgid="1" source="blocks.tsx"/>
 <layer><data encoding="csv"><chunk x="-1" y="3" width="2" height="2">1,0,536870913,2147483649</chunk></data></layer>
</map>
END
    for source in blocks.tmx blocks.tsx; do
        kiln tim $source -o whole.tim
        kiln tim $source --tile 8 -o cut.tim
        kiln export whole.kmp -o want.png
        draws cut.kmp want.png
        equal "$(fact cut.kmp '.layers[0] | [.x, .y]')" "$(fact whole.kmp '.layers[0] | [.x, .y]')"
    done
    equal "$(fact cut.tim '.width * .height')" 128
    refuses "has tiles of 16x16 pixels, which --tile 5 does not divide" kiln tim blocks.tmx --tile 5 -o cut.tim
}

@test "an infinite map grows to hold a turned tile, and no further" {
    noise log.png 20x8 9
    cat >logs.tmx <<'END'
<map infinite="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" tilewidth="20" tileheight="8"><image source="log.png"/></tileset>
 <layer><data encoding="csv"><chunk x="0" y="0" width="1" height="1">536870913</chunk></data></layer>
</map>
END
    kiln tim logs.tmx -o logs.tim
    equal "$(fact logs.kmp '.layers[0] | [.x, .y]')" "[0,-16]"
    convert -size 8x4 xc:none \( log.png -transpose +repage \) -append want.png
    draws logs.kmp want.png
}

@test "a tile past a page needs --tile, and only its parts that change are animated" {
    convert -size 1024x512 xc:red -fill blue -draw 'point 600,9' PNG24:wide.png
    cat >wide.tsx <<'END'
<tileset tilewidth="512" tileheight="512"><image source="wide.png"/>
 <tile id="0"><animation><frame tileid="0" duration="9"/><frame tileid="1" duration="9"/></animation></tile>
</tileset>
END
    refuses "cut them with --tile" kiln tim wide.tsx -o wide.tim
    kiln tim wide.tsx --tile 64 -o wide.tim
    equal "$(fact wide.kmp '[.tiles, .animation_steps]')" "[3,2]"
    draws wide.kmp wide.png
}

@test "tiles may be parts of one image, or of several" {
    tile_set
    cat >parts.tsx <<'END'
<tileset tilewidth="8" tileheight="8">
 <tile id="0" x="16" width="8"><image source="tiles.png"/></tile>
 <tile id="1" width="8"><image source="tiles.png"/></tile>
 <tile id="2"><image source="two.png"/></tile>
</tileset>
END
    kiln tim parts.tsx -o parts.tim
    convert two.png one.png two.png +append want.png
    draws parts.kmp want.png
}

@test "pages may be PXL and CLT files" {
    tile_set
    kiln tim tiles.tsx --split -o tiles.tim
    draws tiles.kmp tiles.png
    draws tiles.kmp tiles.png --with tiles.pxl
}
