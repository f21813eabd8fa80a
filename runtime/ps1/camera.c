// The camera and the lights, and what of the world is in view.
#include "runtime/ps1/gte.h"
#include "runtime/ps1/mesh.h"

enum {
    WORLD_REACH = 1 << 18, // from the eye along each axis; it keeps a view's position in 32 bits
};

Camera kiln_camera;

// On the CPU, since the GTE takes only 16-bit vectors. It rounds down, so that points a multiple
// of KILN_ONE apart are rounded alike, and meshes placed at them meet without cracks.
bool kiln_to_view(const KilnVector *point, KilnVector *seen) {
    const KilnVector offset = kiln_vector_subtract(*point, kiln_camera.eye);
    if ((((uint32_t)offset.x + WORLD_REACH) | ((uint32_t)offset.y + WORLD_REACH) |
         ((uint32_t)offset.z + WORLD_REACH)) >= 2 * WORLD_REACH)
        return false;
    int32_t along[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const int16_t *const row = kiln_camera.world.view.at[axis];
        along[axis] = (int32_t)(((int64_t)row[0] * offset.x + (int64_t)row[1] * offset.y +
                                 (int64_t)row[2] * offset.z) >>
                                KILN_ONE_BITS);
    }
    *seen = (KilnVector){along[0], along[1], along[2]};
    return true;
}

static void set_row(KilnMatrix *matrix, size_t row, KilnVector vector) {
    matrix->at[row][0] = (int16_t)vector.x;
    matrix->at[row][1] = (int16_t)vector.y;
    matrix->at[row][2] = (int16_t)vector.z;
}

// `reach` is in pixels from the screen's centre.
static void set_side(size_t side, int32_t reach, int32_t stretch) {
    const KilnVector normal = kiln_vector_normalise(
        (KilnVector){kiln_camera.focal_length * stretch, 0, (reach + KILN_CLIP_MARGIN) * KILN_ONE});
    kiln_camera.sides[side].along = normal.x * KILN_ONE / stretch;
    kiln_camera.sides[side].back = normal.z;
}

// An edge of length E that is on the screen, at the depth z, warps by at most
// (r + sqrt(h * h + r * r)) / 8 * (E / z)^2 pixels, where r is from the screen's centre to its
// corner and h is the stretched focal length. A quarter more allows for kiln_edge_warp()'s
// rounding.
static void set_split_ratio(int32_t half_width, int32_t half_height) {
    const int32_t focal_length =
        kiln_times(kiln_camera.focal_length, KILN_MAX(kiln_camera.stretch, KILN_ONE));
    const uint32_t corner = kiln_vector_length((KilnVector){half_width, half_height, 0});
    const uint32_t slant = kiln_vector_length((KilnVector){half_width, half_height, focal_length});
    kiln_camera.split_ratio =
        kiln_sqrt((corner + slant) * (256 * 5 / 4 / 8 / KILN_WARP_PIXELS)) + 1;
}

void kiln_set_camera(const KilnMatrix *camera, int32_t focal_length) {
    const int32_t half_width = kiln_frame.width / 2, half_height = kiln_frame.height / 2;
    // Whatever its size in pixels, the picture fills a 4:3 screen.
    const int32_t stretch = KILN_MIN(KILN_ONE * 3 * half_width / (4 * half_height), INT16_MAX);
    kiln_camera.stretch = stretch;
    kiln_camera.eye = camera->position;
    kiln_camera.focal_length = KILN_CLAMP(focal_length, 16, 960) * kiln_frame.height / 240;
    // The GTE keeps a position in the view to 16 bits.
    kiln_camera.exact_depth =
        (uint32_t)(32000 * kiln_camera.focal_length /
                   (KILN_MAX(half_width, half_height) + 2 * KILN_CLIP_MARGIN));
    set_row(&kiln_camera.world.view, 0, kiln_vector_scale(kiln_matrix_column(camera, 0), stretch));
    set_row(&kiln_camera.world.view, 1, kiln_matrix_column(camera, 1));
    set_row(&kiln_camera.world.view, 2, kiln_matrix_column(camera, 2));
    set_side(0, half_width, stretch);
    set_side(1, half_height, KILN_ONE);
    set_split_ratio(half_width, half_height);

    GTE_SET_CONTROL(GTE_OFX, kiln_frame.width << 15);
    GTE_SET_CONTROL(GTE_OFY, kiln_frame.height << 15);
    GTE_SET_CONTROL(GTE_H, kiln_camera.focal_length);
    GTE_SET_CONTROL(GTE_DQA, 0); // depth cueing could otherwise overflow, and raise the error flag
    GTE_SET_CONTROL(GTE_DQB, 0);
    GTE_SET_CONTROL(GTE_ZSF3, KILN_ONE >> kiln_frame.depth_shift);
}

