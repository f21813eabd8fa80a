// TMDs: laid out once as a mesh, and then drawn.
#include "runtime/ps1/mesh.h"

KilnStatus kiln_model_prepare(KilnModel *model, KilnBytes file, int object, KilnMemory *memory) {
    *model = (KilnModel){0};
    KilnMemory left = *memory;
    uint8_t *const start = kiln_take(&left, 0);
    KilnWriter writer = {.data = start, .capacity = (size_t)(left.end - left.next)};
    KilnMeshBuilder builder = {.writer = &writer};
    const KilnStatus status =
        object < KILN_ALL_OBJECTS ? KILN_NOT_FOUND : kiln_mesh_from_tmd(&builder, file, object);
    if (status == KILN_NO_ROOM)
        return kiln_no_ram(builder.size, writer.capacity);
    if (status != KILN_OK)
        return status;
    kiln_take(memory, writer.size);
    *model = (KilnModel){.batches = start,
                         .end = start + writer.size - KILN_MESH_PADDING,
                         .radius = builder.radius,
                         .longest_edge = builder.longest_edge};
    for (size_t axis = 0; axis < 3; axis++) {
        model->low[axis] = builder.low[axis];
        model->high[axis] = builder.high[axis];
    }
    return KILN_OK;
}

// The sphere round a long or flat model, or one far from its origin, can hold the eye while the
// model itself is behind it.
static bool is_behind(const KilnModel *model, const KilnMatrix *view) {
    int32_t farthest = view->position.z;
    for (size_t axis = 0; axis < 3; axis++) {
        const int32_t slope = view->at[2][axis];
        farthest += slope * (slope < 0 ? model->low[axis] : model->high[axis]) >> KILN_ONE_BITS;
    }
    return farthest < 0;
}

static void draw(const KilnModel *model, Drawing *drawing) {
    drawing->flags = model->cut_out ? KILN_RUN_CUT_OUT : 0;
    if (drawing->sight == SIGHT_WHOLE || !is_behind(model, &drawing->placing.view))
        kiln_draw_batches(drawing, model->batches, model->end);
}

void kiln_model_draw(const KilnModel *model, const KilnPose *pose) {
    Drawing drawing;
    if (kiln_place(&drawing, pose, model->radius, model->longest_edge))
        draw(model, &drawing);
}

void kiln_model_draw_matrix(const KilnModel *model, const KilnMatrix *matrix, int32_t depth_bias) {
    Drawing drawing;
    if (!kiln_place_matrix(&drawing, matrix, model->radius, model->longest_edge))
        return;
    drawing.depth_bias = KILN_CLAMP(depth_bias, -BIAS_LIMIT, BIAS_LIMIT);
    draw(model, &drawing);
}
