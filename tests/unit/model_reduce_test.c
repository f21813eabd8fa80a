// --polygons, and what tells a closed surface.
#include "converters/base/maths.h"
#include "converters/ps1/actor/covered.h"
#include "converters/reduce/mesh/closed.h"
#include "converters/reduce/mesh/nearest.h"
#include "tests/model/converted.h"
#include "tests/support/unit.h"

enum { RINGS = 24, SIDES = 32 };

// A ball of one metre's radius. Its upper half shows the left quarter of the map and its lower half
// the right, so that a face which smeared across the seam would show the middle.
static void add_ball(Job *job) {
    KilnWriter text = arena_writer(job->arena);
    kiln_write_text(&text, "mtllib map.mtl\nusemtl map\n");
    for (int cell = 0; cell < RINGS * SIDES; cell++) {
        for (int corner = 0; corner < 4; corner++) {
            const int ring = cell / SIDES + (corner == 1 || corner == 2),
                      side = cell % SIDES + corner / 2;
            const double width = ring % RINGS ? exact_sin(PI * ring / RINGS) : 0,
                         angle = 2 * PI * (side % SIDES) / SIDES;
            write_format(&text, "v %f %f %f\nvt %f %f\n", width * exact_sin(angle),
                         exact_cos(PI * ring / RINGS), width * exact_cos(angle),
                         (cell < RINGS * SIDES / 2 ? 0 : 0.75) + 0.25 * side / SIDES,
                         (double)ring / RINGS);
        }
        kiln_write_text(&text, "f -4/-4 -3/-3 -2/-2 -1/-1\n");
    }
    memory_job_add(job, "ball.obj", kiln_written(&text));
    add_map(job, 32, 32);
}

static void a_reduced_model_keeps_its_shape_and_smears_no_texture(void **state) {
    Job *job = *state;
    add_ball(job);
    TextureSettings whole = TEXTURE_DEFAULTS;
    whole.tim.image.bpp = 16;
    whole.shaping.no_crop = true;
    const Converted ball = convert(job, "ball.obj", (ModelSettings){.polygons = 200}, &whole);
    assert_in_range(ball.triangles.count, 190, 200);
    assert_true(is_watertight(job->arena, &ball));
    assert_true(converted_area(&ball) > 0.97 * 4 * PI * 512 * 512);
    for (size_t i = 0; i < ball.triangles.count; i++) {
        const Triangle *triangle = &ball.triangles.items[i];
        const Vector *at = triangle->corners;
        const Vector middle = vector_scale(vector_add(vector_add(at[0], at[1]), at[2]), 1.0 / 3);
        const unsigned column = map_pixel(texel_at(&ball, triangle, middle)) % 32;
        assert_true(column < 8 ? middle.y > -64 : column >= 24 && middle.y < 64);
    }
}

static void the_limit_counts_backs_and_leaves_a_small_model_alone(void **state) {
    add_ball(*state);
    const Converted doubled =
        convert(*state, "ball.obj", (ModelSettings){.polygons = 300, .two_sided = true}, NULL);
    assert_in_range(doubled.triangles.count, 270, 300);
    const Converted plain = convert(*state, "ball.obj", (ModelSettings){0}, NULL);
    const Converted roomy = convert(*state, "ball.obj", (ModelSettings){.polygons = 2000}, NULL);
    assert_int_equal(roomy.tmd.bytes.size, plain.tmd.bytes.size);
    assert_memory_equal(roomy.tmd.bytes.data, plain.tmd.bytes.data, plain.tmd.bytes.size);
    assert_false(memory_job_said(*state, "to draw"));
    convert(*state, "ball.obj", (ModelSettings){.subdivide = 24}, NULL);
    assert_true(memory_job_said(*state, "reduce it with --polygons"));
}

