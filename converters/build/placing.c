// Gathers the assets into scenes, and has the linker place them.
#include <string.h>

#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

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
            bundle->name = member->texture || origin->needed ? NULL : member->name;
            LIST_PUSH(arena, &bundle->assets, asset);
            numbers_append(arena, &bundle->assets, &build->link.assets.items[asset].needs);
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
        AssetSet scene = {.name = written->name,
                          .ram_checked_later =
                              !build->manifest.fit && !build->link.machine.target->load_list};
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
    Link link = {.machine = given->machine, .compress = given->compress};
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
        AssetSet scene = {.name = read_string(&note)};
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
    const uint64_t rest[] = {link->machine.capacity[MEMORY_MAIN], link->compress,
                             placing->build->manifest.fit};
    uint64_t key = HASH_VALUE(machine_key(&link->machine), rest);
    for (const Asset *asset = link->assets.items; asset < link->assets.items + link->assets.count;
         asset++) {
        const unsigned sharing[] = {asset->palette_owner, asset->turn, asset->palette_turn};
        key = HASH_VALUE(HASH_VALUE(HASH_VALUE(key, asset->shape), asset->pins), sharing);
        key = hash_text(key, asset->name);
    }
    return hash_scenes(hash_scenes(key, &link->scenes), &placing->loose);
}

// Gives false if a pin is wrong. Scenes that do not fit are left with their shortfalls.
static bool try_placing(Build *build) {
    Job *job = build->job;
    Link *link = &build->link;
    Placing placing = {.build = build, .loose = collect_scenes(build)};
    AssetSet rest = scene_join(job->arena, placing.loose.items, placing.loose.count);
    rest.name = whole_name(build);
    if (build->manifest.fit && !link->scenes.count && rest.assets.count) {
        LIST_PUSH(job->arena, &link->scenes, rest);
        placing.loose.count = 0;
    }
    if (!link_check_pins(job, link, &rest))
        return false;
    const uint64_t key = placing_key(&placing);
    Step step = {.name = text_format(job->arena, "/place/%016llx", (unsigned long long)key),
                 .subject = build->manifest.path,
                 .key = key,
                 .work = place,
                 .context = &placing,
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

// --- Main RAM
//
// A game is built twice: for assets.h, and again once it has been compiled. Both runs must place
// alike, so scenes are split and lowered for a figure that does not depend on the program: "ram",
// or the target's guess. Only the verdict on the result uses what the program really leaves.

static bool find_free_ram(Build *build) {
    Machine *machine = &build->link.machine;
    const BuildSettings *settings = build->settings;
    const char *program =
        settings->executable ? settings->executable : build->manifest.disc.executable;
    // Before the disc, any program that is there may be an old one. A target with no disc does not
    // read the manifest's.
    if (!settings->executable && (settings->no_disc || !machine->medium))
        program = NULL;
    if (!machine->target->free_ram || (!program && !settings->no_disc))
        return true;
    FreeRam free = {0};
    if (!machine->target->free_ram(build->job, machine, program, &free))
        return false;
    const bool stated = machine->ram_bytes > 0;
    if (stated && machine->capacity[MEMORY_MAIN] <= free.at_most)
        return true;
    machine->capacity[MEMORY_MAIN] = stated ? free.at_most : free.bytes;
    build->link.ram_account = program ? free.account : NULL;
    return true;
}

static void judge_ram(Build *build, uint64_t planned) {
    Link *link = &build->link;
    const uint64_t capacity = link->machine.capacity[MEMORY_MAIN];
    for (AssetSet *scene = link->scenes.items; scene < link->scenes.items + link->scenes.count;
         scene++) {
        const uint64_t cost = scene_cost(link, scene, MEMORY_MAIN);
        if (cost > capacity)
            scene->shortfall[MEMORY_MAIN] = cost - capacity;
        else if (cost > planned && !scene->shortfall[MEMORY_MAIN] && build->settings->no_disc &&
                 !link->ram_account)
            job_note(build->job, build->manifest.path,
                     "the scene \"%s\" leaves only %s of main RAM for the program", scene->name,
                     text_size(build->job->arena, capacity - cost));
    }
}

// --- All of it

static bool choose_medium(Build *build) {
    Machine *machine = &build->link.machine;
    if (!build->settings->embed)
        return true;
    machine->medium = machine->target->program_medium;
    return machine->medium ||
           job_misuse(build->job, "--embed is not for the target %s", machine->target->name);
}

bool build_place(Build *build) {
    Link *link = &build->link;
    *link = (Link){.machine = build->manifest.machine, .compress = build->manifest.compress};
    if (!choose_medium(build))
        return false;
    for (bool first = true;; first = false) {
        if (!build_collect_assets(build, first) || !try_placing(build))
            return false;
        if (all_fit(link) || !build->manifest.fit || !fit_lower(build))
            break;
    }
    const uint64_t planned = link->machine.capacity[MEMORY_MAIN];
    // What "fit" could not bring within its plan has no places, whatever the program leaves.
    link->placed = all_fit(link);
    if (link->placed && !find_free_ram(build))
        return false;
    judge_ram(build, planned);
    for (size_t i = 0; i < link->scenes.count; i++)
        link_explain_shortfall(build->job, build->manifest.path, link, &link->scenes.items[i]);
    if (!all_fit(link))
        return false;
    fit_report(build);
    note_made_scenes(build);
    return true;
}
