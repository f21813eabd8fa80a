#include "converters/reduce/mesh/tiling.h"
#include "tests/model/converted.h"
#include "tests/support/unit.h"

static const Vector toward_viewer = {0, 0, 1};

static double uniform(Random *random, double low, double high) {
    return low + (high - low) * random_next(random) / 4294967296.0;
}

static Vector any_direction(Random *random) {
    return vector_unit(
        (Vector){uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, 0.1, 1)});
}

// A star-shaped polygon in the plane of its texture, which two vectors carry into space.
typedef struct {
    unsigned sides;
    double uvs[7][2], middle[2]; // across and down
    Vector centre, across, down;
} Patch;

static Vector patch_point(const Patch *patch, const double uv[2]) {
    return vector_add(patch->centre,
                      vector_add(vector_scale(patch->across, uv[0] - patch->middle[0]),
                                 vector_scale(patch->down, uv[1] - patch->middle[1])));
}

static Patch random_patch(Random *random, unsigned number, bool tiles) {
    const double radius = tiles ? uniform(random, 0.3, 3) : uniform(random, 0.15, 0.3);
    Patch patch = {(unsigned)random_between(random, 3, 7), .centre = {number * 12000.0 - 24000}};
    for (int axis = 0; axis < 2; axis++)
        patch.middle[axis] = tiles ? uniform(random, -9, 9) : uniform(random, radius, 1 - radius);
    const Vector normal = any_direction(random),
                 across = vector_unit(vector_cross(normal, any_direction(random)));
    patch.across = vector_scale(across, 5000 / radius);
    patch.down = vector_scale(vector_cross(normal, across), 5000 / radius);
    for (unsigned i = 0; i < patch.sides; i++) {
        const double angle = 2 * M_PI * (i + uniform(random, 0, 0.3)) / patch.sides,
                     reach = radius * uniform(random, 0.3, 1);
        patch.uvs[i][0] = patch.middle[0] + reach * cos(angle);
        patch.uvs[i][1] = patch.middle[1] + reach * sin(angle);
    }
    return patch;
}

// Gives its area.
static double write_patch(KilnWriter *obj, const Patch *patch) {
    double area = 0;
    for (unsigned i = 0; i < patch->sides; i++) {
        const Vector at = patch_point(patch, patch->uvs[i]);
        area += vector_length(triangle_normal(
                    patch->centre, at, patch_point(patch, patch->uvs[(i + 1) % patch->sides]))) /
                2;
        write_format(obj, "v %f %f %f\nvt %f %f\n", at.x, at.y, at.z, patch->uvs[i][0],
                     1 - patch->uvs[i][1]);
    }
    kiln_write_text(obj, "f");
    for (unsigned back = patch->sides; back; back--)
        write_format(obj, " -%u/-%u", back, back);
    kiln_write_text(obj, "\n");
    return area;
}

// Whether the point of the image at `uv` is within 0.6 of the pixel, as the image repeats.
static bool near_pixel(double uv, unsigned pixel, unsigned size) {
    return fabs(remainder(uv * size - (pixel + 0.5), size)) <= 0.5 + 0.6;
}

static void check_samples(Random *random, const Converted *converted, const Patch *patch,
                          const unsigned size[2]) {
    const Vector normal = vector_unit(vector_cross(patch->across, patch->down));
    for (int sample = 0; sample < 25; sample++) {
        const unsigned side = random_below(random, patch->sides);
        const double along = uniform(random, 0, 1), outward = sqrt(uniform(random, 0, 0.95));
        double uv[2];
        for (int axis = 0; axis < 2; axis++)
            uv[axis] = patch->middle[axis] +
                       outward * (along * patch->uvs[side][axis] +
                                  (1 - along) * patch->uvs[(side + 1) % patch->sides][axis] -
                                  patch->middle[axis]);
        const Vector point = patch_point(patch, uv);
        const Triangle *triangle = triangle_at(converted, point, normal);
        assert_non_null(triangle);
        assert_null(triangle_at(converted, point, vector_scale(normal, -1)));
        assert_true(vector_dot(triangle->normals[0], normal) > 0.99);
        const unsigned pixel = map_pixel(texel_at(converted, triangle, point));
        assert_true(pixel < size[0] * size[1]);
        assert_true(near_pixel(uv[0], pixel % size[0], size[0]));
        assert_true(near_pixel(uv[1], pixel / size[0], size[1]));
    }
}

