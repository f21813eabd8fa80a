// Makes the pictures and sounds of report.html, from the assets' final bytes.
#include "converters/link/report.h"

#include <string.h>

#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"
#include "converters/reduce/image/resize.h"

// These keep the page of a whole game small enough to open.
enum { BEFORE_SIDE = 256, SOUND_BYTES = 3 << 20 };

typedef struct {
    const Build *build;
    unsigned asset;
    ReportCard *card;
    Arena arena; // holds the card's files
} Drawing;

static KilnBytes png_of(Arena *arena, const Image *image) {
    KilnWriter png = arena_writer(arena);
    image_write_png(arena, image, &png);
    return kiln_written(&png);
}

static KilnBytes picture_before(Job *job, const Origin *origin) {
    Image image;
    if (strcmp(origin->unit->recipe->from, "image") != 0 || !origin->member ||
        !member_picture(job, origin->member, &image))
        return (KilnBytes){0};
    const unsigned shrink = KILN_DIVIDE_UP(KILN_MAX(image.width, image.height), BEFORE_SIDE);
    if (shrink > 1)
        image = image_resize(job->arena, &image, KILN_DIVIDE_UP(image.width, shrink),
                             KILN_DIVIDE_UP(image.height, shrink));
    return png_of(job->arena, &image);
}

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

static KilnBytes keep(Drawing *drawing, KilnBytes bytes) {
    return (KilnBytes){arena_copy(&drawing->arena, bytes.data, bytes.size), bytes.size};
}

static bool draw_card(Job *job, void *context) {
    Drawing *drawing = context;
    const Build *build = drawing->build;
    const Asset *asset = &build->link.assets.items[drawing->asset];
    const Origin *origin = &build->origins.items[drawing->asset];
    ReportCard *card = drawing->card;
    const AssetKind *kind = asset_kind(asset->shape.kind);
    PreviewSubject subject;
    drawing->arena.escape = job->arena->escape;
    card->psnr = origin->product->quality.psnr;
    card->snr = origin->product->quality.snr;
    card->polygons = asset->shape.polygons;
    if (!kind->preview || !fetch_subject(job, build, drawing->asset, &subject))
        return false;
    const AssetPreview preview = kind->preview(job, &subject);
    card->before = keep(drawing, picture_before(job, origin));
    card->after = keep(drawing, preview.png);
    card->sound =
        keep(drawing, kiln_slice(preview.wav, 0, KILN_MIN(preview.wav.size, SOUND_BYTES)));
    return true;
}

// A card that cannot be drawn is left bare: the build itself has succeeded.
static void draw(void *context, size_t index) {
    Arena arena = {0};
    Drawing *drawing = (Drawing *)context + index;
    Job job = job_child(drawing->build->job, &arena, 1);
    job_run(&job, NULL, draw_card, drawing);
    arena_free(&arena);
}

static void free_drawing(void *drawing) {
    arena_free(&((Drawing *)drawing)->arena);
}

static bool make_report(Job *job, const void *context, KilnBytes *bytes) {
    const Build *build = context;
    const Link *link = &build->link;
    ReportCard *cards = ARENA_NEW(job->arena, ReportCard, link->assets.count);
    Drawing *drawings = ARENA_NEW(job->arena, Drawing, link->assets.count);
    for (unsigned i = 0; i < link->assets.count; i++) {
        drawings[i] = (Drawing){build, i, &cards[i]};
        arena_defer(job->arena, free_drawing, &drawings[i]);
    }
    job_parallel(build->job, link->assets.count, draw, drawings);
    uint64_t *sizes = ARENA_NEW(job->arena, uint64_t, link->scenes.count);
    for (size_t i = 0; i < link->scenes.count; i++)
        sizes[i] =
            job->host
                ->examine(job, path_join(job->arena, build->folder->path,
                                         scene_file_name(job->arena, link, &link->scenes.items[i])))
                .size;
    *bytes = report_page(job->arena, link, cards, sizes);
    return true;
}

bool build_report(Build *build) {
    uint64_t key = build_layout_key(build);
    for (unsigned i = 0; i < build->link.assets.count; i++) {
        const Origin *origin = &build->origins.items[i];
        key = HASH_VALUE(HASH_VALUE(key, origin->product->hash), origin->product->quality);
    }
    return folder_deliver(build->folder,
                          &(Delivery){REPORT_NAME, key, make_report, build, .unlisted = true}, 1);
}
