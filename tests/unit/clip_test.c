// The console's clipping and splitting, fixed-point vectors, and batches.
#include <math.h>
#include <string.h>

#include "converters/read/model/welder.h"
#include "formats/clip.h"
#include "formats/mesh.h"
#include "tests/support/unit.h"

typedef struct {
    KilnSplitter splitter;
    Arena *arena;
    Welder edges;
    int balances[1 << 16]; // how often each is run one way, less the other
    size_t pieces;
} Pieces;

// The screen is all that the GPU can reach, so that no piece is left out as off it.
static const KilnLens wide_lens = {256, 2 * KILN_CLIP_WIDTH, 2 * KILN_CLIP_HEIGHT, .facing = 0};

static bool is_at_limit(const KilnCorner *corner) {
    return corner->x <= 1 || corner->x >= wide_lens.width - 2 || corner->y <= 1 ||
           corner->y >= wide_lens.height - 2 || corner->depth <= KILN_NEAR_PLANE;
}

static void add_edge(Pieces *pieces, const KilnCorner *a, const KilnCorner *b) {
    const double length = hypot(a->x - b->x, a->y - b->y), sum = a->depth + b->depth;
    assert_true(length * fabs((double)a->depth - b->depth) / (2 * sum) <= KILN_WARP_PIXELS + 0.5);
    assert_in_range(a->x, 0, 1023);
    assert_in_range(a->y, 0, 511);
    const KilnVector ends[2] = {{a->x, a->y, (int32_t)a->depth}, {b->x, b->y, (int32_t)b->depth}};
    const int order = memcmp(&ends[0], &ends[1], sizeof *ends);
    const KilnVector key[2] = {ends[order >= 0], ends[order < 0]};
    if (!is_at_limit(a) || !is_at_limit(b))
        pieces->balances[WELD(pieces->arena, &pieces->edges, &key)] += ORDER(order, 0);
}

static bool add_piece(const KilnSplitter *splitter, const KilnCorner *a, const KilnCorner *b,
                      const KilnCorner *c, const KilnCorner *d) {
    Pieces *pieces = (Pieces *)splitter;
    add_edge(pieces, a, b);
    add_edge(pieces, b, d ? d : c);
    if (d)
        add_edge(pieces, d, c);
    add_edge(pieces, c, a);
    pieces->pieces++;
    return true;
}

