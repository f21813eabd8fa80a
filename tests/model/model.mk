# Assimp's own program exports the tests' models as GLB and FBX. arm.fbx is a binary file from
# Blender, with z up: a triangle on the bones "upper" and "lower", and a take that bends the second.
PACKAGES_test += assimp-utils
PACKAGES_bench += assimp-utils imagemagick

MODEL_TESTS := $(foreach name,geometry material texture reader reduce,model_$(name)) actor
$(MODEL_TESTS:%=build/sanitized/tests/unit/%_test): build/sanitized/objects/tests/model/converted.o \
	build/sanitized/objects/tests/model/gltf_writer.o

build/bench/character: build/objects/tests/model/gltf_writer.o
build/bench/assimp_import: BENCH_LIBS = $(shell $(PKG_CONFIG) --libs assimp)
build/results/cli/actor.tap build/results/target/ps1_actor.tap: build/bench/character

build/fuzz/seeds/obj: tests/model/crate.obj
	@mkdir -p $@ && { cat tests/model/crate.mtl; echo "map_Kd -s 40 3 a.png"; cat $<; } > $@/crate

build/fuzz/seeds/tmd: tests/model/crate.obj build/kiln-tmd
	@mkdir -p $@ && build/kiln-tmd --quiet $< -o $@/crate.tmd

build/fuzz/seeds/gltf: tests/model/skinned.gltf tests/model/moving.gltf
	@mkdir -p $@ && cp $^ $@

build/fuzz/seeds/rsd:
	@mkdir -p $@ && printf '%s\n' @RSD PLY=a.ply MAT=a.mat 'TEX[0]=a.png' '|@PLY' '4 1 2' '0 0 0' '90 0 0' \
		'0 90 0' '90 90 0' '0 0 -1' '1 0 1 2 3 0 0 0 0' '0 2 1 0 0 0 0 0 0' '|@MAT' 2 \
		'0 5 F D 0 0 0 1 0 0 1 1 1 9 9 9' '1-1 2 G G 1 2 3 4 5 6 7 8 9' > $@/square

build/fuzz/seeds/actor: tests/model/moving.gltf build/kiln-actor
	@mkdir -p $@ && build/kiln-actor --quiet $< -o $@/moving.kac
