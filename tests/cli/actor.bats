load ../support/common

ARM=$BATS_TEST_DIRNAME/../model/arm.fbx

character() {
    "$ROOT/build/bench/character" "$@"
}

# vertices FILE [OPTION...]: those of the exported OBJ, to the centimetre, on a line.
vertices() {
    kiln export "$@" -o - | awk '$1 == "v" { printf "%.2f,%.2f,%.2f\n", $2 + 1e-4, $3 + 1e-4, $4 + 1e-4 }' |
        sed 's/-0\.00/0.00/g' | LC_ALL=C sort -u | xargs
}

@test "a binary FBX is read with its axes, and its take is a clip that a TMD warns of" {
    run kiln tmd "$ARM" -o arm.tmd
    contains "$output" "warning: its animation (1 clip) is left out"
    equal "$(vertices arm.tmd)" "0.00,0.00,0.00 0.00,2.00,0.25 0.50,0.00,0.00"
    kiln actor "$ARM" -o arm.kac
    equal "$(fact arm.kac '[.clips[] | .name, .seconds]')" '["Bend",1]'
    equal "$(vertices arm.kac)" "0.00,0.00,0.00 0.00,2.00,0.25 0.50,0.00,0.00"
    equal "$(vertices arm.kac --clip Bend --time 0.5)" "-0.71,1.71,0.25 0.00,0.00,0.00 0.50,0.00,0.00"
    equal "$(vertices arm.kac --clip Bend --time 9)" "-1.00,1.00,0.25 0.00,0.00,0.00 0.50,0.00,0.00"
    refuses 'has no clip "Bent"; did you mean "Bend"?' kiln export arm.kac --clip Bent -o a.obj
}

@test "an FBX node turns about its pivot, and its geometric transform leaves its child alone" {
    node() {
        echo "Geometry: 1$1, \"Geometry::g\", \"Mesh\" { Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }"
        echo " PolygonVertexIndex: *3 { a: 0,1,-3 } }"
        echo "Model: $1, \"Model::m$1\", \"Mesh\" { Properties70: {"
        echo ' P: "RotationActive", "bool", "", "",1'
        [ $# = 1 ] || printf ' P: "%s", "Vector3D", "Vector", "",%s\n' "${@:2}"
        echo '} }'
    }
    {
        printf '%s\n' 'FBXHeaderExtension: {' ' FBXVersion: 7400' '}' 'Objects: {'
        node 1 GeometricTranslation 0,0,300 RotationPivot 100,0,0 PreRotation 0,0,90
        node 2
        printf '%s\n' '}' 'Connections: {' 'C: "OO",1,0' 'C: "OO",2,1' 'C: "OO",11,1' 'C: "OO",12,2' '}'
    } | sed 's/ { / {\n/g; s/ }/\n}/g' > pivots.fbx
    kiln tmd -q pivots.fbx -o a.tmd
    equal "$(vertices a.tmd)" \
        "0.00,-1.00,0.00 0.00,-1.00,3.00 1.00,-1.00,0.00 1.00,-1.00,3.00 1.00,0.00,0.00 1.00,0.00,3.00"
}

@test "keys of an unknown interpolation are refused" {
    sed 's/"STEP"/"Step"/' "$ROOT/tests/model/moving.gltf" > a.gltf
    refuses 'has the interpolation "Step"' kiln actor a.gltf -o a.kac
}

@test "levels of detail, info, check and a picture" {
    character 2 > hero.gltf
    kiln actor hero.gltf --polygons 600 --lods 200@8,100@20.5 --depfile hero.d -o hero.kac
    kiln check hero.kac hero.atlas.tim
    equal "$(fact hero.kac '[.lods[] | .from_metres, (.triangles + 9) / 10 | floor]')" '[0,60,8,20,20,10]'
    equal "$(fact hero.kac '[(.joints | length), .joints[13], [.parts[].name]]')" \
        '[23,{"name":"hand.r","parent":"forearm.r"},["sword","body"]]'
    equal "$(fact hero.kac '[.clips[] | .error_percent > 0.1 and .error_percent <= 0.25 and .bytes < 4000]')" '[true,true]'
    kiln export hero.kac --level 2 -o far.obj
    contains "$(grep '^o' far.obj | xargs)" "o body"
    (($(grep -c '^f' far.obj) <= 100))
    kiln export hero.kac --clip clip1 --time 0.3 -o pose.png
    (($(convert pose.png -format %k info:) > 1000))
    refuses "has no level of detail 3" kiln export hero.kac --level 3 -o a.obj
    run -2 kiln actor hero.gltf --lods 100@8,200@20 -o a.kac
    head -c 5000 hero.kac > cut.kac
    run -1 kiln check cut.kac
    contains "$output" actor-truncated
}

@test "a build names clips, joints and parts, shows each clip, and may lower polygons to fit" {
    mkdir art
    character 2 > art/hero.gltf
    echo '{"rules": [{"match": "*.gltf", "as": "actor", "polygons": 600}]}' > art/kiln.json
    kiln build -q art -o out --report
    for line in 'CLIP_CLIP1 "clip1"' 'JOINT_HAND_R "hand.r"' 'PART_SWORD "sword"'; do
        grep -qF "#define ASSET_HERO_KAC_$line" out/assets.h
    done
    equal "$(sed -n 's/^<script id="data"[^>]*>\(.*\)<.script>$/\1/p' out/report.html |
        jq -c '[.assets[].clips[]? | .name, .frames]')" '["clip0",12,"clip1",12]'
    sed -i 's/"clip1"/"clip2"/' art/hero.gltf
    kiln build -q art -o out
    grep -qF 'ASSET_HERO_KAC_CLIP_CLIP2 "clip2"' out/assets.h

    sed -i 's/^{/{"fit": true, "ram": 22000, /' art/kiln.json
    kiln build -q art -o out
    (($(fact out/hero.kac .triangles) < 450))
}
