load ../support/common
load ../support/art

CRATE=$BATS_TEST_DIRNAME/../model/crate.obj

# sign TEXTURE: sign.obj, a square metre that faces +Z and shows the texture named TEXTURE.
sign() {
    printf 'newmtl paint\nKd 1 1 1\nillum 0\nmap_Kd %s\n' "$1" > sign.mtl
    printf '%s\n' 'mtllib sign.mtl' 'usemtl paint' 'v 0 0 0' 'v 1 0 0' 'v 1 1 0' 'v 0 1 0' \
        'vt 0 0' 'vt 1 0' 'vt 1 1' 'vt 0 1' 'f 1/1 2/2 3/3 4/4' > sign.obj
}

# flag FILE: red at the top left, green at the top right, and blue below.
flag() {
    convert -size 32x32 xc:blue -fill red -draw 'rectangle 0,0 15,15' \
        -fill lime -draw 'rectangle 16,0 31,15' "PNG24:$1"
}

# assimp_export IN OUT: through Assimp, as text if FBX, since its binary FBX is faulty in some versions.
assimp_export() {
    local format=()
    [[ $2 != *.fbx ]] || format=(-ffbxa)
    assimp export "$1" "$2" "${format[@]}" > /dev/null
}

# shows_flag TMD [OPTION...]
shows_flag() {
    kiln export "$@" -o preview.png
    equal "$(convert preview.png -format '%[hex:p{170,130}] %[hex:p{340,170}] %[hex:p{256,380}]' info:)" \
        "FF0000FF 00FF00FF 0000FFFF"
}

@test "a textured model becomes a TMD and a TIM that show it the right way round" {
    flag paint.png
    sign paint.png
    kiln tmd sign.obj -o out/sign.tmd --depfile sign.d
    kiln check out/sign.tmd out/sign.paint.tim
    equal "$(fact out/sign.tmd '[.polygons, .packet_bytes, .kinds[0].kind, .lowest]')" \
        '[1,40,"unlit flat textured quad",[0,-512,0]]'
    contains "$(cat sign.d)" sign.mtl
    contains "$(cat sign.d)" paint.png
    shows_flag out/sign.tmd
}

@test "a texture is found by a Windows path, in the wrong case, with spaces and accents" {
    mkdir -p art/Textures
    flag 'art/Textures/Café sign.PNG'
    cd art
    for written in 'textures\café sign.png' 'C:\Users\me\TEXTURES\Café sign.png' '"Café sign.png"'; do
        sign "$written"
        mv sign.obj SIGN.OBJ
        kiln tmd SIGN.OBJ -o sign.tmd
        rm 'sign.Café sign.tim'
    done
}

@test "an OBJ may have quotes, comments, loose edges and NaN normals, or name no material file" {
    flag flag.png
    sign flag.png
    sed -i /illum/d sign.mtl
    kiln tmd sign.obj -o want.tmd
    sed 's/paint/Material #25 # wood/; s/flag.png/& # colour/' sign.mtl > 'a b.mtl'
    sed 's/sign.mtl/"a b.mtl" #/; s/paint/Material #25/
        s|^f .*|vn -nan nan nan\nvn 0 -1.#IND00 0\nf 1 3\nf 1/1/1 2/2/2 3/3/1 4/4/1|' sign.obj > odd.obj
    sed -i /mtllib/d sign.obj
    for model in odd.obj sign.obj; do
        kiln tmd $model -o got.tmd
        cmp want.tmd got.tmd
    done
    mv flag.png é.png
    sign $'\xe9.png'
    refuses "accents differ in case or encoding" kiln tmd sign.obj -o got.tmd
}

@test "a texture is found in any folder beside the model, unless two have it" {
    mkdir red blue
    flag red/Paint.png
    sign 'D:\work\paint.png'
    kiln tmd sign.obj -o sign.tmd
    shows_flag sign.tmd
    cp red/Paint.png blue
    refuses "cannot find the texture" kiln tmd sign.obj -o sign.tmd
}

@test "COLLADA and FBX text may be UTF-16, and COLLADA may have blanks round its values" {
    for format in fbx dae; do
        assimp_export "$CRATE" "crate.$format"
        kiln tmd -q "crate.$format" -o plain.tmd --scale 512
        sed 's/\(<color[^>]*>\)/\1  /' "crate.$format" | iconv -f UTF-8 -t UTF-16 > "wide.$format"
        kiln tmd -q "wide.$format" -o - --scale 512 | cmp - plain.tmd
    done
    sed 's/<authoring_tool>/&Blender /' crate.dae > linear.dae
    kiln tmd -q linear.dae -o linear.tmd
    run ! cmp -s linear.tmd plain.tmd
}