static void area_facing_and_texels_survive(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 60; seed++) {
        Job *job = memory_job_new();
        Random random = {seed};
        const unsigned size[2] = {seed % 5 ? (unsigned)random_between(&random, 4, 150) : 256,
                                  (unsigned)random_between(&random, 4, 100)};
        add_map(job, size[0], size[1]);
        KilnWriter obj = arena_writer(job->arena);
        kiln_write_text(&obj, "mtllib map.mtl\nusemtl map\n");
        Patch patches[5];
        double area = 0;
        for (unsigned i = 0; i < KILN_COUNT(patches); i++) {
            patches[i] = random_patch(&random, i, seed % 3);
            area += write_patch(&obj, &patches[i]);
        }
        memory_job_add(job, "a.obj", kiln_written(&obj));
        const Converted converted =
            convert(job, "a.obj", (ModelSettings){1, .subdivide = seed % 4 ? 0 : 2500}, NULL);
        assert_true(fabs(converted_area(&converted) / area - 1) < 0.002);
        for (unsigned i = 0; i < KILN_COUNT(patches); i++)
            check_samples(&random, &converted, &patches[i], size);
        memory_job_free(job);
    }
}

// A square of 4096 units that faces the viewer and shows a rectangle, given in whole images.
static void add_square(Job *job, const char *library, double left, double top, double right,
                       double bottom) {
    add_text(job, "a.obj",
             text_format(job->arena,
                         "mtllib %s\nusemtl map\nv 0 0 0\nv 8 0 0\nv 8 8 0\nv 0 8 0\nvt %f %f\nvt "
                         "%f %f\nvt %f %f\nvt %f %f\nf 1/1 2/2 3/3 4/4\n",
                         library, left, 1 - bottom, right, 1 - bottom, right, 1 - top, left,
                         1 - top));
}

static uint16_t texel_on_square(const Converted *converted, double across, double down) {
    const Vector point = {4096 * across, 4096 * (1 - down), 0};
    return texel_at(converted, triangle_at(converted, point, toward_viewer), point);
}

static void uvs_on_texel_corners_show_exactly_those_texels(void **state) {
    (void)state;
    static const unsigned cases[][6] = {
        {256, 64, 0, 0, 256, 64}, {64, 256, 0, 0, 64, 256},  {256, 64, 240, 16, 16, 8},
        {100, 30, 7, 3, 31, 11},  {64, 64, 64, 128, 64, 64}, {16, 16, 5, 5, 1, 1},
    };
    for (size_t i = 0; i < KILN_COUNT(cases); i++) {
        const unsigned width = cases[i][0], height = cases[i][1], left = cases[i][2],
                       top = cases[i][3], columns = cases[i][4], rows = cases[i][5];
        Job *job = memory_job_new();
        add_map(job, width, height);
        add_square(job, "map.mtl", (double)left / width, (double)top / height,
                   (double)(left + columns) / width, (double)(top + rows) / height);
        const Converted converted = convert(job, "a.obj", (ModelSettings){0}, NULL);
        assert_int_equal(converted.polygons, 1);
        for (unsigned y = 0; y < rows; y++)
            for (unsigned x = 0; x < columns; x++)
                assert_int_equal(
                    map_pixel(texel_on_square(&converted, (x + 0.5) / columns, (y + 0.5) / rows)),
                    (top + y) % height * width + (left + x) % width);
        // Nor does the very edge show a neighbour.
        assert_int_equal(map_pixel(texel_on_square(&converted, 0, 0)),
                         top % height * width + left % width);
        assert_int_equal(map_pixel(texel_on_square(&converted, 1, 1)),
                         (top + rows - 1) % height * width + (left + columns - 1) % width);
        memory_job_free(job);
    }
}

