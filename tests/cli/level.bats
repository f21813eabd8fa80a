#!/usr/bin/env bats
# kiln level, and what info, check and export make of its files. unit/level_test.c has the rest.

load ../support/common

# A floor and a wall, whose texture repeats.
arcade() {
    convert -size 32x32 pattern:bricks -fill '#c08040' -colorize 60 brick.png
    printf 'newmtl brick\nmap_Kd brick.png\n' >arcade.mtl
    printf '%s\n' 'mtllib arcade.mtl' 'usemtl brick' 'v -9 0 -9' 'v -9 0 9' 'v 9 0 9' 'v 9 0 -9' \
        'v 9 6 -9' 'v -9 6 -9' 'vt 0 0' 'vt 0 9' 'vt 9 9' 'vt 9 0' 'f 1/1 2/2 3/3 4/4' \
        'f 1/1 4/4 5/3 6/2' >arcade.obj
}

@test "a level is the same on any number of threads, and is checked, described and exported" {
    arcade
    kiln level arcade.obj -o one/a.klv -j 1 -q
    kiln level arcade.obj -o two/a.klv -j 2 -q
    diff -r one two
    kiln check one/a.klv
    contains "$(kiln info one/a.klv)" "in Blender's axes"
    kiln export one/a.klv -o a.obj
    equal "$(grep -c '^f ' a.obj)" "$(fact one/a.klv .polygons)"
    contains "$(cat a.mtl)" map_Kd
    kiln export one/a.klv -o a.png
    [ "$(convert a.png -format %k info:)" -gt 10 ]

    head -c 900 one/a.klv >short.klv
    run -1 kiln check short.klv
    contains "$output" level-truncated
    refuses "is cut short" kiln info short.klv
}

@test "an export keeps a level's true size and place, past 16 bits" {
    printf 'v 900 1 0\nv 900 1 4\nv 904 1 4\nv -700 0 0\nv -700 0 2\nv -698 0 2\nf 1 2 3\nf 4 5 6\n' >far.obj
    kiln level far.obj -o far.klv --lighting off -q
    kiln export far.klv -o back.obj
    equal "$(grep '^v ' back.obj | cut -d' ' -f1-4 | sort -u)" "$(grep '^v ' far.obj | sort)"
    refuses "a level ends at" kiln level far.obj -o far.klv --scale 2000
}

@test "a build warns of a view that will not fit the packet area, and says where it is" {
    mkdir art && cd art && arcade && cd ..
    echo '{"rules": [{"match": "arcade.obj", "as": "level", "packet-bytes": 1024}]}' >art/kiln.json
    run kiln build art -o built
    contains "$output" "its worst view, from"
    contains "$(cat built/assets.h)" ASSET_ARCADE_KLV
    kiln check built/*.kar
}

# slabs STEP: two slabs side by side, open underneath, of which the second is STEP lower.
slabs() {
    awk -v step="$1" 'BEGIN { for (i = 0; i < 2; i++) {
        print "o slab" i
        for (j = 0; j < 8; j++) print "v", 2 * i + 2 * (j % 4 == 1 || j % 4 == 2), -i * step - 0.2 * (j > 3), -2 * (j % 4 > 1)
        print "f -8 -7 -6 -5\nf -4 -3 -7 -8\nf -3 -2 -6 -7\nf -2 -1 -5 -6\nf -1 -4 -8 -5" } }' >slabs.obj
    kiln level slabs.obj --json -o slabs.klv | jq -c '.outputs[0] | [.buried_faces, .polygons]'
}

@test "the sides of a floor's tiles go where they meet, but a step keeps its own" {
    equal "$(slabs 0)" "[2,8]"
    equal "$(slabs 0.05 | jq '.[0]')" 0
}

# collada_camera XML: a floor, and a camera with that perspective.
collada_camera() {
    cat <<END
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_cameras><camera id="lens" name="lens"><optics><technique_common><perspective>
$1<znear>0.1</znear><zfar>100</zfar>
</perspective></technique_common></optics></camera></library_cameras>
<library_geometries><geometry id="floor"><mesh>
<source id="at"><float_array id="xyz" count="9">0 0 0 0 0 4 4 0 0</float_array>
<technique_common><accessor source="#xyz" count="3" stride="3">
<param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
<vertices id="corners"><input semantic="POSITION" source="#at"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#corners" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="room">
<node id="Floor" name="Floor"><instance_geometry url="#floor"/></node>
<node id="Eye" name="Eye"><translate>1 1 1</translate><instance_camera url="#lens"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#room"/></scene>
</COLLADA>
END
}

# fbx_camera DEGREES WIDTH: the same, with that angle across a picture of WIDTH by 1.
fbx_camera() {
    cat <<END
FBXHeaderExtension: { FBXVersion: 7400
}
Objects: {
Geometry: 1, "Geometry::Floor", "Mesh" {
Vertices: *9 { a: 0,0,0,0,0,400,400,0,0
}
PolygonVertexIndex: *3 { a: 0,1,-3
}
}
Model: 2, "Model::Floor", "Mesh" { Version: 232
}
NodeAttribute: 3, "NodeAttribute::Eye", "Camera" { Properties70: {
P: "FieldOfView", "FieldOfView", "", "A",$1
P: "AspectWidth", "double", "Number", "",$2
P: "AspectHeight", "double", "Number", "",1
}
}
Model: 4, "Model::Eye", "Camera" { Version: 232
}
}
Connections: {
C: "OO",2,0
C: "OO",1,2
C: "OO",4,0
C: "OO",3,4
}
END
}

# focal_lengths A B: the bytes in which the levels of two scenes differ.
focal_lengths() {
    kiln level "$1" -o a.klv -q
    kiln level "$2" -o b.klv -q
    cmp -l a.klv b.klv | while read -r _ a b; do echo $((8#$a)) $((8#$b)); done
}

@test "a COLLADA or FBX camera keeps its angle from top to bottom, whatever its picture's shape" {
    # 120 lines over the tangent of half that angle.
    collada_camera '<yfov>60</yfov><aspect_ratio>2</aspect_ratio>' >wide.dae
    collada_camera '<xfov>90</xfov><aspect_ratio>1</aspect_ratio>' >square.dae
    equal "$(focal_lengths wide.dae square.dae)" "208 120"
    fbx_camera 90 2 >wide.fbx
    fbx_camera 90 1 >square.fbx
    equal "$(focal_lengths wide.fbx square.fbx)" "240 120"
}

@test "a COLLADA node's id is no property, and makes no marker of a mesh" {
    collada_camera '<yfov>60</yfov>' >room.dae
    kiln level room.dae -o a.klv -q
    equal "$(kiln info a.klv --json | jq -c '[.. | .markers? | arrays | .[] | .name, .properties]')" '["Eye",""]'
}
