// The three tables of 2D art in the table of formats.
#include "converters/base/format.h"
#include "converters/base/json.h"
#include "converters/common/map_facts.h"
#include "converters/common/painter.h"

// A view checks every record, so its answer is all that there is to report.
static void report(KilnChecker *checker, KilnStatus status) {
    static const char *const codes[] = {[KILN_WRONG_FORMAT] = "sheet-magic",
                                        [KILN_TRUNCATED] = "sheet-truncated",
                                        [KILN_DAMAGED] = "sheet-damaged",
                                        [KILN_NEWER_VERSION] = "sheet-version"};
    if (status != KILN_OK)
        kiln_report(checker, KILN_ERROR, codes[status], "%s", kiln_status_text(status));
}

static bool viewed(Job *job, const Source *source, KilnStatus status) {
    return status == KILN_OK || job_fail(job, source->path, "%s", kiln_status_text(status));
}

static Painter painter_for(Job *job, const Source *source, const ExportSettings *settings) {
    return (Painter){
        .job = job, .path = source->path, .first_page = settings->with, .palette = settings->index};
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

static void describe_slice(cJSON *entry, KilnSpriteSlice slice) {
    cJSON_AddStringToObject(entry, "name", slice.name);
    cJSON_AddNumberToObject(entry, "frame", slice.frame);
    cJSON_AddNumberToObject(entry, "x", slice.box.x);
    cJSON_AddNumberToObject(entry, "y", slice.box.y);
    cJSON_AddNumberToObject(entry, "width", slice.box.width);
    cJSON_AddNumberToObject(entry, "height", slice.box.height);
    cJSON_AddNumberToObject(entry, "pivot_x", slice.pivot_x);
    cJSON_AddNumberToObject(entry, "pivot_y", slice.pivot_y);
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
    cJSON *slices = sprites.slice_count ? cJSON_AddArrayToObject(facts, "slices") : NULL;
    for (unsigned i = 0; i < sprites.slice_count; i++)
        describe_slice(json_append_object(slices), kiln_sprites_slice(&sprites, i));
    return true;
}

static bool export_sprites(Job *job, const Source *source, const ExportSettings *settings) {
    KilnSprites sprites;
    Painter painter = painter_for(job, source, settings);
    return read_sprites(job, source, &sprites) && paint_sprites(&painter, &sprites) &&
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
    Painter painter = painter_for(job, source, settings);
    return read_font(job, source, &font) && paint_font(&painter, &font) &&
           image_output_png(job, settings->output, &painter.canvas);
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

// A table of version 1 has no data.
static KilnStatus view_map(KilnBytes file, KilnTileMap *map, KilnMapData *data) {
    const KilnStatus status = kiln_tilemap_view(file, map);
    return status == KILN_OK && map->version > 1 ? kiln_mapdata_view(map, data) : status;
}

static void check_tilemap(KilnBytes file, KilnChecker *checker) {
    KilnTileMap map;
    KilnMapData data;
    report(checker, view_map(file, &map, &data));
}

static bool read_tilemap(Job *job, const Source *source, KilnTileMap *map, KilnMapData *data) {
    KilnBytes file;
    return source_bytes(job, source, &file) && viewed(job, source, view_map(file, map, data));
}

static bool describe_tilemap(Job *job, const Source *source, cJSON *facts) {
    KilnTileMap map;
    KilnMapData data;
    if (!read_tilemap(job, source, &map, &data))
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
    if (map.version > 1)
        map_add_facts(job->arena, facts, &data);
    return true;
}

static bool export_tilemap(Job *job, const Source *source, const ExportSettings *settings) {
    KilnTileMap map;
    KilnMapData data;
    Painter painter = painter_for(job, source, settings);
    return read_tilemap(job, source, &map, &data) &&
           paint_tilemap(&painter, &map, map.version > 1 ? &data : NULL) &&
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
