// The JSON that Aseprite exports beside a sprite sheet, as a hash or an array. TexturePacker's
// differs only in having turned frames and no durations.
#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/base/text.h"
#include "converters/read/sheet/frame_numbers.h"

enum { DEFAULT_MILLISECONDS = 100 };

// An absent member leaves `*value`, unless that is negative, which means that it is required.
static bool read_number(const Atlas *atlas, const cJSON *object, const char *key, const char *what,
                        int64_t high, int64_t *value) {
    const cJSON *item = json_member(object, key);
    if (!item && *value >= 0)
        return true;
    char *end = NULL;
    const char *text = cJSON_GetStringValue(item);
    const double number = text ? strtod(text, &end) : cJSON_GetNumberValue(item);
    if (!(number >= 0 && number <= (double)high && number == (double)(int64_t)number) ||
        (end && *end))
        return job_fail(atlas->job, atlas->path, "%s needs \"%s\" as a whole number from 0 to %ld",
                        what, key, (long)high);
    *value = (int64_t)number;
    return true;
}

static bool read_region(const Atlas *atlas, const cJSON *object, const char *what,
                        SheetRegion *region) {
    return read_number(atlas, object, "x", what, IMAGE_SIDE_LIMIT, &region->x) &&
           read_number(atlas, object, "y", what, IMAGE_SIDE_LIMIT, &region->y) &&
           read_number(atlas, object, "w", what, IMAGE_SIDE_LIMIT, &region->width) &&
           read_number(atlas, object, "h", what, IMAGE_SIDE_LIMIT, &region->height);
}

static bool read_frame(SpriteTable *table, const Image *image, const cJSON *item) {
    Atlas *atlas = table->atlas;
    const char *what = text_format(atlas->job->arena, "frame %zu", table->frames.count);
    SheetRegion source = {-1, -1, -1, -1}, offset = {0};
    if (!read_region(atlas, json_member(item, "frame"), what, &source))
        return false;
    SheetRegion full = source;
    int64_t milliseconds = DEFAULT_MILLISECONDS;
    if (!read_region(atlas, json_member(item, "spriteSourceSize"), what, &offset) ||
        !read_region(atlas, json_member(item, "sourceSize"), what, &full) ||
        !read_number(atlas, item, "duration", what, UINT16_MAX, &milliseconds))
        return false;

    // A turned frame lies a quarter turn clockwise, but keeps its upright width and height.
    const bool turned = cJSON_IsTrue(json_member(item, "rotated"));
    if (turned) {
        source = (SheetRegion){source.x, source.y, source.height, source.width};
    } else if (offset.width && source.width - offset.width == source.height - offset.height &&
               source.width > offset.width) {
        // Aseprite's "inner padding" is a border that the frame counts and its source does not.
        offset.x -= (source.width - offset.width) / 2;
        offset.y -= (source.height - offset.height) / 2;
    }
    Image piece;
    if (!atlas_cut(atlas, image, source, what, &piece))
        return false;
    if (turned) {
        image_transpose(atlas->job->arena, &piece);
        image_flip(&piece, false, true);
    }
    return sprite_table_add(table, &piece,
                            (SheetRegion){offset.x, offset.y, full.width, full.height},
                            (unsigned)milliseconds);
}

static bool read_tag(const Atlas *atlas, const cJSON *item, KilnSpriteTag *tag) {
    static const char *const directions[] = KILN_PLAY_DIRECTION_NAMES;
    const char *name = cJSON_GetStringValue(json_member(item, "name"));
    if (!name)
        return job_fail(atlas->job, atlas->path, "has a tag with no \"name\"");
    const char *what = text_format(atlas->job->arena, "the tag \"%s\"", name);
    int64_t first = -1, last = -1, repeats = 0;
    if (!read_number(atlas, item, "to", what, UINT16_MAX, &last) ||
        !read_number(atlas, item, "from", what, last, &first) ||
        !read_number(atlas, item, "repeat", what, UINT16_MAX, &repeats))
        return false;
    const char *direction = cJSON_GetStringValue(json_member(item, "direction"));
    for (size_t i = 0; i < KILN_COUNT(directions); i++) {
        if (!direction || strcmp(direction, directions[i]) == 0) {
            *tag = (KilnSpriteTag){.name = name,
                                   .first = (uint16_t)first,
                                   .last = (uint16_t)last,
                                   .direction = (KilnPlayDirection)i,
                                   .repeats = (uint16_t)repeats};
            return true;
        }
    }
    return job_fail(atlas->job, atlas->path, "%s has the direction \"%s\"; did you mean \"%s\"?",
                    what, direction, text_nearest(direction, directions, KILN_COUNT(directions)));
}

