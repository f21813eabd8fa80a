// A glTF file's skins and animations.
#include <string.h>

#include "converters/read/model/gltf.h"

bool gltf_skin(Gltf *gltf, const cJSON *index, uint32_t *number) {
    enum { MATRIX = 16 };
    Arena *arena = gltf->job->arena;
    GltfRow *row;
    if (!gltf_need_row(gltf, &gltf->skins, index, "a skin", &row))
        return false;
    *number = row->number;
    if (*number != MODEL_NONE)
        return true;
    const GltfTable joints = gltf_table(arena, json_member(row->json, "joints"));
    const cJSON *binds = json_member(row->json, "inverseBindMatrices");
    float *matrices = NULL;
    if (binds && !gltf_floats(gltf, binds, NULL, joints.count, MATRIX, &matrices))
        return false;
    ModelSkin skin = {0};
    for (size_t i = 0; i < joints.count; i++) {
        GltfRow *node;
        if (!gltf_need_row(gltf, &gltf->nodes, joints.items[i].json, "a joint", &node))
            return false;
        ModelJoint joint = {.node = node->number, .inverse_bind = IDENTITY_TRANSFORM};
        if (matrices) {
            const float *m = matrices + MATRIX * i;
            joint.inverse_bind = (Transform){
                {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
        }
        LIST_PUSH(arena, &skin, joint);
    }
    row->number = (uint32_t)gltf->model->skins.count;
    *number = row->number;
    LIST_PUSH(arena, &gltf->model->skins, skin);
    return true;
}

static size_t position_in(const char *word, const char *const words[3]) {
    size_t position = 0;
    while (position < 3 && strcmp(word, words[position]) != 0)
        position++;
    return position;
}

static bool read_channel(Gltf *gltf, const cJSON *json, const GltfTable *samplers,
                         ModelClip *clip) {
    static const char *const targets[3] = {[CHANNEL_TRANSLATION] = "translation",
                                           [CHANNEL_ROTATION] = "rotation",
                                           [CHANNEL_SCALE] = "scale"};
    static const char *const kinds[3] = {
        [KEYS_STEP] = "STEP", [KEYS_LINEAR] = "LINEAR", [KEYS_CUBIC] = "CUBICSPLINE"};
    const cJSON *target = json_member(json, "target");
    const GltfRow *node = gltf_row(&gltf->nodes, json_member(target, "node"));
    const char *path = gltf_text(target, "path", "");
    clip->morphs |= !strcmp(path, "weights");
    if (!node || node->number == MODEL_NONE || position_in(path, targets) == 3)
        return true;
    GltfRow *sampler;
    GltfAccessor input;
    if (!gltf_need_row(gltf, samplers, json_member(json, "sampler"), "a sampler", &sampler) ||
        !gltf_accessor(gltf, json_member(sampler->json, "input"), &input))
        return false;
    const char *interpolation = gltf_text(sampler->json, "interpolation", "LINEAR");
    const size_t kind = position_in(interpolation, kinds);
    if (kind == 3)
        return job_fail(
            gltf->job, gltf->model->path,
            "has the interpolation \"%.40s\", where glTF has STEP, LINEAR or CUBICSPLINE",
            interpolation);
    ModelChannel channel = {.node = node->number,
                            .target = (ChannelTarget)position_in(path, targets),
                            .interpolation = (KeyInterpolation)kind,
                            .key_count = input.count};
    const size_t width = channel_width(&channel);
    float *times, *values;
    if (!gltf_floats(gltf, json_member(sampler->json, "input"), NULL, input.count, 1, &times) ||
        !gltf_floats(gltf, json_member(sampler->json, "output"), NULL,
                     channel_value_count(&channel) / width, width, &values))
        return false;
    channel.times = times;
    channel.values = values;
    if (channel.key_count)
        LIST_PUSH(gltf->job->arena, &clip->channels, channel);
    return true;
}

bool gltf_clips(Gltf *gltf) {
    Arena *arena = gltf->job->arena;
    const GltfTable animations = gltf_table(arena, json_member(gltf->root, "animations"));
    for (size_t i = 0; i < animations.count; i++) {
        const cJSON *json = animations.items[i].json, *channel;
        const GltfTable samplers = gltf_table(arena, json_member(json, "samplers"));
        ModelClip clip = {.name = gltf_text(json, "name", "")};
        cJSON_ArrayForEach(channel, json_member(json, "channels")) {
            if (!read_channel(gltf, channel, &samplers, &clip))
                return false;
        }
        model_add_clip(arena, gltf->model, clip);
        arena_release(arena, samplers.items);
    }
    return true;
}
