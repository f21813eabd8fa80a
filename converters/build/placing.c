// Gathers the units' products into assets and scenes, and has the linker place them.
#include <string.h>

#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

// --- Assets

static bool is_complete(const Unit *unit) {
    return unit_is_ready(unit) && unit->variant->step.succeeded;
}

static AssetPins pins_of(Build *build, const Unit *unit, const Member *member) {
    Resolved own = {unit->rules};
    if (member && member->source && unit->members.count > 1)
        manifest_resolve(build->job, &build->manifest, &member->source->rules, &rule_keys, &own);
    const RuleSettings *rules = own.settings;
    AssetPins pins = rules->pins;
    pins.window = rules->window;
    return pins;
}

// The TIMs of one unit, be they a sheet's pages or images that share, have one palette.
static void share_palette(Asset *first, Asset *later) {
    if (!later->shape.clut_rows || later->shape.clut_rows != first->shape.clut_rows)
        return;
    later->palette_owner = first->palette_owner;
    if (later->pins.clut_at[0] != NOT_PINNED)
        memcpy(first->pins.clut_at, later->pins.clut_at, sizeof later->pins.clut_at);
}

static void add_assets(Build *build, Unit *unit) {
    Arena *arena = build->job->arena;
    Link *link = &build->link;
    const Record *record = unit->variant->step.record;
    Map members = {0};
    for (size_t i = 0;
         i < unit->members.count && unit->members.count > 1 && unit->recipe->sharing != SHARE_FILE;
         i++)
        map_add(arena, &members, text_bytes(unit->members.items[i].output), i);
    unit->asset_count = (unsigned)record->products.count;
    for (unsigned i = 0; i < unit->asset_count; i++) {
        const Product *product = &record->products.items[i];
        const size_t *own = map_find(&members, text_bytes(product->name));
        const Member *member = own                        ? &unit->members.items[*own]
                               : unit->members.count == 1 ? unit->members.items
                                                          : NULL;
        Asset asset = {product->name, member ? member->path : unit->variant->step.subject,
                       product->shape, pins_of(build, unit, member), unit->first_asset + i};
        if (i)
            share_palette(&link->assets.items[unit->first_asset], &asset);
        if (i && !own)
            asset.pins.at[0] = asset.pins.at[1] = NOT_PINNED;
        LIST_PUSH(arena, &link->assets, asset);
        LIST_PUSH(arena, &build->origins, (Origin){unit, member, product});
    }
}

// Fails both units, so that neither file takes the name.
static void refuse_clashes(Build *build) {
    Map owners = {0};
    for (size_t i = 0; i < build->link.assets.count; i++) {
        const Asset *asset = &build->link.assets.items[i];
        if (map_add(build->job->arena, &owners, text_bytes(asset->name), i))
            continue;
        const size_t other = *map_find(&owners, text_bytes(asset->name));
        job_say(build->job, KILN_ERROR, asset->source, 0,
                "would become %s, and so would %s; rename one, or give it a rule with \"skip\"",
                asset->name, build->link.assets.items[other].source);
        build->origins.items[i].unit->variant->step.succeeded = false;
        build->origins.items[other].unit->variant->step.succeeded = false;
        build->runner.failures += 2;
    }
}

static void collect_assets(Build *build) {
    build->link.assets.count = build->origins.count = 0;
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        unit->first_asset = (unsigned)build->link.assets.count;
        unit->asset_count = 0;
        if (is_complete(unit))
            add_assets(build, unit);
    }
}

// --- Scenes

