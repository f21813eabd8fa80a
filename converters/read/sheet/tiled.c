// Tiled's maps, and its tile sets, each of which becomes a map of itself.
#include <inttypes.h>
#include <math.h>

#include "converters/read/sheet/tiled_data.h"
#include "converters/read/sheet/tiled_file.h"
#include "converters/read/sheet/tiled_map.h"

enum { CELL_LIMIT = 1 << 24 }; // over all layers; a console holds a small fraction of this

#define PLAIN_LOOK                                                                                 \
    ((TiledLook){                                                                                  \
        .parallax_x = 1, .parallax_y = 1, .opacity = 1, .visible = true, .tint = TILED_NO_TINT})

// A tint's alpha counts towards the opacity.
static bool read_look(const TiledMap *map, const xmlNode *element, TiledLook outer,
                      TiledLook *look) {
    Job *job = map->job;
    TiledLook own = PLAIN_LOOK;
    int64_t visible = 1;
    if (!tiled_fraction(job, map->path, element, "offsetx", &own.x) ||
        !tiled_fraction(job, map->path, element, "offsety", &own.y) ||
        !tiled_fraction(job, map->path, element, "parallaxx", &own.parallax_x) ||
        !tiled_fraction(job, map->path, element, "parallaxy", &own.parallax_y) ||
        !tiled_fraction(job, map->path, element, "opacity", &own.opacity) ||
        !tiled_colour(job, map->path, element, "tintcolor", &own.tint) ||
        !xml_integer(job, map->path, element, "visible", 0, 1, &visible))
        return false;
    const char *mode = xml_attribute(element, "mode");
    if (mode && !text_in_list(mode, "normal"))
        job_say(job, KILN_WARNING, map->path, xml_line(element),
                "has a layer in the blend mode \"%s\", which is drawn as a normal one", mode);
    *look = (TiledLook){.x = outer.x + own.x,
                        .y = outer.y + own.y,
                        .parallax_x = outer.parallax_x * own.parallax_x,
                        .parallax_y = outer.parallax_y * own.parallax_y,
                        .opacity = outer.opacity * KILN_CLAMP(own.opacity, 0, 1) * own.tint.a / 255,
                        .visible = outer.visible && visible,
                        .tint = rgba_tinted(outer.tint, own.tint)};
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

// From the source's cells to ours.
static SheetRegion in_cells(const TiledMap *map, SheetRegion region) {
    return (SheetRegion){region.x * map->across, region.y * map->down, region.width * map->across,
                         region.height * map->down};
}

// Each id goes in the bottom left cell of its tile. The caller releases them.
static uint32_t *ids_in_cells(const TiledMap *map, const uint32_t *own) {
    uint32_t *ids = ARENA_NEW(map->job->arena, uint32_t, region_area(map->bounds));
    const SheetRegion cells = in_cells(map, map->grid);
    for (int64_t y = map->down - 1; y < cells.height; y += map->down)
        for (int64_t x = 0; x < cells.width; x += map->across)
            ids[(cells.y + y - map->bounds.y) * map->bounds.width + cells.x + x - map->bounds.x] =
                *own++;
    return ids;
}

static TiledSourceLayer *add_source(TiledMap *map, KilnMapLayerKind kind, const xmlNode *element,
                                    const char *name, TiledLook look) {
    const KilnTileLayer record = {
        .name = name ? name : "",
        .x = (int16_t)lround(look.x),
        .y = (int16_t)lround(look.y),
        .parallax_x = (int16_t)lround(look.parallax_x * KILN_PARALLAX_ONE),
        .parallax_y = (int16_t)lround(look.parallax_y * KILN_PARALLAX_ONE),
        .visible = look.visible,
        .opacity = (uint8_t)lround(look.opacity * 255)};
    const bool of_tiles = kind == KILN_TILE_LAYER;
    LIST_PUSH(map->job->arena, &map->sources,
              (TiledSourceLayer){.kind = kind,
                                 .element = element,
                                 .look = look,
                                 .record = record,
                                 .number = of_tiles ? map->layers.count : 0});
    if (of_tiles)
        LIST_PUSH(map->job->arena, &map->layers, record);
    return &map->sources.items[map->sources.count - 1];
}

static bool find_chunks(TiledMap *map, TiledSourceLayer *layer) {
    const xmlNode *data = tiled_child(layer->element, "data");
    const xmlNode *holder = data && map->infinite ? xml_first(data) : data;
    layer->first_chunk = map->chunks.count;
    for (; holder; holder = map->infinite ? xml_next(holder) : NULL) {
        TiledChunk chunk = {.data = data, .holder = holder, .region = map->grid};
        if (!read_region(map, map->infinite ? holder : layer->element, &chunk.region))
            return false;
        LIST_PUSH(map->job->arena, &map->chunks, chunk);
    }
    layer->end_chunk = map->chunks.count;
    return true;
}

static bool read_children(TiledMap *map, const xmlNode *parent, TiledLook outer);

static bool read_layer(TiledMap *map, const xmlNode *element, TiledLook outer) {
    const char *name = xml_attribute(element, "name");
    TiledLook look;
    if (!read_look(map, element, outer, &look))
        return false;
    if (xml_is(element, "layer"))
        return find_chunks(map, add_source(map, KILN_TILE_LAYER, element, name, look));
    if (xml_is(element, "group"))
        return read_children(map, element, look);
    add_source(map, xml_is(element, "imagelayer") ? KILN_IMAGE_LAYER : KILN_OBJECT_LAYER, element,
               name, look);
    return true;
}

static bool read_children(TiledMap *map, const xmlNode *parent, TiledLook outer) {
    for (const xmlNode *at = xml_first(parent); at; at = xml_next(at)) {
        if (xml_is(at, "tileset") && !tile_sets_add(&map->tiles.sets, at))
            return false;
        if (text_in_list(xml_name(at), "layer group objectgroup imagelayer") &&
            !read_layer(map, at, outer))
            return false;
    }
    return true;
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
    map->cells = ARENA_NEW(map->job->arena, uint16_t, region_area(map->bounds) * map->layers.count);
    return true;
}

// The chunk's ids, which the caller releases, or NULL after an error.
static uint32_t *read_chunk(const TiledMap *map, const TiledChunk *chunk) {
    const size_t count = region_area(chunk->region);
    uint32_t *ids = ARENA_NEW(map->job->arena, uint32_t, count);
    return tiled_read_ids(map->job, map->path, chunk->data, chunk->holder, ids, count) ? ids : NULL;
}

static bool draw_layer(TiledMap *map, const TiledSourceLayer *source) {
    const TiledLayer layer = {.ids = ids_in_cells(map, source->ids),
                              .width = map->bounds.width,
                              .height = map->bounds.height,
                              .leftwards = map->leftwards,
                              .upwards = map->upwards,
                              .tint = source->look.tint,
                              .line = source->element ? xml_line(source->element) : 0};
    const bool drawn = tiles_draw_layer(&map->tiles, &layer,
                                        map->cells + source->number * region_area(map->bounds));
    arena_release(map->job->arena, layer.ids);
    return drawn;
}

static bool fill_layer(TiledMap *map, TiledSourceLayer *source) {
    const SheetRegion grid = map->grid;
    source->ids = ARENA_NEW(map->job->arena, uint32_t, region_area(grid));
    for (size_t i = source->first_chunk; i < source->end_chunk; i++) {
        const SheetRegion region = map->chunks.items[i].region;
        const uint32_t *own = read_chunk(map, &map->chunks.items[i]);
        if (!own)
            return false;
        for (int64_t y = 0; y < region.height; y++)
            for (int64_t x = 0; x < region.width; x++)
                source->ids[(region.y - grid.y + y) * grid.width + region.x - grid.x + x] =
                    tiled_clean_id(own[y * region.width + x]);
        arena_release(map->job->arena, own);
    }
    return draw_layer(map, source);
}

// An infinite map has no edge to cut off the tiles that stick out of its chunks.
static bool enclose_tiles(TiledMap *map, const TiledChunk *chunk) {
    const uint32_t *ids = read_chunk(map, chunk);
    if (!ids)
        return false;
    const SheetRegion region = chunk->region;
    for (int64_t i = 0; i < region.width * region.height; i++) {
        if (!(ids[i] & KILN_TILE_ID_NUMBER))
            continue;
        const TilePicture *picture =
            tile_sets_picture(&map->tiles.sets, tiled_clean_id(ids[i]), xml_line(chunk->holder));
        if (!picture)
            return false;
        SheetRegion reach = tiles_reach(&map->tiles, picture);
        reach.x += (region.x + i % region.width) * map->across;
        reach.y += (region.y + i / region.width + 1) * map->down - 1;
        map->bounds = region_enclosing(map->bounds, reach);
    }
    arena_release(map->job->arena, ids);
    return true;
}

static bool find_bounds(TiledMap *map) {
    for (size_t i = 0; i < map->chunks.count; i++) {
        const SheetRegion region = map->chunks.items[i].region;
        map->grid = map->infinite && !i ? region : region_enclosing(map->grid, region);
    }
    map->bounds = in_cells(map, map->grid);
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
        (!infinite && !read_region(map, root, &map->grid)))
        return false;
    map->infinite = infinite;
    const char *order = xml_attribute(root, "renderorder");
    map->leftwards = order && text_in_list(order, "left-down left-up");
    map->upwards = order && text_in_list(order, "right-up left-up");
    if (!read_children(map, root, PLAIN_LOOK))
        return false;
    if (!map->sources.count)
        return job_fail(map->job, map->path, "has no layer");
    if (!find_bounds(map) || !make_cells(map) || !shift_layers(map))
        return false;
    for (size_t i = 0; i < map->sources.count; i++)
        if (map->sources.items[i].kind == KILN_TILE_LAYER &&
            !fill_layer(map, &map->sources.items[i]))
            return false;
    return true;
}

