// Judges a level against a z-buffer, and by walking it.
//
//     judge LEVEL.klv views N        writes N views at standing height, for level_program.c; every
//                                    other one is 20 cm from a wall, if one is near
//     judge LEVEL.klv pictures N     compares its 0.ppm, 1.ppm... Prints the holes in all, and the
//                                    mean of wrongly sorted pixels
//     judge LEVEL.klv table N        from N places: the most and all pixels lost to the table
//     judge LEVEL.klv walk N         N moves of a sphere: how many passed through a face or ended
//                                    outside, and the metres gone
//     judge MODEL.tmd prepared 1     the KB that it takes with its prepared copy
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/maths.h"
#include "converters/ps1/level/level.h"
#include "tests/level/view.h"
#include "tests/support/random.h"

enum { WIDTH = 320, HEIGHT = 240, FOCAL_LENGTH = 256, NEAR = 16, FAR = 65535 };

typedef struct {
    Vector corners[3]; // clockwise from the front
    uint32_t number, cluster;
    bool two_sided, see_through, door;
} JudgedTriangle;

static Arena arena;
static KilnLevel level;
static LIST(JudgedTriangle) triangles;
static LIST(size_t) floors;
static double floor_area;
static Random chance = {5};

// In the view: the depth's inverse at a pixel is a plane's dot with (x, y, FOCAL_LENGTH).
static Vector *planes;
static float nearness[HEIGHT][WIDTH];
static int32_t shown[HEIGHT][WIDTH];

static double share(void) {
    return random_next(&chance) / 4294967296.0;
}

static Vector outward(const JudgedTriangle *triangle) {
    return triangle_normal(triangle->corners[0], triangle->corners[2], triangle->corners[1]);
}

// Any order will do that their corners alone decide.
static int compare_floors(const void *a, const void *b) {
    const KilnBytes first = BYTES_OF(triangles.items[*(const size_t *)a].corners);
    const KilnBytes second = BYTES_OF(triangles.items[*(const size_t *)b].corners);
    return memcmp(first.data, second.data, first.size);
}

// Polygons are numbered from 1 in the order of the file, as level_program.c does.
static void read_triangles(void) {
    uint32_t *firsts =
        ARENA_NEW(&arena, uint32_t, kiln_level_count(&level, KILN_LEVEL_BATCHES) / 4);
    for (uint32_t at = 0, number = 1;
         at + KILN_MESH_PADDING < kiln_level_count(&level, KILN_LEVEL_BATCHES);) {
        const KilnBatch *batch = (const KilnBatch *)(level.batches + at);
        firsts[at / 4] = number;
        number += (uint32_t)kiln_batch_polygon_count(batch);
        at += batch->words * 4U;
    }
    for (LevelWalk walk = {.level = &level}; level_walk(&walk);) {
        for (size_t half = 0; half + 3 <= kiln_corner_count(walk.polygon.command); half++) {
            const JudgedTriangle triangle = {
                .corners = {vector_from_whole(walk.corners[half ? 3 : 0]),
                            vector_from_whole(walk.corners[1 + half]),
                            vector_from_whole(walk.corners[2 - half])},
                .number =
                    firsts[((const uint8_t *)walk.batch - level.batches) / 4] + walk.polygons_left,
                .cluster = walk.cluster,
                .two_sided = walk.polygon.flags & KILN_RUN_TWO_SIDED,
                .see_through = walk.door || walk.polygon.flags & KILN_RUN_CUT_OUT ||
                               walk.polygon.command & KILN_TMD_BLENDED,
                .door = walk.door};
            if (vector_unit(outward(&triangle)).y < -0.7) {
                LIST_PUSH(&arena, &floors, triangles.count);
                floor_area = fmax(floor_area, vector_length(outward(&triangle)));
            }
            LIST_PUSH(&arena, &triangles, triangle);
        }
    }
    LIST_SORT(&floors, compare_floors); // so that the views do not depend on the file's order
    planes = ARENA_NEW(&arena, Vector, triangles.count);
}

// The share of the way at which a line meets a triangle, or over 1.
static double crossing(const JudgedTriangle *triangle, Vector from, Vector path) {
    const Vector normal = outward(triangle), *at = triangle->corners;
    const double t = vector_dot(normal, vector_subtract(at[0], from)) / vector_dot(normal, path);
    if (!(t >= 0 && t <= 1))
        return 2;
    const Vector point = vector_add(from, vector_scale(path, t));
    for (int i = 0; i < 3; i++)
        if (vector_dot(triangle_normal(at[i], point, at[(i + 1) % 3]), normal) < -1e-3)
            return 2;
    return t;
}

