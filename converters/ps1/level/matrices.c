// Transforms as the console holds them.
#include "converters/ps1/level/level.h"

static int16_t fixed(double value) {
    return (int16_t)round(value * KILN_ONE);
}

KilnMatrix console_matrix(const Transform *transform) {
    const Vector columns[3] = {transform->x, transform->y, transform->z};
    KilnMatrix matrix = {.position = whole_vector(transform->origin)};
    for (size_t i = 0; i < 3; i++)
        kiln_matrix_set_column(
            &matrix, i,
            (KilnVector){fixed(columns[i].x), fixed(columns[i].y), fixed(columns[i].z)});
    return matrix;
}

void write_with_matrix(KilnWriter *writer, const void *item, size_t size) {
    uint8_t *bytes = kiln_write_space(writer, size);
    memcpy(bytes, item, size);
    kiln_put_le16(bytes + offsetof(KilnMatrix, position) - 2, 0);
}

bool is_exact_placement(const KilnMatrix *matrix) {
    for (size_t i = 0; i < 9; i++)
        if (matrix->at[i / 3][i % 3] && kiln_magnitude(matrix->at[i / 3][i % 3]) != KILN_ONE)
            return false;
    return true;
}

uint8_t placement_flags(const KilnMatrix *matrix) {
    bool turned = false;
    for (size_t i = 0; i < 9; i++)
        turned |= matrix->at[i / 3][i % 3] != (i % 4 ? 0 : KILN_ONE);
    return (turned ? KILN_PLACED_TURNED : 0) |
           (kiln_matrix_mirrors(matrix) ? KILN_PLACED_MIRRORED : 0);
}
