// The three tables of 2D art in the table of formats.
#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/common/pages.h"
#include "converters/common/painter.h"

// A view checks every record, so its answer is all that there is to report.
static void report(KilnChecker *checker, KilnStatus status) {
    if (status != KILN_OK)
        kiln_report(checker, KILN_ERROR,
                    status == KILN_TRUNCATED       ? "sheet-truncated"
                    : status == KILN_NEWER_VERSION ? "sheet-version"
                    : status == KILN_WRONG_FORMAT  ? "sheet-magic"
                                                   : "sheet-damaged",
                    "%s", kiln_status_text(status));
}

static bool viewed(Job *job, const Source *source, KilnStatus status) {
    return status == KILN_OK || job_fail(job, source->path, "%s", kiln_status_text(status));
}

static bool load_pages(Job *job, const Source *source, const ExportSettings *settings, size_t count,
                       Painter *painter) {
    Image *pages = ARENA_NEW(job->arena, Image, count);
    *painter = (Painter){job, source->path, pages};
    for (size_t i = 0; i < count; i++) {
        const char *path;
        if (!page_find(job, source->path, settings->with, i, &path) ||
            !page_picture(job, path, settings->index, &pages[i]))
            return false;
    }
    return true;
}

// --- Sprite sheets

static bool recognise_sprites(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_SPRITES_MAGIC);
}

static void check_sprites(KilnBytes file, KilnChecker *checker) {
    KilnSprites sprites;
    report(checker, kiln_sprites_view(file, &sprites));
}

static bool read_sprites(Job *job, const Source *source, KilnSprites *sprites) {
    KilnBytes file;
    return source_bytes(job, source, &file) &&
           viewed(job, source, kiln_sprites_view(file, sprites));
}

static bool describe_sprites(Job *job, const Source *source, cJSON *facts) {
    static const char *const directions[] = KILN_PLAY_DIRECTION_NAMES;
    KilnSprites sprites;
    if (!read_sprites(job, source, &sprites))
        return false;
    cJSON_AddNumberToObject(facts, "pages", sprites.page_count);
    cJSON *frames = cJSON_AddArrayToObject(facts, "frames");
    for (unsigned i = 0; i < sprites.frame_count; i++) {
        const KilnSpriteFrame frame = kiln_sprites_frame(&sprites, i);
        cJSON *entry = json_append_object(frames);
        cJSON_AddNumberToObject(entry, "page", frame.rect.page);
        cJSON_AddNumberToObject(entry, "u", frame.rect.u);
        cJSON_AddNumberToObject(entry, "v", frame.rect.v);
        cJSON_AddNumberToObject(entry, "width", frame.rect.width);
        cJSON_AddNumberToObject(entry, "height", frame.rect.height);
        cJSON_AddNumberToObject(entry, "x", frame.x);
        cJSON_AddNumberToObject(entry, "y", frame.y);
        cJSON_AddNumberToObject(entry, "milliseconds", frame.milliseconds);
    }
    cJSON *tags = cJSON_AddArrayToObject(facts, "tags");
    for (unsigned i = 0; i < sprites.tag_count; i++) {
        const KilnSpriteTag tag = kiln_sprites_tag(&sprites, i);
        cJSON *entry = json_append_object(tags);
        cJSON_AddStringToObject(entry, "name", tag.name);
        cJSON_AddNumberToObject(entry, "first", tag.first);
        cJSON_AddNumberToObject(entry, "last", tag.last);
        cJSON_AddStringToObject(entry, "direction", directions[tag.direction]);
        cJSON_AddNumberToObject(entry, "repeats", tag.repeats);
    }
    return true;
}

static bool export_sprites(Job *job, const Source *source, const ExportSettings *settings) {
    KilnSprites sprites;
    Painter painter;
    return read_sprites(job, source, &sprites) &&
           load_pages(job, source, settings, sprites.page_count, &painter) &&
           paint_sprites(&painter, &sprites) &&
           image_output_png(job, settings->output, &painter.canvas);
}

const Format sprites_format = {
    .name = "sprite sheet",
    .extensions = KILN_SPRITES_EXTENSION,
    .recognise = recognise_sprites,
    .check_bytes = check_sprites,
    .describe = describe_sprites,
    .export_extensions = "png",
    .export = export_sprites,
};

// --- Fonts

