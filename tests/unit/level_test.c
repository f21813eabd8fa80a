// Levels, from scenes of blocks: what the compiler makes of them, and what a game can ask.
#include <string.h>

#include "converters/ps1/level/level.h"
#include "tests/support/unit.h"

extern const Tool level_tool;

#define BLOCK(name, more) "{\"name\":\"" name "\",\"mesh\":0," more "}"
#define GROUND BLOCK("Ground", "\"translation\":[0,-1,0],\"scale\":[8,1,8]")
#define LAMP(at) "{\"translation\":[" at "],\"extensions\":{\"KHR_lights_punctual\":{\"light\":0}}}"

enum { M = KILN_METRE };

static bool run_tool(Job *job, const char *path, const char *options) {
    void *settings = tool_settings(job->arena, &level_tool);
    const Texts words = text_words(job->arena, options);
    for (size_t i = 0; i + 1 < words.count; i += 2)
        assert_null(option_set(job->arena, option_find(level_tool.options, words.items[i]),
                               words.items[i + 1], settings));
    return level_tool.run(job, &(Request){.inputs = {&path, 1}, .output = "out.klv"}, settings);
}

static KilnLevel compile(Job *job, const char *path, const char *options) {
    assert_true(run_tool(job, path, options));
    KilnLevel level;
    assert_int_equal(kiln_level_open(&level, memory_job_output(job, "out.klv")), KILN_OK);
    return level;
}

// Mesh 0 is a cube from -1 to 1, and mesh 1 is that and another 3 m along x. Both are two-sided.
static void add_blocks(Job *job, const char *const *nodes) {
    static const uint8_t quads[6][4] = {{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3},
                                        {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}};
    float positions[72][3];
    for (int i = 0; i < 72; i++) {
        const int corner = quads[i / 6 % 6][(const int[]){0, 1, 2, 0, 2, 3}[i % 6]];
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] =
                (float)(2 * (corner >> axis & 1) - 1 + (axis == 0 && i >= 36 ? 3 : 0));
    }
    memory_job_add(job, "a.bin", BYTES_OF(positions));
    KilnWriter list = arena_writer(job->arena), roots = arena_writer(job->arena);
    for (size_t i = 0; nodes[i]; i++) {
        write_format(&list, "%s%s", i ? "," : "", nodes[i]);
        write_format(&roots, "%s%zu", i ? "," : "", i);
    }
    memory_job_add(
        job, "a.gltf",
        text_bytes(text_format(
            job->arena,
            "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[%s],\"extras\":{\"music\":"
            "\"cave\"}}],\"nodes\":[%s],"
            "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]},"
            "{\"primitives\":[{\"attributes\":{\"POSITION\":1},\"material\":0}]}],"
            "\"materials\":[{\"doubleSided\":true,\"pbrMetallicRoughness\":{\"baseColorFactor\":[0."
            "2,0.2,0.2,1]}}],"
            "\"cameras\":[{\"type\":\"perspective\",\"perspective\":{\"yfov\":0.7610127,\"znear\":"
            "0.1}}],"
            "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":36,\"type\":"
            "\"VEC3\"},"
            "{\"bufferView\":0,\"componentType\":5126,\"count\":72,\"type\":\"VEC3\"}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":864}],\"buffers\":[{\"uri\":\"a.bin\","
            "\"byteLength\":864}],"
            "\"extensions\":{\"KHR_lights_punctual\":{\"lights\":[{\"type\":\"point\","
            "\"intensity\":40000}]}}}",
            written_text(&roots), written_text(&list))));
}

#define BLOCKS(job, options, ...)                                                                  \
    (add_blocks(job, (const char *[]){__VA_ARGS__, NULL}), compile(job, "a.gltf", options))

static size_t count_polygons(const KilnLevel *level, unsigned flags) {
    size_t count = 0;
    for (LevelWalk walk = {.level = level}; level_walk(&walk);)
        count += (walk.polygon.flags & flags) == flags;
    return count;
}

// Of the floor at that place.
static int red_at(const KilnLevel *level, int32_t x, int32_t z) {
    for (LevelWalk walk = {.level = level}; level_walk(&walk);)
        for (size_t i = 0; i < kiln_corner_count(walk.polygon.command); i++)
            if (walk.corners[i].x == x && walk.corners[i].z == z && !walk.corners[0].y &&
                !walk.corners[1].y && !walk.corners[2].y)
                return walk.polygon.corners[i].colour & 0xFF;
    fail();
    return 0;
}

