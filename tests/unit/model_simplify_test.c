// Which triangles meshes_simplify() keeps.
#include <stdlib.h>

#include "converters/base/maths.h"
#include "converters/reduce/mesh/simplify.h"
#include "tests/model/converted.h"
#include "tests/support/unit.h"

enum { CELLS = 16, CELL = 128, SIDE = CELLS * CELL };

// Its texture is mapped from above.
static void add_face(Mesh *mesh, const Vector *at, size_t count, uint32_t material) {
    uint32_t ring[4];
    for (size_t i = 0; i < count; i++) {
        const KilnTmdVector place = round_position(at[i]);
        ring[i] =
            mesh_add_corner(mesh, &(Corner){.position = place,
                                            .uv = {(float)place.x / SIDE, (float)place.y / SIDE}});
    }
    mesh_add_polygon(mesh, ring, count, &(Face){.material = material});
}

// A square with hills of that height, and with material 1 on 3 by 5 of its cells.
static Mesh ground(void **state, double hills) {
    Mesh mesh = {.arena = ((Job *)*state)->arena};
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        const int column = cell % CELLS, row = cell / CELLS;
        Vector at[4];
        for (int i = 0; i < 4; i++) {
            const int x = column + (i == 1 || i == 2), y = row + i / 2;
            at[i] = (Vector){x * CELL, y * CELL, hills * exact_sin(x / 2.0) * exact_cos(y / 3.0)};
        }
        add_face(&mesh, at, 4, column >= 4 && column < 7 && row >= 6 && row < 11);
    }
    return mesh;
}

static void add_ball(Mesh *mesh, double radius, uint32_t material) {
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        Vector at[4];
        for (int i = 0; i < 4; i++) {
            const int ring = cell / CELLS + (i == 1 || i == 2), side = (cell + i / 2) % CELLS;
            const double width = exact_sin(PI * ring / CELLS), angle = 2 * PI * side / CELLS;
            at[i] = vector_scale((Vector){width * exact_sin(angle), exact_cos(PI * ring / CELLS),
                                          width * exact_cos(angle)},
                                 radius);
        }
        add_face(mesh, at, 4, material);
    }
}

typedef struct {
    size_t triangles;
    int64_t twice_area; // from above
} Share;

static Share share_of(const Mesh *mesh, uint32_t material) {
    Share share = {0};
    for (size_t i = 0; i < mesh->faces.count; i++) {
        const Face *face = &mesh->faces.items[i];
        for (unsigned half = 0; face->material == material && half + 2 < face_sides(face); half++) {
            const Face triangle = face_half(face, half);
            share.triangles++;
            share.twice_area += (int64_t)triangle_normal(mesh_position(mesh, triangle.corners[0]),
                                                         mesh_position(mesh, triangle.corners[1]),
                                                         mesh_position(mesh, triangle.corners[2]))
                                    .z;
        }
    }
    return share;
}

static void a_patch_on_flat_ground_keeps_its_outline(void **state) {
    Mesh mesh = ground(state, 0);
    meshes_simplify(&mesh, 1, 14, false);
    assert_in_range(meshes_triangles(&mesh, 1), 10, 14);
    assert_int_equal(share_of(&mesh, 1).twice_area, 2 * 15 * CELL * CELL);
    assert_int_equal(share_of(&mesh, 0).twice_area, 2 * (SIDE * SIDE - 15 * CELL * CELL));
}

static void the_texture_follows_a_vertex_that_moves(void **state) {
    Mesh mesh = ground(state, 200);
    meshes_simplify(&mesh, 1, 100, false);
    double moved = 0, slipped = 0;
    for (uint32_t i = 0; i < mesh.corners.count; i++) {
        const Corner *corner = mesh_corner(&mesh, i);
        moved += abs((corner->position.x + CELL / 2) % CELL - CELL / 2);
        slipped += fabs(corner->uv[0] * (double)SIDE - corner->position.x);
    }
    assert_true(slipped < moved / 2);
}

static void what_its_own_mesh_hides_gets_fewer_triangles(void **state) {
    for (size_t count = 1; count <= 2; count++) {
        Mesh meshes[2] = {{.arena = ((Job *)*state)->arena}, {.arena = ((Job *)*state)->arena}};
        add_ball(&meshes[0], 500, 0);
        add_ball(&meshes[count - 1], 470, 1);
        meshes_simplify(meshes, count, 200, false);
        const size_t inner = share_of(&meshes[count - 1], 1).triangles;
        if (count == 1)
            assert_in_range(inner, 30, 70);
        else
            assert_in_range(inner, 85, 100);
    }
}

static void a_level_keeps_its_open_edges_but_not_a_stone_s(void **state) {
    Mesh mesh = ground(state, 200);
    const Vector base[4] = {{900, 900, 0}, {960, 900, 0}, {960, 960, 0}, {900, 960, 0}};
    for (int i = 0; i < 4; i++)
        add_face(&mesh, (Vector[]){base[i], base[(i + 1) % 4], {930, 930, 20}}, 3, 2);
    meshes_simplify(&mesh, 1, 90, true);
    assert_in_range(meshes_triangles(&mesh, 1), 89, 90);
    assert_int_equal(share_of(&mesh, 2).triangles, 0);
    size_t on_the_edge = 0;
    for (uint32_t i = 0; i < mesh.corners.count; i++) {
        const KilnTmdVector at = mesh_corner(&mesh, i)->position;
        assert_true(at.x % CELL == 0 && at.y % CELL == 0);
        on_the_edge += at.x % SIDE == 0 || at.y % SIDE == 0;
    }
    assert_int_equal(on_the_edge, 4 * CELLS);
}

static void any_heap_of_triangles_shrinks_within_its_box(void **state) {
    enum { POINTS = 40, TRIANGLES = 300 };
    Random random = {24};
    for (size_t wanted = 1; wanted < 200; wanted += 7) {
        Vector points[POINTS];
        for (int i = 0; i < POINTS; i++)
            points[i] = (Vector){INT16_MAX - random_below(&random, 900), random_below(&random, 3),
                                 INT16_MIN + (int)random_below(&random, 900)};
        Mesh mesh = {.arena = ((Job *)*state)->arena};
        for (int i = 0; i < TRIANGLES; i++) {
            Vector at[3];
            for (int j = 0; j < 3; j++)
                at[j] = points[random_below(&random, POINTS)];
            add_face(&mesh, at, 3, random_below(&random, 3));
        }
        meshes_simplify(&mesh, 1, wanted, false);
        assert_true(meshes_triangles(&mesh, 1) <= wanted);
        for (uint32_t i = 0; i < mesh.corners.count; i++) {
            const KilnTmdVector at = mesh_corner(&mesh, i)->position;
            assert_true(at.x > INT16_MAX - 900 && at.y >= 0 && at.y < 3 && at.z < INT16_MIN + 900);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_patch_on_flat_ground_keeps_its_outline),
        JOB_TEST(the_texture_follows_a_vertex_that_moves),
        JOB_TEST(what_its_own_mesh_hides_gets_fewer_triangles),
        JOB_TEST(a_level_keeps_its_open_edges_but_not_a_stone_s),
        JOB_TEST(any_heap_of_triangles_shrinks_within_its_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
