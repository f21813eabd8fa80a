// What a game learns from a Tiled map besides its cells.
#include <inttypes.h>
#include <math.h>

#include "converters/read/sheet/tiled_file.h"
#include "converters/read/sheet/tiled_map.h"
#include "converters/read/sheet/tiled_objects.h"

// --- Which of the source's tiles each cell was

// Most layers need no list of ids, because each of the table's tiles came from one of the source's.
// `of_tiles` holds those, by the table's number from 0, and gains the ones that are still 0.
static bool cells_tell_ids(const TiledMap *map, const TiledSourceLayer *layer, uint32_t *of_tiles) {
    if (map->bounds.width != map->grid.width || map->bounds.height != map->grid.height)
        return false;
    const size_t area = region_area(map->grid);
    const uint16_t *cells = map->cells + layer->number * area;
    for (size_t i = 0; i < area; i++) {
        if (!cells[i] != !layer->ids[i])
            return false;
        if (!cells[i])
            continue;
        uint32_t *known = &of_tiles[(cells[i] & KILN_CELL_TILE) - 1];
        const uint32_t unflipped = layer->ids[i] ^ (cells[i] & ~(uint32_t)KILN_CELL_TILE) << 16;
        if (*known && *known != unflipped)
            return false;
        *known = unflipped;
    }
    return true;
}

static unsigned bytes_of_an_id(const TileSets *sets) {
    for (size_t i = 0; i < sets->pictures.count; i++)
        if ((sets->pictures.items[i]->id & KILN_TILE_ID_NUMBER) >= KILN_MAP_SHORT_ID_LIMIT)
            return 4;
    return 2;
}

static void write_ids(KilnWriter *writer, const uint32_t *ids, size_t count, unsigned id_bytes) {
    for (size_t i = 0; i < count; i++)
        if (id_bytes == 4)
            kiln_write_le32(writer, ids[i]);
        else
            kiln_write_le16(writer, ids[i] | ids[i] >> 16);
}

// Sets each layer's word of `starts`.
static void add_ids(TiledMap *map, unsigned id_bytes, uint32_t *starts) {
    const size_t tile_count = map->tiles.merged.count, area = region_area(map->grid);
    uint32_t *of_tiles = ARENA_NEW(map->job->arena, uint32_t, tile_count);
    size_t next = tile_count;
    for (size_t i = 0; i < map->sources.count; i++) {
        const TiledSourceLayer *layer = &map->sources.items[i];
        if (layer->kind == KILN_TILE_LAYER && !cells_tell_ids(map, layer, of_tiles)) {
            starts[i] = (uint32_t)next + 1;
            next += area;
        }
    }
    KilnWriter *writer = &map->records.lists[KILN_MAP_IDS];
    write_ids(writer, of_tiles, tile_count, id_bytes);
    for (size_t i = 0; i < map->sources.count; i++) {
        write_ids(writer, map->sources.items[i].ids, starts[i] ? area : 0, id_bytes);
        arena_release(map->job->arena, map->sources.items[i].ids);
    }
    kiln_write_align(writer, 4);
}

// --- Layers

static bool add_image(TiledMap *map, const TiledSourceLayer *layer, uint32_t *repeats) {
    Atlas *atlas = map->records.atlas;
    const xmlNode *element = tiled_child(layer->element, "image");
    const char *source = tiled_attribute(element, "source");
    if (!source || !*source || atlas->settings->options.tiles_only)
        return true;
    if (!layer->look.visible) {
        job_note(map->job, map->path,
                 "has the hidden image layer \"%s\", whose picture is left out",
                 layer->record.name);
        return true;
    }
    int64_t across = 0, down = 0;
    Image image;
    if (!xml_integer(map->job, map->path, layer->element, "repeatx", 0, 1, &across) ||
        !xml_integer(map->job, map->path, layer->element, "repeaty", 0, 1, &down) ||
        !tiled_load_image(atlas, map->path, element, &image))
        return false;
    *repeats = map_pair(across * image.width, down * image.height);
    image_tint(&image, layer->look.tint);
    return map_records_add_picture(&map->records, &image, 0, 0);
}