static void assert_vector(KilnVector actual, int32_t x, int32_t y, int32_t z, int32_t tolerance) {
    if (kiln_vector_length(kiln_vector_subtract(actual, (KilnVector){x, y, z})) >
        (uint32_t)tolerance)
        fail_msg("%d,%d,%d is not %d,%d,%d", actual.x, actual.y, actual.z, x, y, z);
}

static void markers_reach_the_game_by_name(void **state) {
    const KilnLevel level = BLOCKS(
        *state, "", GROUND, "{\"name\":\"Coin.002\",\"translation\":[1,2,3]}",
        "{\"name\":\"Coin\"}", "{\"name\":\"Coinage\"}",
        "{\"name\":\"Spawn\",\"rotation\":[0,0.7071068,0,0.7071068],\"extras\":{\"lives\":3,"
        "\"speed\":1.25,\"say\":\"hi\"}}",
        "{\"name\":\"Eye\",\"camera\":0}",
        BLOCK("Trigger_Exit",
              "\"translation\":[4,0,0],\"scale\":[1,1,3],\"rotation\":[0,0.7071068,0,0.7071068]"));
    const KilnMarker *coin = kiln_level_marker(&level, "coin");
    assert_string_equal(kiln_marker_name(&level, coin), "Coin");
    coin = kiln_level_next_marker(&level, "coin", coin);
    assert_vector(coin->matrix.position, M, -2 * M, -3 * M, 0);
    assert_null(kiln_level_next_marker(&level, "coin", coin));
    assert_string_equal(kiln_marker_name(&level, kiln_level_next_marker(&level, "coin*", coin)),
                        "Coinage");

    const KilnMarker *spawn = kiln_level_marker(&level, "Spawn"); // turned left, from +z to -x
    assert_int_equal(spawn->heading, KILN_TURN * 3 / 4);
    assert_vector(kiln_matrix_column(&spawn->matrix, 2), -KILN_ONE, 0, 0, 0);
    assert_int_equal(kiln_marker_number(&level, spawn, "lives", 0), 3);
    assert_int_equal(kiln_marker_fixed(&level, spawn, "speed", 0), KILN_ONE * 5 / 4);
    assert_int_equal(kiln_marker_number(&level, spawn, "live", 7), 7);
    assert_string_equal(kiln_marker_text(&level, spawn, "say", ""), "hi");
    assert_string_equal(kiln_marker_text(&level, kiln_level_marker(&level, "scene"), "music", ""),
                        "cave");
    assert_int_equal(kiln_level_marker(&level, "Eye")->focal_length, 300);

    const KilnMarker *way_out = kiln_level_marker(&level, "Trigger_Exit");
    assert_true(kiln_marker_contains(way_out, (KilnVector){7 * M - 2, 0, M - 2}));
    assert_false(kiln_marker_contains(way_out, (KilnVector){7 * M + 2, 0, 0}));
    assert_false(kiln_marker_contains(way_out, (KilnVector){4 * M, 0, M + 2}));
    assert_int_equal(level.header->low.y, -16); // the trigger is neither drawn nor solid
}

static bool is_solid_at(const KilnLevel *level, int32_t x) {
    return kiln_level_ray(level, (KilnVector){x, -9 * M, 0}, (KilnVector){x, 0, 0}, NULL);
}

static void names_and_properties_say_what_a_node_is_for(void **state) {
    KilnLevel level = BLOCKS(
        *state, "lighting off leave-out tmp*,x", BLOCK("RailCollision", "\"translation\":[0,4,0]"),
        BLOCK("Bush-nocol", "\"translation\":[3,4,0]"),
        BLOCK("Fern", "\"translation\":[6,4,0],\"extras\":{\"collision\":false}"),
        BLOCK("No collision", "\"translation\":[9,4,0]"), BLOCK("tmp1", "\"translation\":[12,4,0]"),
        BLOCK("Wall_Door", "\"translation\":[15,4,0]"),
        BLOCK("Door.001", "\"translation\":[18,4,0]"),
        BLOCK("ignore", "\"translation\":[21,4,0],\"extras\":{\"ignore\":0}"));
    static const bool solid[] = {true, false, false, false, false, true, true, true};
    for (int32_t i = 0; i < 8; i++)
        assert_int_equal(is_solid_at(&level, 3 * M * i), solid[i]);
    assert_int_equal(count_polygons(&level, 0), 6 * 6);
    assert_int_equal(level.header->door_count, 1);

    const KilnMarker *door = kiln_level_marker(&level, "Door");
    kiln_door_move(&level, door, (KilnVector){-6 * M, 0, 0});
    KilnHit hit;
    assert_false(is_solid_at(&level, 18 * M));
    assert_true(kiln_level_floor(&level, (KilnVector){12 * M, -9 * M, 0}, &hit));
    assert_vector(hit.point, 12 * M, -5 * M, 0, 0);
    assert_vector(hit.normal, 0, -KILN_ONE, 0, 0);
    assert_ptr_equal(hit.marker, door);
    kiln_door_remove(&level, door, true);
    assert_false(is_solid_at(&level, 12 * M));
}

