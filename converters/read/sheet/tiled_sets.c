#include "converters/read/sheet/tiled_sets.h"

#include <inttypes.h>
#include <string.h>

#include "converters/base/path.h"
#include "converters/read/image/colour.h"
#include "converters/read/sheet/tiled_file.h"

static void remember(Arena *arena, Map *map, uint32_t id, size_t value) {
    const uint32_t *kept = arena_copy(arena, &id, sizeof id);
    map_add(arena, map, BYTES_OF(*kept), value);
}

bool tiled_load_image(Atlas *atlas, const char *path, const xmlNode *element, Image *image) {
    const char *source = xml_attribute(element, "source"), *clear = xml_attribute(element, "trans");
    Rgba key = {0};
    if (!source || (clear && !colour_from_hex(clear, &key)))
        return job_fail_at(atlas->job, path, xml_line(element),
                           "this <image> needs a source, and any trans must be a colour as RRGGBB");
    if (!atlas_load_image(atlas, path, xml_line(element), source, image))
        return false;
    if (clear)
        image_clear_colour(image, key);
    return true;
}

static bool read_layout(Job *job, TileSet *set) {
    const char *path = set->path;
    const xmlNode *element = set->element, *offset = tiled_child(element, "tileoffset");
    const int most = IMAGE_SIDE_LIMIT;
    return xml_integer(job, path, element, "tilewidth", 1, most, &set->tile_width) &&
           xml_integer(job, path, element, "tileheight", 1, most, &set->tile_height) &&
           xml_integer(job, path, element, "margin", 0, most, &set->margin) &&
           xml_integer(job, path, element, "spacing", 0, most, &set->spacing) &&
           (!offset || (xml_integer(job, path, offset, "x", -most, most, &set->offset_x) &&
                        xml_integer(job, path, offset, "y", -most, most, &set->offset_y)));
}

static int64_t tiles_along(const TileSet *set, unsigned pixels, int64_t tile_side) {
    return KILN_MAX((pixels - set->margin + set->spacing) / (tile_side + set->spacing), 0);
}

// Reads the rest of a set whose path, element and first id are known.
static bool add_set(TileSets *sets, TileSet set) {
    Job *job = sets->atlas->job;
    set.tile_width = sets->grid_width;
    set.tile_height = sets->grid_height;
    if (!read_layout(job, &set))
        return false;
    for (const xmlNode *at = xml_first(set.element); at; at = xml_next(at)) {
        int64_t id = 0;
        if (!xml_is(at, "tile"))
            continue;
        if (!xml_integer(job, set.path, at, "id", 0, KILN_TILE_ID_NUMBER - 1, &id))
            return false;
        remember(job->arena, &set.details, (uint32_t)id, set.detail_elements.count);
        LIST_PUSH(job->arena, &set.detail_elements, at);
        set.columns = set.count = KILN_MAX(set.count, id + 1);
    }
    set.image_element = tiled_child(set.element, "image");
    if (set.image_element) {
        if (!tiled_load_image(sets->atlas, set.path, set.image_element, &set.image))
            return false;
        set.columns = tiles_along(&set, set.image.width, set.tile_width);
        set.count = set.columns * tiles_along(&set, set.image.height, set.tile_height);
    }
    LIST_PUSH(job->arena, &sets->all, (TileSet *)arena_copy(job->arena, &set, sizeof set));
    return true;
}

static bool open_set(Job *job, const char *path, const xmlNode *element, TileSet *set) {
    *set = (TileSet){.path = path, .element = element, .first_id = 1};
    return xml_integer(job, path, element, "firstgid", 1, KILN_TILE_ID_NUMBER, &set->first_id) &&
           (!xml_attribute(element, "source") ||
            tiled_open_named(job, &set->path, element, "source", "tileset", &set->element));
}

bool tile_sets_add(TileSets *sets, const xmlNode *element) {
    TileSet set;
    return open_set(sets->atlas->job, sets->atlas->path, element, &set) && add_set(sets, set);
}

bool tile_sets_adopt(TileSets *sets, const char *path, const xmlNode *element, uint32_t *id) {
    Job *job = sets->atlas->job;
    TileSet set;
    if (!element)
        return job_fail(job, path, "is a template of a tile, but names no tile set");
    if (!open_set(job, path, element, &set))
        return false;
    const int64_t own_id = (*id & KILN_TILE_ID_NUMBER) - set.first_id;
    const char *wanted = path_normalise(job->arena, set.path);
    const TileSet *same = NULL;
    set.first_id = 1;
    for (size_t i = 0; i < sets->all.count; i++) {
        const TileSet *other = sets->all.items[i];
        if (strcmp(path_normalise(job->arena, other->path), wanted) == 0)
            same = other;
        set.first_id = KILN_MAX(set.first_id, other->first_id + other->count);
    }
    const int64_t number = (same ? same : &set)->first_id + own_id;
    if (own_id < 0 || number > KILN_TILE_ID_NUMBER)
        return job_fail(job, path, "is a template of a tile that its tile set does not have");
    *id = (*id & ~KILN_TILE_ID_NUMBER) | (uint32_t)number;
    return same || add_set(sets, set);
}

static const xmlNode *details_of(const TileSet *set, uint32_t id) {
    const size_t *index = map_find(&set->details, BYTES_OF(id));
    return index ? set->detail_elements.items[*index] : NULL;
}

bool tile_set_has(const TileSet *set, uint32_t id) {
    return set->image_element ? id < set->count : tiled_child(details_of(set, id), "image") != NULL;
}

static bool hold_image(TileSets *sets, const TileSet *set, const xmlNode *element) {
    const char *source = xml_attribute(element, "source");
    if (sets->held_for == set && source && strcmp(source, sets->held_source) == 0)
        return true;
    image_release(sets->atlas->job->arena, &sets->held);
    sets->held_for = set;
    sets->held_source = source;
    return tiled_load_image(sets->atlas, set->path, element, &sets->held);
}

