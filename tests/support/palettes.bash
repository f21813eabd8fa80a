# Art of 64x64 pixels in four quarters of 12 colours each, which only four palettes can show exactly.

# quarters FOLDER: a.png, and a map, a sheet and a model of it.
quarters() {
    mkdir -p "$1"
    awk 'BEGIN { print "P3 64 64 31"
        for (y = 0; y < 64; y++) for (x = 0; x < 64; x++)
            print (x * 5 + y * 3) % 12 * 2, int(x / 32) * 31, int(y / 32) * 31 }' >"$1/a.ppm"
    convert "$1/a.ppm" -depth 8 "PNG24:$1/a.png" && rm "$1/a.ppm"
    echo "<map width='4' height='4' tilewidth='16' tileheight='16'><tileset firstgid='1'><image source='a.png'/>
        </tileset><layer><data encoding='csv'>$(seq -s, 16)</data></layer></map>" >"$1/map.tmx"
    jq -n '{frames: [range(4) | {frame: {x: (. % 2 * 32), y: ((. / 2 | floor) * 32), w: 32, h: 32}}],
        meta: {image: "a.png"}}' >"$1/sheet.json"
    printf 'newmtl m\nmap_Kd a.png\n' >"$1/model.mtl"
    awk 'BEGIN { print "mtllib model.mtl\nusemtl m"
        for (i = 0; i < 4; i++) {
            x = i % 2; y = int(i / 2)
            for (c = 0; c < 4; c++) {
                dx = c == 1 || c == 2; dy = c > 1
                print "v", x + dx - 1, y + dy - 1, 0; print "vt", (x + dx) / 2, (y + dy) / 2
            }
            print "f -4/-4 -3/-3 -2/-2 -1/-1"
        } }' >"$1/model.obj"
}
