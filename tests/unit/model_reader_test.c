// What the glTF, OBJ and RSD readers make of a file, and what they refuse.
#include <meshoptimizer.h>

#include "converters/base/maths.h"
#include "converters/ps1/model/model_options.h"
#include "tests/model/converted.h"
#include "tests/model/gltf_writer.h"
#include "tests/support/unit.h"

#define ONE_NODE "'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
#define ONE_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"
#define TEXTURED_MESH                                                                              \
    "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}],"       \
    "'textures':[{'source':0}],'images':[{'uri':'a.png'}],"

// Accessor 0 is a right triangle, and 1 its UVs.
static GltfWriter triangle(Job *job) {
    GltfWriter writer = gltf_writer(job->arena);
    GLTF_FLOATS(&writer, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    GLTF_FLOATS(&writer, 2, 0, 0, 1, 0, 0, 1);
    return writer;
}

static bool try_gltf(Job *job, GltfWriter writer, const char *members, SourceModel *model) {
    job->messages.count = 0;
    memory_job_add(job, "a.gltf", gltf_finish(&writer, members));
    return model_read(job, "a.gltf", UP_Y, model);
}

static SourceModel read_gltf(Job *job, GltfWriter writer, const char *members) {
    SourceModel model;
    if (!try_gltf(job, writer, members, &model))
        fail_msg("%s", job->messages.items[0].text);
    return model;
}

static bool gltf_refused(Job *job, GltfWriter writer, const char *members, const char *part) {
    return !try_gltf(job, writer, members, &(SourceModel){0}) && memory_job_said(job, part);
}

static const ModelPrimitive *first_primitive(const SourceModel *model, size_t mesh) {
    return &model->meshes.items[mesh].primitives.items[0];
}

#define assert_at(point, x, y, z)                                                                  \
    assert_true(vector_length(vector_subtract(point, (Vector){x, y, z})) < 1e-5)

static void bad_indices_cycles_and_huge_counts_are_refused(void **state) {
    static const char *const cases[][2] = {
        {"'nodes':[{'mesh':1}]," ONE_MESH, "a mesh index"},
        {"'nodes':[{'children':[7]}]", "a node index"},
        {"'nodes':[{'children':[1]},{'name':'b','children':[0]}]", "its own ancestor"},
        {"'scenes':[{'nodes':[0]}],'nodes':[{'children':[0]}]", "its own ancestor"},
        {ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':9}}]}]", "an accessor index"},
        {ONE_NODE "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0}}]}]",
         "a material index"},
        {ONE_NODE "'meshes':[{'primitives':[{'mode':7,'attributes':{'POSITION':0}}]}]",
         "the mode 7"},
        {ONE_NODE "'meshes':[{'primitives':[{'indices':2,'attributes':{'POSITION':0}}]}]",
         "vertex index out of range"},
        {ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':3}}]}]",
         "outside its buffer"},
        {ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':4}}]}]",
         "more than 4000000 faces"},
        {"'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[5]}]," ONE_MESH, "a joint index"},
        {"'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':4}}}}]"
         "," ONE_MESH,
         "million numbers"},
        {"'nodes':[{'mesh':0,'scale':[1e300,1,1]}]," ONE_MESH, "not a finite number"},
        {ONE_NODE "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0}}]}],"
                  "'materials':[{'emissiveTexture':{'index':0}}],"
                  "'textures':[{'extensions':{'EXT_texture_webp':{'source':0}}}]",
         "needs the extension EXT_texture_webp"},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        GltfWriter writer = triangle(*state);
        gltf_add_shorts(&writer, 1, (uint16_t[]){0, 1, 3}, 3);
        gltf_add_accessor(&writer, "'bufferView':0,'componentType':5126,'type':'VEC3','count':4e9");
        gltf_add_accessor(&writer, "'componentType':5126,'type':'VEC3','count':4e9");
        if (!gltf_refused(*state, writer, cases[i][0], cases[i][1]))
            fail_msg("no \"%s\"", cases[i][1]);
    }
}

static void a_version_that_cannot_be_read_is_named(void **state) {
    static const char *const cases[][3] = {
        {"a.gltf", "{\"asset\":{\"version\":\"3.0\"}}", "glTF version 3.0"},
        {"a.gltf", "{\"asset\":{\"version\":\"2.1\",\"minVersion\":\"2.1\"}}", "glTF version 2.1"},
        {"a.fbx", "FBXHeaderExtension: {\n FBXVersion: 6100\n}", "FBX version 6.1"},
        {"a.fbx", "FBXHeaderExtension: {\n FBXVersion: 7400\n}", "export the model as plain glTF"},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        add_text(*state, cases[i][0], cases[i][1]);
        assert_true(refused(*state, cases[i][0], (ModelSettings){0}, cases[i][2]));
    }
}

static void morph_weights_and_sparse_values_move_vertices(void **state) {
    GltfWriter writer = triangle(*state);
    gltf_add_view(&writer, (uint8_t[]){2}, 1, "");
    gltf_add_view(&writer, (float[]){0, 0, 4}, 3 * sizeof(float), "");
    gltf_add_accessor(&writer,
                      "'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,"
                      "'indices':{'bufferView':2,'componentType':5121},'values':{'bufferView':3}}");
    const SourceModel model = read_gltf(
        *state, writer,
        "'nodes':[{'mesh':0},{'mesh':0,'weights':[1]},{'mesh':0}],'meshes':[{'weights':[0.25],"
        "'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':2}]}]}]");
    assert_int_equal(model.meshes.count, 2);
    assert_int_equal(model.nodes.items[3].mesh, 0);
    assert_at(vector_from_model(first_primitive(&model, 0)->positions[1]), 1, 0, 0);
    assert_at(vector_from_model(first_primitive(&model, 0)->positions[2]), 0, 1, 1);
    assert_at(vector_from_model(first_primitive(&model, 1)->positions[2]), 0, 1, 4);
}

static void instances_share_their_mesh(void **state) {
    GltfWriter writer = triangle(*state);
    GLTF_FLOATS(&writer, 3, 2, 0, 0, 4, 0, 0);
    GLTF_FLOATS(&writer, 4, 0, 0, 0, 1, 0, 0, 1, 1);
    const SourceModel model = read_gltf(
        *state, writer,
        "'nodes':[{'mesh':0,'translation':[0,10,0],'extensions':{'EXT_mesh_gpu_instancing':"
        "{'attributes':{'TRANSLATION':2,'ROTATION':3}}}}]," ONE_MESH);
    assert_int_equal(model.nodes.count, 4);
    assert_int_equal(model.nodes.items[1].mesh, MODEL_NONE);
    assert_int_equal(model.meshes.count, 1);
    assert_at(transform_point(&model.nodes.items[2].world, (Vector){1, 0, 0}), 3, 10, 0);
    assert_at(transform_point(&model.nodes.items[3].world, (Vector){1, 0, 0}), 4, 11, 0);
}

static void meshopt_compression_is_undone(void **state) {
    const Job *job = *state;
    const float positions[12] = {0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 2, 3};
    uint8_t packed[2][1024];
    const size_t sizes[2] = {
        meshopt_encodeVertexBuffer(packed[0], sizeof packed[0], positions, 4, 3 * sizeof(float)),
        meshopt_encodeIndexBuffer(packed[1], sizeof packed[1], (unsigned[]){0, 1, 2, 0, 2, 3}, 6)};
    for (size_t cut = 0; cut < 2; cut++) {
        GltfWriter writer = gltf_writer(job->arena);
        for (size_t i = 0; i < 2; i++)
            gltf_add_view(&writer, packed[i], sizes[i],
                          text_format(job->arena,
                                      ",'extensions':{'EXT_meshopt_compression':{'buffer':0,'"
                                      "byteOffset':%zu,'byteLength':%zu,%s}}",
                                      writer.data.size, sizes[i] - cut,
                                      i ? "'mode':'TRIANGLES','byteStride':2,'count':6"
                                        : "'mode':'ATTRIBUTES','byteStride':12,'count':4"));
        gltf_add_accessor(&writer, "'bufferView':0,'componentType':5126,'type':'VEC3','count':4");
        gltf_add_accessor(&writer, "'bufferView':1,'componentType':5123,'type':'SCALAR','count':6");
        static const char members[] =
            ONE_NODE "'extensionsRequired':['EXT_meshopt_compression'],"
                     "'meshes':[{'primitives':[{'indices':1,'attributes':{'POSITION':0}}]}]";
        if (cut) {
            assert_true(gltf_refused(*state, writer, members, "meshopt data is damaged"));
            continue;
        }
        const SourceModel model = read_gltf(*state, writer, members);
        assert_int_equal(first_primitive(&model, 0)->face_count, 2);
        assert_memory_equal(first_primitive(&model, 0)->positions, positions, sizeof positions);
    }
}

static void a_texture_transform_may_choose_other_coordinates(void **state) {
    GltfWriter writer = triangle(*state);
    GLTF_FLOATS(&writer, 2, 0, 0, 0, 0, 1, 0.5F);
    const SourceModel model =
        read_gltf(*state, writer,
                  ONE_NODE "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0,'"
                           "TEXCOORD_0':1,'TEXCOORD_1':2}}]}],"
                           "'textures':[{'source':0}],'images':[{'uri':'a.png'}],'materials':[{'"
                           "pbrMetallicRoughness':{'baseColorTexture':"
                           "{'index':0,'extensions':{'KHR_texture_transform':{'texCoord':1,'scale':"
                           "[2,8],'offset':[10,20],'rotation':1.57079632679}}}}}]");
    const ModelUv uv = first_primitive(&model, 0)->uvs[2];
    assert_at(((Vector){uv.across, uv.down}), 14, 18, 0);
}

static void lights_cameras_and_properties_are_kept(void **state) {
    const SourceModel model = read_gltf(*state, triangle(*state),
                                        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'"
                                        "spot','intensity':50,'color':[1,0.5,0]}]}},"
                                        "'cameras':[{'type':'perspective','perspective':{'yfov':0."
                                        "7}}],'nodes':[{'name':'lamp','camera':0,"
                                        "'extras':{'on':true,'door':{'key':'red'},'size':[4,5]},'"
                                        "extensions':{'KHR_lights_punctual':{'light':0}}}]");
    const ModelNode *lamp = &model.nodes.items[1];
    const ModelLight *light = &model.lights.items[lamp->light];
    assert_true(light->kind == MODEL_SPOT_LIGHT && light->intensity == 50 &&
                light->colour[1] == 0.5 && light->outer_cone == PI / 4);
    assert_true(model.cameras.items[lamp->camera].field_of_view == 0.7);
    assert_true(model_property(&lamp->properties, "ON")->number == 1);
    assert_string_equal(model_property(&lamp->properties, "door.key")->text, "red");
    assert_true(model_property(&lamp->properties, "size.1")->number == 5);
}

static void the_alpha_cutoff_decides_the_holes(void **state) {
    Job *job = *state;
    add_png(job, "a.png", &(Image){2, 1, (Rgba[]){{255, 0, 0, 60}, {255, 0, 0, 200}}});
    static const struct {
        const char *cutoff;
        uint16_t texels[2];
    } cases[] = {{"0.1", {31, 31}}, {"0.5", {0, 31}}, {"0.9", {0, 0}}};
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        read_gltf(job, triangle(job),
                  text_format(job->arena,
                              ONE_NODE TEXTURED_MESH
                              "'materials':[{'alphaMode':'MASK','alphaCutoff':%s,"
                              "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]",
                              cases[i].cutoff));
        const Converted converted = convert(job, "a.gltf", (ModelSettings){0}, NULL);
        for (size_t j = 0; j < 2; j++)
            assert_int_equal(kiln_le16(converted.first_tim.pixels.data + 2 * j),
                             cases[i].texels[j]);
    }
}

static void two_sided_false_wins_and_dropped_clips_are_told(void **state) {
    Job *job = *state;
    GltfWriter writer = triangle(job);
    GLTF_FLOATS(&writer, 1, 0, 1, 2);
    read_gltf(job, writer,
              ONE_NODE "'meshes':[{'primitives':[{'material':0,'attributes':{'POSITION':0}}]}],'"
                       "materials':[{'doubleSided':true}],"
                       "'animations':[{'samplers':[{'input':2,'output':0}],'channels':[{'sampler':"
                       "0,'target':{'node':0,'path':'translation'}}]}]");
    TmdSettings settings = TMD_DEFAULTS;
    assert_int_equal(convert(job, "a.gltf", settings.model, NULL).polygons, 2);
    assert_true(memory_job_said(job, "its animation (1 clip) is left out"));
    assert_int_equal(job->messages.items[0].severity, KILN_WARNING);
    assert_null(option_set(job->arena, option_find(tmd_options, "two-sided"), "false", &settings));
    assert_int_equal(convert(job, "a.gltf", settings.model, NULL).polygons, 1);
}

#define TWO_TEXTURES                                                                               \
    "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 3/1 "   \
    "2/1 1/1\n"

static void textures_are_found_in_sibling_folders_or_all_listed(void **state) {
    add_text(*state, "art/models/a.obj", TWO_TEXTURES);
    add_text(*state, "art/models/a.mtl",
             "newmtl a\nmap_Kd C:\\work\\Skins\\a.png\nnewmtl b\nmap_Kd /home/me/b.png\n");
    const Image image = {1, 1, &(Rgba){255, 0, 0, 255}};
    add_png(*state, "art/unrelated/a.png", &image);
    assert_true(refused(*state, "art/models/a.obj", (ModelSettings){0}, "a.png; put it"));
    assert_true(memory_job_said(*state, "b.png; put it"));

    Job *job = memory_job_new(); // the other has listed the folders as they were
    add_text(job, "art/models/a.obj", TWO_TEXTURES);
    add_text(job, "art/models/a.mtl",
             "newmtl a\nmap_Kd C:\\work\\Skins\\a.png\nnewmtl b\nmap_Kd /home/me/b.png\n");
    add_png(job, "art/skins/a.png", &image);
    add_png(job, "art/maps/b.png", &image);
    assert_int_equal(convert(job, "art/models/a.obj", (ModelSettings){0}, NULL).tim_count, 2);
    memory_job_free(job);
}

static void a_far_model_can_be_recentred_with_its_detail(void **state) {
    add_text(
        *state, "a.obj",
        "v 500000.00 0 4000000\nv 500000.125 0 4000000\nv 500000 0.25 4000000.0625\nf 1 2 3\n");
    assert_true(refused(*state, "a.obj", (ModelSettings){0}, "use --recentre"));
    const Converted converted = convert(*state, "a.obj", (ModelSettings){.recentre = true}, NULL);
    const Vector *corners = converted.triangles.items[0].corners;
    assert_at(vector_add(vector_add(corners[0], corners[1]), corners[2]), -32, -64, -16);
    assert_true(fabs(converted_area(&converted) - 32 * sqrt(128 * 128 + 32 * 32)) < 1e-6);
}

static void an_obj_may_end_in_zeros(void **state) {
    static const char text[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n\0\r\n";
    for (size_t size = sizeof text - 3; size <= sizeof text; size++) {
        memory_job_add(*state, "a.obj", (KilnBytes){(const uint8_t *)text, size});
        assert_int_equal(convert(*state, "a.obj", (ModelSettings){0}, NULL).polygons, 1);
    }
}

// An 8x2 texture of 16 bits at 704,300.
static void add_rsd(Job *job, const char *polygons, const char *materials) {
    uint8_t tim[52] = {0x10, [4] = 2, [8] = 44, [12] = 0xC0, 2, 0x2C, 1, 8, 0, 2, 0};
    for (size_t i = 0; i < 16; i++)
        tim[20 + 2 * i] = (uint8_t)(i + 1);
    memory_job_add(job, "WALL.TIM", (KilnBytes){tim, sizeof tim});
    add_text(job, "a.rsd",
             "# made by hand\r\n@RSD940102\r\nPLY=a.ply\r\nMAT = "
             "a.mat\r\nNTEX=1\r\nTEX[0]=..\\tim\\wall.tim\r\n\x1A");
    add_text(
        job, "a.ply",
        text_format(job->arena,
                    "@PLY940102\n4 2 2\n0 0 0\n1.0E+02 0 0\n0 200 0\n100 200 0\n0 0 -1\n1 0 0\n%s",
                    polygons));
    add_text(job, "a.mat", text_format(job->arena, "@MAT940801\n2\n%s", materials));
}

#define RSD_POLYGONS "1 0 1 2 3 0 1 1 1\n0 2 1 0 0 0 0 0 0\n"

static void an_rsd_keeps_its_units_texels_and_places(void **state) {
    add_rsd(*state, RSD_POLYGONS, "0 C F T 0 1 0 7 0 1 1 7 1\n1 5 G C 10 20 30\n");
    const TextureSettings as_it_is = TEXTURE_DEFAULTS;
    const Converted converted = convert(*state, "a.rsd", (ModelSettings){0}, &as_it_is);
    assert_int_equal(converted.polygons, 2);
    const Triangle *front = triangle_at(&converted, (Vector){99, -199, 0}, (Vector){0, 0, 1});
    assert_int_equal(front->primitive.mode, 0x2E);
    assert_int_equal(front->primitive.page, 11 | 1 << 4 | 1 << 5 | 2 << 7);
    assert_at(front->normals[1], 0, 0, 1);
    assert_int_equal(texel_at(&converted, front, (Vector){99, -199, 0}), 16);
    assert_int_equal(texel_at(&converted, front, (Vector){1, -1, 0}), 2);
    const Triangle *back = triangle_at(&converted, (Vector){9, -9, 0}, (Vector){0, 0, -1});
    assert_int_equal(back->primitive.mode, 0x23);
    assert_int_equal(back->primitive.colours[0], 0x1E140A);
}

static void a_damaged_rsd_is_refused(void **state) {
    static const char *const cases[][3] = {
        {"1 0 1 2 4 0 0 0 0\n", "", "vertex index 4 is out of range"},
        {"1 0 1 2 3 0 0 0 0\n", "", "is cut short"},
        {RSD_POLYGONS, "0-2 0 F C 1 2 3\n", "\"0-2\" names no polygons"},
        {RSD_POLYGONS, "0,1 0 F T 1 0 0 0 0 0 0 0 0\n", "no line TEX[1]="},
        {RSD_POLYGONS, "0 0 F X 1 2 3\n", "must be C, G, T, D or H"},
        {RSD_POLYGONS, "0 0 F C 1 2\n", "needs 3 numbers"},
        {RSD_POLYGONS, "0 0 F C 1 2 3\n", "has 1 of its 2 materials"},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        add_rsd(*state, cases[i][0], cases[i][1]);
        if (!refused(*state, "a.rsd", (ModelSettings){0}, cases[i][2]))
            fail_msg("no \"%s\"", cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(bad_indices_cycles_and_huge_counts_are_refused),
        JOB_TEST(a_version_that_cannot_be_read_is_named),
        JOB_TEST(morph_weights_and_sparse_values_move_vertices),
        JOB_TEST(instances_share_their_mesh),
        JOB_TEST(meshopt_compression_is_undone),
        JOB_TEST(a_texture_transform_may_choose_other_coordinates),
        JOB_TEST(lights_cameras_and_properties_are_kept),
        JOB_TEST(the_alpha_cutoff_decides_the_holes),
        JOB_TEST(two_sided_false_wins_and_dropped_clips_are_told),
        JOB_TEST(textures_are_found_in_sibling_folders_or_all_listed),
        JOB_TEST(a_far_model_can_be_recentred_with_its_detail),
        JOB_TEST(an_obj_may_end_in_zeros),
        JOB_TEST(an_rsd_keeps_its_units_texels_and_places),
        JOB_TEST(a_damaged_rsd_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
