// Garland and Heckbert's quadric: a weighted sum of squared distances from planes.
#ifndef KILN_REDUCE_MESH_QUADRIC_H
#define KILN_REDUCE_MESH_QUADRIC_H

#include "converters/read/model/vector.h"

// At p it is p.(rows p) + 2 p.linear + constant.
typedef struct {
    Vector rows[3], linear;
    double constant;
} Quadric;

static inline Quadric plane_quadric(Vector point, Vector unit_normal, double weight) {
    const Vector weighted = vector_scale(unit_normal, weight);
    const double offset = -vector_dot(unit_normal, point);
    return (Quadric){{vector_scale(weighted, unit_normal.x), vector_scale(weighted, unit_normal.y),
                      vector_scale(weighted, unit_normal.z)},
                     vector_scale(weighted, offset),
                     weight * offset * offset};
}

static inline void quadric_add(Quadric *sum, const Quadric *other) {
    for (int i = 0; i < 3; i++)
        sum->rows[i] = vector_add(sum->rows[i], other->rows[i]);
    sum->linear = vector_add(sum->linear, other->linear);
    sum->constant += other->constant;
}

static inline Vector rows_times(const Vector rows[3], Vector a) {
    return (Vector){vector_dot(rows[0], a), vector_dot(rows[1], a), vector_dot(rows[2], a)};
}

static inline double quadric_at(const Quadric *quadric, Vector at) {
    return vector_dot(at, rows_times(quadric->rows, at)) + 2 * vector_dot(at, quadric->linear) +
           quadric->constant;
}

// Where it is least. A weak pull towards `start` settles what the planes leave free.
static inline Vector quadric_least(const Quadric *quadric, Vector start) {
    const Vector *rows = quadric->rows;
    const double pull = 0.003 * (rows[0].x + rows[1].y + rows[2].z);
    const Vector a = vector_add(rows[0], (Vector){pull, 0, 0}),
                 b = vector_add(rows[1], (Vector){0, pull, 0}),
                 c = vector_add(rows[2], (Vector){0, 0, pull});
    const Vector adjugate[3] = {vector_cross(b, c), vector_cross(c, a), vector_cross(a, b)};
    const double determinant = vector_dot(a, adjugate[0]);
    if (determinant <= 0)
        return start;
    const Vector slope = vector_add(rows_times(rows, start), quadric->linear);
    return vector_subtract(start, vector_scale(rows_times(adjugate, slope), 1 / determinant));
}

#endif
