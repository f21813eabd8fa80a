#include "tests/model/converted.h"
#include "tests/support/unit.h"

static const Vector toward_viewer = {0, 0, 1};

// One polygon for every packet: bit 0 quad, 1 Gouraud normals, 2 graded colours, 3 textured,
// 4 unlit, 5 semi-transparent.
static void materials_choose_every_packet(void **state) {
    (void)state;
    for (unsigned bits = 0; bits < 64; bits++) {
        const bool quad = bits & 1, smooth = bits & 2, graded = bits & 4, textured = bits & 8,
                   blended = bits & 32;
        const bool unlit = bits & 16 || (textured && graded);
        Job *job = memory_job_new();
        add_map(job, 4, 4);
        add_text(job, "a.mtl",
                 text_format(job->arena, "newmtl a\nKd 1 0.5 0\nillum %d\nd %s\n%s", !(bits & 16),
                             blended ? "0.4" : "1", textured ? "map_Kd map.png" : ""));
        add_text(
            job, "a.obj",
            text_format(job->arena,
                        "mtllib a.mtl\nusemtl a\nv 0 0 0 1 1 1\nv 1 0 0 %s\nv 1 1 0 1 1 1\nv 0 1 0 "
                        "1 1 1\nvt 0.5 0.5\nvn 0 0 1\nvn %d 0 1\nf 1/1/1 2/1/2 3/1/1 %s\n",
                        graded ? "0 0.5 1" : "1 1 1", smooth, quad ? "4/1/1" : ""));
        const Converted converted =
            convert(job, "a.obj", (ModelSettings){.all_packets = true}, NULL);
        const KilnTmdPrimitive *polygon = &converted.triangles.items[0].primitive;
        assert_int_equal(converted.polygons, 1);
        assert_int_equal(polygon->mode, 0x20 | (unlit ? graded : smooth) << 4 | quad << 3 |
                                            textured << 2 | blended << 1 | unlit);
        assert_int_equal(polygon->flags, unlit ? 1 : graded << 2);
        static const uint32_t colours[2][2] = {{0x0080FF, 0xFF8000}, {0x808080, 0x804000}};
        assert_int_equal(polygon->colours[0], colours[textured != 0][graded != 0]);
        if (textured)
            assert_int_equal(texel_at(&converted, converted.triangles.items, (Vector){0}),
                             10 | blended << 15);

        const bool split = quad && !textured && (graded || (smooth && !unlit));
        assert_int_equal(convert(job, "a.obj", (ModelSettings){0}, NULL).polygons, 1 + split);
        memory_job_free(job);
    }
}

// A unit square that faces +Z, with a texture's top left at its own.
static void add_gltf(Job *job, const char *path, const char *nodes, const char *material,
                     const char *sampler, uint32_t last_index) {
    static const float attributes[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 1, 0,
                                       0, 1, 0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 1, 0, 0, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 2, last_index};
    KilnWriter data = arena_writer(job->arena);
    kiln_write_bytes(&data, attributes, sizeof attributes);
    kiln_write_bytes(&data, indices, sizeof indices);
    memory_job_add(job, text_format(job->arena, "%s data.bin", path), kiln_written(&data));
    char *json = text_format(
        job->arena,
        "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],'materials':[{%"
        "s}],"
        "'extensionsUsed':['KHR_texture_transform','KHR_materials_unlit'],"
        "'images':[{'uri':'map.png'}],'samplers':[{%s}],'textures':[{'source':0,'sampler':0}],"
        "'buffers':[{'uri':'%s%%20data.bin','byteLength':152}],'bufferViews':[{'buffer':0,'"
        "byteLength':152}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':"
        "3,'material':0}]}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':96,'componentType':5126,'count':4,'type':'VEC2'},"
        "{'bufferView':0,'byteOffset':128,'componentType':5125,'count':6,'type':'SCALAR'}]}",
        nodes, material, sampler, path);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    add_text(job, path, json);
}

static Converted convert_material(Job *job, const char *material, const char *sampler,
                                  ModelSettings settings) {
    const char *path = text_format(job->arena, "%zu.gltf", job->dependencies.count);
    add_gltf(job, path, "{'mesh':0}", material, sampler, 3);
    return convert(job, path, settings, NULL);
}

static uint16_t texel_on_square(const Converted *converted, double across, double down) {
    const Vector point = {512 * across, 512 * (1 - down), 0};
    return texel_at(converted, triangle_at(converted, point, toward_viewer), point);
}

