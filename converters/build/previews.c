// Makes the report's pictures and sounds, from the assets' final bytes. The costliest assets come
// first, and the rest go without once the page is as large as a browser opens quickly.
#include <string.h>

#include "converters/build/build.h"
#include "converters/reduce/image/resize.h"

enum { THUMBNAIL_SIDE = 48, PICTURE_SIDE = 256, ONE_SOUND_BYTES = 1 << 20 };
enum { THUMBNAIL_BYTES = 3 << 20, PICTURE_BYTES = 6 << 20, SOUND_BYTES = 5 << 20 }; // of them all
enum { CLIP_BYTES = 8 << 20 };
enum { MOST_PREVIEWS = 2000, BATCH = 32 };

// The bytes that are left for each use.
typedef struct {
    size_t thumbnails, pictures, sounds, clips;
} Room;

typedef struct {
    const Build *build;
    unsigned asset;
    double share; // of the memory that it takes the most of
    Room room;    // as its batch began
    ReportAsset made;
    Arena arena; // holds what was made
} PreviewTask;

// The asset of that kind that was made with this one, else the first in a scene with it that was
// made from a list of its own, as an instrument list's bank is.
static bool find_partner(const Build *build, unsigned asset, KilnAssetKind kind,
                         unsigned *partner) {
    const Link *link = &build->link;
    const Unit *unit = build->origins.items[asset].unit;
    *partner = unit->first_asset + unit->asset_count - 1;
    bool found = link->assets.items[*partner].shape.kind == kind;
    for (const AssetSet *scene = link->scenes.items;
         scene < link->scenes.items + link->scenes.count && !found; scene++) {
        const SceneSet members = {scene->assets.items, scene->assets.count};
        const bool has_asset = scenes_meet(members, (SceneSet){&asset, 1});
        for (size_t i = 0; has_asset && i < members.count && !found; i++) {
            *partner = members.items[i];
            found = link->assets.items[*partner].shape.kind == kind &&
                    source_type_named(build->origins.items[*partner].unit->recipe->from)->gathers;
        }
    }
    return found;
}

static bool fetch_subject(Job *job, const Build *build, unsigned asset, PreviewSubject *subject) {
    *subject = (PreviewSubject){.asset = &build->link.assets.items[asset]};
    const Unit *unit = build->origins.items[asset].unit;
    const KilnAssetKind played_with = asset_kind(subject->asset->shape.kind)->played_with;
    Numbers needed = {0};
    unsigned partner;
    for (size_t i = 0; i < unit->textures.count; i++)
        LIST_PUSH(job->arena, &needed, texture_asset(unit->textures.items[i]));
    if (played_with && find_partner(build, asset, played_with, &partner))
        LIST_PUSH(job->arena, &needed, partner);
    for (size_t i = 0; i < needed.count; i++) {
        KilnBytes bytes;
        if (!build_fetch(job, build, needed.items[i], &bytes))
            return false;
        LIST_PUSH(job->arena, &subject->needed, bytes);
    }
    return build_fetch(job, build, asset, &subject->bytes);
}

static bool is_within(const Image *image, unsigned side) {
    return KILN_MAX(image->width, image->height) <= side;
}

static KilnBytes png_within(Job *job, PreviewTask *task, Image image, unsigned side) {
    const unsigned shrink = KILN_DIVIDE_UP(KILN_MAX(image.width, image.height), side);
    if (shrink > 1)
        image = image_resize(job->arena, &image, KILN_DIVIDE_UP(image.width, shrink),
                             KILN_DIVIDE_UP(image.height, shrink));
    KilnWriter png = arena_writer(&task->arena);
    image_write_png(job->arena, &image, &png);
    return kiln_written(&png);
}

static bool make_pictures(Job *job, PreviewTask *task, KilnBytes png) {
    const Origin *origin = &task->build->origins.items[task->asset];
    Image image;
    if (!image_decode(job, "", png, &image))
        return false;
    task->made.thumbnail = png_within(job, task, image, THUMBNAIL_SIDE);
    if (!task->room.pictures)
        return true;
    if (!is_within(&image, THUMBNAIL_SIDE))
        task->made.picture = png_within(job, task, image, PICTURE_SIDE);
    const bool has_source = strcmp(origin->unit->recipe->from, "image") == 0 && origin->member;
    if (has_source && member_picture(job, origin->member, &image))
        task->made.before = png_within(job, task, image, PICTURE_SIDE);
    return true;
}