static bool recognise_font(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_FONT_MAGIC);
}

static void check_font(KilnBytes file, KilnChecker *checker) {
    KilnFont font;
    report(checker, kiln_font_view(file, &font));
}

static bool read_font(Job *job, const Source *source, KilnFont *font) {
    KilnBytes file;
    return source_bytes(job, source, &file) && viewed(job, source, kiln_font_view(file, font));
}

static bool describe_font(Job *job, const Source *source, cJSON *facts) {
    KilnFont font;
    if (!read_font(job, source, &font))
        return false;
    cJSON_AddNumberToObject(facts, "pages", font.page_count);
    cJSON_AddNumberToObject(facts, "glyphs", font.glyph_count);
    cJSON_AddNumberToObject(facts, "kerning_pairs", font.kerning_count);
    cJSON_AddNumberToObject(facts, "line_height", font.line_height);
    cJSON_AddNumberToObject(facts, "base", font.base);
    return true;
}

static bool export_font(Job *job, const Source *source, const ExportSettings *settings) {
    KilnFont font;
    Painter painter;
    return read_font(job, source, &font) &&
           load_pages(job, source, settings, font.page_count, &painter) &&
           paint_font(&painter, &font) && image_output_png(job, settings->output, &painter.canvas);
}

const Format font_format = {
    .name = "font",
    .extensions = KILN_FONT_EXTENSION,
    .recognise = recognise_font,
    .check_bytes = check_font,
    .describe = describe_font,
    .export_extensions = "png",
    .export = export_font,
};

// --- Tile maps

static bool recognise_tilemap(KilnBytes head, uint64_t size) {
    (void)size;
    return kiln_has_text(head, 0, KILN_TILEMAP_MAGIC);
}

static void check_tilemap(KilnBytes file, KilnChecker *checker) {
    KilnTileMap map;
    report(checker, kiln_tilemap_view(file, &map));
}

static bool read_tilemap(Job *job, const Source *source, KilnTileMap *map) {
    KilnBytes file;
    return source_bytes(job, source, &file) && viewed(job, source, kiln_tilemap_view(file, map));
}

static bool describe_tilemap(Job *job, const Source *source, cJSON *facts) {
    KilnTileMap map;
    if (!read_tilemap(job, source, &map))
        return false;
    cJSON_AddNumberToObject(facts, "pages", map.page_count);
    cJSON_AddNumberToObject(facts, "width", map.width);
    cJSON_AddNumberToObject(facts, "height", map.height);
    cJSON_AddNumberToObject(facts, "tile_width", map.tile_width);
    cJSON_AddNumberToObject(facts, "tile_height", map.tile_height);
    cJSON_AddNumberToObject(facts, "tiles", map.tile_count);
    cJSON_AddNumberToObject(facts, "animation_steps", map.step_count);
    cJSON *layers = cJSON_AddArrayToObject(facts, "layers");
    for (unsigned i = 0; i < map.layer_count; i++) {
        const KilnTileLayer layer = kiln_tilemap_layer(&map, i);
        cJSON *entry = json_append_object(layers);
        cJSON_AddStringToObject(entry, "name", layer.name);
        cJSON_AddNumberToObject(entry, "x", layer.x);
        cJSON_AddNumberToObject(entry, "y", layer.y);
        cJSON_AddNumberToObject(entry, "parallax_x", layer.parallax_x / (double)KILN_PARALLAX_ONE);
        cJSON_AddNumberToObject(entry, "parallax_y", layer.parallax_y / (double)KILN_PARALLAX_ONE);
        cJSON_AddNumberToObject(entry, "opacity", layer.opacity);
        cJSON_AddBoolToObject(entry, "visible", layer.visible);
    }
    return true;
}

static bool export_tilemap(Job *job, const Source *source, const ExportSettings *settings) {
    KilnTileMap map;
    Painter painter;
    return read_tilemap(job, source, &map) &&
           load_pages(job, source, settings, map.page_count, &painter) &&
           paint_tilemap(&painter, &map) &&
           image_output_png(job, settings->output, &painter.canvas);
}

const Format tilemap_format = {
    .name = "tile map",
    .extensions = KILN_TILEMAP_EXTENSION,
    .recognise = recognise_tilemap,
    .check_bytes = check_tilemap,
    .describe = describe_tilemap,
    .export_extensions = "png",
    .export = export_tilemap,
};
