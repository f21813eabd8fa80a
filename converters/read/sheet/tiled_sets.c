#include "converters/read/sheet/tiled_sets.h"

#include <inttypes.h>
#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/image/colour.h"

static const xmlNode *child_named(const xmlNode *parent, const char *name) {
    const xmlNode *at = parent ? xml_first(parent) : NULL;
    while (at && !xml_is(at, name))
        at = xml_next(at);
    return at;
}

static void remember(Arena *arena, Map *map, uint32_t id, size_t value) {
    const uint32_t *kept = arena_copy(arena, &id, sizeof id);
    map_add(arena, map, BYTES_OF(*kept), value);
}

static bool load_image(Atlas *atlas, const char *path, const xmlNode *element, Image *image) {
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

static bool open_external(Job *job, TileSet *set) {
    const char *source = xml_attribute(set->element, "source"), *map_path = set->path;
    if (!source)
        return true;
    const unsigned line = xml_line(set->element);
    set->path = input_find(job, path_directory(job->arena, map_path), source);
    if (!set->path)
        return job_fail_at(job, map_path, line, "names the tile set \"%s\", which is not there%s",
                           source, input_accent_hint(source));
    if (path_has_extension(set->path, "json tsj"))
        return job_fail(job, set->path, "is a tile set in JSON; save it as TSX");
    return xml_read(job, set->path, &set->element) &&
           (xml_is(set->element, "tileset") || job_fail(job, set->path, "is not a Tiled tile set"));
}

static bool read_layout(Job *job, TileSet *set) {
    const char *path = set->path;
    const xmlNode *element = set->element, *offset = child_named(element, "tileoffset");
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

bool tile_sets_add(TileSets *sets, const xmlNode *element) {
    Job *job = sets->atlas->job;
    TileSet set = {sets->atlas->path, element, 1, sets->grid_width, sets->grid_height};
    if (!xml_integer(job, set.path, element, "firstgid", 1, ID_TILE, &set.first_id) ||
        !open_external(job, &set) || !read_layout(job, &set))
        return false;
    for (const xmlNode *at = xml_first(set.element); at; at = xml_next(at)) {
        int64_t id = 0;
        if (!xml_is(at, "tile"))
            continue;
        if (!xml_integer(job, set.path, at, "id", 0, ID_TILE - 1, &id))
            return false;
        remember(job->arena, &set.details, (uint32_t)id, set.detail_elements.count);
        LIST_PUSH(job->arena, &set.detail_elements, at);
        set.columns = set.count = KILN_MAX(set.count, id + 1);
    }
    set.image_element = child_named(set.element, "image");
    if (set.image_element) {
        if (!load_image(sets->atlas, set.path, set.image_element, &set.image))
            return false;
        set.columns = tiles_along(&set, set.image.width, set.tile_width);
        set.count = set.columns * tiles_along(&set, set.image.height, set.tile_height);
    }
    LIST_PUSH(job->arena, &sets->all, set);
    return true;
}

static const xmlNode *details_of(const TileSet *set, uint32_t id) {
    const size_t *index = map_find(&set->details, BYTES_OF(id));
    return index ? set->detail_elements.items[*index] : NULL;
}

bool tile_set_has(const TileSet *set, uint32_t id) {
    return set->image_element ? id < set->count : child_named(details_of(set, id), "image") != NULL;
}

static bool hold_image(TileSets *sets, const TileSet *set, const xmlNode *element) {
    const char *source = xml_attribute(element, "source");
    if (sets->held_for == set && source && strcmp(source, sets->held_source) == 0)
        return true;
    image_release(sets->atlas->job->arena, &sets->held);
    sets->held_for = set;
    sets->held_source = source;
    return load_image(sets->atlas, set->path, element, &sets->held);
}

static bool cut_own_image(TileSets *sets, const TileSet *set, uint32_t id, const char *what,
                          Image *piece) {
    Job *job = sets->atlas->job;
    const char *path = set->path;
    const xmlNode *details = details_of(set, id);
    if (!hold_image(sets, set, child_named(details, "image")))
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
    if (set->image_element ? !atlas_cut(atlas, &set->image, region, what, piece)
                           : !cut_own_image(sets, set, id, what, piece))
        return false;
    const char *size = xml_attribute(set->element, "tilerendersize");
    return !size || !text_in_list(size, "grid") ||
           (piece->width == sets->grid_width && piece->height == sets->grid_height) ||
           job_fail_at(atlas->job, set->path, xml_line(set->element),
                       "has %s scaled to the map's grid; draw it at that size instead", what);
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
    if (flips & ID_DIAGONAL)
        image_transpose(arena, image);
    image_flip(image, flips & ID_FLIP_X, flips & ID_FLIP_Y);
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
        if (!xml_integer(job, set->path, at, "tileid", 0, ID_TILE - set->first_id, &id) ||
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
    const uint32_t tile = id & ID_TILE;
    const TileSet *owner = NULL;
    for (size_t i = 0; i < sets->all.count; i++) {
        const TileSet *set = &sets->all.items[i];
        if (set->first_id <= tile && (!owner || set->first_id > owner->first_id))
            owner = set;
    }
    if (!owner || !tile_set_has(owner, tile - (uint32_t)owner->first_id))
        return job_fail_at(
            job, sets->atlas->path, line,
            "has a layer that uses tile %" PRIu32 ", which none of its tile sets has", tile);
    const uint32_t own_id = tile - (uint32_t)owner->first_id;
    picture->set = owner;
    picture->image = flipped_image(sets, owner, own_id, id & ~ID_TILE);
    if (!picture->image)
        return false;
    picture->widest = picture->image->width;
    picture->tallest = picture->image->height;
    const xmlNode *animation = child_named(details_of(owner, own_id), "animation");
    return !animation || read_frames(sets, animation, id & ~ID_TILE, picture);
}

const TilePicture *tile_sets_picture(TileSets *sets, uint32_t id, unsigned line) {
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