// The first triangle on a line, by trying them all.
static const JudgedTriangle *first_on(Vector from, Vector path, double *nearest) {
    const JudgedTriangle *first = NULL;
    *nearest = 1.5;
    for (size_t i = 0; i < triangles.count; i++) {
        const double t = crossing(&triangles.items[i], from, path);
        if (t < *nearest) {
            *nearest = t;
            first = &triangles.items[i];
        }
    }
    return first;
}

// --- Views ---------------------------------------------------------------------------------------

// Not behind any face, nor within `room` of one along the axes.
static bool is_free(Vector at, double room) {
    for (int i = 0; i < 6; i++) {
        double along[3] = {0.001, 0.002, 0.003}, t;
        along[i / 2] = i % 2 ? 1 : -1;
        const Vector path = vector_scale((Vector){along[0], along[1], along[2]}, FAR);
        const JudgedTriangle *first = first_on(at, path, &t);
        if (first &&
            (t * FAR < room || (!first->two_sided && vector_dot(outward(first), path) > 0)))
            return false;
    }
    return true;
}

static Vector free_place(double lowest, double highest) {
    for (;;) {
        const JudgedTriangle *floor =
            &triangles.items[floors.items[random_below(&chance, (uint32_t)floors.count)]];
        const double a = share(), b = share(), height = lowest + share() * (highest - lowest);
        if (a + b > 1 || share() * floor_area > vector_length(outward(floor)))
            continue;
        Vector at = vector_add(
            vector_scale(floor->corners[0], 1 - a - b),
            vector_add(vector_scale(floor->corners[1], a), vector_scale(floor->corners[2], b)));
        at.y -= height * KILN_METRE;
        double t;
        if (!first_on(at, (Vector){0, height * KILN_METRE - 8, 0}, &t) &&
            is_free(at, KILN_METRE / 5.0))
            return at;
    }
}

static Vector level_direction(void) {
    const double angle = 2 * PI * share();
    return (Vector){exact_sin(angle), 0, exact_cos(angle)};
}

static LevelTestView view_from(Vector eye, double pitch) {
    Vector ahead = level_direction();
    ahead.y = pitch * (2 * share() - 1);
    return (LevelTestView){whole_vector(eye),
                           whole_vector(vector_add(eye, vector_scale(ahead, 4096)))};
}

static LevelTestView standing_view(size_t number) {
    Vector eye = free_place(1.6, 1.6);
    const Vector path = vector_scale(level_direction(), 6 * KILN_METRE);
    double t;
    const JudgedTriangle *wall = number % 2 ? first_on(eye, path, &t) : NULL;
    if (wall) {
        const Vector normal = vector_unit(outward(wall));
        const Vector off =
            vector_scale(normal, (vector_dot(normal, path) < 0 ? 1 : -1) * KILN_METRE / 5.0);
        const Vector close = vector_add(vector_add(eye, vector_scale(path, t)), off);
        eye = is_free(close, KILN_METRE / 5.0 - 2) ? close : eye;
    }
    return view_from(eye, 0.25);
}

// --- The z-buffer --------------------------------------------------------------------------------

static Vector ray_through(int x, int y) {
    return (Vector){x + 0.5 - WIDTH / 2.0, y + 0.5 - HEIGHT / 2.0, FOCAL_LENGTH};
}