static void a_small_image_is_repeated_and_a_large_one_cut(void **state) {
    add_map(*state, 8, 8);
    add_square(*state, "map.mtl", 0, 0, 3, 3);
    Converted converted = convert(*state, "a.obj", (ModelSettings){0}, NULL);
    assert_int_equal(converted.polygons, 1);
    assert_int_equal(kiln_tim_width(&converted.first_tim), 24);
    converted = convert(*state, "a.obj", (ModelSettings){0},
                        &(TextureSettings){TIM_DEFAULTS, {.no_repeat = true}});
    assert_int_equal(converted.polygons, 9);

    Job *job = memory_job_new();
    add_map(job, 128, 128);
    add_square(job, "map.mtl", 0, 0, 2, 3);
    converted = convert(job, "a.obj", (ModelSettings){0}, NULL);
    assert_int_equal(converted.polygons, 6);
    assert_int_equal(kiln_tim_width(&converted.first_tim), 128);
    memory_job_free(job);
}

static void an_atlas_loses_what_no_face_shows(void **state) {
    add_map(*state, 1024, 16);
    add_text(*state, "a.obj",
             "mtllib map.mtl\nusemtl map\nv 0 0 0\nv 8 0 0\nv 8 8 0\nv 0 8 0\n"
             "vt 0.125 0\nvt 0.25 0\nvt 0.25 1\nvt 0.875 0\nvt 1 1\nvt 0.875 1\nf 1/1 2/2 3/3\nf "
             "1/4 3/5 4/6\n");
    const Converted converted = convert(*state, "a.obj", (ModelSettings){0}, NULL);
    assert_int_equal(kiln_tim_width(&converted.first_tim), 256);
    assert_int_equal(map_pixel(texel_on_square(&converted, 100.5 / 128, 15.5 / 16)),
                     15 * 1024 + 228);
    assert_int_equal(map_pixel(texel_on_square(&converted, 20.5 / 128, 0.5 / 16)), 916);
}

static void what_exceeds_a_page_is_shrunk(void **state) {
    const Job *job = *state;
    const Image image = image_new(job->arena, 1000, 20);
    for (size_t i = 0; i < image_area(&image); i++)
        image.pixels[i] = i % 1000 < 250 ? (Rgba){255, 0, 0, 255} : (Rgba){0, 0, 255, 255};
    add_png(*state, "wide.png", &image);
    add_text(*state, "wide.mtl", "newmtl map\nmap_Kd wide.png\n");
    add_square(*state, "wide.mtl", 0, 0, 1, 1);
    const Converted converted =
        convert(*state, "a.obj", (ModelSettings){0}, &(TextureSettings)TEXTURE_DEFAULTS);
    assert_int_equal(kiln_tim_width(&converted.first_tim), 256);
    assert_int_equal(converted.first_tim.pixels.height, 20);
    assert_int_equal(texel_on_square(&converted, 0.23, 0.5), 0x001F);
    assert_int_equal(texel_on_square(&converted, 0.27, 0.5), 0x7C00);
}

static void a_maps_scale_offset_and_clamp_apply(void **state) {
    add_map(*state, 16, 16);
    add_text(*state, "moved.mtl", "newmtl map\nmap_Kd -s 2 2 1 -o -0.5 -0.5 -clamp on map.png\n");
    add_square(*state, "moved.mtl", 0, 0, 1, 1);
    const Converted converted = convert(*state, "a.obj", (ModelSettings){0}, NULL);
    assert_int_equal(map_pixel(texel_on_square(&converted, 0.1, 0.1)), 0);
    assert_int_equal(map_pixel(texel_on_square(&converted, 0.9, 0.1)), 15);
    assert_int_equal(map_pixel(texel_on_square(&converted, 0.9, 0.9)), 255);
    assert_int_equal(map_pixel(texel_on_square(&converted, 0.25 + 3.5 / 32, 0.25 + 9.5 / 32)),
                     9 * 16 + 3);
}

