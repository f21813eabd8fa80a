// Runs a tool that has stages: the scan and the compilation as steps, and the relocation as its
// product is fetched.
#include "converters/base/output.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

const Staging *unit_staging(const Unit *unit) {
    return unit->build->manifest.machine.target->staging;
}

bool unit_has_stages(const Unit *unit) {
    return unit->recipe->tool->stages;
}

// Its products are the scanned bytes and then the embedded images. Its note lists the needs.
static bool scan(Job *job, const void *context, KilnWriter *note) {
    const Unit *unit = context;
    KilnBytes scanned;
    NeededImages images = {0};
    if (!unit_staging(unit)->scan(job, unit->recipe->tool, unit->members.items[0].path,
                                  unit->options.settings, &scanned, &images) ||
        !output_bytes(job, "scanned", scanned))
        return false;
    for (const NeededImage *image = images.items; image < images.items + images.count; image++) {
        write_string(note, image->path ? image->path : "");
        write_string(note, image->name);
        kiln_write_le64(note, job->outputs.count);
        kiln_write_bytes(note, image->use, unit_staging(unit)->use_size);
        if (!image->path && !output_bytes(job, "embedded", image->embedded))
            return false;
    }
    return true;
}

void scan_prepare(Unit *unit) {
    const Build *build = unit->build;
    const Member *member = &unit->members.items[0];
    unit->scan = (Step){
        .name = text_format(build->job->arena, "/scan/%s", member->name),
        .subject = member->path,
        .key = hash_text(unit->options.key, member->path), // the note holds its images' paths
        .work = scan,
        .context = unit,
        .weight = member->source->info.size,
        .kind = STEP_SCAN,
    };
}

Need scan_read_need(const Unit *unit, KilnReader *note) {
    Need need = {.path = read_string(note)};
    need.name = read_string(note);
    const size_t product = (size_t)kiln_read_le64(note);
    need.embedded = *need.path ? NULL : &unit->scan.record->products.items[product];
    const KilnBytes use = kiln_read_bytes(note, unit_staging(unit)->use_size);
    need.use = arena_copy(unit->build->job->arena, use.data, use.size); // to align it
    return need;
}

static const void *gather_layouts(Arena *arena, const Unit *unit) {
    KilnWriter layouts = arena_writer(arena);
    for (size_t i = 0; i < unit->textures.count; i++) {
        const KilnBytes layout = texture_layout(unit->textures.items[i]);
        kiln_write_bytes(&layouts, layout.data, layout.size);
    }
    return layouts.data;
}

uint64_t compile_key(const Unit *unit, uint64_t key) {
    key = HASH_VALUE(key, unit->scan.record->products.items[0].hash);
    for (size_t i = 0; i < unit->textures.count; i++)
        key = hash_bytes(texture_layout(unit->textures.items[i]), key);
    return key;
}

bool compile_unit(Job *job, const Unit *unit, const Request *request, const void *settings) {
    const Product *scanned = &unit->scan.record->products.items[0];
    uint8_t *bytes;
    return cache_fetch(job, unit->build->runner.cache, scanned, &bytes) &&
           unit_staging(unit)->compile(job, unit->recipe->tool, request, settings,
                                       (KilnBytes){bytes, scanned->shape.size},
                                       gather_layouts(job->arena, unit), unit->textures.count);
}

void relocate_unit(Arena *arena, const Unit *unit, uint8_t *file, size_t size) {
    LIST(const Asset *) textures = {0};
    for (size_t i = 0; i < unit->textures.count; i++)
        LIST_PUSH(arena, &textures,
                  &unit->build->link.assets.items[texture_asset(unit->textures.items[i])]);
    unit_staging(unit)->relocate(arena, unit->recipe->tool, file, size, textures.items,
                                 gather_layouts(arena, unit), textures.count);
}