// A layer has the properties of the groups round it too.
static bool add_layer_properties(TiledMap *map, const xmlNode *element, uint32_t *span) {
    LIST(TiledElement) owners = {0};
    for (; element && element != map->root; element = element->parent)
        LIST_PUSH(map->job->arena, &owners, (TiledElement){map->path, element});
    return tiled_add_properties(&map->records, owners.items, owners.count, span);
}

static bool add_layer(TiledMap *map, TiledObjects *objects, const TiledSourceLayer *layer,
                      uint32_t ids) {
    MapRecords *records = &map->records;
    KilnTileLayer look = layer->record;
    TiledGroup group = {.element = {map->path, layer->element},
                        .x = layer->look.x,
                        .y = layer->look.y,
                        .tint = layer->look.tint,
                        .with_pictures = !records->atlas->settings->options.tiles_only};
    uint32_t repeats = 0, properties;
    if (layer->kind == KILN_OBJECT_LAYER) {
        look.x = look.y = 0;
        if (!tiled_add_objects(objects, &group))
            return false;
    } else if (layer->kind == KILN_IMAGE_LAYER) {
        const size_t first = map_records_count(records, KILN_MAP_PARTS);
        if (!add_image(map, layer, &repeats))
            return false;
        group.parts = map_span(records, KILN_MAP_PARTS, first);
    }
    const uint32_t name = map_name(records, look.name);
    const uint32_t class_name = map_name(records, tiled_class(layer->element));
    const uint32_t bits = look.visible | (uint32_t)layer->kind << 1 | (uint32_t)look.opacity << 8;
    return add_layer_properties(map, layer->element, &properties) &&
           MAP_RECORDS_ADD(records, KILN_MAP_LAYERS, name, class_name, map_pair(look.x, look.y),
                           map_pair(look.parallax_x, look.parallax_y),
                           map_pair(bits, (int64_t)layer->number), repeats, group.objects,
                           group.parts, properties, ids);
}

// --- Tiles and sets

static int compare_ids(const void *first, const void *second) {
    const TilePicture *a = *(TilePicture *const *)first, *b = *(TilePicture *const *)second;
    const int order = ORDER(a->id & KILN_TILE_ID_NUMBER, b->id & KILN_TILE_ID_NUMBER);
    return order ? order : ORDER(a->id, b->id);
}

// Widens `reach`, in pixels from the top left of a cell, to wherever a tile's shapes could be.
static void enclose_shapes(const TiledMap *map, const TilePicture *picture, int64_t overhang,
                           SheetRegion *reach) {
    const Image *image = picture->image;
    *reach = region_enclosing(*reach, (SheetRegion){picture->set->offset_x - overhang,
                                                    picture->set->offset_y - overhang +
                                                        map->tiles.sets.grid_height - image->height,
                                                    image->width + 2 * overhang,
                                                    image->height + 2 * overhang});
}

// `overhang` is set to how far its shapes stick out of its picture, or -1 if it has none.
static bool add_tile(TiledMap *map, TiledObjects *objects, const TilePicture *picture,
                     int64_t *overhang) {
    MapRecords *records = &map->records;
    const TiledElement own = {picture->set->path, picture->details};
    const bool swapped = picture->id & KILN_TILE_ID_DIAGONAL;
    const int64_t width = swapped ? picture->image->height : picture->image->width;
    const int64_t height = swapped ? picture->image->width : picture->image->height;
    TiledGroup shapes = {.element = {own.path, tiled_child(own.element, "objectgroup")}};
    uint32_t properties;
    if ((shapes.element.element && !tiled_add_objects(objects, &shapes)) ||
        !tiled_add_properties(records, &own, 1, &properties))
        return false;
    const SheetRegion all = region_enclosing(shapes.bounds, (SheetRegion){0, 0, width, height});
    *overhang = shapes.objects ? KILN_MAX(all.width - width, all.height - height) : -1;
    const uint32_t class_name = map_name(records, tiled_class(own.element));
    return !(class_name | properties | shapes.objects) ||
           MAP_RECORDS_ADD(records, KILN_MAP_TILES, picture->id & KILN_TILE_ID_NUMBER, class_name,
                           properties, shapes.objects, map_pair(width, height));
}

