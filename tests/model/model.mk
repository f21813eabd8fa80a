# Assimp's own program restates the tests' models as GLB and FBX.
PACKAGES_test += assimp-utils
PACKAGES_bench += assimp-utils imagemagick

build/sanitized/tests/unit/model_geometry_test build/sanitized/tests/unit/model_material_test \
build/sanitized/tests/unit/model_texture_test: build/sanitized/objects/tests/model/converted.o

build/fuzz/seeds/obj: tests/model/crate.obj
	@mkdir -p $@ && { cat tests/model/crate.mtl; echo "map_Kd -s 40 3 a.png"; cat $<; } > $@/crate

build/fuzz/seeds/tmd: tests/model/crate.obj build/kiln-tmd
	@mkdir -p $@ && build/kiln-tmd --quiet $< -o $@/crate.tmd

build/fuzz/seeds/gltf: tests/model/skinned.gltf
	@mkdir -p $@ && cp $< $@

build/bench/character: build/objects/tests/model/gltf_writer.o
