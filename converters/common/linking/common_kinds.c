// The kinds of asset that belong to no one console: they stay in main RAM as they are.
#include "converters/base/input.h"
#include "converters/base/output.h"
#include "converters/base/path.h"
#include "converters/common/linking/kind.h"
#include "formats/bitmap.h"
#include "formats/font.h"
#include "formats/pcm.h"
#include "formats/ps1_memory.h"
#include "formats/sprites.h"
#include "formats/tilemap.h"

static bool read_in_pieces(Job *job, const Machine *machine, const Asset *asset) {
    job_note(job, asset->source, "needs %s, and a scene has %s of main RAM, so it is in none: %s",
             text_size(job->arena, asset->shape.size),
             text_size(job->arena, machine->capacity[MEMORY_MAIN]),
             asset->shape.rate ? "read it in pieces, or give it \"as\": \"stream\""
                               : "read it in pieces");
    return true;
}

// --- Files

static bool copy(Job *job, const Request *request, const void *settings) {
    (void)settings;
    KilnBytes bytes;
    if (!input_bytes(job, request->inputs.items[0], &bytes))
        return false;
    Output *output = output_bytes(job, request->output, bytes);
    if (!output)
        return false;
    output->shape.streamed = path_has_extension(request->output, "xa str");
    output->shape.any_name = !output->shape.streamed;
    return true;
}

const Tool copy_tool = {.name = "copy", .run = copy};

static AssetPreview preview_stream(Job *job, const PreviewSubject *subject) {
    return subject->asset->shape.streamed ? preview_exported_sound(job, subject)
                                          : (AssetPreview){0};
}

const AssetKind file_kind = {
    .name = "file", .set_apart = read_in_pieces, .preview = preview_stream};

// --- Tables

static bool measure_table(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    (void)arena;
    KilnSprites sprites;
    KilnFont font;
    KilnTileMap map;
    unsigned pages = 0;
    if (kiln_sprites_view(bytes, &sprites) == KILN_OK)
        pages = sprites.page_count;
    else if (kiln_font_view(bytes, &font) == KILN_OK)
        pages = font.page_count;
    else if (kiln_tilemap_view(bytes, &map) == KILN_OK)
        pages = map.page_count;
    shape->prepared_bytes = pages * KILN_PS1_TEXTURE_BYTES;
    return true;
}

const AssetKind table_kind = {.name = "table", .measure = measure_table};

// Only archives use this number: until it is written, such an asset has its own kind.
const AssetKind deferred_kind = {.name = "deferred"};

// --- Bitmaps

static bool measure_bitmap(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    (void)arena;
    KilnBitmap bitmap;
    if (kiln_bitmap_view(bytes, &bitmap) != KILN_OK)
        return false;
    shape->width = bitmap.width;
    shape->height = bitmap.height;
    shape->bpp = kiln_bitmap_layouts[bitmap.format].bits;
    return true;
}

const AssetKind bitmap_kind = {
    .name = "bitmap", .measure = measure_bitmap, .preview = preview_exported_picture};

// --- Plain sounds

static bool measure_pcm(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    (void)arena;
    KilnPcm pcm;
    if (kiln_pcm_view(bytes, &pcm) != KILN_OK)
        return false;
    shape->rate = pcm.rate;
    return true;
}

const AssetKind pcm_kind = {
    .name = "pcm",
    .measure = measure_pcm,
    .set_apart = read_in_pieces,
    .preview = preview_exported_sound,
};