static KilnBytes take_room(Arena *arena, size_t *room, KilnBytes file) {
    if (!*room || !file.size)
        return (KilnBytes){0};
    *room -= KILN_MIN(*room, file.size);
    return (KilnBytes){arena_copy(arena, file.data, file.size), file.size};
}

static PreviewClips take_clips(Arena *arena, size_t *room, const PreviewClips *clips) {
    PreviewClips taken = {0};
    for (size_t i = 0; i < clips->count && *room; i++) {
        PreviewClip clip = clips->items[i];
        clip.name = text_copy(arena, clip.name);
        clip.strip = take_room(arena, room, clip.strip);
        LIST_PUSH(arena, &taken, clip);
    }
    return taken;
}

static bool make_preview(Job *job, void *context) {
    PreviewTask *task = context;
    const Link *link = &task->build->link;
    const Asset *asset = &link->assets.items[task->asset];
    const bool is_seen = asset->shape.width || asset->shape.polygons;
    PreviewSubject subject;
    task->arena.escape = job->arena->escape;
    // Until they have places, a model's textures all lie on one another.
    if (!(is_seen ? task->room.thumbnails : task->room.sounds) ||
        (asset->needs.count && !link->placed) ||
        !fetch_subject(job, task->build, task->asset, &subject))
        return false;
    const AssetPreview preview = asset_kind(asset->shape.kind)->preview(job, &subject);
    const size_t size = KILN_MIN(preview.wav.size, ONE_SOUND_BYTES);
    if (size)
        task->made.sound = (KilnBytes){arena_copy(&task->arena, preview.wav.data, size), size};
    if (task->room.clips)
        task->made.clips = take_clips(&task->arena, &(size_t){SIZE_MAX}, &preview.clips);
    return !preview.png.size || make_pictures(job, task, preview.png);
}

// One that cannot be made is left out: the build itself is none the worse.
static void run_task(void *context, size_t index) {
    Arena arena = {0};
    PreviewTask *task = (PreviewTask *)context + index;
    Job job = job_child(task->build->job, &arena, 1);
    job_run(&job, NULL, make_preview, task);
    arena_free(&arena);
}

static double largest_share(const Link *link, unsigned asset) {
    double share = 0;
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++)
        share = KILN_MAX(share, (double)asset_most_cost(link, asset, memory) /
                                    (double)(link->machine.capacity[memory] + 1));
    return share;
}

static int costliest_first(const void *left, const void *right) {
    const PreviewTask *a = left, *b = right;
    return ORDER(b->share, a->share);
}

void build_previews(Job *job, const Build *build, ReportAsset *assets) {
    Arena *arena = job->arena;
    const Link *link = &build->link;
    LIST(PreviewTask) tasks = {0};
    for (unsigned i = 0; i < link->assets.count; i++)
        if (asset_kind(link->assets.items[i].shape.kind)->preview)
            LIST_PUSH(arena, &tasks,
                      (PreviewTask){.build = build, .asset = i, .share = largest_share(link, i)});
    LIST_SORT(&tasks, costliest_first);
    tasks.count = KILN_MIN(tasks.count, MOST_PREVIEWS);

    Room room = {.thumbnails = THUMBNAIL_BYTES,
                 .pictures = PICTURE_BYTES,
                 .sounds = SOUND_BYTES,
                 .clips = CLIP_BYTES};
    for (size_t first = 0; first < tasks.count; first += BATCH) {
        PreviewTask *batch = &tasks.items[first];
        const size_t count = KILN_MIN(tasks.count - first, BATCH);
        for (size_t i = 0; i < count; i++)
            batch[i].room = room;
        job_parallel(build->job, count, run_task, batch);
        for (PreviewTask *task = batch; task < batch + count; task++) {
            ReportAsset *asset = &assets[task->asset];
            asset->thumbnail = take_room(arena, &room.thumbnails, task->made.thumbnail);
            asset->picture = take_room(arena, &room.pictures, task->made.picture);
            asset->before = take_room(arena, &room.pictures, task->made.before);
            asset->sound = take_room(arena, &room.sounds, task->made.sound);
            asset->clips = take_clips(arena, &room.clips, &task->made.clips);
            arena_free(&task->arena);
        }
    }
}
