#include "converters/ps1/actor/samples.h"

#include <string.h>

// Seconds. Files round their times, and a key that is this near to a tick counts as on it.
static const double time_slack = 5e-5;

static int compare_floats(const void *a, const void *b) {
    return ORDER(*(const float *)a, *(const float *)b);
}

uint32_t clip_ticks(Arena *arena, const ModelClip *clip, uint32_t most) {
    const double duration = clip->end - clip->start;
    if (duration <= time_slack)
        return 1;
    Welder times = {0};
    for (size_t i = 0; i < clip->channels.count; i++)
        for (uint32_t key = 0; key < clip->channels.items[i].key_count; key++)
            WELD(arena, &times, &clip->channels.items[i].times[key]);
    const float *distinct = times.records;
    sort_items(times.records, times.count, sizeof *distinct, compare_floats);
    uint32_t ticks = 1;
    for (uint32_t fitting = 0; fitting < times.count && ticks < most;) {
        const double at = (distinct[times.count - 1 - fitting] - clip->start) / duration * ticks;
        const bool fits = fabs(at - round(at)) * duration / ticks <= time_slack;
        fitting = fits ? fitting + 1 : 0;
        ticks += !fits;
    }
    welder_release(arena, &times);
    return ticks;
}

// A node on the way from a joint's parent to the joint.
typedef struct {
    const ModelNode *node;
    ModelChannel channels[3]; // by their targets; one with no keys is missing
    bool moves;
} PathNode;

typedef struct {
    Arena *arena;
    const ClipFile *file;
    const ModelClip *clip;
    ClipSamples samples;
    LIST(PathNode) path; // from the joint upward
} Sampler;

static float tick_time(const Sampler *sampler, double tick) {
    const ModelClip *clip = sampler->clip;
    return (float)(clip->start + (clip->end - clip->start) * tick / sampler->samples.ticks);
}

static double sample_time(const Sampler *sampler, size_t sample) {
    const size_t tick = sample / sampler->samples.per_tick;
    const size_t quarter = sample % sampler->samples.per_tick;
    const float time = tick_time(sampler, (double)tick + (double)quarter / TICK_QUARTERS);
    return quarter == TICK_QUARTERS ? nextafterf(time, -INFINITY) : time;
}

// A step must fall exactly on a tick, or the samples on both sides of it would be the same.
static const float *times_on_ticks(const Sampler *sampler, const ModelChannel *channel) {
    const ModelClip *clip = sampler->clip;
    const double rate = sampler->samples.ticks / fmax(clip->end - clip->start, time_slack);
    float *times = ARENA_NEW(sampler->arena, float, channel->key_count);
    for (uint32_t i = 0; i < channel->key_count; i++)
        times[i] = tick_time(sampler, round((channel->times[i] - clip->start) * rate));
    return times;
}

static bool is_constant(const ModelChannel *channel) {
    const size_t width = channel_width(channel);
    for (size_t i = width; i < channel->key_count * width; i++)
        if (channel->values[i] != channel->values[i - width])
            return false;
    return channel->interpolation != KEYS_CUBIC;
}

static void find_path(Sampler *sampler, uint32_t node, uint32_t above) {
    const ModelNode *nodes = sampler->file->model->nodes.items;
    sampler->path.count = 0;
    for (; node != above; node = nodes[node].parent) {
        PathNode step = {.node = &nodes[node]};
        for (size_t i = 0; sampler->clip && i < sampler->clip->channels.count; i++) {
            ModelChannel channel = sampler->clip->channels.items[i];
            if (channel.node != node)
                continue;
            channel.key_count = is_constant(&channel) ? 1 : channel.key_count;
            if (channel.interpolation == KEYS_STEP)
                channel.times = times_on_ticks(sampler, &channel);
            step.channels[channel.target] = channel;
            step.moves = true;
        }
        LIST_PUSH(sampler->arena, &sampler->path, step);
    }
}

static Transform along_path(const Sampler *sampler, Transform inner, size_t sample) {
    for (const PathNode *step = sampler->path.items;
         step < sampler->path.items + sampler->path.count; step++) {
        Trs posed = step->node->rest;
        for (size_t i = 0; i < KILN_COUNT(step->channels); i++)
            if (step->channels[i].key_count)
                channel_apply(&step->channels[i], sample_time(sampler, sample), &posed);
        const Transform local = step->moves ? transform_from_trs(&posed) : step->node->local;
        inner = transform_compose(&local, inner);
    }
    return inner;
}