// A pixel is inside if its ray is on the right side of the three planes through the eye and an
// edge.
static void draw_triangle(size_t index, const Vector at[3]) {
    const double volume = vector_dot(vector_cross(at[0], at[1]), at[2]);
    const Vector normal = triangle_normal(at[0], at[1], at[2]);
    planes[index] = vector_scale(normal, 1 / (volume * FOCAL_LENGTH));
    const double far = fmax(at[0].z, fmax(at[1].z, at[2].z)),
                 near = fmin(at[0].z, fmin(at[1].z, at[2].z));
    if (far < NEAR || near > FAR || volume == 0 ||
        (volume < 0 && !triangles.items[index].two_sided))
        return;
    Vector edges[3];
    double top = near < NEAR ? 0 : HEIGHT, bottom = near < NEAR ? HEIGHT : 0;
    for (int i = 0; i < 3; i++) {
        edges[i] = vector_scale(vector_cross(at[i], at[(i + 1) % 3]), volume < 0 ? -1 : 1);
        const double y = HEIGHT / 2.0 + at[i].y * FOCAL_LENGTH / fmax(at[i].z, 1);
        top = fmin(top, y - 1);
        bottom = fmax(bottom, y + 1);
    }
    for (int y = (int)fmax(top, 0); y < (int)fmin(bottom, HEIGHT); y++) {
        double left = 0, right = WIDTH - 1;
        for (int i = 0; i < 3; i++) {
            const double first = vector_dot(edges[i], ray_through(0, y)), slope = edges[i].x;
            if (slope > 0)
                left = fmax(left, ceil(-first / slope));
            else if (slope < 0 || first < 0)
                right = slope < 0 ? fmin(right, floor(-first / slope)) : -1;
        }
        for (int x = (int)fmin(left, WIDTH); x <= right; x++) {
            const float inverse = (float)vector_dot(planes[index], ray_through(x, y));
            if (inverse > nearness[y][x] && inverse * NEAR < 1) {
                nearness[y][x] = inverse;
                shown[y][x] = (int32_t)index;
            }
        }
    }
}

static void draw(LevelTestView view, double far, bool with_see_through) {
    const Vector ahead =
        vector_unit(vector_from_whole(kiln_vector_subtract(view.target, view.eye)));
    const Vector right = vector_unit((Vector){ahead.z, 0, -ahead.x}),
                 down = vector_cross(ahead, right);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        nearness[i / WIDTH][i % WIDTH] = (float)(1 / far);
        shown[i / WIDTH][i % WIDTH] = -1;
    }
    for (size_t i = 0; i < triangles.count; i++) {
        Vector at[3];
        for (int corner = 0; corner < 3; corner++) {
            const Vector offset =
                vector_subtract(triangles.items[i].corners[corner], vector_from_whole(view.eye));
            at[corner] = (Vector){vector_dot(offset, right), vector_dot(offset, down),
                                  vector_dot(offset, ahead)};
        }
        if (with_see_through || !triangles.items[i].see_through)
            draw_triangle(i, at);
    }
}

// --- Judging -------------------------------------------------------------------------------------

static KilnBytes read_whole(const char *path) {
    KilnWriter bytes = arena_writer(&arena);
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    for (int byte; (byte = getc(file)) != EOF;)
        kiln_write_u8(&bytes, (uint32_t)byte);
    fclose(file);
    return kiln_written(&bytes);
}

static bool is_lost(const uint8_t *visible, int32_t index) {
    const JudgedTriangle *seen = index < 0 ? NULL : &triangles.items[index];
    return seen && !seen->door && !(visible[seen->cluster / 8] >> seen->cluster % 8 & 1);
}

// The least nearness within `reach` pixels, or 0 if one of those has no polygon or that of
// `number`.
static float farthest_round(uint32_t number, int x, int y, int reach) {
    float farthest = INFINITY;
    for (int ny = KILN_MAX(y - reach, 0); ny <= KILN_MIN(y + reach, HEIGHT - 1); ny++) {
        for (int nx = KILN_MAX(x - reach, 0); nx <= KILN_MIN(x + reach, WIDTH - 1); nx++) {
            const int32_t index = shown[ny][nx];
            if (index < 0 || triangles.items[index].number == number)
                return 0;
            farthest = fminf(farthest, nearness[ny][nx]);
        }
    }
    return farthest;
}

// The console rounds corners to whole units and then to pixels, which moves an outline. So a pixel
// is wrongly sorted if it shows a polygon behind what all nine round it show, and is a hole if it
// is empty and none within two is.
static void judge_pixel(uint32_t number, int x, int y, size_t *holes, size_t *wrong) {
    const float farthest = farthest_round(number, x, y, number ? 1 : 2);
    bool explained = farthest == 0;
    for (size_t i = 0; number && !explained && i < triangles.count; i++)
        explained = triangles.items[i].number == number &&
                    vector_dot(planes[i], ray_through(x, y)) >= farthest;
    *(number ? wrong : holes) += !explained;
}

