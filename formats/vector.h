// Fixed-point vectors and matrices, which the host and the console compute alike.
// +X is right, +Y down and +Z into the screen. Kiln's tools make a metre 512 units.
#ifndef KILN_FORMATS_VECTOR_H
#define KILN_FORMATS_VECTOR_H

#include "formats/bytes.h"
#include "formats/language.h"

KILN_BEGIN_C

enum { KILN_ONE = 4096, KILN_ONE_BITS = 12, KILN_TURN = 4096, KILN_METRE = 512 };

typedef struct {
    int32_t x, y, z;
} KilnVector;

// Turns, scales or mirrors a point, and then moves it. This is the GTE's own layout.
typedef struct {
    int16_t at[3][3]; // row, column; KILN_ONE is 1. The columns are where +X, +Y and +Z go.
    KilnVector position;
} KilnMatrix;

// Sums and differences wrap round.
static inline KilnVector kiln_vector_add(KilnVector a, KilnVector b) {
    return KILN_LITERAL(KilnVector){(int32_t)((uint32_t)a.x + (uint32_t)b.x),
                                    (int32_t)((uint32_t)a.y + (uint32_t)b.y),
                                    (int32_t)((uint32_t)a.z + (uint32_t)b.z)};
}

static inline KilnVector kiln_vector_subtract(KilnVector a, KilnVector b) {
    return KILN_LITERAL(KilnVector){(int32_t)((uint32_t)a.x - (uint32_t)b.x),
                                    (int32_t)((uint32_t)a.y - (uint32_t)b.y),
                                    (int32_t)((uint32_t)a.z - (uint32_t)b.z)};
}

static inline uint32_t kiln_magnitude(int32_t value) {
    return value < 0 ? 0U - (uint32_t)value : (uint32_t)value;
}

// a * b / KILN_ONE, rounded. The product may be larger than 32 bits.
static inline int32_t kiln_times(int32_t a, int32_t b) {
    return (int32_t)(((int64_t)a * b + KILN_ONE / 2) >> KILN_ONE_BITS);
}

// Products are divided by KILN_ONE, so one side is usually a direction of that length.
KilnVector kiln_vector_scale(KilnVector vector, int32_t factor);
int32_t kiln_vector_dot(KilnVector a, KilnVector b);
KilnVector kiln_vector_cross(KilnVector a, KilnVector b);

// From `a` at 0 to `b` at KILN_ONE.
KilnVector kiln_vector_mix(KilnVector a, KilnVector b, int32_t amount);

// Good to 15 bits.
uint32_t kiln_vector_length(KilnVector vector);

// `vector` at the length KILN_ONE, or zero if it is zero.
KilnVector kiln_vector_normalise(KilnVector vector);

uint32_t kiln_sqrt(uint32_t value); // rounded down

// part / whole with `bits` binary places, where part <= whole and whole > 0. It is good
// to 18 of them. The consoles have no 64-bit division.
uint32_t kiln_fraction(uint64_t part, uint64_t whole, unsigned bits);

KilnVector kiln_matrix_apply(const KilnMatrix *matrix, KilnVector point);
KilnVector kiln_matrix_turn(const KilnMatrix *matrix, KilnVector direction); // without moving it

// The matrix that applies `inner` and then `outer`: a hand and the sword in it.
KilnMatrix kiln_matrix_multiply(const KilnMatrix *outer, const KilnMatrix *inner);

bool kiln_matrix_mirrors(const KilnMatrix *matrix);

static inline KilnVector kiln_matrix_column(const KilnMatrix *matrix, size_t column) {
    return KILN_LITERAL(KilnVector){matrix->at[0][column], matrix->at[1][column],
                                    matrix->at[2][column]};
}

static inline void kiln_matrix_set_column(KilnMatrix *matrix, size_t column, KilnVector vector) {
    matrix->at[0][column] = (int16_t)vector.x;
    matrix->at[1][column] = (int16_t)vector.y;
    matrix->at[2][column] = (int16_t)vector.z;
}

KILN_END_C

#endif