// One layer in which cell N, counted row by row, shows the set's tile N.
static bool read_lone_set(TiledMap *map, const xmlNode *root) {
    if (!tile_sets_add(&map->tiles.sets, root))
        return false;
    TileSet *set = map->tiles.sets.all.items[0];
    set->offset_x = set->offset_y = 0;
    if (!set->count)
        return job_fail(map->job, map->path, "has no tiles");
    map->grid = (SheetRegion){0, 0, set->columns, set->count / set->columns};
    map->bounds = in_cells(map, map->grid);
    TiledSourceLayer *layer = add_source(map, KILN_TILE_LAYER, NULL, "tiles", PLAIN_LOOK);
    if (!make_cells(map))
        return false;
    layer->ids = ARENA_NEW(map->job->arena, uint32_t, (size_t)set->count);
    for (uint32_t id = 0; id < set->count; id++)
        layer->ids[id] = tile_set_has(set, id) ? (uint32_t)set->first_id + id : 0;
    return draw_layer(map, layer);
}

static void write_table(Arena *arena, const Sheet *sheet, KilnWriter *writer) {
    const TiledMap *map = sheet->content;
    const Tiles *tiles = &map->tiles;
    KilnTile *records = ARENA_NEW(arena, KilnTile, tiles->merged.count);
    for (size_t i = 0; i < tiles->merged.count; i++) {
        const KilnSheetRect rect = sheet->rects[tiles->merged.items[i].piece];
        records[i] = tiles->merged.items[i].tile;
        records[i].page = rect.page;
        records[i].u = rect.u;
        records[i].v = rect.v;
        records[i].palette = rect.palette;
    }
    kiln_tilemap_write(writer, &(KilnTileMapContent){
                                   .page_count = sheet->page_count,
                                   .tile_count = tiles->merged.count,
                                   .step_count = tiles->steps.count,
                                   .layer_count = map->layers.count,
                                   .width = (uint16_t)map->bounds.width,
                                   .height = (uint16_t)map->bounds.height,
                                   .tile_width = (uint16_t)tiles->sets.cell_width,
                                   .tile_height = (uint16_t)tiles->sets.cell_height,
                                   .tiles = records,
                                   .steps = tiles->steps.items,
                                   .layers = map->layers.items,
                                   .cells = map->cells,
                                   .origin_x = map->origin_x,
                                   .origin_y = map->origin_y,
                               });
    map_records_write(&map->records, sheet, writer);
}