// For each source, the assets that a scene takes in by naming it.
static AssetSet *collect_bundles(const Build *build) {
    Arena *arena = build->job->arena;
    AssetSet *bundles = ARENA_NEW(arena, AssetSet, build->sources.count);
    for (unsigned asset = 0; asset < build->origins.count; asset++) {
        const Origin *origin = &build->origins.items[asset];
        const Unit *unit = origin->unit;
        const Member *first = origin->member ? origin->member : unit->members.items;
        for (const Member *member = first;
             member < first + (origin->member ? 1 : unit->members.count); member++) {
            if (!member->source || build->link.assets.items[asset].shape.streamed)
                continue;
            AssetSet *bundle = &bundles[member->source - build->sources.items];
            // A model's texture has no name here: it goes where its models go.
            bundle->name = member->texture ? NULL : member->name;
            LIST_PUSH(arena, &bundle->assets, asset);
            for (size_t i = 0; i < unit->textures.count; i++)
                LIST_PUSH(arena, &bundle->assets, texture_asset(unit->textures.items[i]));
        }
    }
    return bundles;
}

// Sets the link's scenes to the declared ones, and gives the bundles that are in none of them.
static AssetSets collect_scenes(Build *build) {
    Arena *arena = build->job->arena;
    AssetSet *bundles = collect_bundles(build);
    bool *declared = ARENA_NEW(arena, bool, build->sources.count);
    build->link.scenes = (AssetSets){0};
    for (size_t i = 0; i < build->manifest.scenes.count; i++) {
        const DeclaredScene *written = &build->manifest.scenes.items[i];
        AssetSet scene = {written->name};
        for (size_t j = 0; j < written->sources.count; j++) {
            numbers_append(arena, &scene.assets, &bundles[written->sources.items[j]].assets);
            declared[written->sources.items[j]] = true;
        }
        numbers_tidy(&scene.assets);
        LIST_PUSH(arena, &build->link.scenes, scene);
    }
    AssetSets loose = {0};
    for (size_t i = 0; i < build->sources.count; i++)
        if (bundles[i].name && !declared[i])
            LIST_PUSH(arena, &loose, bundles[i]);
    return loose;
}

// --- Placing, as a step, so that a change of pixels alone does not pack everything again

typedef struct {
    const Build *build;
    AssetSets loose;
} Placing;

static const char *whole_name(const Build *build) {
    return build->manifest.scenes.count ? "other" : "main";
}

static bool place(Job *job, const void *context, KilnWriter *note) {
    const Placing *placing = context;
    const Link *given = &placing->build->link;
    Link link = {given->machine};
    for (size_t i = 0; i < given->assets.count; i++)
        LIST_PUSH(job->arena, &link.assets, given->assets.items[i]);
    for (size_t i = 0; i < given->scenes.count; i++)
        LIST_PUSH(job->arena, &link.scenes, given->scenes.items[i]);
    AssetSets loose = placing->loose;
    link_split_and_pack(job, &link, &loose, whole_name(placing->build));

    for (const Asset *asset = link.assets.items; asset < link.assets.items + link.assets.count;
         asset++) {
        kiln_write_bytes(note, &asset->place, sizeof asset->place);
        kiln_write_u8(note, asset->shape.streamed);
        kiln_write_u8(note, asset->rejected);
    }
    for (const AssetSet *scene = link.scenes.items; scene < link.scenes.items + link.scenes.count;
         scene++) {
        write_string(note, scene->name);
        kiln_write_bytes(note, scene->shortfall, sizeof scene->shortfall);
        kiln_write_le64(note, scene->assets.count);
        kiln_write_bytes(note, scene->assets.items, numbers_bytes(&scene->assets).size);
    }
    return true;
}

static void read_places(Build *build, KilnBytes bytes) {
    Arena *arena = build->job->arena;
    Link *link = &build->link;
    KilnReader note = kiln_reader(bytes);
    for (Asset *asset = link->assets.items; asset < link->assets.items + link->assets.count;
         asset++) {
        read_struct(&note, &asset->place, sizeof asset->place);
        asset->shape.streamed = kiln_read_u8(&note);
        asset->rejected = kiln_read_u8(&note);
        build->runner.failures += asset->rejected;
    }
    for (link->scenes.count = 0; kiln_reader_left(&note);) {
        AssetSet scene = {read_string(&note)};
        read_struct(&note, scene.shortfall, sizeof scene.shortfall);
        scene.assets.count = kiln_read_le64(&note);
        scene.assets.items = ARENA_NEW(arena, unsigned, scene.assets.count);
        read_struct(&note, scene.assets.items, numbers_bytes(&scene.assets).size);
        LIST_PUSH(arena, &link->scenes, scene);
    }
}