@test "GLB, COLLADA and FBX give the same picture, with the image inside or beside" {
    flag paint.png
    sign paint.png
    assimp export sign.obj sign.glb -embtex > /dev/null
    for format in dae fbx; do
        assimp_export sign.obj "sign.$format"
        kiln tmd "sign.$format" -o "$format.tmd" --scale 512 --lighting off
        shows_flag "$format.tmd"
    done
    rm paint.png
    kiln tmd sign.glb -o glb.tmd --lighting off
    shows_flag glb.tmd
}

# packed BUFFER [MEMBERS]: the sign as glTF in integers, with its normals and UVs interleaved.
packed() {
    printf '%s' '{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
        "meshes":[{"primitives":[{"mode":6,"material":0,
            "attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2}}]}],
        "materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
        "textures":[{"source":0}],"images":[{"uri":"flag.png"}],
        "bufferViews":[{"buffer":0,"byteLength":32,"byteStride":8},
            {"buffer":0,"byteOffset":32,"byteLength":32,"byteStride":8}],
        "accessors":[{"bufferView":0,"componentType":5122,"count":4,"type":"VEC3"},
            {"bufferView":1,"componentType":5120,"normalized":true,"count":4,"type":"VEC3"},
            {"bufferView":1,"byteOffset":4,"componentType":5123,"normalized":true,"count":4,"type":"VEC2"}],' \
        "\"buffers\":[{$1\"byteLength\":64}]${2:-}}"
}

le32() {
    printf '%b' "$(printf '\\x%02x\\x%02x\\0\\0' $(($1 % 256)) $(($1 / 256)))"
}

@test "a quantised glTF is the same as its floats, wherever its buffer is" {
    flag flag.png
    sign flag.png
    sed -i 's/^v 0/v -1/' sign.obj
    kiln tmd sign.obj --lighting on -o want.tmd
    printf '\xff\xff\0\0\0\0..\1\0\0\0\0\0..\1\0\1\0\0\0..\xff\xff\1\0\0\0..' > data.bin
    printf '\0\0\x7f.%b' '\0\0\xff\xff' '\xff\xff\xff\xff' '\xff\xff\0\0' '\0\0\0\0' >> data.bin
    packed '"uri":"data.bin",' ',"extensionsRequired":["KHR_mesh_quantization"]' > apart.gltf
    packed "\"uri\":\"data:application/octet-stream;base64,$(base64 -w0 data.bin)\"," > inline.gltf
    { printf glTF && le32 2 && le32 1292 && le32 1200 && printf 'JSON%-1200s' "$(packed '')" &&
        le32 64 && printf 'BIN\0' && cat data.bin; } > whole.glb
    # A skin need not give its bind matrices.
    packed '"uri":"data.bin",' ',"skins":[{"joints":[1]}]' | sed 's/{"mesh":0}/{"mesh":0,"skin":0},{}/
        s/"nodes":\[0/&,1/; s/"POSITION":0/&,"JOINTS_0":3,"WEIGHTS_0":4/
        s/"VEC2"}/&,{"bufferView":2,"componentType":5121,"count":4,"type":"VEC4"}/
        s/"VEC4"}/&,{"bufferView":2,"byteOffset":16,"componentType":5121,"normalized":true,"count":4,"type":"VEC4"}/
        s/"byteStride":8}]/"byteStride":8},{"buffer":1,"byteLength":32}]/
        s/"byteLength":64}/&,{"uri":"skin.bin","byteLength":32}/' > skinned.gltf
    { head -c 16 /dev/zero && printf '\xff\0\0\0%.0s' 1 2 3 4; } > skin.bin
    for model in apart.gltf inline.gltf whole.glb skinned.gltf; do
        kiln tmd $model -o got.tmd
        cmp want.tmd got.tmd
    done

    packed '"uri":"data.bin",' ',"extensionsRequired":["EXT_texture_webp"]' > webp.gltf
    refuses "needs the extension EXT_texture_webp" kiln tmd webp.gltf -o got.tmd
    truncate -s 63 data.bin
    refuses "runs outside its buffer" kiln tmd apart.gltf -o got.tmd
    rm data.bin
    refuses "cannot find data.bin" kiln tmd apart.gltf -o got.tmd
}

