#include "converters/ps1/vram_memory.h"

#include <string.h>

bool vram_memory_reserve_screen(Arena *arena, Machine *machine) {
    const int width = machine->screen[0], height = machine->screen[1];
    // An interlaced screen, which is over 256 rows, has a single buffer.
    if (!machine->buffer_count)
        machine->buffers[1][1] = 2 * height <= VRAM_HEIGHT ? height : 0;
    if (machine->buffer_count == 1)
        memcpy(machine->buffers[1], machine->buffers[0], sizeof machine->buffers[0]);
    VramRect buffers[2];
    for (size_t i = 0; i < 2; i++) {
        buffers[i] = (VramRect){machine->buffers[i][0], machine->buffers[i][1], width, height};
        if (buffers[i].x + width > VRAM_WIDTH || buffers[i].y + height > VRAM_HEIGHT)
            return false;
    }
    const bool single = buffers[0].x == buffers[1].x && buffers[0].y == buffers[1].y;
    for (size_t i = 0; i < (single ? 1U : 2U); i++)
        LIST_PUSH(arena, &machine->reserved, buffers[i]);
    machine->capacity[MEMORY_VIDEO] = 2 * (uint64_t)vram_free_cells(arena, &machine->reserved);
    return single || !vram_overlap(buffers[0], buffers[1]);
}

void vram_memory_define(Macros *macros, const Machine *machine) {
    static const char *const names[2][2] = {{"FIRST_BUFFER_X", "FIRST_BUFFER_Y"},
                                            {"SECOND_BUFFER_X", "SECOND_BUFFER_Y"}};
    for (size_t buffer = 0; buffer < 2; buffer++)
        for (size_t axis = 0; axis < 2; axis++)
            define_number(macros, names[buffer][axis], (uint64_t)machine->buffers[buffer][axis]);
}

static VramBlock pixel_block(const Asset *asset) {
    const AssetShape *shape = &asset->shape;
    const int *at = asset->pins.at;
    VramBlock block = {.rect = {at[0], at[1], (int)shape->cells, (int)shape->height},
                       .bpp = (int)shape->bpp,
                       .pinned = at[0] != NOT_PINNED};
    if (asset->pins.window) {
        block.align_x = block.rect.width;
        block.align_y = block.rect.height;
    }
    return block;
}

static VramBlock palette_block(const Asset *asset) {
    const int *at = asset->pins.clut_at;
    return (VramBlock){
        .rect = {at[0], at[1], (int)asset->shape.clut_width, (int)asset->shape.clut_rows},
        .pinned = at[0] != NOT_PINNED};
}

static uint64_t pixel_place(const Asset *asset, unsigned index) {
    const bool pinned = asset->pins.at[0] != NOT_PINNED;
    return asset->shape.cells ? place_number(index, pinned ? 0 : asset->turn) : 0;
}

static uint64_t palette_place(const Asset *asset, unsigned index) {
    (void)index;
    const bool pinned = asset->pins.clut_at[0] != NOT_PINNED;
    return asset->shape.clut_rows
               ? place_number(asset->palette_owner, pinned ? 0 : asset->palette_turn)
               : 0;
}

// Room for any of its assets. The least depth has the narrowest page, so its rule serves them all.
static VramBlock common_block(const Packing *packing, const AssetUse *use,
                              VramBlock (*block_of)(const Asset *asset)) {
    VramBlock block = block_of(&packing->assets[use->assets.items[0]]);
    for (size_t i = 1; i < use->assets.count; i++) {
        const VramBlock other = block_of(&packing->assets[use->assets.items[i]]);
        block.rect.width = KILN_MAX(block.rect.width, other.rect.width);
        block.rect.height = KILN_MAX(block.rect.height, other.rect.height);
        block.bpp = KILN_MIN(block.bpp, other.bpp);
        block.align_x = KILN_MAX(block.align_x, other.align_x);
        block.align_y = KILN_MAX(block.align_y, other.align_y);
    }
    block.scenes = use_scenes(use);
    return block;
}