static void only_a_whole_surface_that_faces_outward_is_closed(void **state) {
    static const KilnTmdVector points[4] = {{0, 0, 0}, {9, 0, 0}, {0, 9, 0}, {0, 0, 9}};
    static const unsigned faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    enum { WHOLE, OPEN, INSIDE_OUT, SEE_THROUGH, CASES };
    for (int kind = 0; kind < CASES; kind++) {
        Mesh mesh = {.arena = ((Job *)*state)->arena};
        for (size_t i = kind == OPEN; i < 4; i++) {
            uint32_t ring[3];
            for (size_t j = 0; j < 3; j++)
                ring[kind == INSIDE_OUT ? 2 - j : j] = mesh_add_corner(
                    &mesh, &(Corner){.position = points[faces[i][j]], .uv = {(float)i}});
            mesh_add_polygon(&mesh, ring, 3, &(Face){0});
        }
        assert_int_equal(mesh_find_closed(&mesh, (bool[4]){kind == SEE_THROUGH})[1], kind == WHOLE);
    }
}

static void a_face_is_covered_only_by_a_near_one_on_its_own_joint(void **state) {
    static const struct {
        int16_t depth;
        uint32_t joint, cut_out;
        bool covered;
    } layers[] = {{0, 0, 0, true},   {10, 0, 0, false},  {100, 0, 0, false}, {110, 1, 0, false},
                  {200, 0, 0, true}, {199, 0, 1, false},  // an eye that has sunk into the skin
                  {300, 0, 1, true}, {318, 0, 0, false}}; // hair in a helmet
    Mesh mesh = {.arena = ((Job *)*state)->arena};
    for (size_t i = 0; i < KILN_COUNT(layers); i++) {
        uint32_t ring[3];
        for (size_t j = 0; j < 3; j++)
            ring[j] = mesh_add_corner(
                &mesh, &(Corner){.position = {j == 1 ? 90 : 0, j == 2 ? 90 : 0, layers[i].depth},
                                 .joint = layers[i].joint});
        mesh_add_polygon(&mesh, ring, 3, &(Face){.material = layers[i].cut_out});
    }
    Covers covers = {.reach = 20, .cut_out = (const bool[]){false, true}};
    covers_find(mesh.arena, &covers, &mesh, 1, 2);
    for (size_t i = 0; i < KILN_COUNT(layers); i++)
        assert_int_equal(face_is_covered(&covers, &mesh, &mesh.faces.items[i]), layers[i].covered);
}

static double distance_to(const SurfaceTriangle *triangles, SurfacePoint found, Vector point) {
    for (size_t i = 0; i < 3; i++)
        point = vector_subtract(
            point, vector_scale(triangles[found.triangle].corners[i], found.weights[i]));
    return vector_length(point);
}

static void no_sampled_point_is_nearer_than_the_nearest(void **state) {
    enum { COUNT = 60, STEPS = 8 };
    Random random = {19};
    SurfaceTriangle triangles[COUNT];
    uint32_t numbers[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        Vector *at = triangles[i].corners;
        for (size_t j = 0; j < 3; j++)
            at[j] = (Vector){i % 7 * 20 + random_below(&random, 40), random_below(&random, 40),
                             i + random_below(&random, 40)};
        triangles[i].direction = vector_unit(triangle_normal(at[0], at[1], at[2]));
        numbers[i] = i;
    }
    const SurfaceTree tree = surface_tree(((Job *)*state)->arena, triangles, numbers, COUNT);
    for (int round = 0; round < 100; round++) {
        const Vector point = {random_below(&random, 180), random_below(&random, 60),
                              random_below(&random, 100)};
        const double nearest =
            distance_to(triangles, surface_nearest(&tree, point, (Vector){0}, 0), point);
        for (uint32_t i = 0; i < COUNT; i++)
            for (int a = 0; a <= STEPS; a++)
                for (int b = 0; a + b <= STEPS; b++) {
                    const SurfacePoint other = {
                        i, {(double)a / STEPS, (double)b / STEPS, (double)(STEPS - a - b) / STEPS}};
                    assert_true(nearest <= distance_to(triangles, other, point) + 1e-9);
                }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_reduced_model_keeps_its_shape_and_smears_no_texture),
        JOB_TEST(the_limit_counts_backs_and_leaves_a_small_model_alone),
        JOB_TEST(only_a_whole_surface_that_faces_outward_is_closed),
        JOB_TEST(a_face_is_covered_only_by_a_near_one_on_its_own_joint),
        JOB_TEST(no_sampled_point_is_nearer_than_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