@test "the mapping of Blender's FBX is undone" {
    # fbx CREATOR SCALING ROTATION UVS: a triangle
    fbx() {
        printf '%s\n' 'FBXHeaderExtension: {' 'FBXVersion: 7400' "Creator: \"$1\"" '}' 'Objects: {' \
            'Geometry: 1, "Geometry::g", "Mesh" { Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }' \
            'PolygonVertexIndex: *3 { a: 0,1,-3 }' \
            'LayerElementUV: 0 { MappingInformationType: "ByPolygonVertex"' \
            'ReferenceInformationType: "Direct"' "UV: *6 { a: $4 } }" \
            'LayerElementMaterial: 0 { MappingInformationType: "AllSame"' \
            'ReferenceInformationType: "IndexToDirect"' 'Materials: *1 { a: 0 } }' \
            'Layer: 0 { LayerElement: { Type: "LayerElementUV"' 'TypedIndex: 0 }' \
            'LayerElement: { Type: "LayerElementMaterial"' 'TypedIndex: 0 } } }' \
            'Model: 2, "Model::m", "Mesh" { }' 'Material: 3, "Material::a", "" { }' \
            'Texture: 4, "Texture::t", "" { RelativeFilename: "wood.png"' \
            "Properties70: { P: \"Scaling\", \"Vector3D\", \"Vector\", \"\",$2,1" \
            "P: \"Rotation\", \"Vector3D\", \"Vector\", \"\",0,0,$3 } }" '}' 'Connections: {' \
            'C: "OO",2,0' 'C: "OO",1,2' 'C: "OO",3,2' 'C: "OP",4,3, "DiffuseColor"' '}' |
            sed 's/ { / {\n/g; s/ }/\n}/g'
    }
    picture wood.png 64x64
    fbx Maya 1,1 0 0.2,0.1,0.2,0.7,0.9,0.1 > wanted.fbx
    fbx Maya 2,0.5 0 0.1,0.2,0.1,1.4,0.45,0.2 > scaled.fbx
    fbx "Blender (stable FBX IO)" 0.5,0.25 -1.5707963 0.05,-0.05,0.35,-0.05,0.05,-0.225 > blender.fbx
    for name in wanted scaled blender; do
        kiln tmd -q $name.fbx --no-crop -o $name.tmd
        test -s $name.wood.tim
        cmp $name.tmd wanted.tmd
    done
}

@test "a COLLADA mesh with no material does not borrow another's" {
    square a.obj wood.png
    picture wood.png 8x8
    assimp_export a.obj a.dae
    kiln tmd -q a.dae -o a.tmd
    test -s a.wood.tim
    sed '/<bind_material>/,/<\/bind_material>/d; s/ material="[^"]*"//' a.dae |
        sed 's/id="DefaultMaterial"/id="last"/' > bare.dae
    kiln tmd -q bare.dae -o bare.tmd
    equal "$(echo bare.*)" "bare.dae bare.tmd"
}

@test "the default scale follows the file's unit, and COLLADA's up axis is honoured" {
    assimp_export "$CRATE" crate.dae
    assimp_export "$CRATE" crate.fbx
    sed -i 's/meter="1"/meter="0.5"/; s/Y_UP/Z_UP/' crate.dae
    kiln tmd --quiet crate.dae -o a.tmd
    equal "$(fact a.tmd '[.lowest, .highest]')" '[[-128,-128,0],[128,128,256]]'
    kiln tmd --quiet crate.dae -o a.tmd --scale 100
    equal "$(fact a.tmd .highest)" '[50,50,100]'
    equal "$(kiln tmd crate.fbx -o a.tmd --json | jq '.outputs[0].scale')" 5.12
}

@test "objects are reported, and standard input and output work" {
    run kiln tmd "$CRATE" -o a.tmd
    contains "$output" 'object 1 is "lid", with its pivot at 0,0,0'
    equal "$(kiln tmd "$CRATE" -o a.tmd --json | jq -c '[.outputs[0].objects[].name]')" '["body","lid"]'
    cp "${CRATE%.obj}.mtl" .
    kiln tmd --quiet - -o - < "$CRATE" | cmp - a.tmd
}

@test "an exported OBJ opens elsewhere, and converts back to the same files" {
    flag paint.png
    sign paint.png
    kiln tmd sign.obj -o sign.tmd
    kiln tmd --quiet "$CRATE" -o crate.tmd
    for name in sign crate; do
        kiln export $name.tmd -o "back/$name 2.obj"
        assimp info "back/$name 2.obj" | grep -q '^Faces: *[1-9]'
        kiln tmd --quiet "back/$name 2.obj" -o again.tmd
        cmp $name.tmd again.tmd
    done
    cmp sign.paint.tim again.*.tim
}

