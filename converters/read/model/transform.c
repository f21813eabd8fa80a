#include "converters/read/model/transform.h"

static Transform cofactors_of(const Transform *transform) {
    return (Transform){.x = vector_cross(transform->y, transform->z),
                       .y = vector_cross(transform->z, transform->x),
                       .z = vector_cross(transform->x, transform->y)};
}

Transform transform_for_normals(const Transform *transform) {
    return transform_scaled(cofactors_of(transform), transform_mirrors(transform) ? -1 : 1);
}

Transform transform_inverse(const Transform *transform) {
    const double determinant = transform_determinant(transform);
    const Transform rows =
        transform_scaled(cofactors_of(transform), determinant != 0 ? 1 / determinant : 0);
    Transform inverse = {.x = {rows.x.x, rows.y.x, rows.z.x},
                         .y = {rows.x.y, rows.y.y, rows.z.y},
                         .z = {rows.x.z, rows.y.z, rows.z.z}};
    inverse.origin = vector_scale(transform_direction(&inverse, transform->origin), -1);
    return inverse;
}

Transform transform_from_trs(const Trs *trs) {
    const double x = trs->rotation.x, y = trs->rotation.y, z = trs->rotation.z, w = trs->rotation.w;
    const Vector across = {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)};
    const Vector up = {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)};
    const Vector out = {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)};
    return (Transform){vector_scale(across, trs->scale.x), vector_scale(up, trs->scale.y),
                       vector_scale(out, trs->scale.z), trs->translation};
}

// Each row is the quaternion times four times one of its own parts; the largest is the most exact.
static Quaternion rotation_of(Vector x, Vector y, Vector z) {
    const Quaternion rows[4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    const double diagonal[4] = {rows[0].x, rows[1].y, rows[2].z, rows[3].w};
    int largest = 3;
    for (int i = 0; i < 3; i++)
        largest = diagonal[i] > diagonal[largest] ? i : largest;
    return quaternion_unit(rows[largest]);
}

Trs trs_from_transform(const Transform *transform) {
    const double sign = transform_mirrors(transform) ? -1 : 1;
    return (Trs){.translation = transform->origin,
                 .rotation = rotation_of(vector_scale(vector_unit(transform->x), sign),
                                         vector_unit(transform->y), vector_unit(transform->z)),
                 .scale = {sign * vector_length(transform->x), vector_length(transform->y),
                           vector_length(transform->z)}};
}

Quaternion quaternion_unit(Quaternion a) {
    const double length = sqrt(quaternion_dot(a, a));
    return length > 0 ? (Quaternion){a.x / length, a.y / length, a.z / length, a.w / length}
                      : (Quaternion){.w = 1};
}

static Quaternion mix(Quaternion a, double of_a, Quaternion b, double of_b) {
    return quaternion_unit((Quaternion){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b,
                                        a.z * of_a + b.z * of_b, a.w * of_a + b.w * of_b});
}

// The middle of an arc needs no trigonometry, and a short enough arc is a straight line.
Quaternion quaternion_slerp(Quaternion a, Quaternion b, double share_of_b) {
    const double straight = 0.9995; // then the angle is out by under a thousandth of a degree
    if (quaternion_dot(a, b) < 0)
        b = (Quaternion){-b.x, -b.y, -b.z, -b.w};
    for (int halvings = 0; halvings < 8 && quaternion_dot(a, b) < straight; halvings++) {
        const Quaternion middle = mix(a, 1, b, 1);
        share_of_b *= 2;
        if (share_of_b < 1) {
            b = middle;
        } else {
            a = middle;
            share_of_b -= 1;
        }
    }
    return mix(a, 1 - share_of_b, b, share_of_b);
}