// Each edge of a closed shape's pieces is run once each way, unless it lies on a clipping plane.
static void a_closed_shape_is_cut_with_no_cracks_and_little_warp(void **state) {
    static const int faces[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    Job *job = *state;
    Random random = {1};
    KilnSplit fast[3], slow[KILN_SPLIT_DEPTH];
    size_t all = 0;
    for (int shape = 0; shape < 60; shape++) {
        Pieces *pieces = ARENA_NEW(job->arena, Pieces, 1);
        pieces->splitter = (KilnSplitter){wide_lens, fast, fast + shape % 4, slow};
        pieces->arena = job->arena;
        const int reach = (shape % 2 ? 1000 : 20000) << KILN_CLIP_BITS;
        KilnVector points[4];
        for (int i = 0; i < 4; i++) {
            points[i].x = random_between(&random, -reach, reach);
            points[i].y = random_between(&random, -reach, reach);
            points[i].z = random_between(&random, -reach / 2, reach);
        }
        for (int face = 0; face < 4; face++) {
            KilnSeenCorner corners[3], room[KILN_CLIP_CORNERS];
            for (int i = 0; i < 3; i++)
                corners[i] = (KilnSeenCorner){.seen = points[faces[face][i]]};
            KilnOutline outline;
            kiln_clip_triangle(&wide_lens, (KilnSeenCorner *[]){corners, corners + 1, corners + 2},
                               room, &outline);
            for (size_t i = 2; i < outline.count; i++)
                kiln_split_triangle(&pieces->splitter, add_piece, &outline.corners[0]->corner,
                                    &outline.corners[i - 1]->corner, &outline.corners[i]->corner);
        }
        for (size_t i = 0; i < pieces->edges.count; i++)
            assert_int_equal(pieces->balances[i], 0);
        all += pieces->pieces;
        arena_release(job->arena, pieces);
    }
    assert_true(all > 3000);
}

static void a_cut_corner_takes_its_share_of_colour_and_texture(void **state) {
    (void)state;
    enum { UNIT = 1 << KILN_CLIP_BITS };
    KilnSeenCorner corners[3] = {
        {.seen = {0, 0, 116 * UNIT}, .corner.colour = 0x0000C8},
        {.seen = {10 * UNIT, 0, 116 * UNIT}},
        {.seen = {0, 8 * UNIT, -284 * UNIT}, .corner = {.colour = 0x280000, .uv = 0x8000}}};
    KilnSeenCorner room[KILN_CLIP_CORNERS];
    KilnOutline outline;
    kiln_clip_triangle(&(KilnLens){256, 320, 240, 0},
                       (KilnSeenCorner *[]){corners, corners + 1, corners + 2}, room, &outline);
    assert_int_equal(outline.count, 4);
    const KilnCorner *cut =
        &outline.corners[0]->corner; // a quarter of the way from the first to the third
    assert_int_equal(cut->depth, KILN_NEAR_PLANE);
    assert_int_equal(cut->x, 160);
    assert_int_equal(cut->y, 120 + 2 * 256 / KILN_NEAR_PLANE);
    assert_int_equal(cut->colour, 0x0A0096);
    assert_int_equal(cut->uv, 0x2000);
}

// Half way along in the view is a quarter of the way from the far end on the screen.
static void a_split_edge_gets_its_middle_in_the_view(void **state) {
    (void)state;
    const KilnCorner near = {.x = 300, .y = 220, .depth = 100, .colour = 0x20, .uv = 0x4000};
    const KilnCorner far = {.x = 100, .y = 220, .depth = 300, .colour = 0x40, .uv = 0x02000000};
    KilnCorner middle;
    int32_t first = kiln_corners_warp(&near, &far);
    const int32_t second = kiln_halve_edge(&wide_lens, &near, &far, &middle, &first);
    assert_memory_equal(&middle, (&(KilnCorner){150, 220, 200, 0, 0x30, 0x01002000}),
                        sizeof middle);
    assert_int_equal(first, 150 * 100 - 8 * 300);
    assert_int_equal(second, 50 * 100 - 8 * 500);
}

static void vectors_and_matrices_give_known_values(void **state) {
    (void)state;
    assert_int_equal(kiln_vector_length((KilnVector){300, -400, 1200}), 1300);
    assert_in_range(kiln_vector_length((KilnVector){3 << 26, 4 << 26, 0}) >> 12, (5 << 14) - 8,
                    5 << 14);
    assert_int_equal(kiln_vector_normalise((KilnVector){0, -3, 4}).y, -KILN_ONE * 3 / 5);
    assert_int_equal(kiln_vector_cross((KilnVector){KILN_ONE, 0, 0}, (KilnVector){0, 900000, 0}).z,
                     900000);
    assert_int_equal(
        kiln_vector_mix((KilnVector){100, 0, 0}, (KilnVector){500, 0, 0}, KILN_ONE / 4).x, 200);
    assert_int_equal(kiln_fraction(UINT64_C(3) << 40, UINT64_C(4) << 40, 24), 3 << 22);
    assert_int_equal(kiln_sqrt(UINT32_MAX), 65535);
    assert_int_equal(kiln_sqrt(143), 11);

    const KilnMatrix turn = {{{0, 0, KILN_ONE}, {0, KILN_ONE, 0}, {-KILN_ONE, 0, 0}}, {10, 20, 30}};
    const KilnMatrix flip = {{{-2 * KILN_ONE, 0, 0}, {0, KILN_ONE, 0}, {0, 0, KILN_ONE}},
                             {0, 0, 5}};
    const KilnMatrix both = kiln_matrix_multiply(&turn, &flip);
    const KilnVector moved = kiln_matrix_apply(&both, (KilnVector){1, 2, 3});
    assert_memory_equal(&moved, (&(KilnVector){18, 22, 32}), sizeof moved);
    assert_true(kiln_matrix_mirrors(&both));
    assert_false(kiln_matrix_mirrors(&turn));
}

static void a_batch_has_these_words(void **state) {
    static const uint32_t wanted[] = {
        0x001E0012, 0x00020101, 0x00040003, 0x000E000C,             // its header
        0x00000100,                                                 // one group, of one triple
        0x00000000, 0x00000006, 0x00080000, 0x00000000, 0x00000018, // of vertices
        0x00102030, 0x00405060,                                     // colours
        0x00010134, 0x04040200, 0x07070706, 0x12340001, 0x01050203, 0x00000405, // a run
    };
    Job *job = *state;
    KilnWriter writer = arena_writer(job->arena);
    KilnMeshBuilder builder = {.writer = &writer};
    kiln_mesh_add(&builder,
                  &(KilnMeshPolygon){.command = 0x34,
                                     .flags = KILN_RUN_TWO_SIDED,
                                     .page = 0x0105,
                                     .clut = 0x1234,
                                     .corners = {{{0, 0, 0}, .colour = 0x102030, .uv = 1},
                                                 {{6, 0, 0}, .colour = 0x405060, .uv = 0x203},
                                                 {{0, 8, 24}, .colour = 0x405060, .uv = 0x405}}});
    kiln_mesh_end_batch(&builder);
    assert_int_equal(writer.size, sizeof wanted);
    assert_memory_equal(writer.data, wanted, sizeof wanted);
    assert_int_equal(kiln_mesh_check(kiln_written(&writer), 1), KILN_OK);
    writer.data[4 * 10 + 3] = 0x80; // it would become a GPU command
    assert_int_equal(kiln_mesh_check(kiln_written(&writer), 1), KILN_DAMAGED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_closed_shape_is_cut_with_no_cracks_and_little_warp),
        cmocka_unit_test(a_cut_corner_takes_its_share_of_colour_and_texture),
        cmocka_unit_test(a_split_edge_gets_its_middle_in_the_view),
        cmocka_unit_test(vectors_and_matrices_give_known_values),
        JOB_TEST(a_batch_has_these_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