static uint64_t hash_scenes(uint64_t key, const AssetSets *scenes) {
    for (size_t i = 0; i < scenes->count; i++)
        key = hash_bytes(numbers_bytes(&scenes->items[i].assets),
                         hash_text(key, scenes->items[i].name));
    return HASH_VALUE(key, scenes->count);
}

static uint64_t placing_key(const Placing *placing) {
    const Link *link = &placing->build->link;
    uint64_t key = machine_key(&link->machine);
    for (const Asset *asset = link->assets.items; asset < link->assets.items + link->assets.count;
         asset++) {
        key = HASH_VALUE(HASH_VALUE(HASH_VALUE(key, asset->shape), asset->pins),
                         asset->palette_owner);
        key = hash_text(key, asset->name);
    }
    return hash_scenes(hash_scenes(key, &link->scenes), &placing->loose);
}

// Gives false if a pin is wrong. AssetSets that do not fit are left with their shortfalls.
static bool try_placing(Build *build) {
    Job *job = build->job;
    Link *link = &build->link;
    Placing placing = {build, collect_scenes(build)};
    AssetSet rest = scene_join(job->arena, placing.loose.items, placing.loose.count);
    rest.name = whole_name(build);
    if (build->manifest.fit && !link->scenes.count && rest.assets.count) {
        LIST_PUSH(job->arena, &link->scenes, rest);
        placing.loose.count = 0;
    }
    for (size_t i = 0; i <= link->scenes.count; i++)
        if (!link_check_pins(job, link, i < link->scenes.count ? &link->scenes.items[i] : &rest))
            return false;
    const uint64_t key = placing_key(&placing);
    Step step = {text_format(job->arena, "/place/%016llx", (unsigned long long)key),
                 build->manifest.path,
                 key,
                 place,
                 &placing,
                 .kind = STEP_LINK};
    if (!step_run(&build->runner, &step))
        return false;
    read_places(build, step.record->note);
    return true;
}

static bool all_fit(const Link *link) {
    for (size_t i = 0; i < link->scenes.count; i++)
        if (!scene_fits(&link->scenes.items[i]))
            return false;
    return true;
}

static void note_made_scenes(const Build *build) {
    enum { NAMED = 8 };
    Job *job = build->job;
    const AssetSets *scenes = &build->link.scenes;
    const size_t declared = build->manifest.scenes.count;
    KilnWriter names = arena_writer(job->arena);
    for (size_t i = declared; i < scenes->count && i <= declared + NAMED; i++)
        write_format(&names, "%s%s", i > declared ? ", " : "",
                     i < declared + NAMED ? scenes->items[i].name : "...");
    if (declared && scenes->count > declared)
        job_note(job, build->manifest.path, "%s and any other assets in no scene were put into: %s",
                 build->link.assets.items[scenes->items[declared].assets.items[0]].name,
                 written_text(&names));
    else if (!declared && scenes->count > 1)
        job_note(job, build->manifest.path,
                 "does not fit in one scene, so it was split by folder into %zu (%s); to choose, "
                 "list \"scenes\" in " MANIFEST_NAME,
                 scenes->count, written_text(&names));
}

bool build_place(Build *build) {
    Link *link = &build->link;
    *link = (Link){build->manifest.machine, .compress = build->manifest.compress};
    collect_assets(build);
    const size_t failures = build->runner.failures;
    refuse_clashes(build);
    if (build->runner.failures > failures)
        collect_assets(build);
    for (;; collect_assets(build)) {
        if (!try_placing(build))
            return false;
        if (all_fit(link) || !build->manifest.fit || !fit_lower(build))
            break;
    }
    for (size_t i = 0; i < link->scenes.count; i++)
        link_explain_shortfall(build->job, build->manifest.path, link, &link->scenes.items[i]);
    if (!all_fit(link))
        return false;
    fit_report(build);
    note_made_scenes(build);
    return true;
}
