// The Net Yaroze: a PlayStation with no disc of the game's, to which siocons sends each file.
#include "converters/ps1/target.h"
#include "converters/ps1/vram_memory.h"

// The resident library lies below the first. Programs are by custom linked at the second.
#define DATA_START 0x80090000U
#define USUAL_PROGRAM_START 0x80140000U
#define DATA_LIMIT 0x801F0000U

static uint64_t file_place(const Asset *asset, unsigned index) {
    (void)asset;
    return place_number(index, 0);
}

static void pack_ram(const Packing *packing) {
    const AssetUses uses = packing_gather(packing, file_place);
    SpanBlock *blocks = ARENA_NEW(packing->arena, SpanBlock, uses.count);
    for (size_t i = 0; i < uses.count; i++) {
        const unsigned asset = uses.items[i].assets.items[0];
        blocks[i] = (SpanBlock){
            .size = KILN_ROUND_UP(packing->assets[asset].shape.size, KILN_ARCHIVE_ALIGNMENT),
            .rank = asset,
            .scenes = use_scenes(&uses.items[i])};
    }
    packing_pack_spans(packing, MEMORY_MAIN, DATA_START, blocks, uses.count);
    for (size_t i = 0; i < uses.count; i++)
        packing->assets[blocks[i].rank].place.ram_address = blocks[i].address;
}

// siocons is a DOS program, and has no way to quote a name.
static bool write_name(Job *job, KilnWriter *list, const char *subject, const char *name) {
    for (const char *at = name; *at; at++) {
        if (*at <= ' ' || *at > '~')
            return job_fail(job, subject,
                            "siocons cannot load \"%s\": a name must be ASCII, with no spaces",
                            name);
        kiln_write_u8(list, *at == '/' ? '\\' : (uint8_t)*at);
    }
    return true;
}

static bool load_list(Job *job, const Machine *machine, const Asset *assets, const AssetSet *scene,
                      KilnBytes *text) {
    KilnWriter list = arena_writer(job->arena);
    for (size_t i = 0; i < scene->assets.count; i++) {
        const Asset *asset = &assets[scene->assets.items[i]];
        if (asset->place.ram_address + asset->shape.size > DATA_LIMIT)
            return job_fail(job, asset->source,
                            "would be loaded past %#X, over the stack; lower \"ram\"", DATA_LIMIT);
        kiln_write_text(&list, "local dload ");
        if (!write_name(job, &list, asset->source, asset->name))
            return false;
        write_format(&list, " %08X\r\n", (unsigned)asset->place.ram_address);
    }
    if (machine->program) {
        kiln_write_text(&list, "local load ");
        if (!write_name(job, &list, NULL, machine->program))
            return false;
        kiln_write_text(&list, "\r\ngo\r\n");
    }
    *text = kiln_written(&list);
    return true;
}

const Target yaroze_target = {
    .name = "yaroze",
    .screen = {320, 240},
    .ram_bytes = USUAL_PROGRAM_START - DATA_START,
    .sound_start = PS1_SOUND_START,
    .sound_size = PS1_SOUND_SIZE,
    .pitch = ps1_pitch,
    .memories =
        {
            [MEMORY_VIDEO] = VRAM_MEMORY,
            [MEMORY_SOUND] = SOUND_RAM,
            [MEMORY_MAIN] = {.name = "main RAM", .pack = pack_ram},
        },
    .packet_bytes = KILN_PS1_PACKET_BYTES,
    .recipes = ps1_recipes,
    .staging = &ps1_staging,
    .load_list_extension = "sio",
    .load_list = load_list,
    .reserve_screen = vram_memory_reserve_screen,
    .add_defaults = ps1_add_defaults,
    .define = vram_memory_define,
};