static bool choose_cells(TiledMap *map) {
    TileSets *sets = &map->tiles.sets;
    const int side = sets->atlas->settings->options.tile_side;
    sets->cell_width = side ? side : sets->grid_width;
    sets->cell_height = side ? side : sets->grid_height;
    map->across = sets->grid_width / sets->cell_width;
    map->down = sets->grid_height / sets->cell_height;
    if (KILN_MAX(sets->cell_width, sets->cell_height) > atlas_piece_side(sets->atlas))
        return job_fail(map->job, map->path,
                        "has tiles of %" PRId64 "x%" PRId64
                        " pixels, and a texture page is %u a side; cut them with --tile",
                        sets->grid_width, sets->grid_height, atlas_piece_side(sets->atlas));
    return (sets->grid_width % sets->cell_width == 0 &&
            sets->grid_height % sets->cell_height == 0) ||
           job_fail(map->job, map->path,
                    "has tiles of %" PRId64 "x%" PRId64 " pixels, which --tile %d does not divide",
                    sets->grid_width, sets->grid_height, side);
}

bool tiled_read(Atlas *atlas, const cJSON *json) {
    Job *job = atlas->job;
    TiledMap *map = ARENA_NEW(job->arena, TiledMap, 1);
    *map = (TiledMap){
        .tiles.sets.atlas = atlas, .job = job, .path = atlas->path, .grid = {0, 0, 1, 1}};
    TileSets *sets = &map->tiles.sets;
    map_records_init(&map->records, atlas);
    if (json)
        map->root = tiled_from_json(job->arena, json);
    else if (!tiled_open(job, map->path, &map->root))
        return false;
    const xmlNode *root = map->root;
    if (!xml_integer(job, map->path, root, "tilewidth", 1, IMAGE_SIDE_LIMIT, &sets->grid_width) ||
        !xml_integer(job, map->path, root, "tileheight", 1, IMAGE_SIDE_LIMIT, &sets->grid_height))
        return false;
    if (!text_in_list(xml_name(root), "map tileset") || !sets->grid_width || !sets->grid_height)
        return job_fail(
            job, map->path,
            "is not from Tiled: it needs a map or a tile set, with tilewidth and tileheight");
    atlas->sheet->write_table = write_table;
    atlas->sheet->content = map;
    atlas->sheet->extension = KILN_TILEMAP_EXTENSION;
    return choose_cells(map) &&
           (xml_is(root, "map") ? read_map(map, root) : read_lone_set(map, root)) &&
           tiled_gather_data(map) && atlas_pack(atlas);
}
