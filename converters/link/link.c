#include "converters/link/link.h"

#include <string.h>

const char *memory_name(const Link *link, Memory memory) {
    return link->machine.target->memories[memory].name;
}

uint64_t asset_cost(const Asset *asset, unsigned index, Memory memory) {
    const AssetShape *shape = &asset->shape;
    if (memory == MEMORY_SOUND)
        return shape->sound_bytes;
    if (memory == MEMORY_MAIN)
        return KILN_ARCHIVE_ENTRY_SIZE + strlen(asset->name) + 1 + KILN_ARCHIVE_ALIGNMENT +
               shape->size;
    const uint32_t palette_bytes = 2 * shape->clut_width * shape->clut_rows;
    return shape->video_bytes + (asset->palette_owner == index ? palette_bytes : 0);
}

void asset_move(const Asset *asset, uint8_t *bytes) {
    const AssetKind *kind = asset_kind(asset->shape.kind);
    if (kind->patch && !asset->shape.streamed)
        kind->patch(asset, bytes);
}

uint64_t scene_cost(const Link *link, const AssetSet *scene, Memory memory) {
    uint64_t cost = 0;
    for (size_t i = 0; i < scene->assets.count; i++) {
        const unsigned index = scene->assets.items[i];
        cost += asset_cost(&link->assets.items[index], index, memory);
    }
    return cost;
}

bool scene_fits(const AssetSet *scene) {
    uint64_t any = 0;
    for (Memory memory = 0; memory < MEMORY_COUNT; memory++)
        any |= scene->shortfall[memory];
    return !any;
}

AssetSet scene_join(Arena *arena, const AssetSet *bundles, size_t count) {
    AssetSet scene = {0};
    for (size_t i = 0; i < count; i++)
        numbers_append(arena, &scene.assets, &bundles[i].assets);
    numbers_tidy(&scene.assets);
    return scene;
}

const char *scene_archive_name(Arena *arena, const AssetSet *scene) {
    return text_format(arena, "%s.kar", scene->name);
}
