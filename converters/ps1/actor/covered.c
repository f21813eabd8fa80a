#include "converters/ps1/actor/covered.h"

static SurfaceTriangle shape_of(const Covers *covers, const Mesh *mesh, Face triangle) {
    SurfaceTriangle shape;
    for (size_t i = 0; i < 3; i++)
        shape.corners[i] = mesh_position(mesh, triangle.corners[i]);
    shape.direction =
        vector_unit(triangle_normal(shape.corners[0], shape.corners[1], shape.corners[2]));
    const double lift = covers->cut_out[triangle.material] ? covers->reach / 2 : 0;
    for (size_t i = 0; i < 3; i++)
        shape.corners[i] = vector_add(shape.corners[i], vector_scale(shape.direction, lift));
    return shape;
}

static uint32_t joint_of(const Mesh *mesh, const Face *face) {
    return mesh_corner(mesh, face->corners[0])->joint;
}

void covers_find(Arena *arena, Covers *covers, const Mesh *meshes, size_t count,
                 size_t joint_count) {
    typedef LIST(uint32_t) Members;
    LIST(SurfaceTriangle) shapes = {0};
    Members *members = ARENA_NEW(arena, Members, joint_count);
    for (const Mesh *mesh = meshes; mesh < meshes + count; mesh++) {
        for (size_t i = 0; i < mesh->faces.count; i++) {
            const Face *face = &mesh->faces.items[i];
            for (unsigned half = 0; half + 2 < face_sides(face); half++) {
                LIST_PUSH(arena, &members[joint_of(mesh, face)], (uint32_t)shapes.count);
                LIST_PUSH(arena, &shapes, shape_of(covers, mesh, face_half(face, half)));
            }
        }
    }
    covers->trees = ARENA_NEW(arena, SurfaceTree, joint_count);
    for (size_t i = 0; i < joint_count; i++)
        if (members[i].count)
            covers->trees[i] =
                surface_tree(arena, shapes.items, members[i].items, members[i].count);
}

static Vector weighted(const SurfaceTriangle *triangle, const double weights[3]) {
    Vector sum = {0};
    for (size_t i = 0; i < 3; i++)
        sum = vector_add(sum, vector_scale(triangle->corners[i], weights[i]));
    return sum;
}

bool face_is_covered(const Covers *covers, const Mesh *mesh, const Face *face) {
    const double reach = covers->reach;
    const SurfaceTree *surface = &covers->trees[joint_of(mesh, face)];
    const double overhead = 0.7, like_facing = 0.5; // cosines
    const SurfaceTriangle own = shape_of(covers, mesh, face_half(face, 0));
    const Vector middle = weighted(&own, (double[]){1.0 / 3, 1.0 / 3, 1.0 / 3});
    const Vector probe = vector_add(middle, vector_scale(own.direction, reach));
    const SurfacePoint found = surface_nearest(surface, probe, own.direction, reach);
    const SurfaceTriangle *other = &surface->triangles[found.triangle];
    const Vector gap = vector_subtract(weighted(other, found.weights), middle);
    const double height = vector_dot(gap, own.direction);
    return height > 2 && height > overhead * vector_length(gap) &&
           vector_dot(other->direction, own.direction) > like_facing;
}