static void a_repeated_mesh_is_stored_once_however_it_stands(void **state) {
    const KilnLevel level = BLOCKS(*state, "lighting off", "{\"mesh\":1,\"translation\":[0,1,0]}",
                                   "{\"mesh\":1,\"translation\":[1000,1,0],\"scale\":[-1,1,1]}",
                                   "{\"mesh\":1,\"translation\":[0,1,-50],\"scale\":[1.25,1.25,1."
                                   "25],\"rotation\":[0,0.3826834,0,0.9238795]}");
    assert_int_equal(kiln_level_count(&level, KILN_LEVEL_MESHES), 1);
    assert_int_equal(kiln_level_count(&level, KILN_LEVEL_FACES), 12);
    assert_int_equal(count_polygons(&level, 0), 36);
    assert_int_equal(count_polygons(&level, KILN_RUN_TWO_SIDED), 0);
    assert_int_equal(level.placements[1].matrix.position.x % KILN_ONE, 0);
    KilnHit hit;
    assert_true(
        kiln_level_ray(&level, (KilnVector){500 * M, -M, 0}, (KilnVector){1500 * M, -M, 0}, &hit));
    assert_vector(hit.point, 996 * M, -M, 0, 1);
    assert_vector(hit.normal, -KILN_ONE, 0, 0, 0);
    assert_true(kiln_level_ray(&level, (KilnVector){10 * M, -M, 60 * M},
                               (KilnVector){0, -M, 50 * M}, &hit));
    assert_vector(hit.point, 1810, -M, 50 * M + 1810, 3); // 5 m along the diagonal
    assert_vector(hit.normal, 2896, 0, 2896, 3);
}

static void one_face_may_be_wider_than_16_bits(void **state) {
    const KilnLevel level = BLOCKS(
        *state, "lighting off", BLOCK("Plain", "\"translation\":[0,-1,0],\"scale\":[150,1,100]"));
    KilnHit hit;
    for (int32_t x = -149; x < 150; x += 7) {
        assert_true(kiln_level_floor(&level, (KilnVector){x * M, -M, x * M / 2}, &hit));
        assert_int_equal(hit.point.y, 0);
    }
    assert_false(kiln_level_floor(&level, (KilnVector){151 * M, -M, 0}, &hit));
}

static void a_closed_mesh_keeps_two_sides_only_as_a_room(void **state) {
    const KilnLevel level =
        BLOCKS(*state, "lighting off", BLOCK("Room", "\"scale\":[4,2,4]"),
               BLOCK("Rock", "\"translation\":[20,0,0],\"scale\":[4,2,3]"), "{\"name\":\"Spawn\"}");
    assert_int_equal(count_polygons(&level, 0), 12);
    assert_int_equal(count_polygons(&level, KILN_RUN_TWO_SIDED), 6);
}

static void what_is_inside_a_block_is_cut_away(void **state) {
    const KilnLevel level = BLOCKS(
        *state, "lighting off", BLOCK("Slab", "\"translation\":[0,-0.5,0],\"scale\":[8,0.5,8]"),
        BLOCK("Post", "\"translation\":[0,0.5,0],\"scale\":[0.5,1,0.5]"));
    for (LevelWalk walk = {.level = &level}; level_walk(&walk);)
        for (size_t i = 0; i < kiln_corner_count(walk.polygon.command); i++)
            assert_int_not_equal(walk.corners[i].y, M / 2);
}

// The wall is sunk into the slab and into the roof, and parts the slab's top in two.
static void blocks_that_overlap_still_bury_each_other(void **state) {
    const KilnLevel level = BLOCKS(
        *state, "lighting off", BLOCK("Slab", "\"translation\":[0,-0.5,0],\"scale\":[4,0.5,4]"),
        BLOCK("Roof", "\"translation\":[0,3.5,0],\"scale\":[4,0.5,4.5]"),
        BLOCK("Wall", "\"translation\":[0,1.5,0],\"scale\":[0.5,1.75,5]"));
    size_t tops = 0;
    for (LevelWalk walk = {.level = &level}; level_walk(&walk);) {
        const KilnVector *at = walk.corners;
        if (at[0].y || at[1].y || at[2].y)
            continue;
        tops++;
        for (size_t i = 0; i < kiln_corner_count(walk.polygon.command); i++)
            assert_true(at[i].x * at[0].x > 0 && kiln_magnitude(at[i].x) >= M / 2);
    }
    assert_int_equal(tops, 2);
}

