// Joins triangles into quads. The GPU draws a quad as the same two triangles, so two that share
// whole corners and face one way lose nothing, and cost one packet and one sort between them.
#include "converters/reduce/mesh/mesh.h"

// A side is a face's number times four, plus the corner that it starts at.
static uint32_t corner_after(const Mesh *mesh, uint32_t side, uint32_t steps) {
    static const uint8_t wrapped[5] = {0, 1, 2, 0, 1};
    return mesh->faces.items[side / 4].corners[wrapped[side % 4 + steps]];
}

static bool is_triangle(const Face *face) {
    return face->corners[3] == NO_CORNER && face->corners[0] != NO_CORNER;
}

static uint32_t longest_side(const Mesh *mesh, uint32_t face) {
    const uint32_t *corners = mesh->faces.items[face].corners;
    const Vector a = mesh_position(mesh, corners[0]), b = mesh_position(mesh, corners[1]),
                 c = mesh_position(mesh, corners[2]);
    const Vector sides[3] = {vector_subtract(b, a), vector_subtract(c, b), vector_subtract(a, c)};
    const double first = vector_dot(sides[0], sides[0]), second = vector_dot(sides[1], sides[1]);
    return 4 * face +
           (vector_dot(sides[2], sides[2]) > KILN_MAX(first, second) ? 2 : second > first);
}

// The first becomes the quad, and the second is marked as gone.
static inline bool join(Mesh *mesh, uint32_t first, uint32_t second) {
    if (corner_after(mesh, first, 0) != corner_after(mesh, second, 1) ||
        corner_after(mesh, first, 1) != corner_after(mesh, second, 0))
        return false;
    Face *a = &mesh->faces.items[first / 4], *b = &mesh->faces.items[second / 4];
    const Face quad = {.corners = {corner_after(mesh, first, 1), corner_after(mesh, first, 2),
                                   corner_after(mesh, first, 0), corner_after(mesh, second, 2)},
                       .material = a->material,
                       .piece = a->piece};
    if (!is_triangle(a) || a->material != b->material || a->piece != b->piece ||
        !mesh_is_quad(mesh, quad.corners))
        return false;
    *a = quad;
    b->corners[0] = NO_CORNER;
    return true;
}

// Joins the side to one that is waiting, or leaves it to wait.
static void offer(Mesh *mesh, const Chains *waiting, uint32_t side) {
    const uint32_t corner = KILN_MAX(corner_after(mesh, side, 0), corner_after(mesh, side, 1));
    for (uint32_t link = waiting->newest[corner], steps = 0; link && steps < CHAIN_SEARCH_LIMIT;
         link = waiting->older[link - 1], steps++)
        if (join(mesh, link - 1, side))
            return;
    chains_add(waiting, corner, side);
}

void mesh_pair_triangles(Mesh *mesh) {
    Face *faces = mesh->faces.items;
    const Chains waiting = chains_new(mesh, 4 * mesh->faces.count);
    // Longest sides go first, since that is where the quads of a grid were cut.
    for (uint32_t i = 0; i < mesh->faces.count; i++)
        if (is_triangle(&faces[i]))
            offer(mesh, &waiting, longest_side(mesh, i));
    memset(waiting.newest, 0, mesh->corners.count * sizeof *waiting.newest);
    for (uint32_t i = 0; i < mesh->faces.count; i++)
        for (uint32_t side = 4 * i; side < 4 * i + 3 && is_triangle(&faces[i]); side++)
            offer(mesh, &waiting, side);
    chains_release(mesh, &waiting);

    size_t kept = 0;
    for (size_t i = 0; i < mesh->faces.count; i++)
        if (faces[i].corners[0] != NO_CORNER)
            faces[kept++] = faces[i];
    mesh->faces.count = kept;
}
