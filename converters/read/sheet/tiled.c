// Tiled's maps (TMX), and its tile sets (TSX), each of which becomes a map of itself.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "converters/read/image/colour.h"
#include "converters/read/sheet/tiled_data.h"
#include "converters/read/sheet/tiled_tiles.h"

enum { CELL_LIMIT = 1 << 24 }; // over all layers; a console holds a small fraction of this

// What a layer has from the groups round it.
typedef struct {
    double x, y, parallax_x, parallax_y, opacity;
    bool visible;
    Rgba tint;
} Look;

// A rectangle of one layer's cells. A finite map has one to a layer.
typedef struct {
    const xmlNode *data, *holder;
    SheetRegion region;
} Chunk;

typedef struct {
    Rgba tint;
    unsigned line;
    size_t first_chunk, end_chunk;
} LayerSource;

#define NO_TINT ((Rgba){255, 255, 255, 255})

typedef struct {
    Tiles tiles;
    Job *job;
    const char *path;
    SheetRegion bounds;   // in cells
    int64_t across, down; // cells in one of the source's
    bool infinite, leftwards, upwards;
    LIST(KilnTileLayer) layers;
    LIST(LayerSource) sources; // one for each layer
    LIST(Chunk) chunks;
    uint16_t *cells;
} TiledMap;

// An absent attribute leaves `*value`.
static bool read_fraction(const TiledMap *map, const xmlNode *element, const char *name,
                          double *value) {
    const char *text = xml_attribute(element, name);
    char *end = NULL;
    if (text)
        *value = strtod(text, &end);
    return !text || (end != text && !*end && isfinite(*value)) ||
           job_fail_at(map->job, map->path, xml_line(element), "%s must be a number, not \"%s\"",
                       name, text);
}

// "#RRGGBB" or "#AARRGGBB". Its alpha counts towards the opacity.
static bool read_tint(const TiledMap *map, const xmlNode *element, Look *look) {
    const char *text = xml_attribute(element, "tintcolor");
    if (!text)
        return true;
    const bool has_alpha = strlen(text) == strlen("#AARRGGBB");
    if (has_alpha)
        look->opacity *= (double)(strtoul(text + 1, NULL, 16) >> 24 & 255) / 255;
    return colour_from_hex(has_alpha ? text + strlen("#AA") : text, &look->tint) ||
           job_fail_at(map->job, map->path, xml_line(element),
                       "tintcolor must be a colour as #RRGGBB, not \"%s\"", text);
}

static bool read_look(const TiledMap *map, const xmlNode *element, Look outer, Look *look) {
    Look own = {0, 0, 1, 1, 1, .tint = NO_TINT};
    int64_t visible = 1;
    if (!read_fraction(map, element, "offsetx", &own.x) ||
        !read_fraction(map, element, "offsety", &own.y) ||
        !read_fraction(map, element, "parallaxx", &own.parallax_x) ||
        !read_fraction(map, element, "parallaxy", &own.parallax_y) ||
        !read_fraction(map, element, "opacity", &own.opacity) || !read_tint(map, element, &own) ||
        !xml_integer(map->job, map->path, element, "visible", 0, 1, &visible))
        return false;
    *look = (Look){outer.x + own.x,
                   outer.y + own.y,
                   outer.parallax_x * own.parallax_x,
                   outer.parallax_y * own.parallax_y,
                   outer.opacity * KILN_CLAMP(own.opacity, 0, 1),
                   outer.visible && visible,
                   rgba_tinted(outer.tint, own.tint)};
    return (fabs(look->x) <= INT16_MAX && fabs(look->y) <= INT16_MAX &&
            fabs(look->parallax_x) * KILN_PARALLAX_ONE <= INT16_MAX &&
            fabs(look->parallax_y) * KILN_PARALLAX_ONE <= INT16_MAX) ||
           job_fail_at(map->job, map->path, xml_line(element),
                       "has a layer with an offset over %d pixels, or a parallax factor over 127",
                       INT16_MAX);
}

static bool read_region(const TiledMap *map, const xmlNode *element, SheetRegion *region) {
    return xml_integer(map->job, map->path, element, "x", INT32_MIN, INT32_MAX, &region->x) &&
           xml_integer(map->job, map->path, element, "y", INT32_MIN, INT32_MAX, &region->y) &&
           xml_integer(map->job, map->path, element, "width", 1, UINT16_MAX, &region->width) &&
           xml_integer(map->job, map->path, element, "height", 1, UINT16_MAX, &region->height);
}

