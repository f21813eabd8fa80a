// VAGs and VABs as the linker sees them.
#include "converters/common/linking/kind.h"
#include "formats/adp.h"
#include "formats/ps1_memory.h"
#include "formats/vab.h"
#include "formats/vag.h"

static bool measure_vag(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    (void)arena;
    KilnAdp adp;
    if (kiln_adp_view(bytes, &adp) == KILN_OK) {
        shape->rate = kiln_adp_rate(&adp);
        shape->sound_bytes = (uint32_t)bytes.size - KILN_ADP_HEADER_BYTES;
        return true;
    }
    KilnVag vag;
    if (kiln_vag_view(bytes, &vag) != KILN_OK)
        return false;
    shape->streamed = vag.interleave != 0;
    shape->rate = vag.rate;
    shape->sound_bytes = kiln_vag_ram_bytes(&vag);
    shape->kept_bytes = KILN_PS1_SOUND_BYTES;
    return true;
}

static bool stream_vag(Job *job, const Machine *machine, const Asset *asset) {
    const bool has_xa = target_recipe(machine->target, source_type_named("sound"), "xa");
    const Memory memory = machine->target->sound_size ? MEMORY_SOUND : MEMORY_MAIN;
    job_note(job, asset->source,
             "needs %s, and %s has %s, so it is in no scene: stream it with \"as\": \"%s\", or "
             "lower its \"rate\"",
             text_size(job->arena,
                       memory == MEMORY_SOUND ? asset->shape.sound_bytes : asset->shape.size),
             machine->target->memories[memory].name,
             text_size(job->arena, machine->capacity[memory]), has_xa ? "xa" : "stream");
    return true;
}

const AssetKind vag_kind = {
    .name = "sound",
    .measure = measure_vag,
    .set_apart = stream_vag,
    .preview = preview_exported_sound,
};

static bool measure_vab(Arena *arena, KilnBytes bytes, AssetShape *shape) {
    (void)arena;
    KilnVab vab;
    if (kiln_vab_view(bytes, &vab) != KILN_OK)
        return false;
    shape->sound_bytes = kiln_vab_ram_bytes(&vab);
    shape->kept_bytes = (uint32_t)vab.header.size;
    return true;
}

// Libraries take a bank that lies in main RAM as its two halves.
static void define_vab(Macros *macros, const Asset *asset) {
    if (asset->place.ram_address)
        define_bits(macros, "_BODY_RAM", asset->place.ram_address + asset->shape.kept_bytes);
}

const AssetKind vab_kind = {.name = "bank",
                            .measure = measure_vab,
                            .define = define_vab,
                            .preview = preview_exported_sound};