static bool add_tiles(TiledMap *map, TiledObjects *objects, uint32_t *reach_word) {
    const TileSets *sets = &map->tiles.sets;
    const size_t count = sets->pictures.count;
    const TilePicture **used =
        arena_copy(map->job->arena, sets->pictures.items, count * sizeof(void *));
    sort_items(used, count, sizeof(void *), compare_ids);
    const int64_t width = sets->grid_width, height = sets->grid_height;
    SheetRegion reach = {0, 0, width, height};
    int64_t overhang = -1;
    for (size_t i = 0; i < count; i++) {
        const bool is_new = !i || (used[i]->id ^ used[i - 1]->id) & KILN_TILE_ID_NUMBER;
        if (is_new && !add_tile(map, objects, used[i], &overhang))
            return false;
        if (overhang >= 0 && used[i]->in_a_layer)
            enclose_shapes(map, used[i], overhang, &reach);
    }
    const int64_t cells[] = {KILN_DIVIDE_UP(-reach.x, width), KILN_DIVIDE_UP(-reach.y, height),
                             (reach.x + reach.width - 1) / width,
                             (reach.y + reach.height - 1) / height};
    for (size_t side = 0; side < KILN_COUNT(cells); side++) {
        if (cells[side] > UINT8_MAX)
            return job_fail(map->job, map->path,
                            "has a collision shape over %d cells from its tile; make it an object",
                            UINT8_MAX);
        *reach_word |= (uint32_t)cells[side] << 8 * side;
    }
    return true;
}

static int compare_sets(const void *first, const void *second) {
    return ORDER((*(TileSet *const *)first)->first_id, (*(TileSet *const *)second)->first_id);
}

static bool add_sets(TiledMap *map) {
    MapRecords *records = &map->records;
    LIST_SORT(&map->tiles.sets.all, compare_sets);
    for (size_t i = 0; i < map->tiles.sets.all.count; i++) {
        const TileSet *set = map->tiles.sets.all.items[i];
        const uint32_t name = map_name(records, xml_attribute(set->element, "name"));
        uint32_t properties;
        if (!tiled_add_properties(records, &(TiledElement){set->path, set->element}, 1,
                                  &properties) ||
            !MAP_RECORDS_ADD(records, KILN_MAP_SETS, set->first_id, name, properties,
                             map_pair(set->offset_x, set->offset_y)))
            return false;
    }
    return true;
}

// --- The map itself

static bool read_origin(TiledMap *map) {
    double x = 0, y = 0;
    if (!tiled_fraction(map->job, map->path, map->root, "parallaxoriginx", &x) ||
        !tiled_fraction(map->job, map->path, map->root, "parallaxoriginy", &y))
        return false;
    const int64_t furthest = KILN_MAX(imaxabs(map->grid.x), imaxabs(map->grid.y));
    if (fmax(fmax(fabs(x), fabs(y)), (double)furthest) > KILN_PARALLAX_ORIGIN_LIMIT)
        return job_fail(map->job, map->path,
                        "has its parallax origin or its first cell over %d from 0,0; move it",
                        KILN_PARALLAX_ORIGIN_LIMIT);
    map->origin_x = (int32_t)lround(x);
    map->origin_y = (int32_t)lround(y);
    return true;
}

bool tiled_gather_data(TiledMap *map) {
    MapRecords *records = &map->records;
    TileSets *sets = &map->tiles.sets;
    TiledObjects objects = {.records = records, .sets = sets};
    const unsigned id_bytes = bytes_of_an_id(sets);
    uint32_t *starts = ARENA_NEW(map->job->arena, uint32_t, map->sources.count);
    add_ids(map, id_bytes, starts);
    for (size_t i = 0; i < map->sources.count; i++)
        if (!add_layer(map, &objects, &map->sources.items[i], starts[i]))
            return false;
    const uint32_t class_name = map_name(records, tiled_class(map->root));
    uint32_t reach = 0, properties;
    Rgba background = {0};
    return add_tiles(map, &objects, &reach) && add_sets(map) && read_origin(map) &&
           tiled_add_properties(records, &(TiledElement){map->path, map->root}, 1, &properties) &&
           tiled_colour(map->job, map->path, map->root, "backgroundcolor", &background) &&
           MAP_RECORDS_ADD(records, KILN_MAP_ITSELF, class_name, properties, argb_word(background),
                           map_pair(sets->grid_width, sets->grid_height),
                           map_pair(map->grid.width, map->grid.height), map->grid.x, map->grid.y,
                           reach, id_bytes);
}