@test "--at and --clut-at place the TIM, and export finds it in another folder" {
    flag paint.png
    sign paint.png
    kiln tmd sign.obj -o sign.tmd --at 712,300 --clut-at 16,490
    equal "$(fact sign.tmd '.textures[0] | [.page, .clut]')" '["704,256","16,490"]'
    mkdir -p tims/deep
    mv sign.paint.tim tims/deep/other.tim
    run kiln export sign.tmd -o bare.png
    contains "$output" "no TIM was found for 1 textured primitive"
    shows_flag sign.tmd --with tims
    refuses "would leave its texture page" kiln tmd sign.obj -o sign.tmd --at 640,250
    refuses "multiple of 16" kiln tmd sign.obj -o sign.tmd --clut-at 7,480
    refuses "24 bits" kiln tmd sign.obj -o sign.tmd --bpp 24
}

@test "bad input gets one line, and the old output stays" {
    echo old > a.tmd
    sign lost.png
    refuses "sign.mtl:4: error: cannot find the texture lost.png" kiln tmd sign.obj -o a.tmd
    echo text > lost.png
    refuses lost.png kiln tmd sign.obj -o a.tmd
    : > empty.obj
    refuses "is empty" kiln tmd empty.obj -o a.tmd
    refuses "is not a model" kiln tmd lost.png -o a.tmd
    refuses "cannot be read" kiln tmd missing.glb -o a.tmd
    for format in glb dae fbx; do
        assimp_export "$CRATE" "whole.$format"
        head -c 900 "whole.$format" > "cut.$format"
        refuses "cut.$format" kiln tmd "cut.$format" -o a.tmd
    done
    assimp export "$CRATE" apart.gltf -fgltf2 > /dev/null
    rm apart.bin
    refuses "cannot find apart.bin" kiln tmd apart.gltf -o a.tmd
    equal "$(cat a.tmd)" old
}

@test "a model that crashes the library is an error like any other" {
    not_on_windows "ulimit"
    # A node that holds itself sends Assimp's COLLADA reader round until its stack is gone.
    printf '%s' '<COLLADA version="1.4.1"><library_nodes><node id="a"><instance_node url="#a"/>' \
        '</node></library_nodes><library_visual_scenes><visual_scene id="s"><node id="b">' \
        '<instance_node url="#a"/></node></visual_scene></library_visual_scenes><scene>' \
        '<instance_visual_scene url="#s"/></scene></COLLADA>' > loop.dae
    ulimit -s 512
    refuses "loop.dae: error: " kiln tmd loop.dae -o a.tmd
    square art/crate.obj wood.png
    picture art/wood.png 8x8
    mv loop.dae art
    refuses "loop.dae: error: " kiln build art -o out
    kiln check -q out/crate.tmd out/wood.tim
}

@test "in a build, a texture takes a key index though it is shrunk, and refuses 24 bits" {
    square art/crate.obj wood.png
    convert -size 512x8 xc:magenta -fill blue -draw 'rectangle 256,0 511,7' PNG8:art/wood.png
    for index in 0 1; do
        echo "{\"rules\": [{\"match\": \"*.png\", \"key-index\": $index}]}" > art/kiln.json
        kiln build -q art -o out
        kiln export out/wood.tim -o wood.png
        convert wood.png -format '%[hex:p{0,0}]\n%[hex:p{255,0}]\n' info: >> ends
    done
    equal "$(grep -v '00$' ends | sort | xargs)" "0000FFFF FF00FFFF"
    echo '{"rules": [{"match": "*.png", "bpp": 24}]}' > art/kiln.json
    refuses "24 bits" kiln build art -o out
}

@test "in a build, a texture shares a palette with a plain image, which stays whole" {
    square art/crate.obj wood.png
    picture art/wood.png 300x8
    picture art/logo.png 300x8 2
    echo '{"rules": [{"match": "*.png", "share": "both"}]}' > art/kiln.json
    kiln build -q art -o out
    equal "$(fact out/wood.tim .width) $(fact out/logo.tim .width)" "256 300"
    cmp -n 532 out/wood.tim out/logo.tim
}

@test "every sample converts with no options, and doubled faces go" {
    need_samples
    for model in "$KILN_SAMPLES"/obj/*/*.{obj,gltf,glb}; do
        name=$(basename "$model")
        kiln tmd "$model" -o "$name.tmd" --json > "$name.json"
    done
    kiln check --quiet ./*.tmd ./*.tim
    equal "$(jq -c '.outputs[0] | [.duplicate_faces, .polygons]' truck-green.obj.json \
        wall-a-window.obj.json tree-small.obj.json | tr -d '\n')" '[48,27][36,18][14,8]'
    equal "$(fact car_taxi.gltf.tmd '.objects | length')" 5
}
