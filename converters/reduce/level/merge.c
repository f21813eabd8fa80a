// Joins quads that lie side by side in a plane. It goes one axis at a time, so that a grid becomes
// strips first, and then strips of one length become sheets.
#include "converters/reduce/level/merge.h"

static int main_axis(Vector edge) {
    const Vector size = {fabs(edge.x), fabs(edge.y), fabs(edge.z)};
    if (size.x >= size.y && size.x >= size.z)
        return 0;
    return size.y >= size.z ? 1 : 2;
}

static bool lies_between(const Mesh *mesh, uint32_t from, uint32_t middle, uint32_t to) {
    const Vector a = mesh_position(mesh, from), b = mesh_position(mesh, middle),
                 c = mesh_position(mesh, to);
    const Vector edge = vector_subtract(c, a);
    return vector_dot(vector_subtract(b, a), vector_subtract(c, b)) > 0 &&
           vector_length(triangle_normal(a, b, c)) <= vector_length(edge) / 2;
}

// A side is a face's number times four, plus the corner that it starts at. The two run opposite
// ways along one edge. The first face becomes the whole, and the second is marked as gone.
static bool join(Mesh *mesh, uint32_t first, uint32_t second) {
    uint32_t *a = mesh->faces.items[first / 4].corners, *b = mesh->faces.items[second / 4].corners;
    const uint32_t start = a[first % 4], end = a[(first + 1) % 4];
    const uint32_t new_start = b[(second + 2) % 4], new_end = b[(second + 3) % 4];
    if (!lies_between(mesh, a[(first + 3) % 4], start, new_start) ||
        !lies_between(mesh, a[(first + 2) % 4], end, new_end))
        return false;
    a[first % 4] = new_start;
    a[(first + 1) % 4] = new_end;
    b[0] = NO_CORNER;
    return true;
}

// Each face is joined at most once. Gives false if none was.
static bool join_across(Mesh *mesh, int axis) {
    Welder edges = {0};
    Face *faces = mesh->faces.items;
    uint32_t *sides = ARENA_NEW(mesh->arena, uint32_t, 4 * mesh->faces.count);
    bool *joined = ARENA_NEW(mesh->arena, bool, mesh->faces.count);
    for (uint32_t side = 0; side < 4 * mesh->faces.count; side++) {
        const Face *face = &faces[side / 4];
        if (joined[side / 4] || face_sides(face) != 4)
            continue;
        const uint32_t edge[2] = {face->corners[side % 4], face->corners[(side + 1) % 4]};
        if (main_axis(vector_subtract(mesh_position(mesh, edge[1]),
                                      mesh_position(mesh, edge[0]))) != axis)
            continue;
        const uint32_t reverse[2] = {edge[1], edge[0]}, twin = WELDED(&edges, &reverse);
        if (twin != NOT_WELDED && !joined[sides[twin] / 4] && join(mesh, sides[twin], side)) {
            joined[sides[twin] / 4] = true;
            joined[side / 4] = true;
        } else {
            sides[WELD(mesh->arena, &edges, &edge)] = side;
        }
    }
    const size_t before = mesh->faces.count;
    mesh->faces.count = 0;
    for (size_t i = 0; i < before; i++)
        if (faces[i].corners[0] != NO_CORNER)
            faces[mesh->faces.count++] = faces[i];
    welder_release(mesh->arena, &edges);
    arena_release(mesh->arena, sides);
    arena_release(mesh->arena, joined);
    return mesh->faces.count < before;
}

void mesh_merge_quads(Mesh *mesh) {
    enum { MOST_PASSES = 12 };
    for (int axis = 0; axis < 3; axis++)
        for (int pass = 0; pass < MOST_PASSES && join_across(mesh, axis); pass++)
            continue;
}