static void take_place(const Packing *packing, const AssetUse *use, const VramBlock *block) {
    const VramRect rect = block->rect;
    if (!block->placed)
        packing_leave_out(packing, block->scenes, MEMORY_VIDEO,
                          2 * (uint64_t)rect.width * (uint64_t)rect.height);
    for (size_t i = 0; i < use->assets.count; i++) {
        AssetPlace *place = &packing->assets[use->assets.items[i]].place;
        if (block->bpp) {
            place->x = (uint16_t)rect.x;
            place->y = (uint16_t)rect.y;
        } else {
            place->clut_x = (uint16_t)rect.x;
            place->clut_y = (uint16_t)rect.y;
        }
    }
}

void vram_memory_pack(const Packing *packing) {
    const AssetUses textures = packing_gather(packing, pixel_place);
    const AssetUses palettes = packing_gather(packing, palette_place);
    const size_t count = textures.count + palettes.count;
    VramBlock *blocks = ARENA_NEW(packing->arena, VramBlock, count);
    for (size_t i = 0; i < textures.count; i++)
        blocks[i] = common_block(packing, &textures.items[i], pixel_block);
    for (size_t i = 0; i < palettes.count; i++)
        blocks[textures.count + i] = common_block(packing, &palettes.items[i], palette_block);
    vram_pack(packing->arena, &packing->machine->reserved, blocks, count, packing->scene_count,
              packing->tries);
    for (size_t i = 0; i < textures.count; i++)
        take_place(packing, &textures.items[i], &blocks[i]);
    for (size_t i = 0; i < palettes.count; i++)
        take_place(packing, &palettes.items[i], &blocks[textures.count + i]);
}

// --- Pins

static const char *broken_rule(const VramBlock *block) {
    if (!block->bpp)
        return "lie inside VRAM, at an x that is a multiple of 16";
    return block->align_x ? "lie inside VRAM, at a multiple of their own size"
                          : "lie inside VRAM and within one texture page";
}

static bool add_pin(Job *job, const Machine *machine, const Asset *asset, VramBlock block,
                    PinnedAreas *areas) {
    const char *key = block.bpp ? "at" : "clut-at";
    if (!block.pinned || !block.rect.width)
        return true;
    // A finished TIM's own place may cross a page: its game is made for that.
    const AssetShape *shape = &asset->shape;
    const bool at_home = block.bpp && shape->finished && block.rect.x == shape->x &&
                         block.rect.y == shape->y && shape->x + shape->cells <= VRAM_WIDTH &&
                         shape->y + shape->height <= VRAM_HEIGHT;
    if (!at_home && !vram_legal(&block))
        return job_fail(job, asset->source, "cannot have \"%s\" %d,%d: its %d by %d cells must %s",
                        key, block.rect.x, block.rect.y, block.rect.width, block.rect.height,
                        broken_rule(&block));
    for (size_t i = 0; i < machine->reserved.count; i++) {
        const VramRect rect = machine->reserved.items[i];
        if (vram_overlap(rect, block.rect))
            return job_fail(
                job, asset->source,
                "has \"%s\" %d,%d, on the frame buffer or reserved area of %d by %d at %d,%d", key,
                block.rect.x, block.rect.y, rect.width, rect.height, rect.x, rect.y);
    }
    LIST_PUSH(job->arena, areas,
              (PinnedArea){asset, key, block.bpp ? asset->turn : asset->palette_turn, block.rect});
    return true;
}

static bool check_window(Job *job, const Asset *asset) {
    const uint32_t width = asset->shape.width, height = asset->shape.height;
    return !asset->pins.window || !asset->shape.cells ||
           (!(width & (width - 1)) && !(height & (height - 1)) && KILN_MIN(width, height) >= 8 &&
            KILN_MAX(width, height) <= 256) ||
           job_fail(job, asset->source,
                    "is %u by %u, but \"window\" needs sides of 8, 16, 32, 64, 128 or 256", width,
                    height);
}

bool vram_memory_add_pins(Job *job, const Packing *packing, unsigned index, PinnedAreas *areas) {
    const Asset *asset = &packing->assets[index], *owner = &packing->assets[asset->palette_owner];
    const bool pixels_valid = check_window(job, asset) &&
                              add_pin(job, packing->machine, asset, pixel_block(asset), areas);
    return add_pin(job, packing->machine, owner, palette_block(owner), areas) && pixels_valid;
}