void kiln_look_at(KilnVector eye, KilnVector target, int32_t focal_length) {
    KilnVector ahead = kiln_vector_subtract(target, eye);
    if (!ahead.x && !ahead.y && !ahead.z)
        ahead.z = 1;
    const bool vertical = !ahead.x && !ahead.z;
    const KilnVector right =
        kiln_vector_normalise((KilnVector){vertical ? 1 : ahead.z, 0, -ahead.x});
    ahead = kiln_vector_normalise(ahead);
    KilnMatrix camera = {.position = eye};
    kiln_matrix_set_column(&camera, 0, right);
    kiln_matrix_set_column(&camera, 1, kiln_vector_cross(ahead, right));
    kiln_matrix_set_column(&camera, 2, ahead);
    kiln_set_camera(&camera, focal_length);
}

void kiln_set_far_distance(int32_t depth) {
    kiln_camera.cut_short = depth > 0 && depth < FARTHEST ? (uint32_t)(FARTHEST - depth) : 0;
}

static int32_t intensity(KilnColour colour, size_t channel) {
    return (int32_t)((colour >> 8 * channel & 0xFF) * KILN_ONE / 255);
}

void kiln_set_lights(const KilnLights *lights) {
    KilnMatrix colours;
    for (size_t i = 0; i < 3; i++) {
        const KilnVector travel = kiln_vector_normalise(lights->lights[i].direction);
        set_row(&kiln_camera.world.lights, i, (KilnVector){-travel.x, -travel.y, -travel.z});
        for (size_t channel = 0; channel < 3; channel++)
            colours.at[channel][i] = (int16_t)intensity(lights->lights[i].colour, channel);
    }
    const KilnVector ambient = {intensity(lights->ambient, 0), intensity(lights->ambient, 1),
                                intensity(lights->ambient, 2)};
    GTE_SET_MATRIX(GTE_LIGHT_COLOURS, &colours);
    GTE_SET_VECTOR(GTE_AMBIENT, ambient);
}

Sight kiln_sight(const KilnVector *centre, uint32_t radius, uint32_t longest_edge) {
    return sight_of_sphere(*centre, radius, longest_edge);
}

void kiln_load_lights(const KilnMatrix *lights) {
    GTE_SET_MATRIX(GTE_LIGHT_DIRECTIONS, lights);
}

bool kiln_project(KilnVector point, KilnProjection *projection) {
    KilnVector seen;
    if (!kiln_to_view(&point, &seen) || seen.z > (int32_t)far_distance())
        return false;
    GTE_SET_VECTOR(GTE_TRANSLATION, seen);
    GTE_SET(GTE_VXY0, 0);
    GTE_SET(GTE_VZ0, 0);
    GTE_RUN(GTE_RTPS);
    if (GTE_FAILED())
        return false;
    const int32_t position = GTE_GET(GTE_SXY2);
    *projection = (KilnProjection){
        .x = (int16_t)position,
        .y = position >> 16,
        .depth = 3 * seen.z >> kiln_frame.depth_shift,
        .scale = kiln_camera.focal_length * KILN_ONE / seen.z,
    };
    return true;
}