static bool cut_own_image(TileSets *sets, const TileSet *set, uint32_t id, const char *what,
                          Image *piece) {
    Job *job = sets->atlas->job;
    const char *path = set->path;
    const xmlNode *details = details_of(set, id);
    if (!hold_image(sets, set, tiled_child(details, "image")))
        return false;
    SheetRegion region = {0, 0, sets->held.width, sets->held.height};
    return xml_integer(job, path, details, "x", 0, IMAGE_SIDE_LIMIT, &region.x) &&
           xml_integer(job, path, details, "y", 0, IMAGE_SIDE_LIMIT, &region.y) &&
           xml_integer(job, path, details, "width", 1, IMAGE_SIDE_LIMIT, &region.width) &&
           xml_integer(job, path, details, "height", 1, IMAGE_SIDE_LIMIT, &region.height) &&
           atlas_cut(sets->atlas, &sets->held, region, what, piece);
}

static bool cut_tile(TileSets *sets, const TileSet *set, uint32_t id, Image *piece) {
    Atlas *atlas = sets->atlas;
    const char *what = text_format(atlas->job->arena, "tile %" PRIu32, id);
    const SheetRegion region = {set->margin + id % set->columns * (set->tile_width + set->spacing),
                                set->margin + id / set->columns * (set->tile_height + set->spacing),
                                set->tile_width, set->tile_height};
    return set->image_element ? atlas_cut(atlas, &set->image, region, what, piece)
                              : cut_own_image(sets, set, id, what, piece);
}

// The image of one of a set's own ids, or NULL after an error.
static const Image *flipped_image(TileSets *sets, const TileSet *set, uint32_t id, uint32_t flips) {
    Arena *arena = sets->atlas->job->arena;
    const uint32_t key = ((uint32_t)set->first_id + id) | flips;
    const size_t *known = map_find(&sets->image_index, BYTES_OF(key));
    if (known)
        return sets->images.items[*known];
    Image *image = ARENA_NEW(arena, Image, 1);
    if (!cut_tile(sets, set, id, image))
        return NULL;
    if (flips & KILN_TILE_ID_DIAGONAL)
        image_transpose(arena, image);
    image_flip(image, flips & KILN_TILE_ID_FLIP_X, flips & KILN_TILE_ID_FLIP_Y);
    remember(arena, &sets->image_index, key, sets->images.count);
    LIST_PUSH(arena, &sets->images, image);
    return image;
}

static bool read_frames(TileSets *sets, const xmlNode *animation, uint32_t flips,
                        TilePicture *picture) {
    Job *job = sets->atlas->job;
    const TileSet *set = picture->set;
    for (const xmlNode *at = xml_first(animation); at; at = xml_next(at)) {
        int64_t id = 0, milliseconds = 0;
        if (!xml_integer(job, set->path, at, "tileid", 0, KILN_TILE_ID_NUMBER - set->first_id,
                         &id) ||
            !xml_integer(job, set->path, at, "duration", 0, UINT16_MAX, &milliseconds))
            return false;
        if (!tile_set_has(set, (uint32_t)id))
            return job_fail_at(job, set->path, xml_line(at),
                               "this frame shows tile %" PRId64 ", which the set does not have",
                               id);
        const TileFrame frame = {flipped_image(sets, set, (uint32_t)id, flips),
                                 (uint16_t)KILN_MAX(milliseconds, 1)};
        if (!frame.image)
            return false;
        LIST_PUSH(job->arena, &picture->frames, frame);
        picture->loop_milliseconds += frame.milliseconds;
        picture->widest = KILN_MAX(picture->widest, frame.image->width);
        picture->tallest = KILN_MAX(picture->tallest, frame.image->height);
    }
    return true;
}

static bool read_picture(TileSets *sets, uint32_t id, unsigned line, TilePicture *picture) {
    Job *job = sets->atlas->job;
    const uint32_t tile = id & KILN_TILE_ID_NUMBER;
    const TileSet *owner = NULL;
    for (size_t i = 0; i < sets->all.count; i++) {
        const TileSet *set = sets->all.items[i];
        if (set->first_id <= tile && (!owner || set->first_id > owner->first_id))
            owner = set;
    }
    if (!owner || !tile_set_has(owner, tile - (uint32_t)owner->first_id))
        return job_fail_at(job, sets->atlas->path, line,
                           "uses tile %" PRIu32 ", which none of its tile sets has", tile);
    const uint32_t own_id = tile - (uint32_t)owner->first_id;
    picture->id = id;
    picture->set = owner;
    picture->details = details_of(owner, own_id);
    picture->image = flipped_image(sets, owner, own_id, id & ~KILN_TILE_ID_NUMBER);
    if (!picture->image)
        return false;
    picture->widest = picture->image->width;
    picture->tallest = picture->image->height;
    const xmlNode *animation = tiled_child(picture->details, "animation");
    return !animation || read_frames(sets, animation, id & ~KILN_TILE_ID_NUMBER, picture);
}

TilePicture *tile_sets_picture(TileSets *sets, uint32_t id, unsigned line) {
    Arena *arena = sets->atlas->job->arena;
    const size_t *known = map_find(&sets->picture_index, BYTES_OF(id));
    if (known)
        return sets->pictures.items[*known];
    TilePicture *picture = ARENA_NEW(arena, TilePicture, 1);
    if (!read_picture(sets, id, line, picture))
        return NULL;
    remember(arena, &sets->picture_index, id, sets->pictures.count);
    LIST_PUSH(arena, &sets->pictures, picture);
    return picture;
}
