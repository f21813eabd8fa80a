#include "converters/reduce/mesh/mesh.h"

typedef struct {
    Mesh *mesh;
    double longest;
    size_t limit;
} Subdivision;

static double distance(const Mesh *mesh, uint32_t a, uint32_t b) {
    return vector_length(vector_subtract(mesh_position(mesh, a), mesh_position(mesh, b)));
}

static uint32_t midpoint(Mesh *mesh, uint32_t a, uint32_t b) {
    const MeshPoint from = mesh_point(mesh, a), to = mesh_point(mesh, b);
    const MeshPoint middle = point_between(&from, &to, 0.5);
    return mesh_add_point(mesh, &middle);
}

// `affine` says that a quad is known to look the same when cut into quads.
static void subdivide_face(const Subdivision *subdivision, Face face, bool affine) {
    Mesh *mesh = subdivision->mesh;
    const unsigned sides = face.corners[3] == NO_CORNER ? 3 : 4;
    double lengths[4];
    unsigned cut = 0;
    for (unsigned i = 0; i < 4; i++) {
        lengths[i] = i < sides ? distance(mesh, face.corners[i], face.corners[(i + 1) % sides]) : 0;
        cut = lengths[i] > lengths[cut] ? i : cut;
    }
    if (lengths[cut] <= subdivision->longest || mesh->faces.count > subdivision->limit) {
        mesh_add_polygon(mesh, face.corners, sides, &face);
        return;
    }

    const unsigned next = (cut + 1) % sides, far = (cut + 2) % sides, last = (cut + 3) % sides;
    Face first = face, second = face;
    if (sides == 4 &&
        (lengths[far] <= subdivision->longest || !(affine || mesh_is_affine(mesh, &face)))) {
        first = face_half(&face, 0);
        second = face_half(&face, 1);
    } else {
        first.corners[next] = second.corners[cut] =
            midpoint(mesh, face.corners[cut], face.corners[next]);
        if (sides == 4)
            first.corners[far] = second.corners[last] =
                midpoint(mesh, face.corners[far], face.corners[last]);
    }
    subdivide_face(subdivision, first, true);
    subdivide_face(subdivision, second, true);
}

bool mesh_subdivide(Mesh *mesh, double longest, size_t limit) {
    const Subdivision subdivision = {.mesh = mesh, .longest = longest, .limit = limit};
    const Faces faces = mesh->faces;
    double least_count = 0;
    for (size_t i = 0; i < faces.count; i++) {
        const uint32_t *corners = faces.items[i].corners;
        const Vector normal =
            triangle_normal(mesh_position(mesh, corners[0]), mesh_position(mesh, corners[1]),
                            mesh_position(mesh, corners[2]));
        least_count += vector_length(normal) / 2 / (longest * longest);
    }
    if (least_count > (double)limit)
        return false;

    mesh->faces = (Faces){0};
    for (size_t i = 0; i < faces.count; i++) {
        faces.items[i].piece = (uint32_t)i;
        subdivide_face(&subdivision, faces.items[i], false);
    }
    arena_release(mesh->arena, faces.items);
    return mesh->faces.count <= limit;
}
