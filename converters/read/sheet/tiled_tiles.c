#include "converters/read/sheet/tiled_tiles.h"

// Large tiles cover many cells each, so a map's size alone does not bound the work.
enum { STACK_LIMIT = 1 << 20, PART_LIMIT = 1 << 26 };

// --- Merging pictures

static bool add_piece(Tiles *tiles, Image *piece, size_t *index) {
    if (!atlas_add(tiles->sets.atlas, piece, "a tile", index))
        return false;
    if (*index == tiles->piece_tiles.count)
        LIST_PUSH(tiles->sets.atlas->job->arena, &tiles->piece_tiles, 0);
    return true;
}

static bool add_tile(Tiles *tiles, MergedTile tile, uint16_t *number) {
    Job *job = tiles->sets.atlas->job;
    if (tiles->merged.count == KILN_CELL_TILE)
        return job_fail(job, tiles->sets.atlas->path, "uses over %d different tiles; split it",
                        KILN_CELL_TILE);
    LIST_PUSH(job->arena, &tiles->merged, tile);
    *number = (uint16_t)tiles->merged.count;
    return true;
}

static bool is_blank(const Image *piece) {
    for (size_t i = 0; i < image_area(piece); i++)
        if (piece->pixels[i].a)
            return false;
    return true;
}

// The cell that shows a picture, which it takes over: a flip of one already seen, if there is one.
static bool still_cell(Tiles *tiles, Image piece, uint16_t *cell) {
    *cell = KILN_CELL_EMPTY;
    if (is_blank(&piece)) {
        image_release(tiles->sets.atlas->job->arena, &piece);
        return true;
    }
    // Flipping across and down in turn goes through all four, and ends where it began.
    unsigned flips = 0;
    for (unsigned turn = 0; turn < 4 && !atlas_find(tiles->sets.atlas, &piece); turn++) {
        image_flip(&piece, turn % 2 == 0, turn % 2 == 1);
        flips ^= turn % 2 ? KILN_CELL_FLIP_Y : KILN_CELL_FLIP_X;
    }
    size_t index;
    if (!add_piece(tiles, &piece, &index))
        return false;
    uint16_t *number = &tiles->piece_tiles.items[index];
    if (!*number && !add_tile(tiles, (MergedTile){.piece = index}, number))
        return false;
    *cell = kiln_cell_flipped(*number, flips);
    return true;
}

// --- Stacks as pictures

typedef LIST(const Stack *) Parts; // of one stack, from the top down

// What a tile shows at a time.
static const Image *image_at(const TilePicture *tile, uint64_t milliseconds) {
    if (!tile->frames.count)
        return tile->image;
    const TileFrame *frame = tile->frames.items;
    for (milliseconds %= tile->loop_milliseconds; milliseconds >= frame->milliseconds; frame++)
        milliseconds -= frame->milliseconds;
    return frame->image;
}

static bool draw_parts(Tiles *tiles, const Parts *parts, uint64_t milliseconds, Image *canvas) {
    const TileSets *sets = &tiles->sets;
    Arena *arena = sets->atlas->job->arena;
    for (size_t i = parts->count; i-- > 0;) {
        const StackKey *key = &parts->items[i]->key;
        const TilePicture *picture = parts->items[i]->picture;
        const Image *image = image_at(picture, milliseconds);
        if (!atlas_spend(sets->atlas, sets->cell_width * sets->cell_height))
            return false;
        // Tiled stands a tile on the bottom left corner of its cell.
        const int64_t left = key->column * sets->cell_width - picture->set->offset_x;
        const int64_t top =
            (key->row - 1) * sets->cell_height + image->height - picture->set->offset_y;
        Image part = image_window(arena, image, left, top, (unsigned)sets->cell_width,
                                  (unsigned)sets->cell_height);
        if (i + 1 == parts->count) {
            *canvas = part;
        } else {
            image_overlay(canvas, &part);
            image_release(arena, &part);
        }
    }
    image_tint(canvas, parts->items[0]->key.tint);
    return true;
}

// An animated tile is never merged. Drawn without its animation, it shows its first frame. Where
// animations overlap, all are shown at the times at which `leader` changes.
static bool animated_cell(Tiles *tiles, const Parts *parts, const TilePicture *leader,
                          uint16_t *cell) {
    Job *job = tiles->sets.atlas->job;
    if (tiles->steps.count + leader->frames.count > UINT16_MAX)
        return job_fail(job, leader->set->path, "has over %d frames of tile animation; split it",
                        UINT16_MAX);
    MergedTile tile = {
        .tile = {.first_step = (uint16_t)tiles->steps.count, (uint16_t)leader->frames.count}};
    Image piece;
    bool changes = false;
    for (size_t i = 0, time = 0; i < leader->frames.count; i++) {
        KilnTileStep step = {.milliseconds = leader->frames.items[i].milliseconds};
        if (!draw_parts(tiles, parts, time, &piece) || !still_cell(tiles, piece, &step.cell))
            return false;
        LIST_PUSH(job->arena, &tiles->steps, step);
        changes |= step.cell != tiles->steps.items[tile.tile.first_step].cell;
        time += step.milliseconds;
    }
    const uint16_t first = tiles->steps.items[tile.tile.first_step].cell;
    if (!changes) { // as most parts of a large tile do not
        tiles->steps.count = tile.tile.first_step;
        *cell = first;
        return true;
    }
    // The first step may be a flip of a picture that is stored already.
    const unsigned flips = first & ~(unsigned)KILN_CELL_TILE;
    for (size_t i = tile.tile.first_step; i < tiles->steps.count; i++)
        tiles->steps.items[i].cell = kiln_cell_flipped(tiles->steps.items[i].cell, flips);
    if (!draw_parts(tiles, parts, 0, &piece))
        return false;
    image_flip(&piece, flips & KILN_CELL_FLIP_X, flips & KILN_CELL_FLIP_Y);
    if (!add_piece(tiles, &piece, &tile.piece) || !add_tile(tiles, tile, cell))
        return false;
    *cell = kiln_cell_flipped(*cell, flips);
    return true;
}

