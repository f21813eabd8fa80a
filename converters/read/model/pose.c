// Where a model's nodes and vertices are, at rest or during a clip.
#include "converters/read/model/reader.h"

static Quaternion stored_value(const ModelChannel *channel, size_t number) {
    const size_t width = channel_width(channel);
    const float *at = channel->values + width * number;
    return (Quaternion){at[0], at[1], at[2], width == 4 ? at[3] : 0};
}

static void add_scaled(Quaternion *sum, Quaternion a, double factor) {
    *sum = (Quaternion){sum->x + a.x * factor, sum->y + a.y * factor, sum->z + a.z * factor,
                        sum->w + a.w * factor};
}

// The last key that is not after `seconds`, or else the first.
static size_t key_before(const ModelChannel *channel, double seconds) {
    size_t low = 0, high = channel->key_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (channel->times[middle] <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// As in appendix C of the glTF 2.0 specification. A vector leaves w at 0.
static Quaternion channel_value(const ModelChannel *channel, double seconds) {
    const size_t key = key_before(channel, seconds);
    const bool cubic = channel->interpolation == KEYS_CUBIC;
    const Quaternion before = stored_value(channel, cubic ? 3 * key + 1 : key);
    if (key + 1 == channel->key_count || seconds <= channel->times[key] ||
        channel->interpolation == KEYS_STEP)
        return before;
    const double span = (double)channel->times[key + 1] - channel->times[key];
    const double t = (seconds - channel->times[key]) / span;
    const Quaternion after = stored_value(channel, cubic ? 3 * key + 4 : key + 1);
    if (!cubic && channel->target == CHANNEL_ROTATION)
        return quaternion_slerp(quaternion_unit(before), quaternion_unit(after), t);
    const double share = cubic ? t * t * (3 - 2 * t) : t;
    Quaternion value = {0};
    add_scaled(&value, before, 1 - share);
    add_scaled(&value, after, share);
    if (cubic) {
        add_scaled(&value, stored_value(channel, 3 * key + 2), span * t * (1 - t) * (1 - t));
        add_scaled(&value, stored_value(channel, 3 * key + 3), span * t * t * (t - 1));
    }
    return value;
}

void channel_apply(const ModelChannel *channel, double seconds, Trs *local) {
    const Quaternion value = channel_value(channel, seconds);
    if (channel->target == CHANNEL_ROTATION)
        local->rotation = quaternion_unit(value);
    else if (channel->target == CHANNEL_SCALE)
        local->scale = (Vector){value.x, value.y, value.z};
    else
        local->translation = (Vector){value.x, value.y, value.z};
}

static Transform blend_joints(const SourceModel *model, const ModelNode *node,
                              const ModelInfluences *influences) {
    if (influences->weights[0] <= 0)
        return node->world;
    Transform sum = {0};
    for (int i = 0; i < MODEL_INFLUENCES && influences->weights[i] > 0; i++) {
        const ModelJoint *joint = &model->skins.items[node->skin].items[influences->joints[i]];
        const Transform part = transform_scaled(
            transform_compose(&model->nodes.items[joint->node].world, joint->inverse_bind),
            influences->weights[i]);
        sum = (Transform){vector_add(sum.x, part.x), vector_add(sum.y, part.y),
                          vector_add(sum.z, part.z), vector_add(sum.origin, part.origin)};
    }
    return sum;
}

// A skinned mesh stands where its joints put it, whatever its own node says. If they mirror it, the
// mirror is left in the transform, so that the caller turns the faces round.
ModelPrimitive model_placed_primitive(Arena *arena, const SourceModel *model, const ModelNode *node,
                                      size_t number, Transform *transform) {
    const ModelPrimitive *source = &model->meshes.items[node->mesh].primitives.items[number];
    ModelPrimitive posed = *source;
    *transform = node->world;
    if (node->skin == MODEL_NONE || !source->influences)
        return posed;
    const Transform first = blend_joints(model, node, &source->influences[source->indices[0]]);
    *transform = IDENTITY_TRANSFORM;
    transform->x.x = transform_mirrors(&first) ? -1 : 1;
    posed.positions = ARENA_NEW(arena, ModelVector, source->vertex_count);
    posed.normals = source->normals ? ARENA_NEW(arena, ModelVector, source->vertex_count) : NULL;
    for (uint32_t i = 0; i < source->vertex_count; i++) {
        const Transform moved =
            transform_compose(transform, blend_joints(model, node, &source->influences[i]));
        posed.positions[i] =
            model_vector(transform_point(&moved, vector_from_model(source->positions[i])));
        if (source->normals) {
            const Transform turning = transform_for_normals(&moved);
            posed.normals[i] = model_vector(
                vector_unit(transform_direction(&turning, vector_from_model(source->normals[i]))));
        }
    }
    return posed;
}

BoundingBox model_bounds(Arena *arena, const SourceModel *model) {
    BoundingBox box = EMPTY_BOX;
    for (const ModelNode *node = model->nodes.items; node < model->nodes.items + model->nodes.count;
         node++) {
        for (size_t i = 0;
             node->mesh != MODEL_NONE && i < model->meshes.items[node->mesh].primitives.count;
             i++) {
            Transform transform;
            const ModelPrimitive placed = model_placed_primitive(arena, model, node, i, &transform);
            for (uint32_t j = 0; j < primitive_face_start(&placed, placed.face_count); j++)
                box_add(&box,
                        transform_point(&transform,
                                        vector_from_model(placed.positions[placed.indices[j]])));
        }
    }
    return box;
}
