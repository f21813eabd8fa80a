// From a pose, or a matrix, to the two matrices that the GTE draws with.
#include "runtime/ps1/gte.h"
#include "runtime/ps1/mesh.h"

enum { UNSCALED_TOLERANCE = KILN_ONE / 64 };

typedef union {
    int16_t at[3];
    uint32_t words[2];
} ShortVector;

static void set_rotation(const KilnMatrix *matrix) {
    GTE_SET_MATRIX(GTE_ROTATION, matrix);
}

// Sets a column to the GTE's rotation times a vector.
static void set_column(KilnMatrix *matrix, size_t column, uint32_t xy, uint32_t z) {
    GTE_SET(GTE_VXY0, xy);
    GTE_SET(GTE_VZ0, z);
    GTE_RUN(GTE_ROTATE);
    matrix->at[0][column] = (int16_t)GTE_GET(GTE_IR1);
    matrix->at[1][column] = (int16_t)GTE_GET(GTE_IR2);
    matrix->at[2][column] = (int16_t)GTE_GET(GTE_IR3);
}

void kiln_turn_matrix(KilnMatrix *turned, const KilnMatrix *outer, const KilnMatrix *inner) {
    set_rotation(outer);
    for (size_t i = 0; i < 3; i++)
        set_column(turned, i, pair(inner->at[0][i], inner->at[1][i]), (uint32_t)inner->at[2][i]);
}

// Makes both matrices take vectors that are first turned from the axis `from` towards `to`.
static void turn(Placing *placing, size_t from, size_t to, int32_t angle) {
    const int16_t sine = (int16_t)kiln_sin(angle), cosine = (int16_t)kiln_cos(angle);
    ShortVector first = {.words = {0}}, second = first;
    first.at[from] = cosine;
    first.at[to] = sine;
    second.at[from] = (int16_t)-sine;
    second.at[to] = cosine;
    KilnMatrix *const matrices[2] = {&placing->view, &placing->lights};
    for (size_t i = 0; i < 2; i++) {
        set_rotation(matrices[i]);
        set_column(matrices[i], from, first.words[0], first.words[1]);
        set_column(matrices[i], to, second.words[0], second.words[1]);
    }
}

static void scale_columns(KilnMatrix *matrix, KilnVector scale) {
    set_rotation(matrix);
    set_column(matrix, 0, pair(scale.x, 0), 0);
    set_column(matrix, 1, pair(0, scale.y), 0);
    set_column(matrix, 2, 0, (uint32_t)scale.z);
}

static int32_t limited(int32_t scale) {
    return KILN_CLAMP(scale, -INT16_MAX, INT16_MAX);
}

static int32_t unit(int32_t scale) {
    return scale < 0 ? -KILN_ONE : KILN_ONE;
}

// Most poses turn about one axis or none, so each is applied only if it is used.
static void apply_pose(Placing *placing, const KilnPose *pose) {
    const KilnVector scale = pose->scale;
    if (pose->rotation.y)
        turn(placing, 2, 0, pose->rotation.y);
    if (pose->rotation.x)
        turn(placing, 1, 2, pose->rotation.x);
    if (pose->rotation.z)
        turn(placing, 0, 1, pose->rotation.z);
    if (scale.x | scale.y | scale.z)
        scale_columns(&placing->view,
                      (KilnVector){limited(scale.x), limited(scale.y), limited(scale.z)});
    if ((scale.x | scale.y | scale.z) < 0) // scaling must not dim a model
        scale_columns(&placing->lights, (KilnVector){unit(scale.x), unit(scale.y), unit(scale.z)});
}

KilnMatrix kiln_pose_matrix(const KilnPose *pose) {
    Placing placing = {.view = {.at = {{KILN_ONE, 0, 0}, {0, KILN_ONE, 0}, {0, 0, KILN_ONE}},
                                .position = pose->position}};
    apply_pose(&placing, pose);
    return placing.view;
}

// Its scale has been set.
static bool start_drawing(Drawing *drawing, const KilnVector *position, uint32_t radius,
                          uint32_t longest_edge) {
    KilnVector centre;
    if (!kiln_to_view(position, &centre))
        return false;
    drawing->sight =
        kiln_sight(&centre, scaled_length(drawing, radius), scaled_length(drawing, longest_edge));
    if (drawing->sight == SIGHT_NONE)
        return false;
    drawing->placing = kiln_camera.world;
    drawing->placing.view.position = centre;
    drawing->joints = NULL;
    drawing->flags = 0;
    drawing->offset_xy = 0;
    drawing->offset_z = 0;
    return true;
}

bool kiln_place(Drawing *drawing, const KilnPose *pose, uint32_t radius, uint32_t longest_edge) {
    const KilnVector scale = pose->scale;
    const uint32_t across = KILN_MAX(kiln_magnitude(scale.x), kiln_magnitude(scale.z));
    const uint32_t largest = KILN_MAX(across, kiln_magnitude(scale.y));
    drawing->scale = largest ? KILN_MIN(largest, INT16_MAX) : KILN_ONE;
    if (!start_drawing(drawing, &pose->position, radius, longest_edge))
        return false;
    drawing->mirrored = (scale.x ^ scale.y ^ scale.z) < 0;
    drawing->depth_bias = KILN_CLAMP(pose->depth_bias, -BIAS_LIMIT, BIAS_LIMIT);
    apply_pose(&drawing->placing, pose);
    return true;
}

// The square of the most that a matrix can lengthen a vector: Gershgorin's bound, which is exact
// unless it shears.
static uint32_t most_stretch(const KilnMatrix *matrix, bool *scaled) {
    uint32_t sums[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = i; j < 3; j++) {
            const uint32_t dot = kiln_magnitude((matrix->at[0][i] * matrix->at[0][j] >> 4) +
                                                (matrix->at[1][i] * matrix->at[1][j] >> 4) +
                                                (matrix->at[2][i] * matrix->at[2][j] >> 4));
            sums[i] += dot;
            sums[j] += i == j ? 0 : dot;
        }
        *scaled |= kiln_magnitude((int32_t)(sums[i] >> 8) - KILN_ONE) > UNSCALED_TOLERANCE;
    }
    return KILN_MAX(KILN_MAX(sums[0], sums[1]), sums[2]);
}

bool kiln_place_matrix(Drawing *drawing, const KilnMatrix *matrix, uint32_t radius,
                       uint32_t longest_edge) {
    bool scaled = false;
    const uint32_t squared = most_stretch(matrix, &scaled);
    drawing->scale = scaled ? 4 * kiln_sqrt(squared) + 4 : KILN_ONE + UNSCALED_TOLERANCE;
    drawing->scale = KILN_MIN(drawing->scale, UINT16_MAX);
    if (!start_drawing(drawing, &matrix->position, radius, longest_edge))
        return false;
    drawing->mirrored = kiln_matrix_mirrors(matrix);
    drawing->depth_bias = 0;
    KilnMatrix rotation = *matrix;
    for (size_t i = 0; i < 3 && scaled; i++)
        kiln_matrix_set_column(&rotation, i, kiln_vector_normalise(kiln_matrix_column(matrix, i)));
    kiln_turn_matrix(&drawing->placing.view, &drawing->placing.view, matrix);
    kiln_turn_matrix(&drawing->placing.lights, &drawing->placing.lights, &rotation);
    return true;
}
