#include "formats/vector.h"

KilnVector kiln_vector_scale(KilnVector vector, int32_t factor) {
    return (KilnVector){kiln_times(vector.x, factor), kiln_times(vector.y, factor),
                        kiln_times(vector.z, factor)};
}

// Unsigned, so that the most extreme arguments wrap round.
static uint64_t product(int32_t a, int32_t b) {
    return (uint64_t)((int64_t)a * b);
}

static int32_t rounded(uint64_t products) {
    return (int32_t)((products + KILN_ONE / 2) >> KILN_ONE_BITS);
}

int32_t kiln_vector_dot(KilnVector a, KilnVector b) {
    return rounded(product(a.x, b.x) + product(a.y, b.y) + product(a.z, b.z));
}

KilnVector kiln_vector_cross(KilnVector a, KilnVector b) {
    return (KilnVector){rounded(product(a.y, b.z) - product(a.z, b.y)),
                        rounded(product(a.z, b.x) - product(a.x, b.z)),
                        rounded(product(a.x, b.y) - product(a.y, b.x))};
}

KilnVector kiln_vector_mix(KilnVector a, KilnVector b, int32_t amount) {
    return kiln_vector_add(a, kiln_vector_scale(kiln_vector_subtract(b, a), amount));
}

uint32_t kiln_sqrt(uint32_t value) {
    uint32_t root = 0, bit = 1 << 30;
    while (bit > value)
        bit >>= 2;
    for (; bit; bit >>= 2) {
        const uint32_t trial = root + bit;
        root >>= 1;
        if (value >= trial) {
            value -= trial;
            root += bit;
        }
    }
    return root;
}

uint32_t kiln_fraction(uint64_t part, uint64_t whole, unsigned bits) {
    for (; whole >> 32; whole >>= 8)
        part >>= 8;
    uint32_t left = (uint32_t)part, divisor = (uint32_t)whole, fraction = 0;
    for (; divisor >> 20; divisor >>= 1)
        left >>= 1;
    for (unsigned step; bits; bits -= step) {
        step = KILN_MIN(bits, 12);
        left <<= step;
        fraction = (fraction << step) + left / divisor;
        left %= divisor;
    }
    return fraction;
}

static uint32_t bits_of(KilnVector vector) {
    return kiln_magnitude(vector.x) | kiln_magnitude(vector.y) | kiln_magnitude(vector.z);
}

// Each side is under 15 bits, so that the squares fit a word.
static uint32_t short_length(KilnVector vector) {
    return kiln_sqrt((uint32_t)(vector.x * vector.x) + (uint32_t)(vector.y * vector.y) +
                     (uint32_t)(vector.z * vector.z));
}

// Halves a vector until short_length() can take it, and says how often.
static unsigned shorten(KilnVector *vector) {
    unsigned halvings = 0;
    for (uint32_t bits = bits_of(*vector); bits >= 1 << 15; bits >>= 1, halvings++)
        *vector = (KilnVector){vector->x / 2, vector->y / 2, vector->z / 2};
    return halvings;
}

uint32_t kiln_vector_length(KilnVector vector) {
    const unsigned halvings = shorten(&vector);
    return short_length(vector) << halvings;
}

KilnVector kiln_vector_normalise(KilnVector vector) {
    shorten(&vector);
    uint32_t bits = bits_of(vector);
    if (!bits)
        return vector;
    for (; bits < 1 << 14; bits <<= 1) // for precision
        vector = (KilnVector){vector.x * 2, vector.y * 2, vector.z * 2};
    const int32_t length = (int32_t)short_length(vector);
    return (KilnVector){vector.x * KILN_ONE / length, vector.y * KILN_ONE / length,
                        vector.z * KILN_ONE / length};
}

KilnVector kiln_matrix_turn(const KilnMatrix *matrix, KilnVector direction) {
    int32_t turned[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const int16_t *const row = matrix->at[axis];
        turned[axis] = rounded(product(row[0], direction.x) + product(row[1], direction.y) +
                               product(row[2], direction.z));
    }
    return (KilnVector){turned[0], turned[1], turned[2]};
}

KilnVector kiln_matrix_apply(const KilnMatrix *matrix, KilnVector point) {
    return kiln_vector_add(kiln_matrix_turn(matrix, point), matrix->position);
}

KilnMatrix kiln_matrix_multiply(const KilnMatrix *outer, const KilnMatrix *inner) {
    KilnMatrix both = {.position = kiln_matrix_apply(outer, inner->position)};
    for (size_t i = 0; i < 3; i++)
        kiln_matrix_set_column(&both, i, kiln_matrix_turn(outer, kiln_matrix_column(inner, i)));
    return both;
}

bool kiln_matrix_mirrors(const KilnMatrix *matrix) {
    int64_t determinant = 0;
    for (size_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++)
        determinant += (int64_t)matrix->at[0][i] *
                       (matrix->at[1][j] * matrix->at[2][k] - matrix->at[1][k] * matrix->at[2][j]);
    return determinant < 0;
}