static void a_face_that_shows_through_a_groove_is_kept(void **state) {
    const KilnLevel level =
        BLOCKS(*state, "lighting off", BLOCK("Core", "\"scale\":[1,0.5,0.5]"),
               BLOCK("Left", "\"translation\":[-1.31,0,0],\"scale\":[2,0.6,0.6]"),
               BLOCK("Right", "\"translation\":[1.71,0,0],\"scale\":[1,0.6,0.7]"));
    size_t tops = 0;
    for (LevelWalk walk = {.level = &level}; level_walk(&walk);)
        tops += walk.corners[0].y == -M / 2 && walk.corners[1].y == -M / 2 &&
                walk.corners[2].y == -M / 2;
    assert_int_not_equal(tops, 0);
}

// A two-sided box 1 m wide, whose lid overlaps its walls or stops short of them. If `apart`,
// the lid and the bottom are another object's.
static bool box_is_sealed(Arena *arena, int32_t lid_reach, bool apart) {
    enum { H = M / 2 };
    static const KilnVector ring[4] = {{-H, 0, -H}, {H, 0, -H}, {H, 0, H}, {-H, 0, H}};
    SoupFace faces[6] = {0};
    for (unsigned i = 0; i < 4; i++) {
        const KilnVector a = ring[i], b = ring[(i + 1) % 4];
        const KilnVector wall[4] = {a, b, {b.x, -M, b.z}, {a.x, -M, a.z}};
        for (unsigned corner = 0; corner < 4; corner++)
            faces[i].corners[corner].at = wall[corner];
        faces[4].corners[3 - i].at = a;
        faces[5].corners[i].at = (KilnVector){a.x / H * lid_reach, -M, a.z / H * lid_reach};
    }
    for (size_t i = 0; i < 6; i++)
        faces[i].sides = 4, faces[i].flags = KILN_RUN_TWO_SIDED;
    faces[4].owner = faces[5].owner = apart;
    if (!apart)
        soup_turn_over(&faces[1]); // as a careless modeller may leave it
    soup_cull_sealed(arena, &(Soup){.items = faces, .count = 6}, !apart);
    assert_true(soup_is_two_sided(&faces[1]) || soup_normal(&faces[1]).x > 0);
    return !soup_is_two_sided(&faces[0]);
}

static void a_mesh_is_sealed_if_no_back_can_be_seen(void **state) {
    const Job *job = *state;
    for (int apart = 0; apart < 2; apart++) {
        assert_true(box_is_sealed(job->arena, M / 2 + 1, apart));
        assert_true(box_is_sealed(job->arena, M / 2 - 1, apart));
        assert_false(box_is_sealed(job->arena, M / 3, apart));
    }
}

static void a_lamp_brightens_and_a_block_casts_a_shadow(void **state) {
    const KilnLevel level =
        BLOCKS(*state, "", GROUND, BLOCK("Wall", "\"translation\":[3,1,0],\"scale\":[0.2,1,3]"),
               LAMP("0,2,0"));
    const int unlit = 124; // 0.2 in sRGB
    // 40000 candela from 2 m is 4.66 times what shows a colour as it is, and from 4 m across 0.42.
    assert_in_range(red_at(&level, 0, 0), 2 * unlit, 255);
    assert_in_range(red_at(&level, -4 * M, 0), 84, 92);
    assert_in_range(red_at(&level, 4 * M, 0), unlit * 2 / 10, unlit * 3 / 10 + 1);
}

static void open_edges_are_welded_and_junctions_mended(void **state) {
    Job *job = *state; // a square, and two beside it whose corners miss its own by 2 units
    memory_job_add(job, "a.obj",
                   text_bytes("v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\nf 1 2 3 4\no b\n"
                              "v 2.004 0 0\nv 2.002 0 1\nv 2.004 0 2\nv 3 0 0\nv 3 0 1\nv 3 0 2\nf "
                              "5 6 9 8\nf 6 7 10 9\n"));
    const KilnLevel level = compile(job, "a.obj", "lighting off");
    size_t at_junction = 0;
    for (LevelWalk walk = {.level = &level}; level_walk(&walk);) {
        for (size_t i = 0; i < kiln_corner_count(walk.polygon.command); i++) {
            assert_int_not_equal(walk.corners[i].x, 2 * M + 2);
            at_junction += walk.corners[i].x == 2 * M + 1;
        }
    }
    assert_int_equal(count_polygons(&level, KILN_RUN_GROUND), 4);
    assert_int_equal(at_junction, 4);
}

