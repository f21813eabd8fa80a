#!/usr/bin/env bash
# The PlayStation runtime: cycles a triangle, counted in Beetle PSX, and the size of its code.
# shellcheck source=common.bash
source "$(dirname "$0")/common.bash"
# shellcheck source=../target/ps1.bash
source "$ROOT/tests/target/ps1.bash"

models=("$ROOT"/fixtures/version1/game/art/yard/{kiln,vase}.obj)
if [ -d "${KILN_SAMPLES:-}" ]; then
    models+=("$KILN_SAMPLES"/obj/*/*.obj)
fi
mkdir disc converted
for i in "${!models[@]}"; do
    kiln tmd "${models[i]}" --join --lighting on -o "converted/$i.tmd" --quiet
    mv "converted/$i.tmd" "disc/$i.TMD"
done
make_disc cycles
emulate test.cue until "done" >cycles.txt

heading "PlayStation: cycles a lit, textured Gouraud triangle (models: the mean of 8 views)"
while read -r name triangles ours plain; do
    case $name in
    done) ;;
    pose) row "posing a model, once a draw; axes turned about: $triangles" "$ours" cycles ;;
    shared | unshared)
        limit=()
        [ "$name" = shared ] || limit=('<=' 160)
        row "128 triangles, all drawn, $name vertices" "$(calc "$ours / $triangles")" cycles "${limit[@]}"
        row "  the plain loop" "$(calc "$plain / $triangles")" cycles
        ;;
    *)
        row "${models[${name%.TMD}]##*/}, $((triangles / 8)) triangles" "$(calc "$ours / $triangles")" cycles
        row "  faster than the plain loop's $((plain / triangles))" "$(calc "$plain / $ours")" x '>=' 2
        ;;
    esac
done <cycles.txt

# Two scenes through `kiln build`; the large one adds eleven textures to the small one.
mkdir -p art/large
cp "$ROOT"/fixtures/version1/game/art/{ui/{glow.png,font.*},title/bricks.png,yard/{kiln.obj,yard.mtl,brick.png}} art
for i in {1..11}; do convert -seed "$i" -size 192x128 plasma: -depth 8 "art/large/$i.png"; done
cat >art/map.tmx <<END
<map orientation="orthogonal" width="30" height="30" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="4" columns="4">
<image source="bricks.png"/></tileset><layer name="ground" width="30" height="30">
<data encoding="csv">$(yes 1,2,3 | head -n 300 | paste -sd,)</data></layer></map>
END
echo '{"compress": true, "scenes": {"small": ["*"], "large": ["**"]}}' >art/kiln.json
kiln build art -o built --quiet
cp built/*.kar disc
make_disc costs
emulate test.cue until "done" >costs.txt

heading "PlayStation: 2D drawing and loading (a frame is 565,000 cycles)"
while read -r cycles what; do
    case $cycles in
    done) ;;
    scene) row "the scene $what" "$(calc "$(wc -c <"built/${what,,}") / 1024")" KB ;;
    *) row "  $what" "$cycles" cycles ;;
    esac
done <costs.txt

heading "PlayStation: code"
link_loaders
row "the loaders" "$(calc "$(code_bytes runtime/ps1) / 1024")" KB
row "  with the views, CRC-32 and LZ4 that they use of formats/" "$(calc "$(code_bytes) / 1024")" KB
link_runtime
row "the whole runtime" "$(calc "$(code_bytes runtime/ps1) / 1024")" KB
row "  with the views and the sequencer that it uses of formats/" "$(calc "$(code_bytes) / 1024")" KB
