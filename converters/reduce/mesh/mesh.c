#include "converters/reduce/mesh/mesh.h"

MeshPoint mesh_point(const Mesh *mesh, uint32_t corner) {
    const Corner *at = mesh_corner(mesh, corner);
    return (MeshPoint){.position = vector_from(at->position),
                       .normal = vector_from(at->normal),
                       .colour = {at->colour.r, at->colour.g, at->colour.b, at->colour.a},
                       .uv = {at->uv[0], at->uv[1]},
                       .joint = at->joint};
}

uint32_t mesh_add_point(Mesh *mesh, const MeshPoint *point) {
    const double *colour = point->colour;
    const Corner corner = {
        .position = round_position(point->position),
        .normal = round_normal(point->normal),
        .colour = {(uint8_t)round_unit(colour[0]), (uint8_t)round_unit(colour[1]),
                   (uint8_t)round_unit(colour[2]), (uint8_t)round_unit(colour[3])},
        .uv = {(float)point->uv[0], (float)point->uv[1]},
        .joint = point->joint};
    return mesh_add_corner(mesh, &corner);
}

// Adds `weight` times the step from `from` to `to`.
static void point_step(MeshPoint *point, const MeshPoint *from, const MeshPoint *to,
                       double weight) {
    point->position = vector_add(
        point->position, vector_scale(vector_subtract(to->position, from->position), weight));
    point->normal =
        vector_add(point->normal, vector_scale(vector_subtract(to->normal, from->normal), weight));
    for (int i = 0; i < 4; i++)
        point->colour[i] += (to->colour[i] - from->colour[i]) * weight;
    for (int i = 0; i < 2; i++)
        point->uv[i] += (to->uv[i] - from->uv[i]) * weight;
}

MeshPoint point_between(const MeshPoint *a, const MeshPoint *b, double share_of_b) {
    MeshPoint point = *a;
    point_step(&point, a, b, share_of_b);
    // At the middle, the same from either end.
    if (share_of_b > 0.5 || (share_of_b == 0.5 && b->joint < a->joint))
        point.joint = b->joint;
    return point;
}

// A quad is culled and sorted as one, by its first triangle, so its halves must face one way.
bool mesh_is_quad(const Mesh *mesh, const uint32_t corners[4]) {
    const double flat = 0.996;         // the cosine of 5 degrees
    const double folded = 0.7;         // of 45
    const double rounded_flat = 0.9;   // allowed if rounding alone can explain the fold
    const double rounding_error = 1.5; // units
    const Vector a = mesh_position(mesh, corners[0]), b = mesh_position(mesh, corners[1]);
    const Vector c = mesh_position(mesh, corners[2]), d = mesh_position(mesh, corners[3]);
    const Vector first = triangle_normal(a, b, c), second = triangle_normal(a, c, d);
    const Vector whole = vector_add(first, second);
    const double at_a = vector_dot(triangle_normal(a, b, d), whole);
    const double agreement = vector_dot(first, second);
    if (agreement <= 0 || at_a < 0 || at_a > vector_dot(whole, whole))
        return false;
    const double first_square = vector_dot(first, first),
                 second_square = vector_dot(second, second);
    const double lengths = sqrt(first_square * second_square);
    const double volume = fabs(vector_dot(first, vector_subtract(d, a)));
    return agreement >= (mesh->folded_quads ? folded : flat) * lengths ||
           (agreement >= rounded_flat * lengths &&
            volume <= rounding_error * sqrt(KILN_MAX(first_square, second_square)));
}

bool mesh_is_affine(const Mesh *mesh, const Face *quad) {
    const double colour_tolerance = 4, normal_tolerance = KILN_TMD_NORMAL_LENGTH / 16.0;
    const MeshPoint a = mesh_point(mesh, quad->corners[0]), b = mesh_point(mesh, quad->corners[1]);
    const MeshPoint c = mesh_point(mesh, quad->corners[2]), d = mesh_point(mesh, quad->corners[3]);
    const Vector normal = triangle_normal(a.position, b.position, c.position);
    const double whole = vector_dot(normal, normal);
    MeshPoint expected = a; // at d, if the first triangle went on
    point_step(&expected, &a, &b,
               vector_dot(triangle_normal(a.position, d.position, c.position), normal) / whole);
    point_step(&expected, &a, &c,
               vector_dot(triangle_normal(a.position, b.position, d.position), normal) / whole);

    const double across = vector_length(vector_subtract(b.position, a.position));
    const double along = vector_length(vector_subtract(c.position, b.position));
    for (int i = 0; i < 2; i++) {
        // Positions were rounded, so allow what the texture moves in a unit or two.
        const double per_unit = fabs(b.uv[i] - a.uv[i]) / across + fabs(c.uv[i] - b.uv[i]) / along;
        if (fabs(expected.uv[i] - d.uv[i]) > 2 * per_unit + 1.0 / 1024)
            return false;
    }
    for (int i = 0; i < 4; i++)
        if (fabs(expected.colour[i] - d.colour[i]) > colour_tolerance)
            return false;
    return vector_length(vector_subtract(expected.normal, d.normal)) <= normal_tolerance;
}

void mesh_add_back(Mesh *mesh, Face face) {
    const unsigned sides = face_sides(&face);
    Face back = face;
    for (unsigned i = 0; i < sides; i++) {
        Corner corner = *mesh_corner(mesh, face.corners[(sides - i) % sides]);
        corner.normal = (KilnTmdVector){(int16_t)-corner.normal.x, (int16_t)-corner.normal.y,
                                        (int16_t)-corner.normal.z};
        back.corners[i] = mesh_add_corner(mesh, &corner);
    }
    LIST_PUSH(mesh->arena, &mesh->faces, back);
}

static bool same_face(const Face *a, const Face *b) {
    const unsigned sides = face_sides(a);
    unsigned at = 0;
    while (at < sides && b->corners[at] != a->corners[0])
        at++;
    if (at == sides || face_sides(b) != sides || a->material != b->material)
        return false;
    for (unsigned i = 1; i < sides; i++)
        if (b->corners[at + i < sides ? at + i : at + i - sides] != a->corners[i])
            return false;
    return true;
}

// The hub of a fan is numbered before its rim or after it, so this is seldom a hub.
static uint32_t second_lowest_corner(const Face *face) {
    const uint32_t *at = face->corners;
    const uint32_t low_winner = KILN_MAX(KILN_MIN(at[0], at[1]), KILN_MIN(at[2], at[3]));
    return KILN_MIN(low_winner, KILN_MIN(KILN_MAX(at[0], at[1]), KILN_MAX(at[2], at[3])));
}

size_t mesh_drop_duplicates(Mesh *mesh) {
    Face *faces = mesh->faces.items;
    const Chains seen = chains_new(mesh, mesh->faces.count);
    uint32_t kept = 0;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        const uint32_t corner = second_lowest_corner(&faces[i]);
        bool duplicate = false;
        for (uint32_t link = seen.newest[corner], steps = 0;
             link && !duplicate && steps < CHAIN_SEARCH_LIMIT; link = seen.older[link - 1], steps++)
            duplicate = same_face(&faces[i], &faces[link - 1]);
        if (!duplicate) {
            chains_add(&seen, corner, kept);
            faces[kept++] = faces[i];
        }
    }
    chains_release(mesh, &seen);
    const size_t dropped = mesh->faces.count - kept;
    mesh->faces.count = kept;
    return dropped;
}