// A slice can stick out of the frame, so its numbers can be negative.
static int16_t place_in(const cJSON *object, const char *key) {
    const cJSON *item = json_member(object, key);
    return (int16_t)(item ? KILN_CLAMP(item->valueint, INT16_MIN, INT16_MAX) : 0);
}

static KilnSliceBox box_in(const cJSON *object) {
    return (KilnSliceBox){place_in(object, "x"), place_in(object, "y"),
                          (uint16_t)KILN_MAX(place_in(object, "w"), 0),
                          (uint16_t)KILN_MAX(place_in(object, "h"), 0)};
}

static bool read_slice(SpriteTable *table, const cJSON *item) {
    const Atlas *atlas = table->atlas;
    const char *name = cJSON_GetStringValue(json_member(item, "name"));
    if (!name)
        return job_fail(atlas->job, atlas->path, "has a slice with no \"name\"");
    const cJSON *key;
    cJSON_ArrayForEach(key, json_member(item, "keys")) {
        int64_t frame = 0;
        if (!read_number(atlas, key, "frame", "a slice", UINT16_MAX, &frame))
            return false;
        const cJSON *pivot = json_member(key, "pivot");
        LIST_PUSH(atlas->job->arena, &table->slices,
                  (KilnSpriteSlice){.name = name,
                                    .frame = (uint16_t)frame,
                                    .has_pivot = pivot != NULL,
                                    .box = box_in(json_member(key, "bounds")),
                                    .centre = box_in(json_member(key, "center")),
                                    .pivot_x = place_in(pivot, "x"),
                                    .pivot_y = place_in(pivot, "y")});
    }
    return true;
}

static bool read_meta(SpriteTable *table, const cJSON *meta) {
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(meta, "frameTags")) {
        KilnSpriteTag tag;
        if (!read_tag(table->atlas, item, &tag))
            return false;
        LIST_PUSH(table->atlas->job->arena, &table->tags, tag);
    }
    cJSON_ArrayForEach(item, json_member(meta, "slices")) {
        if (!read_slice(table, item))
            return false;
    }
    return true;
}

bool sprite_json_read(Atlas *atlas, const cJSON *root) {
    Job *job = atlas->job;
    const cJSON *frames = json_member(root, "frames"), *meta = json_member(root, "meta");
    if (!cJSON_GetArraySize(frames))
        return job_fail(
            job, atlas->path,
            "has no \"frames\", so it is not a sprite sheet, nor is it a map or a font");
    const char *image_name = cJSON_GetStringValue(json_member(meta, "image"));
    if (!image_name)
        image_name = path_with_extension(job->arena, path_name(atlas->path), "png");
    Image image;
    if (!atlas_load_image(atlas, atlas->path, 0, image_name, &image))
        return false;

    SpriteTable *table = sprite_table_new(atlas);
    Texts names = {0};
    for (const cJSON *item = frames->child; item; item = item->next) {
        if (!read_frame(table, &image, item))
            return false;
        const char *name =
            item->string ? item->string : cJSON_GetStringValue(json_member(item, "filename"));
        LIST_PUSH(job->arena, &names, name ? name : "");
    }
    image_release(job->arena, &image);
    return read_meta(table, meta) && follow_frame_names(table, names.items) &&
           sprite_table_finish(table);
}
