// Actors as the linker sees them.
#include "converters/common/linking/kind.h"
#include "converters/ps1/actor/actor.h"
#include "converters/ps1/model/preview.h"

static bool measure(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    KilnActor actor;
    if (kiln_actor_open(aligned_bytes(arena, bytes), &actor) != KILN_OK)
        return false;
    const MeshTotals totals = actor_totals(&actor, 0);
    shape->polygons = (uint32_t)totals.polygons;
    shape->packet_bytes = (uint32_t)totals.packet_bytes;
    shape->draw_microseconds = (uint32_t)(1000 * actor_milliseconds(&actor, 0));
    return true;
}

static void list_names(Arena *arena, KilnBytes bytes, InnerNames *names) {
    KilnActor actor;
    if (kiln_actor_open(aligned_bytes(arena, bytes), &actor) != KILN_OK)
        return;
    for (size_t i = 0; i < actor.header->clip_count; i++)
        LIST_PUSH(arena, names, (InnerName){"clip", kiln_actor_name(&actor, actor.clips[i].name)});
    for (size_t i = 0; i < actor.header->joint_count; i++)
        LIST_PUSH(arena, names,
                  (InnerName){"joint", kiln_actor_name(&actor, actor.joints[i].name)});
    for (size_t i = 0; i < actor.header->part_count; i++)
        LIST_PUSH(arena, names, (InnerName){"part", kiln_actor_name(&actor, actor.part_names[i])});
}

// With no clip, the pose at rest.
static KilnBytes draw_frames(Arena *arena, const PreviewSubject *subject, const KilnActor *actor,
                             const KilnClip *clip, unsigned frames, unsigned side) {
    KilnTmd *poses = ARENA_NEW(arena, KilnTmd, frames);
    for (unsigned i = 0; i < frames; i++)
        poses[i] =
            actor_pose_tmd(arena, actor, 0, clip, clip ? clip->duration / frames * i : 0, NULL);
    Image strip =
        models_preview(arena, poses, frames, subject->needed.items, subject->needed.count, side);
    KilnWriter png = arena_writer(arena);
    image_write_png(arena, &strip, &png);
    image_release(arena, &strip);
    for (unsigned i = 0; i < frames; i++)
        arena_release(arena, poses[i].bytes.data);
    return kiln_written(&png);
}

// An actor with many clips or polygons gets fewer frames of each, to keep the page quick to make.
static AssetPreview preview(Job *job, const PreviewSubject *subject) {
    enum { SIDE = 256, CLIP_SIDE = 80, FRAMES_A_SECOND = 12, FEWEST_FRAMES = 4, MOST_FRAMES = 24 };
    const double polygons_drawn = 2e6;
    KilnActor actor;
    if (!actor_open(job, subject->asset->name, subject->bytes, &actor))
        return (AssetPreview){0};
    AssetPreview shown = {.png = draw_frames(job->arena, subject, &actor, NULL, 1, SIDE)};
    const size_t count = actor.header->clip_count;
    const double afforded = polygons_drawn / (double)(count * actor_totals(&actor, 0).polygons + 1);
    for (const KilnClip *clip = actor.clips; clip < actor.clips + count; clip++) {
        const double wanted = ceil(clip_seconds(clip) * FRAMES_A_SECOND);
        PreviewClip moving = {
            .name = kiln_actor_name(&actor, clip->name),
            .seconds = clip_seconds(clip),
            .frames = (unsigned)fmin(wanted, KILN_CLAMP(afforded, FEWEST_FRAMES, MOST_FRAMES))};
        moving.strip = draw_frames(job->arena, subject, &actor, clip, moving.frames, CLIP_SIDE);
        LIST_PUSH(job->arena, &shown.clips, moving);
    }
    return shown;
}

const AssetKind actor_kind = {
    .name = "actor", .measure = measure, .list_names = list_names, .preview = preview};