static void cutting_and_subdividing_open_no_crack(void **state) {
    (void)state;
    static const int faces[6][4] = {{1, 3, 4, 2}, {5, 6, 8, 7}, {1, 2, 6, 5},
                                    {3, 7, 8, 4}, {1, 5, 7, 3}, {2, 4, 8, 6}};
    for (unsigned seed = 0; seed < 40; seed++) {
        Job *job = memory_job_new();
        Random random = {seed};
        add_map(job, 100, 80);
        KilnWriter obj = arena_writer(job->arena);
        kiln_write_text(&obj, "mtllib map.mtl\nusemtl map\n");
        const double warp = seed % 2 ? 0.8 : 0;
        for (int i = 0; i < 8; i++)
            write_format(&obj, "v %f %f %f\n", (i & 1) * 4 + uniform(&random, 0, warp),
                         (i >> 1 & 1) * 4 + uniform(&random, 0, warp),
                         (i >> 2) * 4 + uniform(&random, 0, warp));
        for (int i = 0; i < 6; i++) {
            const double u = uniform(&random, -2, 2), v = uniform(&random, -2, 2),
                         a = uniform(&random, 0.2, 4),
                         b = seed % 4 < 2 ? 0 : uniform(&random, -2, 2);
            write_format(&obj, "vt %f %f\nvt %f %f\nvt %f %f\nvt %f %f\n", u, v, u + a, v + b,
                         u + a - b, v + b + a, u - b, v + a);
            write_format(&obj, "f %d/-4 %d/-3 %d/-2 %d/-1\n", faces[i][0], faces[i][1], faces[i][2],
                         faces[i][3]);
        }
        memory_job_add(job, "a.obj", kiln_written(&obj));
        const Converted converted =
            convert(job, "a.obj", (ModelSettings){.subdivide = seed % 3 ? 0 : 400}, NULL);
        assert_true(converted.polygons > 12);
        if (!is_watertight(job->arena, &converted))
            fail_msg("seed %u", seed);
        memory_job_free(job);
    }
}

static void uses_merge_in_any_order(void **state) {
    (void)state;
    TextureUse uses[3] = {{.alpha = TEXTURE_CUT_OUT}}, forward = {0}, backward = {0},
               together = {.alpha = TEXTURE_CUT_OUT};
    const UvSpan spans[3][2] = {
        {{0, 0.1, 0.2}, {0, 0.5, 0.6}}, {{0, 0.7, 3}, {0, 0, 1}}, {{0, 0, 2}, {0, 0.3, 5}}};
    for (int i = 0; i < 3; i++) {
        texture_use_add(&uses[i], spans[i]);
        texture_use_add(&together, spans[i]);
    }
    for (int i = 0; i < 3; i++) {
        texture_merge(&forward, &uses[i]);
        texture_merge(&backward, &uses[2 - i]);
    }
    assert_memory_equal(&forward, &together, sizeof together);
    assert_memory_equal(&backward, &together, sizeof together);
}

static void endless_tiling_is_refused(void **state) {
    add_map(*state, 8, 8);
    add_square(*state, "map.mtl", 0, 0, 5000, 5000);
    assert_true(refused(*state, "a.obj", (ModelSettings){0}, "5000 times across one face"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(area_facing_and_texels_survive),
        cmocka_unit_test(uvs_on_texel_corners_show_exactly_those_texels),
        JOB_TEST(a_small_image_is_repeated_and_a_large_one_cut),
        JOB_TEST(an_atlas_loses_what_no_face_shows),
        JOB_TEST(what_exceeds_a_page_is_shrunk),
        JOB_TEST(a_maps_scale_offset_and_clamp_apply),
        cmocka_unit_test(cutting_and_subdividing_open_no_crack),
        cmocka_unit_test(uses_merge_in_any_order),
        JOB_TEST(endless_tiling_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
