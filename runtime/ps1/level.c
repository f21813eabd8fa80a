// Draws a level where it lies.
#include "runtime/ps1/mesh.h"

KilnStatus kiln_scene_level(const KilnScene *scene, const char *name, KilnLevel *level) {
    KilnBytes file = {0};
    const KilnStatus found = kiln_scene_file(scene, name, &file);
    const KilnStatus opened = kiln_level_open(level, file);
    return found == KILN_OK ? opened : found;
}

static bool is_set(const uint8_t *bits, uint32_t index) {
    return bits[index / 8] >> index % 8 & 1;
}

// It may also count a few clusters either side.
static bool any_is_set(const uint8_t *bits, uint32_t first, uint32_t count) {
    if (count == 1)
        return is_set(bits, first);
    for (uint32_t byte = first / 8; byte * 8 < first + count; byte++)
        if (bits[byte])
            return true;
    return false;
}

// Of the many copies in a level most are hidden, behind the eye, too far or off to the side, and 32
// bits at a sixteenth of the precision are enough to show it. Gives the first that may not be.
static __attribute__((noinline)) const KilnPlacement *next_candidate(const KilnLevel *level,
                                                                     const uint8_t *visible,
                                                                     const KilnPlacement *placement,
                                                                     const KilnPlacement *end) {
    enum { COARSE = 4, SLACK = 12, REACH = 1 << 13 };
    const KilnVector eye = kiln_camera.eye;
    const KilnMatrix *const view = &kiln_camera.world.view;
    const KilnVector right = {view->at[0][0], view->at[0][1], view->at[0][2]};
    const KilnVector ahead = {view->at[2][0], view->at[2][1], view->at[2][2]};
    const int32_t far = (int32_t)(far_distance() >> COARSE);
    // A door may have been moved to where the table does not expect it.
    for (; placement != end && !placement->door; placement++) {
        const uint32_t clusters = placement->flags & KILN_PLACED_CLUSTERS
                                      ? level->meshes[placement->mesh].batch_count
                                      : 1;
        if (!any_is_set(visible, placement->first_cluster, clusters))
            continue;
        const KilnVector offset = kiln_vector_subtract(placement->centre, eye);
        const int32_t x = offset.x >> COARSE, y = offset.y >> COARSE, z = offset.z >> COARSE;
        if (((uint32_t)(x + REACH) | (uint32_t)(y + REACH) | (uint32_t)(z + REACH)) >= 2 * REACH)
            break;
        const int32_t radius = (placement->radius >> COARSE) + SLACK;
        const int32_t depth = (ahead.x * x + ahead.y * y + ahead.z * z) >> KILN_ONE_BITS;
        if (depth + radius < 0 || depth - radius > far)
            continue;
        const uint32_t across =
            kiln_magnitude((right.x * x + right.y * y + right.z * z) >> KILN_ONE_BITS);
        if ((int32_t)across * kiln_camera.sides[0].along - depth * kiln_camera.sides[0].back <=
            radius * KILN_ONE)
            break;
    }
    return placement;
}

static __attribute__((noinline)) bool place(const KilnLevel *level, const KilnPlacement *placement,
                                            Drawing *drawing) {
    KilnVector centre = placement->centre, origin = placement->matrix.position, seen;
    if (placement->door) {
        const struct KilnDoor *const door = &level->doors[placement->door];
        const KilnVector moved = {door->x, door->y, door->z};
        if (door->gone)
            return false;
        centre = kiln_vector_add(centre, moved);
        origin = kiln_vector_add(origin, moved);
    }
    if (!kiln_to_view(&centre, &seen))
        return false;
    drawing->scale = placement->scale;
    drawing->sight =
        kiln_sight(&seen, placement->radius,
                   scaled_length(drawing, level->meshes[placement->mesh].longest_edge));
    if (drawing->sight == SIGHT_NONE)
        return false;

    KilnMatrix *const view = &drawing->placing.view;
    if (placement->flags & KILN_PLACED_TURNED)
        kiln_turn_matrix(view, &kiln_camera.world.view, &placement->matrix);
    else
        *view = kiln_camera.world.view;
    if (!kiln_to_view(&origin, &view->position))
        return false;
    drawing->mirrored = placement->flags & KILN_PLACED_MIRRORED;
    drawing->offset_xy = pair(placement->offset[0], placement->offset[1]);
    drawing->offset_z = placement->offset[2];
    kiln_load_view(view);
    return true;
}

void kiln_level_draw(const KilnLevel *level) {
    uint8_t visible[KILN_LEVEL_CLUSTERS / 8];
    kiln_level_visible(level, kiln_camera.eye, visible);
    Drawing drawing = {.joints = NULL};
    const KilnPlacement *placement = level->placements;
    const KilnPlacement *const end = placement + kiln_level_count(level, KILN_LEVEL_PLACEMENTS);
    for (; (placement = next_candidate(level, visible, placement, end)) != end; placement++) {
        if (!place(level, placement, &drawing))
            continue;
        const KilnLevelMesh *const mesh = &level->meshes[placement->mesh];
        const bool by_batch = placement->flags & KILN_PLACED_CLUSTERS && !placement->door;
        const uint32_t first = placement->first_cluster, count = mesh->batch_count;
        const KilnBatch *batch = (const KilnBatch *)(level->batches + mesh->offset);
        const uint32_t *colours = placement->flags & KILN_PLACED_COLOURS
                                      ? level->colours + placement->first_colour
                                      : NULL;
        for (uint32_t i = 0; i < count; i++, batch = kiln_batch_next(batch)) {
            if (!by_batch || is_set(visible, first + i))
                kiln_draw_batch(&drawing, batch, colours);
            if (colours)
                colours += batch->colour_count;
        }
    }
    kiln_draw_cut_polygons();
}
