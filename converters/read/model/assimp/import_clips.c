// Assimp's animations, whose keys are all linear.
#include <string.h>

#include "converters/read/model/assimp/import.h"

typedef struct {
    Arena *arena;
    ModelClip clip;
    double ticks_per_second;
    uint32_t node;
} ClipReader;

// Gives room for the values, and in `times` for the times.
static float *add_channel(ClipReader *reader, ChannelTarget target, unsigned count, float **times) {
    ModelChannel channel = {
        .node = reader->node, .target = target, .interpolation = KEYS_LINEAR, .key_count = count};
    float *values = ARENA_NEW(reader->arena, float, channel_value_count(&channel));
    *times = ARENA_NEW(reader->arena, float, count);
    channel.times = *times;
    channel.values = values;
    if (count)
        LIST_PUSH(reader->arena, &reader->clip.channels, channel);
    return values;
}

static void add_vectors(ClipReader *reader, ChannelTarget target, const struct aiVectorKey *keys,
                        unsigned count) {
    float *times, *values = add_channel(reader, target, count, &times);
    for (size_t i = 0; i < count; i++) {
        const struct aiVector3D value = keys[i].mValue;
        times[i] = (float)(keys[i].mTime / reader->ticks_per_second);
        memcpy(values + 3 * i, (float[]){value.x, value.y, value.z}, 3 * sizeof(float));
    }
}

static void add_rotations(ClipReader *reader, const struct aiQuatKey *keys, unsigned count) {
    float *times, *values = add_channel(reader, CHANNEL_ROTATION, count, &times);
    for (size_t i = 0; i < count; i++) {
        const struct aiQuaternion value = keys[i].mValue;
        times[i] = (float)(keys[i].mTime / reader->ticks_per_second);
        memcpy(values + 4 * i, (float[]){value.x, value.y, value.z, value.w}, 4 * sizeof(float));
    }
}

void import_clips(Import *import) {
    const double usual_rate = 25; // Assimp's, for a file that does not say
    for (unsigned i = 0; i < import->scene->mNumAnimations; i++) {
        const struct aiAnimation *animation = import->scene->mAnimations[i];
        // Blender calls an FBX take "Armature|Walk".
        const char *name = animation->mName.data, *bar = import->fbx ? strrchr(name, '|') : NULL;
        ClipReader reader = {
            .arena = import->arena,
            .clip = {.name = bar ? bar + 1 : name, .morphs = animation->mNumMorphMeshChannels > 0},
            .ticks_per_second =
                animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : usual_rate};
        for (unsigned j = 0; j < animation->mNumChannels; j++) {
            const struct aiNodeAnim *keys = animation->mChannels[j];
            const size_t *node = map_find(&import->node_numbers, text_bytes(keys->mNodeName.data));
            if (!node)
                continue;
            reader.node = (uint32_t)*node;
            add_vectors(&reader, CHANNEL_TRANSLATION, keys->mPositionKeys, keys->mNumPositionKeys);
            add_rotations(&reader, keys->mRotationKeys, keys->mNumRotationKeys);
            add_vectors(&reader, CHANNEL_SCALE, keys->mScalingKeys, keys->mNumScalingKeys);
        }
        model_add_clip(import->arena, &import->model, reader.clip);
    }
}
