// Three-dimensional vectors.
#ifndef KILN_READ_MODEL_VECTOR_H
#define KILN_READ_MODEL_VECTOR_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} Vector;

static inline Vector vector_add(Vector a, Vector b) {
    return (Vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vector vector_subtract(Vector a, Vector b) {
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vector vector_scale(Vector a, double factor) {
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vector_dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector vector_cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vector_length(Vector a) {
    return sqrt(vector_dot(a, a));
}

// Zero stays zero.
static inline Vector vector_unit(Vector a) {
    const double length = vector_length(a);
    return length > 0 ? vector_scale(a, 1 / length) : a;
}

// Points out of the side from which a, b, c run anticlockwise, and is twice their area long.
static inline Vector triangle_normal(Vector a, Vector b, Vector c) {
    return vector_cross(vector_subtract(b, a), vector_subtract(c, a));
}

typedef struct {
    Vector low, high;
} BoundingBox;

#define EMPTY_BOX ((BoundingBox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void box_add(BoundingBox *box, Vector a) {
    const Vector low = box->low, high = box->high;
    box->low =
        (Vector){a.x < low.x ? a.x : low.x, a.y < low.y ? a.y : low.y, a.z < low.z ? a.z : low.z};
    box->high = (Vector){a.x > high.x ? a.x : high.x, a.y > high.y ? a.y : high.y,
                         a.z > high.z ? a.z : high.z};
}

static inline bool box_is_empty(const BoundingBox *box) {
    return box->low.x > box->high.x;
}

// From 0 to 7.
static inline Vector box_corner(const BoundingBox *box, unsigned corner) {
    return (Vector){corner & 1 ? box->high.x : box->low.x, corner & 2 ? box->high.y : box->low.y,
                    corner & 4 ? box->high.z : box->low.z};
}

// The origin, if it is empty.
static inline Vector box_middle(const BoundingBox *box) {
    return !box_is_empty(box) ? vector_scale(vector_add(box->low, box->high), 0.5) : (Vector){0};
}

static inline double vector_largest(Vector a) {
    return fmax(a.x, fmax(a.y, a.z));
}

static inline double farthest_reach(const BoundingBox *box) {
    return fmax(vector_largest(box->high), vector_largest(vector_scale(box->low, -1)));
}

#endif
