// The JSON that Aseprite exports beside a sprite sheet, as a hash or an array. TexturePacker's
// differs only in having turned frames and no durations.
#include <stdlib.h>
#include <string.h>

#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/read/sheet/atlas.h"
#include "formats/sprites.h"

enum { DEFAULT_MILLISECONDS = 100 };

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

// An absent member leaves `*value`, unless that is negative, which means that it is required.
static bool read_number(const Atlas *atlas, const cJSON *object, const char *key, const char *what,
                        int64_t high, int64_t *value) {
    const cJSON *item = member(object, key);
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

static bool read_frame(Atlas *atlas, const Image *image, const cJSON *item, const char *what,
                       KilnSpriteFrame *frame, size_t *piece_index) {
    SheetRegion source = {-1, -1, -1, -1}, offset = {0};
    if (!read_region(atlas, member(item, "frame"), what, &source))
        return false;
    SheetRegion full = source;
    int64_t milliseconds = DEFAULT_MILLISECONDS;
    if (!read_region(atlas, member(item, "spriteSourceSize"), what, &offset) ||
        !read_region(atlas, member(item, "sourceSize"), what, &full) ||
        !read_number(atlas, item, "duration", what, UINT16_MAX, &milliseconds))
        return false;

    // A turned frame lies a quarter turn clockwise, but keeps its upright width and height.
    const bool turned = cJSON_IsTrue(member(item, "rotated"));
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
    atlas_trim(atlas, &piece, &offset.x, &offset.y);
    *frame = (KilnSpriteFrame){.x = (int16_t)offset.x,
                               (int16_t)offset.y,
                               (uint16_t)full.width,
                               (uint16_t)full.height,
                               (uint16_t)KILN_MAX(milliseconds, 1)};
    return atlas_add(atlas, &piece, what, piece_index);
}

static bool read_tag(const Atlas *atlas, const cJSON *item, size_t frame_count,
                     KilnSpriteTag *tag) {
    static const char *const directions[] = KILN_PLAY_DIRECTION_NAMES;
    const char *name = cJSON_GetStringValue(member(item, "name"));
    if (!name)
        return job_fail(atlas->job, atlas->path, "has a tag with no \"name\"");
    const char *what = text_format(atlas->job->arena, "the tag \"%s\"", name);
    int64_t first = -1, last = -1, repeats = 0;
    if (!read_number(atlas, item, "to", what, (int64_t)frame_count - 1, &last) ||
        !read_number(atlas, item, "from", what, last, &first) ||
        !read_number(atlas, item, "repeat", what, UINT16_MAX, &repeats))
        return false;
    const char *direction = cJSON_GetStringValue(member(item, "direction"));
    for (size_t i = 0; i < KILN_COUNT(directions); i++) {
        if (!direction || strcmp(direction, directions[i]) == 0) {
            *tag = (KilnSpriteTag){name, (uint16_t)first, (uint16_t)last, (KilnPlayDirection)i,
                                   (uint16_t)repeats};
            return true;
        }
    }
    return job_fail(atlas->job, atlas->path, "%s has the direction \"%s\"; did you mean \"%s\"?",
                    what, direction, text_nearest(direction, directions, KILN_COUNT(directions)));
}

bool aseprite_read(Atlas *atlas) {
    Job *job = atlas->job;
    const cJSON *root;
    if (!json_read(job, atlas->path, &root))
        return false;
    const cJSON *frame_items = member(root, "frames"), *meta = member(root, "meta");
    const cJSON *tag_items = member(meta, "frameTags");
    const size_t frame_count = (size_t)cJSON_GetArraySize(frame_items);
    const size_t tag_count = (size_t)cJSON_GetArraySize(tag_items);
    if (!frame_count && member(root, "tiledversion"))
        return job_fail(job, atlas->path, "is from Tiled, in JSON; save it as TMX or TSX");
    if (!frame_count)
        return job_fail(job, atlas->path,
                        "has no \"frames\", so it is not an Aseprite sprite sheet");
    if (KILN_MAX(frame_count, tag_count) > UINT16_MAX)
        return job_fail(job, atlas->path, "has over %d frames or tags; split it", UINT16_MAX);
    const char *image_name = cJSON_GetStringValue(member(meta, "image"));
    if (!image_name)
        image_name = path_with_extension(job->arena, path_name(atlas->path), "png");
    Image image;
    if (!atlas_load_image(atlas, atlas->path, 0, image_name, &image))
        return false;

    KilnSpriteFrame *frames = ARENA_NEW(job->arena, KilnSpriteFrame, frame_count);
    size_t *pieces = ARENA_NEW(job->arena, size_t, frame_count);
    const cJSON *item = frame_items->child;
    for (size_t i = 0; i < frame_count; i++, item = item->next)
        if (!read_frame(atlas, &image, item, text_format(job->arena, "frame %zu", i), &frames[i],
                        &pieces[i]))
            return false;
    image_release(job->arena, &image);
    KilnSpriteTag *tags = ARENA_NEW(job->arena, KilnSpriteTag, tag_count);
    size_t tags_read = 0;
    cJSON_ArrayForEach(item, tag_items) {
        if (!read_tag(atlas, item, frame_count, &tags[tags_read++]))
            return false;
    }
    if (!atlas_pack(atlas))
        return false;

    for (size_t i = 0; i < frame_count; i++)
        frames[i].rect = atlas->pieces.items[pieces[i]].rect;
    KilnWriter table = arena_writer(job->arena);
    kiln_sprites_write(&table, &(KilnSpritesContent){atlas->sheet->page_count, frame_count,
                                                     tag_count, frames, tags});
    atlas->sheet->table = kiln_written(&table);
    atlas->sheet->extension = KILN_SPRITES_EXTENSION;
    return true;
}
