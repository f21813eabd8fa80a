// Puts the assets, the scenes' archives and assets.h into the output folder.
#include <string.h>

#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"
#include "converters/link/archive_write.h"

typedef struct {
    const Build *build;
    unsigned index; // of an asset or a scene
} Subject;

bool build_fetch(Job *job, const Build *build, unsigned asset, KilnBytes *bytes) {
    const Product *product = build->origins.items[asset].product;
    uint8_t *data;
    if (!cache_fetch(job, build->runner.cache, product, &data))
        return false;
    asset_move(&build->link, &build->link.assets.items[asset], data);
    const Unit *unit = build->origins.items[asset].unit;
    if (unit->textures.count && asset == unit->first_asset)
        relocate_unit(job->arena, unit, data, product->shape.size);
    *bytes = (KilnBytes){data, product->shape.size};
    return true;
}

static uint64_t asset_key(const Build *build, unsigned asset) {
    const Asset *placed = &build->link.assets.items[asset];
    uint64_t key = build->origins.items[asset].product->hash + asset_stored_kind(placed);
    for (size_t i = 0; i < placed->needs.count; i++) {
        const Asset *texture = &build->link.assets.items[placed->needs.items[i]];
        key = HASH_VALUE(HASH_VALUE(key, texture->place), texture->shape);
    }
    return hash_text(HASH_VALUE(key, placed->place), placed->name);
}

static bool make_asset(Job *job, const void *context, KilnBytes *bytes) {
    const Subject *subject = context;
    return build_fetch(job, subject->build, subject->index, bytes);
}

static bool make_archive(Job *job, const void *context, KilnBytes *bytes) {
    const Subject *subject = context;
    const Link *link = &subject->build->link;
    const AssetSet *scene = &link->scenes.items[subject->index];
    if (link->machine.target->load_list)
        return link->machine.target->load_list(job, &link->machine, link->assets.items, scene,
                                               bytes);
    const Numbers *assets = &scene->assets;
    ArchiveMember *members = ARENA_NEW(job->arena, ArchiveMember, assets->count);
    for (size_t i = 0; i < assets->count; i++) {
        const Asset *asset = &link->assets.items[assets->items[i]];
        members[i] = (ArchiveMember){
            .name = asset->name, .kind = asset_stored_kind(asset), .address = asset->place.address};
        if (!build_fetch(job, subject->build, assets->items[i], &members[i].bytes))
            return false;
    }
    *bytes = archive_write(job->arena, members, assets->count, link->compress);
    return true;
}

static bool has_inner_names(const Build *build, unsigned asset) {
    return asset_kind(build->link.assets.items[asset].shape.kind)->list_names;
}

static bool make_header(Job *job, const void *context, KilnBytes *bytes) {
    const Build *build = ((const Subject *)context)->build;
    KilnBytes *files = ARENA_NEW(job->arena, KilnBytes, build->link.assets.count);
    for (unsigned i = 0; i < build->link.assets.count; i++)
        if (has_inner_names(build, i) && !build_fetch(job, build, i, &files[i]))
            return false;
    *bytes = link_header(job->arena, &build->link, files);
    return true;
}

static uint64_t header_key(const Build *build) {
    uint64_t key = build_layout_key(build);
    for (unsigned i = 0; i < build->link.assets.count; i++)
        if (has_inner_names(build, i))
            key = HASH_VALUE(key, build->origins.items[i].product->hash);
    return key;
}

uint64_t build_layout_key(const Build *build) {
    const Link *link = &build->link;
    uint64_t key = machine_key(&link->machine) + build->runner.cache->program + link->compress;
    for (const Asset *asset = link->assets.items; asset < link->assets.items + link->assets.count;
         asset++)
        key = hash_text(HASH_VALUE(HASH_VALUE(key, asset->shape), asset->place), asset->name);
    for (const AssetSet *scene = link->scenes.items;
         scene < link->scenes.items + link->scenes.count; scene++)
        key = hash_bytes(numbers_bytes(&scene->assets), hash_text(key, scene->name));
    return key;
}

typedef LIST(Delivery) Deliveries;

static void add(Build *build, Deliveries *deliveries, Delivery delivery, unsigned index) {
    Arena *arena = build->job->arena;
    delivery.context = arena_copy(arena, &(Subject){build, index}, sizeof(Subject));
    delivery.key += build->runner.cache->program;
    LIST_PUSH(arena, deliveries, delivery);
}

static void add_linked_files(Build *build, Deliveries *deliveries) {
    Arena *arena = build->job->arena;
    const Link *link = &build->link;
    for (unsigned i = 0; i < link->scenes.count; i++) {
        const AssetSet *scene = &link->scenes.items[i];
        uint64_t key = machine_key(&link->machine) + link->compress;
        for (size_t j = 0; j < scene->assets.count; j++) {
            const uint64_t member = asset_key(build, scene->assets.items[j]);
            key = HASH_VALUE(key, member);
        }
        add(build, deliveries,
            (Delivery){
                .name = scene_file_name(arena, link, scene), .key = key, .make = make_archive},
            i);
    }
    add(build, deliveries,
        (Delivery){.name = HEADER_NAME, .key = header_key(build), .make = make_header}, 0);
    for (size_t i = 0; i < deliveries->count; i++)
        LIST_PUSH(arena, &build->job->own_files,
                  path_join(arena, build->folder->path, deliveries->items[i].name));
}

// Refuses a name that is one of the build's own, or that would land in the art folder.
static bool may_write(const Build *build, const Asset *asset, const Map *own_names) {
    for (size_t i = 0; i < build->arts.count; i++) {
        const char *inside = build->arts.items[i].in_output;
        if (inside && text_starts_with(asset->name, inside))
            return job_fail(build->job, asset->source,
                            "would become %s, inside the art folder; name another output folder",
                            asset->name);
    }
    return (!map_find(own_names, text_bytes(asset->name)) &&
            strcmp(asset->name, REPORT_NAME) != 0) ||
           job_fail(build->job, asset->source,
                    "would become %s, which kiln build writes itself; rename it", asset->name);
}

static bool is_placed(const Build *build, unsigned asset) {
    const Numbers *needs = &build->link.assets.items[asset].needs;
    for (size_t i = 0; i < needs->count; i++)
        if (build->link.assets.items[needs->items[i]].rejected)
            return false;
    return !build->link.assets.items[asset].rejected;
}

bool build_deliver(Build *build) {
    Deliveries deliveries = {0};
    if (!build->runner.failures)
        add_linked_files(build, &deliveries);
    Map own_names = {0};
    for (size_t i = 0; i < deliveries.count; i++)
        map_add(build->job->arena, &own_names, text_bytes(deliveries.items[i].name), i);
    for (unsigned i = 0; i < build->link.assets.count; i++) {
        const Asset *asset = &build->link.assets.items[i];
        if (!may_write(build, asset, &own_names))
            return false;
        if (is_placed(build, i))
            add(build, &deliveries,
                (Delivery){.name = asset->name, .key = asset_key(build, i), .make = make_asset}, i);
    }
    return folder_deliver(build->folder, deliveries.items, deliveries.count);
}