static size_t area_of(SheetRegion region) {
    return (size_t)(region.width * region.height);
}

// From the source's cells to ours.
static SheetRegion in_cells(const TiledMap *map, SheetRegion region) {
    return (SheetRegion){region.x * map->across, region.y * map->down, region.width * map->across,
                         region.height * map->down};
}

// Puts a region's ids among those of the whole layer, each in the bottom left cell of its tile.
static void put_ids(const TiledMap *map, SheetRegion region, const uint32_t *own, uint32_t *ids) {
    const SheetRegion cells = in_cells(map, region);
    for (int64_t y = map->down - 1; y < cells.height; y += map->down)
        for (int64_t x = 0; x < cells.width; x += map->across)
            ids[(cells.y + y - map->bounds.y) * map->bounds.width + cells.x + x - map->bounds.x] =
                *own++;
}

static bool add_layer(TiledMap *map, const xmlNode *element, Look look) {
    Arena *arena = map->job->arena;
    const char *name = xml_attribute(element, "name");
    const size_t first_chunk = map->chunks.count;
    LIST_PUSH(arena, &map->layers,
              (KilnTileLayer){name ? name : "", (int16_t)lround(look.x), (int16_t)lround(look.y),
                              (int16_t)lround(look.parallax_x * KILN_PARALLAX_ONE),
                              (int16_t)lround(look.parallax_y * KILN_PARALLAX_ONE), look.visible,
                              (uint8_t)lround(look.opacity * 255)});
    for (const xmlNode *data = xml_first(element); data; data = xml_next(data)) {
        if (!xml_is(data, "data"))
            continue;
        const xmlNode *holder = map->infinite ? xml_first(data) : data;
        for (; holder; holder = map->infinite ? xml_next(holder) : NULL) {
            Chunk chunk = {data, holder, map->bounds};
            if (!read_region(map, map->infinite ? holder : element, &chunk.region))
                return false;
            LIST_PUSH(arena, &map->chunks, chunk);
        }
    }
    LIST_PUSH(arena, &map->sources,
              (LayerSource){look.tint, xml_line(element), first_chunk, map->chunks.count});
    return true;
}

static bool read_children(TiledMap *map, const xmlNode *parent, Look outer) {
    for (const xmlNode *at = xml_first(parent); at; at = xml_next(at)) {
        Look look;
        bool read = true;
        if (xml_is(at, "tileset"))
            read = tile_sets_add(&map->tiles.sets, at);
        else if (xml_is(at, "layer"))
            read = read_look(map, at, outer, &look) && add_layer(map, at, look);
        else if (xml_is(at, "group"))
            read = read_look(map, at, outer, &look) && read_children(map, at, look);
        else if (xml_is(at, "objectgroup") || xml_is(at, "imagelayer"))
            job_say(map->job, KILN_WARNING, map->path, xml_line(at),
                    "this <%s> is left out: only tile layers are converted", xml_name(at));
        if (!read)
            return false;
    }
    return true;
}

static SheetRegion enclose(SheetRegion a, SheetRegion b) {
    const int64_t x = KILN_MIN(a.x, b.x), y = KILN_MIN(a.y, b.y);
    return (SheetRegion){x, y, KILN_MAX(a.x + a.width, b.x + b.width) - x,
                         KILN_MAX(a.y + a.height, b.y + b.height) - y};
}

static bool check_size(const TiledMap *map) {
    const SheetRegion *bounds = &map->bounds;
    return (KILN_MAX(bounds->width, bounds->height) <= UINT16_MAX &&
            map->layers.count <= UINT16_MAX &&
            bounds->width * bounds->height * (int64_t)map->layers.count <= CELL_LIMIT) ||
           job_fail(map->job, map->path,
                    "has %zu layer%s of %" PRId64 "x%" PRId64 " cells, and the limits are %d a "
                    "side and %d in all; split it",
                    map->layers.count, text_plural(map->layers.count), bounds->width,
                    bounds->height, UINT16_MAX, CELL_LIMIT);
}

static bool make_cells(TiledMap *map) {
    if (!check_size(map))
        return false;
    map->cells = ARENA_NEW(map->job->arena, uint16_t, area_of(map->bounds) * map->layers.count);
    return true;
}

// The chunk's ids, which the caller releases, or NULL after an error.
static uint32_t *read_chunk(const TiledMap *map, const Chunk *chunk) {
    const size_t count = area_of(chunk->region);
    uint32_t *ids = ARENA_NEW(map->job->arena, uint32_t, count);
    return tiled_read_ids(map->job, map->path, chunk->data, chunk->holder, ids, count) ? ids : NULL;
}

