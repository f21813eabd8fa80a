// Runs a tool that has stages (ps1/model/stages.h): the scan and the compilation as steps, and the
// relocation as its product is fetched.
#include "converters/base/output.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

const Stages *unit_stages(const Unit *unit) {
    return unit->recipe->tool->stages;
}

// Its products are the scanned bytes and then the embedded images. Its note lists the needs.
static bool scan(Job *job, const void *context, KilnWriter *note) {
    const Unit *unit = context;
    KilnBytes scanned;
    ModelImages images;
    if (!unit_stages(unit)->scan(job, unit->members.items[0].path, unit->options.settings, &scanned,
                                 &images) ||
        !output_bytes(job, "scanned", scanned))
        return false;
    for (const ModelImage *image = images.items; image < images.items + images.count; image++) {
        write_string(note, image->path ? image->path : "");
        write_string(note, image->name);
        kiln_write_le64(note, job->outputs.count);
        kiln_write_bytes(note, &image->use, sizeof image->use);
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
    read_struct(note, &need.use, sizeof need.use);
    return need;
}

static PlacedTexture stand_in(const Unit *unit, size_t index) {
    return texture_stand_in(texture_layout(unit->textures.items[index]), index);
}

uint64_t compile_key(const Unit *unit, uint64_t key) {
    key = HASH_VALUE(key, unit->scan.record->products.items[0].hash);
    for (size_t i = 0; i < unit->textures.count; i++) {
        const PlacedTexture texture = stand_in(unit, i);
        key = HASH_VALUE(key, texture.layout);
    }
    return key;
}

bool compile_unit(Job *job, const Unit *unit, const Request *request, const void *settings) {
    const Product *scanned = &unit->scan.record->products.items[0];
    PlacedTexture *textures = ARENA_NEW(job->arena, PlacedTexture, unit->textures.count);
    for (size_t i = 0; i < unit->textures.count; i++)
        textures[i] = stand_in(unit, i);
    uint8_t *bytes;
    return cache_fetch(job, unit->build->runner.cache, scanned, &bytes) &&
           unit_stages(unit)->compile(job, request, settings,
                                      (KilnBytes){bytes, scanned->shape.size}, textures);
}

void relocate_unit(Arena *arena, const Unit *unit, uint8_t *file, size_t size) {
    PlacedTextures textures = {0};
    for (size_t i = 0; i < unit->textures.count; i++) {
        const ModelTexture *texture = unit->textures.items[i];
        const AssetPlace *place = &unit->build->link.assets.items[texture_asset(texture)].place;
        LIST_PUSH(arena, &textures,
                  (PlacedTexture){.layout = texture_layout(texture),
                                  .x = place->x,
                                  .y = place->y,
                                  .clut_x = place->clut_x,
                                  .clut_y = place->clut_y});
    }
    unit_stages(unit)->relocate(file, size, &textures);
}
