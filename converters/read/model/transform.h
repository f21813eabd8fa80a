// Affine maps and rotations.
#ifndef KILN_READ_MODEL_TRANSFORM_H
#define KILN_READ_MODEL_TRANSFORM_H

#include <stdbool.h>

#include "converters/read/model/vector.h"

// Where the three axes go, and the origin.
typedef struct {
    Vector x, y, z, origin;
} Transform;

#define IDENTITY_TRANSFORM ((Transform){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}})

typedef struct {
    double x, y, z, w;
} Quaternion;

// Scales, then turns, then moves.
typedef struct {
    Vector translation;
    Quaternion rotation;
    Vector scale;
} Trs;

#define IDENTITY_TRS ((Trs){.rotation = {.w = 1}, .scale = {1, 1, 1}})

static inline Vector transform_direction(const Transform *transform, Vector a) {
    return vector_add(vector_add(vector_scale(transform->x, a.x), vector_scale(transform->y, a.y)),
                      vector_scale(transform->z, a.z));
}

static inline Vector transform_point(const Transform *transform, Vector a) {
    return vector_add(transform_direction(transform, a), transform->origin);
}

static inline Transform transform_scaled(Transform transform, double factor) {
    return (Transform){vector_scale(transform.x, factor), vector_scale(transform.y, factor),
                       vector_scale(transform.z, factor), vector_scale(transform.origin, factor)};
}

// `inner` first.
static inline Transform transform_compose(const Transform *outer, Transform inner) {
    return (Transform){transform_direction(outer, inner.x), transform_direction(outer, inner.y),
                       transform_direction(outer, inner.z), transform_point(outer, inner.origin)};
}

static inline double transform_determinant(const Transform *transform) {
    return vector_dot(vector_cross(transform->x, transform->y), transform->z);
}

// If it does, a face's corners must be taken in the other order.
static inline bool transform_mirrors(const Transform *transform) {
    return transform_determinant(transform) < 0;
}

// The inverse transpose, but for its size.
Transform transform_for_normals(const Transform *transform);

// All zeros if there is none.
Transform transform_inverse(const Transform *transform);

Transform transform_from_trs(const Trs *trs);

// Shear is lost. A mirror becomes a negative scale along x.
Trs trs_from_transform(const Transform *transform);

static inline double quaternion_dot(Quaternion a, Quaternion b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Zero becomes no rotation.
Quaternion quaternion_unit(Quaternion a);

// At constant speed, the shorter way round.
Quaternion quaternion_slerp(Quaternion a, Quaternion b, double share_of_b);

#endif
