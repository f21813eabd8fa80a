#include "converters/ps1/vram_memory.h"

bool vram_memory_reserve_screen(Arena *arena, Machine *machine) {
    vram_reserve_screen(arena, &machine->reserved, machine->screen[0], machine->screen[1]);
    machine->capacity[MEMORY_VIDEO] = 2 * (uint64_t)vram_free_cells(arena, &machine->reserved);
    return machine->screen[0] <= VRAM_WIDTH && machine->screen[1] <= VRAM_HEIGHT;
}

static VramBlock pixel_block(const Asset *asset) {
    const AssetShape *shape = &asset->shape;
    const int *at = asset->pins.at;
    VramBlock block = {{at[0], at[1], (int)shape->cells, (int)shape->height},
                       (int)shape->bpp,
                       .pinned = at[0] != NOT_PINNED};
    if (asset->pins.window) {
        block.align_x = block.rect.width;
        block.align_y = block.rect.height;
    }
    return block;
}

static VramBlock palette_block(const Asset *asset) {
    const int *at = asset->pins.clut_at;
    return (VramBlock){{at[0], at[1], (int)asset->shape.clut_width, (int)asset->shape.clut_rows},
                       .pinned = at[0] != NOT_PINNED};
}

static const Asset *pixels_owner(const Packing *packing, const Asset *asset) {
    (void)packing;
    return asset->shape.cells ? asset : NULL;
}

static const Asset *palette_owner(const Packing *packing, const Asset *asset) {
    return asset->shape.clut_rows ? &packing->assets[asset->palette_owner] : NULL;
}

void vram_memory_pack(const Packing *packing) {
    Asset *assets = packing->assets;
    const AssetUses textures = packing_gather(packing, pixels_owner);
    const AssetUses palettes = packing_gather(packing, palette_owner);
    const size_t count = textures.count + palettes.count;
    VramBlock *blocks = ARENA_NEW(packing->arena, VramBlock, count);
    for (size_t i = 0; i < count; i++) {
        const bool is_texture = i < textures.count;
        const AssetUse *use = is_texture ? &textures.items[i] : &palettes.items[i - textures.count];
        blocks[i] = (is_texture ? pixel_block : palette_block)(&assets[use->asset]);
        blocks[i].scenes = use_scenes(use);
    }
    vram_pack(packing->arena, &packing->machine->reserved, blocks, count, packing->scene_count,
              packing->tries);
    for (size_t i = 0; i < count; i++)
        if (!blocks[i].placed)
            packing_leave_out(packing, blocks[i].scenes, MEMORY_VIDEO,
                              2 * (uint64_t)blocks[i].rect.width * (uint64_t)blocks[i].rect.height);
    for (size_t i = 0; i < palettes.count; i++) {
        AssetPlace *place = &assets[palettes.items[i].asset].place;
        place->clut_x = (uint16_t)blocks[textures.count + i].rect.x;
        place->clut_y = (uint16_t)blocks[textures.count + i].rect.y;
    }
    for (size_t i = 0; i < textures.count; i++) {
        Asset *asset = &assets[textures.items[i].asset];
        const AssetPlace owner = assets[asset->palette_owner].place;
        asset->place = (AssetPlace){(uint16_t)blocks[i].rect.x, (uint16_t)blocks[i].rect.y,
                                    owner.clut_x, owner.clut_y};
    }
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
    if (!vram_legal(&block))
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
    LIST_PUSH(job->arena, areas, (PinnedArea){asset, key, block.rect});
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
    return check_window(job, asset) &&
           add_pin(job, packing->machine, asset, pixel_block(asset), areas) &&
           add_pin(job, packing->machine, owner, palette_block(owner), areas);
}