static bool fill_layer(TiledMap *map, size_t index) {
    const LayerSource *source = &map->sources.items[index];
    const size_t area = area_of(map->bounds);
    uint32_t *ids = ARENA_NEW(map->job->arena, uint32_t, area);
    for (size_t i = source->first_chunk; i < source->end_chunk; i++) {
        const uint32_t *own = read_chunk(map, &map->chunks.items[i]);
        if (!own)
            return false;
        put_ids(map, map->chunks.items[i].region, own, ids);
        arena_release(map->job->arena, own);
    }
    const TiledLayer layer = {ids,          map->bounds.width, map->bounds.height, map->leftwards,
                              map->upwards, source->tint,      source->line};
    const bool drawn = tiles_draw_layer(&map->tiles, &layer, map->cells + index * area);
    arena_release(map->job->arena, ids);
    return drawn;
}

// An infinite map has no edge to cut off the tiles that stick out of its chunks.
static bool enclose_tiles(TiledMap *map, const Chunk *chunk) {
    const uint32_t *ids = read_chunk(map, chunk);
    if (!ids)
        return false;
    const SheetRegion region = chunk->region;
    for (int64_t i = 0; i < region.width * region.height; i++) {
        if (!(ids[i] & ID_TILE))
            continue;
        const TilePicture *picture =
            tile_sets_picture(&map->tiles.sets, ids[i], xml_line(chunk->holder));
        if (!picture)
            return false;
        SheetRegion reach = tiles_reach(&map->tiles, picture);
        reach.x += (region.x + i % region.width) * map->across;
        reach.y += (region.y + i / region.width + 1) * map->down - 1;
        map->bounds = enclose(map->bounds, reach);
    }
    arena_release(map->job->arena, ids);
    return true;
}

static bool find_bounds(TiledMap *map) {
    for (size_t i = 0; i < map->chunks.count; i++) {
        const SheetRegion region = map->chunks.items[i].region;
        map->bounds = map->infinite && !i ? region : enclose(map->bounds, region);
    }
    map->bounds = in_cells(map, map->bounds);
    for (size_t i = 0; map->infinite && i < map->chunks.count; i++)
        if (!check_size(map) || !enclose_tiles(map, &map->chunks.items[i]))
            return false;
    return true;
}

// The first cell of an infinite map need not be at 0,0, so the layers' offsets take up the rest.
static bool shift_layers(const TiledMap *map) {
    for (size_t i = 0; i < map->layers.count; i++) {
        KilnTileLayer *layer = &map->layers.items[i];
        const int64_t x = layer->x + map->bounds.x * map->tiles.sets.cell_width;
        const int64_t y = layer->y + map->bounds.y * map->tiles.sets.cell_height;
        if (KILN_MAX(imaxabs(x), imaxabs(y)) > INT16_MAX)
            return job_fail(map->job, map->path, "starts over %d pixels from its origin; move it",
                            INT16_MAX);
        layer->x = (int16_t)x;
        layer->y = (int16_t)y;
    }
    return true;
}

static bool read_map(TiledMap *map, const xmlNode *root) {
    const char *orientation = xml_attribute(root, "orientation");
    if (orientation && !text_in_list(orientation, "orthogonal"))
        return job_fail(map->job, map->path, "is %s, and only orthogonal maps are converted",
                        orientation);
    int64_t infinite = 0;
    if (!xml_integer(map->job, map->path, root, "infinite", 0, 1, &infinite) ||
        !read_region(map, root, &map->bounds))
        return false;
    map->infinite = infinite;
    const char *order = xml_attribute(root, "renderorder");
    map->leftwards = order && text_in_list(order, "left-down left-up");
    map->upwards = order && text_in_list(order, "right-up left-up");
    if (!read_children(map, root, (Look){0, 0, 1, 1, 1, true, NO_TINT}))
        return false;
    if (!map->layers.count)
        return job_fail(map->job, map->path, "has no tile layer");
    if (!find_bounds(map) || !make_cells(map) || !shift_layers(map))
        return false;
    for (size_t i = 0; i < map->layers.count; i++)
        if (!fill_layer(map, i))
            return false;
    return true;
}

