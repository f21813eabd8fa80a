// Converts again the sources that must agree with the rest of their scene, once it is known what
// they come to alone.
#include "converters/base/disjoint_sets.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

typedef struct {
    const Build *build;
    LIST(Unit *) units;
    Step step;
} SharingGroup;

// One that shares by a rule has been seen to already.
static bool takes_part(const Unit *unit) {
    const SceneSharing *sharing = unit->recipe->scene_sharing;
    return sharing && !unit->rules->share && unit->members.items[0].source &&
           unit->variant->step.succeeded && sharing->applies(unit->options.settings);
}

// A source is one file in all its scenes, so those become one group. Scenes count from 1, and the
// sources that are in none are group 0.
static SharingGroup *find_groups(Build *build) {
    Arena *arena = build->job->arena;
    const size_t count = build->manifest.scenes.count + 1;
    bool *shares = ARENA_NEW(arena, bool, build->sources.count);
    unsigned *scenes = ARENA_NEW(arena, unsigned, build->sources.count);
    unsigned *parents = ARENA_NEW(arena, unsigned, count);
    for (size_t i = 0; i < build->units.count; i++)
        if (takes_part(build->units.items[i]))
            shares[build->units.items[i]->members.items[0].source - build->sources.items] = true;
    for (unsigned scene = 1; scene < count; scene++) {
        const Numbers *sources = &build->manifest.scenes.items[scene - 1].sources;
        parents[scene] = scene;
        for (size_t i = 0; i < sources->count; i++) {
            const unsigned source = sources->items[i];
            if (shares[source] && scenes[source])
                set_join(parents, scenes[source], scene);
            scenes[source] = scene;
        }
    }
    SharingGroup *groups = ARENA_NEW(arena, SharingGroup, count);
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        if (!takes_part(unit))
            continue;
        SharingGroup *group = &groups[set_root(
            parents, scenes[unit->members.items[0].source - build->sources.items])];
        LIST_PUSH(arena, &group->units, unit);
    }
    return groups;
}

static bool agree(Job *job, const void *context, KilnWriter *note) {
    const SharingGroup *group = context;
    LIST(KilnBytes) files = {0};
    for (size_t i = 0; i < group->units.count; i++) {
        const Record *record = group->units.items[i]->variant->step.record;
        for (size_t j = 0; j < record->products.count; j++) {
            uint8_t *bytes;
            if (!cache_fetch(job, group->build->runner.cache, &record->products.items[j], &bytes))
                return false;
            LIST_PUSH(job->arena, &files, (KilnBytes){bytes, record->products.items[j].shape.size});
        }
    }
    const Unit *first = group->units.items[0];
    first->recipe->scene_sharing->agree(job->arena, files.items, files.count, first->rules->effort,
                                        note);
    return true;
}

static void prepare(const Build *build, SharingGroup *group) {
    const Unit *first = group->units.items[0];
    group->build = build;
    group->step =
        (Step){.name = text_format(build->job->arena, "/agree/%s", first->variant->step.name),
               .subject = first->variant->step.subject,
               .key = HASH_VALUE(0, first->rules->effort),
               .work = agree,
               .context = group,
               .kind = STEP_LINK};
    for (size_t i = 0; i < group->units.count; i++) {
        const Record *record = group->units.items[i]->variant->step.record;
        for (size_t j = 0; j < record->products.count; j++)
            group->step.key = HASH_VALUE(group->step.key, record->products.items[j].hash);
    }
}

static void adopt(Arena *arena, Unit *unit, KilnBytes agreed, Steps *steps) {
    void *settings = variant_settings(arena, unit->variant);
    unit->recipe->scene_sharing->adopt(settings, arena_copy(arena, agreed.data, agreed.size));
    unit->options = (Resolved){.settings = settings, .key = hash_bytes(agreed, unit->options.key)};
    unit->variant = variant_new(unit, NULL, (LoweredOption){0});
    unit->variant->step.name = text_format(arena, "/agreed/%s", unit->variant->step.name);
    LIST_PUSH(arena, steps, &unit->variant->step);
}

void build_share_in_scenes(Build *build) {
    Arena *arena = build->job->arena;
    SharingGroup *groups = find_groups(build), *end = groups + build->manifest.scenes.count + 1;
    Steps agreeing = {0}, converting = {0};
    for (SharingGroup *group = groups; group < end; group++) {
        if (group->units.count < 2)
            continue;
        prepare(build, group);
        LIST_PUSH(arena, &agreeing, &group->step);
    }
    steps_run(&build->runner, &agreeing);
    for (const SharingGroup *group = groups; group < end; group++)
        for (size_t i = 0;
             group->step.succeeded && group->step.record->note.size && i < group->units.count; i++)
            adopt(arena, group->units.items[i], group->step.record->note, &converting);
    steps_run(&build->runner, &converting);
}
