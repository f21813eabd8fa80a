// Makes the pictures and sounds of report.html, from the assets' final bytes.
#include "converters/link/report.h"

#include "cli/disk_host.h"
#include "cli/os.h"
#include "converters/base/format.h"
#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"
#include "converters/ps1/model/preview.h"
#include "converters/ps1/song/preview.h"
#include "converters/read/sound/wav.h"

// These keep the page of a whole game small enough to open.
enum { BEFORE_SIDE = 256, MODEL_SIDE = 256, SONG_SECONDS = 15, SOUND_BYTES = 1 << 20 };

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

// As `kiln export` would give it.
static KilnBytes exported(Job *job, const char *name, KilnBytes bytes, const char *output) {
    const Source source = source_in_memory(name, bytes);
    const Format *format;
    const bool made = format_identify(job, &source, &format) && format->export &&
                      format->export(job, &source, &(ExportSettings){output, .index_given = true});
    return made && job->outputs.count ? kiln_written(&job->outputs.items[0]->kept) : (KilnBytes){0};
}

static KilnBytes picture_before(Job *job, const Origin *origin) {
    Image image;
    if (origin->unit->recipe != &recipes[RECIPE_IMAGE] || !origin->member ||
        !member_picture(job, origin->member, &image))
        return (KilnBytes){0};
    const unsigned shrink = KILN_DIVIDE_UP(KILN_MAX(image.width, image.height), BEFORE_SIDE);
    if (shrink > 1)
        image = image_resize(job->arena, &image, KILN_DIVIDE_UP(image.width, shrink),
                             KILN_DIVIDE_UP(image.height, shrink));
    return png_of(job->arena, &image);
}

static KilnBytes picture_of_model(Job *job, const Build *build, const Unit *model, KilnBytes tmd) {
    KilnBytes *tims = ARENA_NEW(job->arena, KilnBytes, model->textures.count);
    for (size_t i = 0; i < model->textures.count; i++)
        if (!build_fetch(job, build, texture_asset(model->textures.items[i]), &tims[i]))
            return (KilnBytes){0};
    const Image image = model_preview(job->arena, tmd, tims, model->textures.count, MODEL_SIDE);
    return png_of(job->arena, &image);
}

// The bank made with a song, else the first in a scene with it.
static bool find_bank(const Build *build, unsigned song, unsigned *bank) {
    const Link *link = &build->link;
    const Unit *unit = build->origins.items[song].unit;
    *bank = unit->first_asset + unit->asset_count - 1;
    bool found = link->assets.items[*bank].shape.kind == KILN_ASSET_BANK;
    for (const Scene *scene = link->scenes.items;
         scene < link->scenes.items + link->scenes.count && !found; scene++) {
        const SceneSet members = {scene->assets.items, scene->assets.count};
        const bool has_song = scenes_meet(members, (SceneSet){&song, 1});
        for (size_t i = 0; has_song && i < members.count && !found; i++) {
            *bank = members.items[i];
            found = build->origins.items[*bank].unit->recipe == &recipes[RECIPE_INSTRUMENTS];
        }
    }
    return found;
}

static KilnBytes sound_of_song(Job *job, const Build *build, unsigned song, KilnBytes seq) {
    SongPreview preview = {"", "", seq, .most_seconds = SONG_SECONDS};
    unsigned bank;
    Sound sound;
    const bool played = find_bank(build, song, &bank) &&
                        build_fetch(job, build, bank, &preview.bank) &&
                        preview_render(job, &preview, &sound);
    return played ? wav_bytes(job->arena, &sound) : (KilnBytes){0};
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
    KilnBytes bytes;
    drawing->arena.escape = job->arena->escape;
    if (!build_fetch(job, build, drawing->asset, &bytes))
        return false;
    card->psnr = product_fact(origin->product, "psnr");
    card->snr = product_fact(origin->product, "snr");
    card->polygons = (unsigned)product_fact(origin->product, "polygons");
    if (asset->shape.width) {
        card->before = keep(drawing, picture_before(job, origin));
        card->after = keep(drawing, exported(job, asset->name, bytes, "a.png"));
    } else if (asset->shape.kind == KILN_ASSET_MODEL) {
        card->after = keep(drawing, picture_of_model(job, build, origin->unit, bytes));
    } else if (asset->shape.kind == KILN_ASSET_SONG) {
        card->sound = keep(drawing, sound_of_song(job, build, drawing->asset, bytes));
    } else if (asset->shape.rate || asset->shape.sound_bytes || asset->shape.streamed) {
        const KilnBytes wav = exported(job, asset->name, bytes, "a.wav");
        card->sound = keep(drawing, kiln_slice(wav, 0, KILN_MIN(wav.size, SOUND_BYTES)));
    }
    return true;
}

// A card that cannot be drawn is left bare: the build itself has succeeded.
static void draw(void *context, size_t index) {
    Arena arena = {0};
    Job job = {&arena, &reading_host};
    job_run(&job, NULL, draw_card, (Drawing *)context + index);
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
        sizes[i] = os_examine(path_join(job->arena, build->folder->path,
                                        scene_archive_name(job->arena, &link->scenes.items[i])))
                       .size;
    *bytes = report_page(job->arena, link, cards, sizes);
    return true;
}

bool build_report(Build *build) {
    uint64_t key = build_layout_key(build);
    for (unsigned i = 0; i < build->link.assets.count; i++) {
        const Origin *origin = &build->origins.items[i];
        key = hash_text(HASH_VALUE(key, origin->product->hash), origin->product->facts);
    }
    return folder_deliver(build->folder, &(Delivery){REPORT_NAME, key, make_report, build}, 1);
}