static void a_sphere_slides_along_a_wall_and_stands_on_a_slope(void **state) {
    const KilnLevel level =
        BLOCKS(*state, "lighting off", GROUND,
               BLOCK("Wall", "\"translation\":[3,1,0],\"scale\":[0.01,1,7]"),
               BLOCK("Ramp", "\"translation\":[-4,0,0],\"scale\":[2,0.5,2],\"rotation\":[0,0,0."
                             "258819,0.9659258],\"extras\":{\"ice\":1}"));
    KilnSphere sphere = {.centre = {0, -M, 0}, .radius = 200};
    kiln_level_slide(&level, &sphere, (KilnVector){20 * M, 2 * M, 2 * M});
    assert_vector(sphere.centre, 3 * M - 5 - 200, -200, 2 * M, 1);
    assert_true(sphere.on_floor && sphere.at_wall && !sphere.at_ceiling && !sphere.touched);
    assert_vector(sphere.wall_normal, -KILN_ONE, 0, 0, 0);

    sphere.centre = (KilnVector){-4 * M, -3 * M, 0};
    for (int frame = 0; frame < 100; frame++)
        kiln_level_slide(&level, &sphere, (KilnVector){0, 40, 0});
    assert_vector(sphere.centre, -4 * M, -527, 0, 2); // (256 + 200) / cos 30
    assert_int_equal(kiln_marker_number(&level, sphere.touched, "ice", 0), 1);

    const KilnVector eye =
        kiln_level_clear_eye(&level, (KilnVector){0, -M, 0}, (KilnVector){6 * M, -M, 0}, 100);
    assert_vector(eye, 3 * M - 5 - 100, -M, 0, 1);
}

static void a_level_that_cannot_fit_names_its_largest_parts(void **state) {
    add_blocks(*state, (const char *[]){GROUND, BLOCK("Pebble", "\"translation\":[0,5,0]"), NULL});
    assert_false(run_tool(*state, "a.gltf", "memory 4"));
    assert_true(memory_job_said(*state, "are \"Ground\" (160), \"Pebble\" (6); use"));
}

static void a_damaged_level_is_refused_and_then_empty(void **state) {
    Job *job = *state;
    KilnLevel level = BLOCKS(job, "lighting off", GROUND, "{\"name\":\"Spawn\"}");
    const KilnBytes file = memory_job_output(job, "out.klv");
    assert_memory_equal(file.data, "KLEV\1\0\0\0\310\0\0\0", 12);
    for (size_t size = 0; size + 4 < file.size; size++)
        assert_int_not_equal(kiln_level_open(&level, (KilnBytes){file.data, size}), KILN_OK);
    assert_null(kiln_level_marker(&level, "Spawn"));
    assert_false(kiln_level_floor(&level, (KilnVector){0, -M, 0}, NULL));

    uint8_t *copy = arena_copy(job->arena, file.data, file.size);
    copy[4] = 2;
    assert_int_equal(kiln_level_open(&level, (KilnBytes){copy, file.size}), KILN_NEWER_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(markers_reach_the_game_by_name),
        JOB_TEST(names_and_properties_say_what_a_node_is_for),
        JOB_TEST(a_repeated_mesh_is_stored_once_however_it_stands),
        JOB_TEST(one_face_may_be_wider_than_16_bits),
        JOB_TEST(a_closed_mesh_keeps_two_sides_only_as_a_room),
        JOB_TEST(what_is_inside_a_block_is_cut_away),
        JOB_TEST(blocks_that_overlap_still_bury_each_other),
        JOB_TEST(a_face_that_shows_through_a_groove_is_kept),
        JOB_TEST(a_mesh_is_sealed_if_no_back_can_be_seen),
        JOB_TEST(a_lamp_brightens_and_a_block_casts_a_shadow),
        JOB_TEST(open_edges_are_welded_and_junctions_mended),
        JOB_TEST(a_sphere_slides_along_a_wall_and_stands_on_a_slope),
        JOB_TEST(a_level_that_cannot_fit_names_its_largest_parts),
        JOB_TEST(a_damaged_level_is_refused_and_then_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
