// What assets and scenes take of each memory.
//
// In main RAM a scene has two sizes. While it loads, the whole archive is there. Then what has been
// uploaded is dropped, and the game's models and page lists are prepared in the room that is left.
#include <string.h>

#include "converters/link/link.h"
#include "formats/lz4.h"

enum { WORD = 4 };

static uint64_t directory_bytes(const Asset *asset) {
    return KILN_ARCHIVE_ENTRY_SIZE + strlen(asset->name) + 1;
}

// However well it packs.
static uint64_t entry_bytes(const Link *link, const Asset *asset) {
    const uint64_t margin = link->compress ? kiln_lz4_margin(asset->shape.size) : 0;
    return KILN_ROUND_UP(asset->shape.size + margin, KILN_ARCHIVE_ALIGNMENT);
}

static bool is_dropped(const Asset *asset) {
    return kiln_asset_is_uploaded(asset_stored_kind(asset));
}

static uint64_t prepared_bytes(const Asset *asset) {
    return KILN_ROUND_UP(asset->shape.prepared_bytes, WORD);
}

static uint64_t main_bytes(const Link *link, const Asset *asset, bool loaded) {
    if (link->machine.target->load_list)
        return KILN_ROUND_UP(asset->shape.size, KILN_ARCHIVE_ALIGNMENT);
    if (loaded && is_dropped(asset))
        return directory_bytes(asset) + KILN_ROUND_UP(asset->shape.kept_bytes, WORD);
    return directory_bytes(asset) + entry_bytes(link, asset) + (loaded ? prepared_bytes(asset) : 0);
}

uint64_t asset_cost(const Link *link, const Asset *asset, unsigned index, Memory memory) {
    const AssetShape *shape = &asset->shape;
    if (memory == MEMORY_SOUND)
        return shape->sound_bytes;
    if (memory != MEMORY_VIDEO)
        return main_bytes(link, asset, memory == MEMORY_MAIN_LOADED);
    const uint32_t palette_bytes = 2 * shape->clut_width * shape->clut_rows;
    return shape->video_bytes + (asset->palette_owner == index ? palette_bytes : 0);
}

uint64_t asset_most_cost(const Link *link, unsigned index, Memory memory) {
    const Asset *asset = &link->assets.items[index];
    const uint64_t later =
        asset_cost(link, asset, index, memory == MEMORY_MAIN ? MEMORY_MAIN_LOADED : memory);
    return asset->shape.streamed ? 0 : KILN_MAX(asset_cost(link, asset, index, memory), later);
}

typedef struct {
    uint64_t loading, loaded;
} MainRam;

static MainRam main_ram(const Link *link, const AssetSet *scene) {
    uint64_t directory = KILN_ARCHIVE_HEADER_SIZE, prepared = 0;
    MainRam ram = {0};
    bool drops_any = false;
    for (size_t i = 0; i < scene->assets.count; i++) {
        const Asset *asset = &link->assets.items[scene->assets.items[i]];
        ram.loading += main_bytes(link, asset, false);
        ram.loaded += main_bytes(link, asset, true);
        directory += directory_bytes(asset);
        prepared += prepared_bytes(asset);
        drops_any |= is_dropped(asset);
    }
    if (link->machine.target->load_list)
        return ram;
    const uint64_t rest =
        KILN_ARCHIVE_HEADER_SIZE + KILN_ROUND_UP(directory, KILN_ARCHIVE_ALIGNMENT) - directory;
    // The file is read in whole sectors, and a scene that drops nothing keeps them all.
    ram.loading = KILN_ROUND_UP(ram.loading + rest, KILN_ARCHIVE_SECTOR);
    ram.loaded = drops_any ? ram.loaded + rest : ram.loading + prepared;
    return ram;
}

uint64_t scene_load_bytes(const Link *link, const AssetSet *scene) {
    return main_ram(link, scene).loading;
}

Memory scene_peak(const Link *link, const AssetSet *scene, Memory memory) {
    if (memory != MEMORY_MAIN)
        return memory;
    const MainRam ram = main_ram(link, scene);
    return ram.loaded > ram.loading ? MEMORY_MAIN_LOADED : MEMORY_MAIN;
}

// Whether another asset of the scene that has the same turn is larger, or as large and earlier.
static bool is_outsized(const Link *link, const AssetSet *scene, unsigned index, Memory memory) {
    const Asset *asset = &link->assets.items[index];
    const uint64_t cost = asset_cost(link, asset, index, memory);
    for (size_t i = 0; i < scene->assets.count && asset->turn && cost; i++) {
        const unsigned other = scene->assets.items[i];
        if (link->assets.items[other].turn != asset->turn)
            continue;
        const uint64_t other_cost = asset_cost(link, &link->assets.items[other], other, memory);
        if (other_cost > cost || (other_cost == cost && other < index))
            return true;
    }
    return false;
}

uint64_t scene_cost(const Link *link, const AssetSet *scene, Memory memory) {
    if (memory == MEMORY_MAIN) {
        const MainRam ram = main_ram(link, scene);
        return KILN_MAX(ram.loading, ram.loaded);
    }
    uint64_t cost = 0;
    for (size_t i = 0; i < scene->assets.count; i++) {
        const unsigned index = scene->assets.items[i];
        if (!is_outsized(link, scene, index, memory))
            cost += asset_cost(link, &link->assets.items[index], index, memory);
    }
    return cost;
}