static void nodes_move_turn_and_mirror(void **state) {
    add_gltf(*state, "a.gltf",
             "{'name':'arm','mesh':0,'translation':[2,0,0],'scale':[-1,1,1],'children':[1]},"
             "{'name':'hand','mesh':0,'translation':[0,3,0],'rotation':[0,0.7071068,0,0.7071068]}",
             "", "", 3);
    Converted converted = convert(*state, "a.gltf", (ModelSettings){0}, NULL);
    assert_int_equal(converted.tmd.object_count, 2);
    assert_true(memory_job_said(*state, "object 1 is \"hand\", with its pivot at 1024,-1536,0"));
    const Triangle *arm = triangle_at(&converted, (Vector){700, 100, 0}, toward_viewer);
    const Triangle *hand = triangle_at(&converted, (Vector){1024, 1600, -100}, (Vector){-1, 0, 0});
    assert_true(arm && arm->normals[0].z == 1);
    assert_true(hand && hand->normals[0].x == -1);
    converted = convert(*state, "a.gltf", (ModelSettings){.local = true}, NULL);
    assert_non_null(triangle_at(&converted, (Vector){0, 100, -100}, (Vector){-1, 0, 0}));
}

static void two_sides_are_two_faces_unless_the_flag_is_allowed(void **state) {
    Converted converted = convert_material(*state, "'doubleSided':true", "", (ModelSettings){0});
    assert_int_equal(converted.polygons, 2);
    const Triangle *back = triangle_at(&converted, (Vector){100, 200, 0}, (Vector){0, 0, -1});
    assert_true(back && back->normals[0].z == -1);
    converted =
        convert_material(*state, "'doubleSided':true", "", (ModelSettings){.all_packets = true});
    assert_int_equal(converted.polygons, 1);
    assert_int_equal(converted.triangles.items[0].primitive.flags, KILN_TMD_TWO_SIDED);
}

static void gltf_colours_are_linear_and_blend_only_when_told(void **state) {
#define COLOUR "'pbrMetallicRoughness':{'baseColorFactor':[1,0.2158,0,0.5]}"
    KilnTmdPrimitive polygon =
        convert_material(*state, COLOUR, "", (ModelSettings){0}).triangles.items[0].primitive;
    assert_int_equal(polygon.colours[0], 0x0080FF);
    assert_int_equal(polygon.mode, 0x28);
    polygon = convert_material(
                  *state, COLOUR ",'alphaMode':'BLEND','extensions':{'KHR_materials_unlit':{}}", "",
                  (ModelSettings){0})
                  .triangles.items[0]
                  .primitive;
    assert_int_equal(polygon.mode, 0x2B);
}

static void a_tint_is_baked_into_a_lit_texture(void **state) {
    const char *material =
        "'pbrMetallicRoughness':{'baseColorFactor':[0,1,1,1],'baseColorTexture':{'index':0}}";
    add_map(*state, 32, 32);
    Converted converted = convert_material(*state, material, "", (ModelSettings){0});
    assert_int_equal(texel_on_square(&converted, 1, 1), 31 << 5);
    converted = convert_material(*state, material, "", (ModelSettings){.lighting = LIGHTING_OFF});
    assert_int_equal(texel_on_square(&converted, 1, 1), 31 << 5 | 31);
    assert_int_equal(converted.triangles.items[0].primitive.colours[0], 0x808000);
}

static const char *transformed(Job *job, const char *transform) {
    return text_format(job->arena,
                       "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{'KHR_"
                       "texture_transform':{%s}}}}",
                       transform);
}

static void gltf_textures_transform_and_mirror(void **state) {
    add_map(*state, 16, 16);
    // A quarter turn takes (u, v) to (v, -u).
    Converted converted = convert_material(
        *state, transformed(*state, "'offset':[0.25,1],'scale':[1,0.5],'rotation':1.5707963"), "",
        (ModelSettings){0});
    assert_int_equal(map_pixel(texel_on_square(&converted, 2.5 / 16, 5.5 / 8)), 13 * 16 + 9);
    converted = convert_material(*state, transformed(*state, "'scale':[2,2]"),
                                 "'wrapS':33648,'wrapT':33071", (ModelSettings){0});
    assert_int_equal(map_pixel(texel_on_square(&converted, 18.5 / 32, 3.5 / 32)), 3 * 16 + 13);
    assert_int_equal(map_pixel(texel_on_square(&converted, 2.5 / 32, 0.8)), 15 * 16 + 2);
}

static void alpha_is_holes_glass_or_nothing_as_the_material_says(void **state) {
    static const struct {
        const char *mode;
        uint16_t hole, glass;
        uint8_t blended;
    } cases[] = {{"OPAQUE", 0x001F, 0x001F, 0},
                 {"MASK", 0, 0x001F, 0},
                 {"BLEND", 0, 0x801F, KILN_TMD_BLENDED}};
    Job *job = *state;
    const Image image = image_new(job->arena, 12, 4);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i] = (Rgba){255, 0, 0, (uint8_t[]){0, 160, 255}[i % 12 / 4]};
    add_png(job, "map.png", &image);
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const Converted converted = convert_material(
            job,
            text_format(job->arena, "%s,'alphaMode':'%s'", transformed(job, ""), cases[i].mode), "",
            (ModelSettings){0});
        assert_int_equal(texel_on_square(&converted, 0.1, 0.5), cases[i].hole);
        assert_int_equal(texel_on_square(&converted, 0.5, 0.5), cases[i].glass);
        assert_int_equal(texel_on_square(&converted, 0.9, 0.5), 0x001F);
        assert_int_equal(converted.triangles.items[0].primitive.mode & KILN_TMD_BLENDED,
                         cases[i].blended);
    }
}