static bool new_cell(Tiles *tiles, const Stack *stack, uint16_t *cell) {
    Arena *arena = tiles->sets.atlas->job->arena;
    Parts parts = {0};
    const TilePicture *leader = stack->picture;
    for (; stack; stack = stack->key.under ? tiles->stacks.items[stack->key.under - 1] : NULL) {
        LIST_PUSH(arena, &parts, stack);
        if (stack->picture->frames.count > leader->frames.count)
            leader = stack->picture;
    }
    Image piece;
    const bool made = leader->frames.count
                          ? animated_cell(tiles, &parts, leader, cell)
                          : draw_parts(tiles, &parts, 0, &piece) && still_cell(tiles, piece, cell);
    arena_release(arena, parts.items);
    return made;
}

// --- Layers as stacks

static int64_t divide_down(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

SheetRegion tiles_reach(const Tiles *tiles, const TilePicture *picture) {
    const TileSet *set = picture->set;
    const int64_t across = tiles->sets.cell_width, down = tiles->sets.cell_height;
    const int64_t x = divide_down(set->offset_x, across);
    const int64_t y = divide_down(set->offset_y + down - picture->tallest, down);
    return (SheetRegion){x, y, divide_down(set->offset_x + picture->widest - 1, across) + 1 - x,
                         divide_down(set->offset_y + down - 1, down) + 1 - y};
}

static uint32_t stack_number(Tiles *tiles, StackKey key, const TilePicture *picture) {
    Arena *arena = tiles->sets.atlas->job->arena;
    const size_t *known = map_find(&tiles->stack_index, BYTES_OF(key));
    if (known)
        return (uint32_t)*known;
    Stack *stack = arena_copy(arena, &(Stack){.key = key, .picture = picture}, sizeof *stack);
    LIST_PUSH(arena, &tiles->stacks, stack);
    map_add(arena, &tiles->stack_index, BYTES_OF(stack->key), tiles->stacks.count);
    return (uint32_t)tiles->stacks.count;
}

static bool keeps_its_size(const TileSets *sets, const TilePicture *picture) {
    const TileSet *set = picture->set;
    const char *size = xml_attribute(set->element, "tilerendersize");
    return !size || !text_in_list(size, "grid") ||
           (picture->widest == sets->grid_width && picture->tallest == sets->grid_height) ||
           job_fail_at(sets->atlas->job, set->path, xml_line(set->element),
                       "has a tile that is scaled to the map's grid; draw it at that size instead");
}

// Puts the tile that stands at x, y on the stack of each cell that it covers.
static bool stand_tile(Tiles *tiles, const TiledLayer *layer, int64_t x, int64_t y,
                       uint32_t *stacks) {
    const uint32_t id = layer->ids[y * layer->width + x];
    TilePicture *picture = tile_sets_picture(&tiles->sets, id, layer->line);
    if (!picture || (!picture->in_a_layer && !keeps_its_size(&tiles->sets, picture)))
        return false;
    picture->in_a_layer = true;
    const SheetRegion reach = tiles_reach(tiles, picture);
    tiles->parts_drawn += reach.width * reach.height;
    if (tiles->parts_drawn > PART_LIMIT || tiles->stacks.count > STACK_LIMIT)
        return job_fail_at(tiles->sets.atlas->job, tiles->sets.atlas->path, layer->line,
                           "has too many large tiles over each other; split it");
    const int64_t right = KILN_MIN(reach.x + reach.width, layer->width - x);
    const int64_t bottom = KILN_MIN(reach.y + reach.height, layer->height - y);
    for (int64_t row = KILN_MAX(reach.y, -y); row < bottom; row++) {
        for (int64_t column = KILN_MAX(reach.x, -x); column < right; column++) {
            uint32_t *stack = &stacks[(y + row) * layer->width + x + column];
            const StackKey key = {.under = *stack,
                                  .id = id,
                                  .column = (int32_t)column,
                                  .row = (int32_t)row,
                                  .tint = layer->tint};
            *stack = stack_number(tiles, key, picture);
        }
    }
    return true;
}

bool tiles_draw_layer(Tiles *tiles, const TiledLayer *layer, uint16_t *cells) {
    Arena *arena = tiles->sets.atlas->job->arena;
    const size_t area = (size_t)(layer->width * layer->height);
    uint32_t *stacks = ARENA_NEW(arena, uint32_t, area);
    for (int64_t row = 0; row < layer->height; row++) {
        for (int64_t column = 0; column < layer->width; column++) {
            const int64_t x = layer->leftwards ? layer->width - 1 - column : column;
            const int64_t y = layer->upwards ? layer->height - 1 - row : row;
            if (layer->ids[y * layer->width + x] & KILN_TILE_ID_NUMBER &&
                !stand_tile(tiles, layer, x, y, stacks))
                return false;
        }
    }
    for (size_t i = 0; i < area; i++) {
        if (!stacks[i])
            continue;
        Stack *stack = tiles->stacks.items[stacks[i] - 1];
        if (!stack->has_cell && !new_cell(tiles, stack, &stack->cell))
            return false;
        stack->has_cell = true;
        cells[i] = stack->cell;
    }
    arena_release(arena, stacks);
    return true;
}