static void judge_pictures(size_t count, double far) {
    size_t holes = 0, wrong = 0;
    for (size_t view = 0; view < count; view++) {
        const KilnBytes file = read_whole(text_format(&arena, "%zu.ppm", view));
        const uint8_t *rgb = file.data + file.size - (size_t)3 * WIDTH * HEIGHT;
        const size_t before[2] = {holes, wrong};
        draw(standing_view(view), far, true);
        for (int i = 0; i < WIDTH * HEIGHT; i++, rgb += 3)
            judge_pixel((uint32_t)(rgb[0] >> 3 | rgb[1] >> 3 << 5 | rgb[2] >> 3 << 10), i % WIDTH,
                        i / WIDTH, &holes, &wrong);
        fprintf(stderr, "view %zu: %zu holes, %zu wrongly sorted\n", view, holes - before[0],
                wrong - before[1]);
        arena_release(&arena, file.data);
    }
    printf("%zu %f\n", holes, (double)wrong / (double)count);
}

static void judge_table(size_t count) {
    size_t most = 0, all = 0, kept = 0;
    for (size_t view = 0; view < count; view++) {
        const LevelTestView from = view_from(free_place(0.3, 2.8), 0.4);
        uint8_t visible[KILN_LEVEL_CLUSTERS / 8];
        kiln_level_visible(&level, from.eye, visible);
        draw(from, FAR, view % 2);
        size_t lost = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            lost += is_lost(visible, shown[i / WIDTH][i % WIDTH]);
        for (size_t i = 0; i < level.header->cluster_count; i++)
            kept += visible[i / 8] >> i % 8 & 1;
        if (lost)
            fprintf(stderr, "%zu pixels lost from %d,%d,%d\n", lost, from.eye.x, from.eye.y,
                    from.eye.z);
        most = KILN_MAX(most, lost);
        all += lost;
    }
    printf("%zu %zu %f\n", most, all, (double)kept / (double)count / level.header->cluster_count);
}

// Some moves are many times the radius. One that slid round a corner may seem to pass through it,
// and is then judged by where it ended.
static void judge_walk(size_t count) {
    KilnSphere sphere = {0};
    size_t escapes = 0;
    double gone = 0;
    Vector heading = {0};
    for (size_t move = 0; move < count; move++) {
        if (move % 2000 == 0)
            sphere = (KilnSphere){.centre = whole_vector(free_place(0.8, 1)),
                                  .radius = random_between(&chance, 40, 250)};
        if (move % 40 == 0) {
            heading = level_direction();
            heading.y = 2 * share() - 0.8;
            heading = vector_scale(heading, move % 200 ? 10 + 100 * share() : 2000 * share());
        }
        const Vector from = vector_from_whole(sphere.centre);
        kiln_level_slide(&level, &sphere, whole_vector(heading));
        const Vector path = vector_subtract(vector_from_whole(sphere.centre), from);
        double t;
        gone += vector_length(path) / KILN_METRE;
        escapes += first_on(from, path, &t) &&
                   !is_free(vector_from_whole(sphere.centre), sphere.radius * 0.8);
    }
    printf("%zu %f\n", escapes, gone);
}

static int print_prepared(KilnBytes tmd) {
    KilnMeshBuilder builder = {.writer = &(KilnWriter){0}};
    kiln_mesh_from_tmd(&builder, tmd, -1);
    return printf("%zu\n", (tmd.size + builder.size) / 1024) < 0;
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[2], "prepared") == 0)
        return print_prepared(read_whole(argv[1]));
    if (argc < 4 || kiln_level_open(&level, read_whole(argv[1])) != KILN_OK) {
        fprintf(stderr, "usage: judge LEVEL.klv views|pictures|table|walk N [FAR]\n");
        return 2;
    }
    const size_t count = strtoul(argv[3], NULL, 10);
    read_triangles();
    for (size_t view = 0; view < count && strcmp(argv[2], "views") == 0; view++)
        fwrite(&(LevelTestView[]){standing_view(view)}, sizeof(LevelTestView), 1, stdout);
    if (strcmp(argv[2], "pictures") == 0)
        judge_pictures(count, argc > 4 && *argv[4] != '0' ? strtod(argv[4], NULL) : FAR);
    if (strcmp(argv[2], "table") == 0)
        judge_table(count);
    if (strcmp(argv[2], "walk") == 0)
        judge_walk(count);
    return 0;
}
