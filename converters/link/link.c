#include "converters/link/link.h"

const char *memory_name(const Link *link, Memory memory) {
    return link->machine.target->memories[memory].name;
}

void asset_move(const Link *link, const Asset *asset, uint8_t *bytes) {
    const AssetKind *kind = asset_kind(asset->shape.kind);
    if (kind->patch && !asset->shape.streamed)
        kind->patch(asset, bytes);
    if (kind->follow && asset->shape.finished)
        kind->follow(link->assets.items, asset, bytes);
}

KilnAssetKind asset_stored_kind(const Asset *asset) {
    return asset->turn ? KILN_ASSET_DEFERRED : (KilnAssetKind)asset->shape.kind;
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

const char *scene_file_name(Arena *arena, const Link *link, const AssetSet *scene) {
    const char *extension = link->machine.target->load_list_extension;
    return text_format(arena, "%s.%s", scene->name, extension ? extension : "kar");
}