static void an_opacity_map_cuts_holes(void **state) {
    add_map(*state, 8, 8);
    add_png(*state, "mask.png", &(Image){2, 1, (Rgba[]){{0, 0, 0, 255}, {255, 255, 255, 255}}});
    add_text(*state, "a.mtl", "newmtl a\nmap_Kd map.png\nmap_d mask.png\n");
    add_text(*state, "a.obj",
             "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 "
             "1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    const Converted converted = convert(*state, "a.obj", (ModelSettings){0}, NULL);
    assert_int_equal(texel_on_square(&converted, 0, 1), 0);
    assert_int_equal(texel_on_square(&converted, 1, 1), 63);
}

static void a_black_material_that_glows_is_unlit(void **state) {
#define BLACK "'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]}"
    add_map(*state, 32, 32);
    const Converted converted =
        convert_material(*state, BLACK ",'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0}",
                         "", (ModelSettings){0});
    assert_int_equal(converted.triangles.items[0].primitive.mode, 0x2D);
    assert_int_equal(texel_on_square(&converted, 1, 1), 31 << 5 | 31);
    assert_int_equal(
        convert_material(*state, BLACK, "", (ModelSettings){0}).triangles.items[0].primitive.mode,
        0x28);
}

// A triangle of the material "a", whose vertices end in `colour`.
static KilnTmdPrimitive triangle_of(Job *job, const char *library, const char *colour) {
    const char *name = text_format(job->arena, "%zu", job->dependencies.count);
    const char *path = text_format(job->arena, "%s.obj", name);
    add_text(job, text_format(job->arena, "%s.mtl", name), library);
    add_text(job, path,
             text_format(job->arena,
                         "mtllib %s.mtl\nusemtl a\nv 0 0 0 %s\nv 1 0 0 %s\nv 1 1 0 %s\n"
                         "vt 0.5 0.5\nf 1/1 2/1 3/1\n",
                         name, colour, colour, colour));
    return convert(job, path, (ModelSettings){0}, NULL).triangles.items[0].primitive;
}

static void an_mtl_glow_shows_only_on_black(void **state) {
    const KilnTmdPrimitive lamp = triangle_of(*state, "newmtl a\nKe 1 0 0\nKd 0 0 0\nnewmtl b", "");
    assert_int_equal(lamp.mode, 0x21);
    assert_int_equal(lamp.colours[0], 0x0000FF);
    const KilnTmdPrimitive wall = triangle_of(*state, "newmtl a\nKd 0 1 0\nKe 1 0 0\n", "");
    assert_int_equal(wall.mode, 0x20);
    assert_int_equal(wall.colours[0], 0x00FF00);
}

static void blender_writes_linear_colours(void **state) {
#define GREY "newmtl a\nKd 0.2158 0.2158 0.2158\n"
    assert_int_equal(triangle_of(*state, GREY, "").colours[0], 0x373737);
    assert_int_equal(triangle_of(*state, "# Blender 4.2 MTL File\n" GREY, "").colours[0], 0x808080);
}

static void black_vertices_do_not_hide_a_texture(void **state) {
    add_map(*state, 8, 8);
    assert_int_equal(triangle_of(*state, "newmtl a\nmap_Kd map.png\n", "0 0 0").mode, 0x24);
    assert_int_equal(triangle_of(*state, "newmtl a\n", "0 0 0").colours[0], 0);
}

static void a_broken_gltf_is_refused(void **state) {
    add_gltf(*state, "index.gltf", "{'mesh':0}", "", "", 4);
    assert_true(refused(*state, "index.gltf", (ModelSettings){0}, "index out of range"));
    add_gltf(*state, "texture.gltf", "{'mesh':0}", transformed(*state, ""), "", 3);
    assert_true(
        refused(*state, "texture.gltf", (ModelSettings){0}, "cannot find the texture map.png"));
    add_text(*state, "other.gltf", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    assert_true(refused(*state, "other.gltf", (ModelSettings){0}, "the JSON goes wrong"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(materials_choose_every_packet),
        JOB_TEST(nodes_move_turn_and_mirror),
        JOB_TEST(two_sides_are_two_faces_unless_the_flag_is_allowed),
        JOB_TEST(gltf_colours_are_linear_and_blend_only_when_told),
        JOB_TEST(a_tint_is_baked_into_a_lit_texture),
        JOB_TEST(gltf_textures_transform_and_mirror),
        JOB_TEST(alpha_is_holes_glass_or_nothing_as_the_material_says),
        JOB_TEST(an_opacity_map_cuts_holes),
        JOB_TEST(a_black_material_that_glows_is_unlit),
        JOB_TEST(an_mtl_glow_shows_only_on_black),
        JOB_TEST(blender_writes_linear_colours),
        JOB_TEST(black_vertices_do_not_hide_a_texture),
        JOB_TEST(a_broken_gltf_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