// One layer in which cell N, counted row by row, shows the set's tile N.
static bool read_lone_set(TiledMap *map, const xmlNode *root) {
    if (!tile_sets_add(&map->tiles.sets, root))
        return false;
    TileSet *set = map->tiles.sets.all.items;
    set->offset_x = set->offset_y = 0;
    if (!set->count)
        return job_fail(map->job, map->path, "has no tiles");
    const SheetRegion whole = {0, 0, set->columns, set->count / set->columns};
    map->bounds = in_cells(map, whole);
    LIST_PUSH(map->job->arena, &map->layers,
              (KilnTileLayer){"tiles", 0, 0, KILN_PARALLAX_ONE, KILN_PARALLAX_ONE, true, 255});
    if (!make_cells(map))
        return false;
    uint32_t *own = ARENA_NEW(map->job->arena, uint32_t, (size_t)set->count);
    for (uint32_t id = 0; id < set->count; id++)
        own[id] = tile_set_has(set, id) ? (uint32_t)set->first_id + id : 0;
    uint32_t *ids = ARENA_NEW(map->job->arena, uint32_t, area_of(map->bounds));
    put_ids(map, whole, own, ids);
    const TiledLayer layer = {ids, map->bounds.width, map->bounds.height, .tint = NO_TINT};
    return tiles_draw_layer(&map->tiles, &layer, map->cells);
}

static void write_table(const TiledMap *map) {
    const Tiles *tiles = &map->tiles;
    Sheet *sheet = tiles->sets.atlas->sheet;
    KilnTile *records = ARENA_NEW(map->job->arena, KilnTile, tiles->merged.count);
    for (size_t i = 0; i < tiles->merged.count; i++) {
        const MergedTile *merged = &tiles->merged.items[i];
        const KilnSheetRect rect = tiles->sets.atlas->pieces.items[merged->piece].rect;
        records[i] =
            (KilnTile){rect.page, rect.u, rect.v, merged->tile.first_step, merged->tile.step_count};
    }
    KilnWriter table = arena_writer(map->job->arena);
    kiln_tilemap_write(&table, &(KilnTileMapContent){
                                   sheet->page_count, tiles->merged.count, tiles->steps.count,
                                   map->layers.count, (uint16_t)map->bounds.width,
                                   (uint16_t)map->bounds.height, (uint16_t)tiles->sets.cell_width,
                                   (uint16_t)tiles->sets.cell_height, records, tiles->steps.items,
                                   map->layers.items, map->cells});
    sheet->table = kiln_written(&table);
    sheet->extension = KILN_TILEMAP_EXTENSION;
}

static bool choose_cells(TiledMap *map) {
    TileSets *sets = &map->tiles.sets;
    const int side = sets->atlas->settings->options.tile_side;
    sets->cell_width = side ? side : sets->grid_width;
    sets->cell_height = side ? side : sets->grid_height;
    map->across = sets->grid_width / sets->cell_width;
    map->down = sets->grid_height / sets->cell_height;
    if (KILN_MAX(sets->cell_width, sets->cell_height) > KILN_SHEET_PAGE_SIDE)
        return job_fail(map->job, map->path,
                        "has tiles of %" PRId64 "x%" PRId64
                        " pixels, and a texture page is %d a side; cut them with --tile",
                        sets->grid_width, sets->grid_height, KILN_SHEET_PAGE_SIDE);
    return (sets->grid_width % sets->cell_width == 0 &&
            sets->grid_height % sets->cell_height == 0) ||
           job_fail(map->job, map->path,
                    "has tiles of %" PRId64 "x%" PRId64 " pixels, which --tile %d does not divide",
                    sets->grid_width, sets->grid_height, side);
}

bool tiled_read(Atlas *atlas) {
    TiledMap map = {{{atlas}}, atlas->job, atlas->path, {0, 0, 1, 1}};
    Tiles *tiles = &map.tiles;
    const xmlNode *root;
    if (!xml_read(map.job, map.path, &root) ||
        !xml_integer(map.job, map.path, root, "tilewidth", 1, IMAGE_SIDE_LIMIT,
                     &tiles->sets.grid_width) ||
        !xml_integer(map.job, map.path, root, "tileheight", 1, IMAGE_SIDE_LIMIT,
                     &tiles->sets.grid_height))
        return false;
    if (!text_in_list(xml_name(root), "map tileset") || !tiles->sets.grid_width ||
        !tiles->sets.grid_height)
        return job_fail(
            map.job, map.path,
            "is not from Tiled: it needs a <map> or <tileset> with tilewidth and tileheight");
    if (!choose_cells(&map) ||
        !(xml_is(root, "map") ? read_map(&map, root) : read_lone_set(&map, root)) ||
        !atlas_pack(atlas))
        return false;
    write_table(&map);
    return true;
}
