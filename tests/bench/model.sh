#!/bin/bash
# Models: `kiln tmd` against Assimp's import alone, in processor time.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"

# As `kiln` sets it for its tools, so that both sides allocate alike.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

convert -size 8x8 pattern:checkerboard ground.png
printf 'newmtl ground\nmap_Kd ground.png\n' > ground.mtl

# terrain SIDE: rolling ground of 2 x SIDE x SIDE triangles, with UVs and smooth normals.
terrain() {
    awk -v side="$1" 'BEGIN {
        print "mtllib ground.mtl\nusemtl ground"
        for (y = 0; y <= side; y++) for (x = 0; x <= side; x++)
            printf "v %f %f %f\nvt %f %f\nvn %.4f 0.9 %.4f\n", x / 10, sin(x / 3) * cos(y / 4) / 2,
                -y / 10, x / side, y / side, -cos(x / 3) * cos(y / 4) / 3, sin(x / 3) * sin(y / 4) / 3
        for (y = 0; y < side; y++) for (x = 0; x < side; x++) {
            a = y * (side + 1) + x + 1; b = a + 1; d = a + side + 1; c = d + 1
            printf "f %d/%d/%d %d/%d/%d %d/%d/%d\n", a, a, a, b, b, b, c, c, c
            printf "f %d/%d/%d %d/%d/%d %d/%d/%d\n", a, a, a, c, c, c, d, d, d
        }
    }'
}

# compare FILE RUNS LABEL: sets WHOLE to kiln's time.
compare() {
    versus 3 "$2" kiln tmd --quiet "$1" --scale 512 -o out.tmd -- "$2" assimp_import "$1"
    WHOLE=$CPU
    standing "tmd, $3" "$CPU" "$PEAK" "Assimp's import alone" "$PEER_CPU"
    row "$3: Assimp alone" "$PEER_CPU" ms
    row "$3: kiln tmd" "$WHOLE" ms
}

terrain 50 > small.obj
terrain 500 > large.obj
for format in dae glb; do
    assimp export small.obj "small.$format" -jiv > /dev/null
done
assimp export small.obj small.fbx -ffbxa -jiv > /dev/null
assimp export large.obj large.glb -jiv > /dev/null

heading "Models"
compare small.obj 21 "OBJ, 5,000 triangles"
small=$WHOLE
compare large.obj 3 "OBJ, 500,000 triangles"
row "OBJ, 500,000 triangles: peak memory" "$PEAK" MB
row "time a triangle, 500,000 against 5,000" "$(calc "$WHOLE / 100 / $small")" x '<=' 1
compare small.dae 21 "COLLADA, 5,000 triangles"
compare small.fbx 21 "FBX, 5,000 triangles"
compare small.glb 21 "GLB, 5,000 triangles"
compare large.glb 3 "GLB, 500,000 triangles"

# materials COUNT: a triangle for each.
materials() {
    seq "$1" | awk '{ printf "newmtl m%d\nKd %f 0.5 0.5\n", $1, $1 % 97 / 97 }' > "m$1.mtl"
    seq "$1" | awk -v file="m$1.mtl" 'BEGIN { print "mtllib", file }
        { x = $1 % 100 / 2; y = int($1 / 100) / 8
          printf "v %f %f 0\nv %f %f 0\nv %f %f 0\nusemtl m%d\nf -3 -2 -1\n", x, y, x + 0.4, y, x, y + 0.1, $1 }' > "m$1.obj"
}

materials 4000
materials 40000
versus 3 3 kiln tmd -q m4000.obj -o out.tmd -- 3 kiln tmd -q m40000.obj -o out.tmd
row "40,000 materials against 4,000" "$(calc "$PEER_CPU / $CPU")" x '<=' 10
timed 3 kiln tmd -q large.glb --polygons 5000 -o out.tmd
row "GLB, 500,000 triangles reduced to 5,000" "$CPU" ms
