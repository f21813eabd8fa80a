// The PlayStation 2, for `kiln build`.
#include <string.h>

#include "converters/ps2/texture/gs_kind.h"
#include "formats/vag.h"

extern const Tool gs_tool, gs_sheet_tool, vag_tool;

static const Recipe recipes[] = {
    {.from = "image", .tool = &gs_tool, .extension = "gsp", .lowering = &gs_lowering},
    {.from = "tim2", .tool = &gs_tool, .extension = "gsp", .lowering = &gs_lowering},
    {.from = "sheet", .tool = &gs_sheet_tool, .extension = "gsp", .lowering = &gs_lowering},
    {.from = "sound", .tool = &vag_tool, .extension = "vag", .lowering = &sample_rate_lowering},
    COPY_RECIPE,
    {0},
};

static bool reserve_screen(Arena *arena, Machine *machine) {
    (void)arena;
    machine->gs.width = (unsigned)machine->screen[0];
    machine->gs.height = (unsigned)machine->screen[1];
    const uint32_t taken = gs_screen_end(&machine->gs);
    if (taken > KILN_GS_BLOCKS)
        return false;
    machine->capacity[MEMORY_VIDEO] = (uint64_t)(KILN_GS_BLOCKS - taken) * KILN_GS_BLOCK_BYTES;
    return true;
}

static const Asset *if_texture(const Packing *packing, const Asset *asset) {
    (void)packing;
    return asset->shape.video_bytes ? asset : NULL;
}

static void pack_gs(const Packing *packing) {
    Asset *assets = packing->assets;
    const AssetUses textures = packing_gather(packing, if_texture);
    GsItem *items = ARENA_NEW(packing->arena, GsItem, textures.count);
    for (size_t i = 0; i < textures.count; i++)
        items[i] = (GsItem){asset_gs_shape(&assets[textures.items[i].asset].shape),
                            use_scenes(&textures.items[i])};
    gs_place(packing->arena, &packing->machine->gs, items, textures.count, packing->scene_count);
    for (size_t i = 0; i < textures.count; i++) {
        memcpy(assets[textures.items[i].asset].place.blocks, items[i].blocks,
               sizeof items[i].blocks);
        if (!items[i].placed)
            packing_leave_out(packing, items[i].scenes, MEMORY_VIDEO,
                              (uint64_t)KILN_MAX(items[i].shortfall, 1) * KILN_GS_BLOCK_BYTES);
    }
}

static void add_defaults(Arena *arena, const Machine *machine, TargetDefaults *defaults) {
    (void)machine;
    LIST_PUSH(arena, defaults, (TargetDefault){"arithmetic", "pcsx2"});
}

static void define(Macros *macros, const Machine *machine) {
    const GsScreen *screen = &machine->gs;
    define_number(macros, "FIRST_FRAME_BLOCK", gs_screen_buffer(screen, 0));
    define_number(macros, "SECOND_FRAME_BLOCK", gs_screen_buffer(screen, 1));
    if (screen->depth_bits)
        define_number(macros, "DEPTH_BLOCK", gs_screen_buffer(screen, screen->frames));
}

const Target ps2_target = {
    .name = "ps2",
    .screen = {640, 448},
    .ram_bytes = 28 << 20,
    // Below lie the SPU2's own buffers and, by custom, one silent block.
    .sound_start = 0x5010,
    .sound_size = 2 << 20,
    .sound_clock = KILN_VAG_PS2_CLOCK,
    .memories =
        {
            // PSMT4HL and PSMT4HH each take an eighth of their words.
            [MEMORY_VIDEO] = {.name = "GS memory", .pack = pack_gs, .most_sharers = 8},
            [MEMORY_SOUND] = SOUND_RAM,
            [MEMORY_MAIN] = {.name = "main RAM"},
        },
    .recipes = recipes,
    .reserve_screen = reserve_screen,
    .add_defaults = add_defaults,
    .define = define,
};