static ExactValue exact_value(Vector vector, double unit) {
    return (ExactValue){
        {(float)(vector.x * unit), (float)(vector.y * unit), (float)(vector.z * unit)}};
}

// What has been scaled to nothing has no rotation of its own, and keeps the one before.
static void set_values(const Transform *local, Quaternion *before, JointSample *sample) {
    const Trs parts = trs_from_transform(local);
    const double sign = quaternion_dot(parts.rotation, *before) < 0 ? -1 : 1;
    const int flat_axes =
        (fabs(parts.scale.x) < 1e-6) + (fabs(parts.scale.y) < 1e-6) + (fabs(parts.scale.z) < 1e-6);
    if (flat_axes < 2)
        *before = (Quaternion){sign * parts.rotation.x, sign * parts.rotation.y,
                               sign * parts.rotation.z, sign * parts.rotation.w};
    sample->values[KILN_ROTATION] = exact_rotation(*before);
    sample->values[KILN_TRANSLATION] = exact_value(parts.translation, 1);
    sample->values[KILN_SCALE] = exact_value(parts.scale, KILN_ONE);
}

static Vector stored_vector(KilnJointValue value, double unit) {
    return (Vector){value.parts[0] / unit, value.parts[1] / unit, value.parts[2] / unit};
}

static Transform rest_transform(const KilnJoint *joint) {
    const int16_t *turn = joint->rest[KILN_ROTATION].parts;
    return transform_from_trs(
        &(Trs){.translation = stored_vector(joint->rest[KILN_TRANSLATION], 1),
               .rotation = quaternion_unit((Quaternion){turn[0], turn[1], turn[2], turn[3]}),
               .scale = stored_vector(joint->rest[KILN_SCALE], KILN_ONE)});
}

static void sample_joint(Sampler *sampler, const RigJoint *joint, size_t number,
                         const KilnJoint *rest) {
    const ClipFile *file = sampler->file;
    const bool present = file->nodes[number] != MODEL_NONE, root = joint->parent == MODEL_NONE;
    if (present)
        find_path(sampler, file->nodes[number], root ? MODEL_NONE : file->nodes[joint->parent]);
    const Transform *outer = root ? &file->to_actor : &file->from_node[joint->parent];
    JointSample *samples = sampler->samples.joints + number * sampler->samples.count;
    Quaternion before = {.w = 1};
    for (size_t i = 0; i < sampler->samples.count; i++) {
        Transform transform =
            present ? transform_compose(outer, along_path(sampler, file->to_node[number], i))
                    : rest_transform(&rest[number]);
        set_values(&transform, &before, &samples[i]);
        if (!root) {
            const Transform parent =
                sample_world(&joint_samples(&sampler->samples, joint->parent)[i]);
            transform = transform_compose(&parent, transform);
        }
        const ModelVector world[4] = {model_vector(transform.x), model_vector(transform.y),
                                      model_vector(transform.z), model_vector(transform.origin)};
        memcpy(samples[i].world, world, sizeof world);
    }
}

ClipSamples clip_sample(Arena *arena, const Rig *rig, const ClipFile *file, const ModelClip *clip,
                        uint32_t ticks, const KilnJoint *rest) {
    bool steps = false;
    for (size_t i = 0; clip && i < clip->channels.count; i++)
        steps |= clip->channels.items[i].interpolation == KEYS_STEP &&
                 !is_constant(&clip->channels.items[i]);
    ClipSamples samples = {.ticks = ticks, .per_tick = TICK_QUARTERS + steps};
    samples.count = (size_t)ticks * samples.per_tick + 1;
    samples.joints =
        arena_resize(arena, NULL, samples.count * rig->joints.count, sizeof(JointSample));
    Sampler sampler = {.arena = arena, .file = file, .clip = clip, .samples = samples};
    for (size_t i = 0; i < rig->joints.count; i++)
        sample_joint(&sampler, &rig->joints.items[i], i, rest);
    arena_release(arena, sampler.path.items);
    return samples;
}
