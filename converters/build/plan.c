// Decides what each source becomes, scans those that use other sources, and converts them all.
#include <string.h>

#include "converters/base/path.h"
#include "converters/build/build.h"

// --- Sources

// Leaves `source->recipe` NULL for a file that is to be passed over.
static bool choose_recipe(Build *build, SourceFile *source) {
    Job *job = build->job;
    Resolved own;
    if (!manifest_resolve(job, &build->manifest, &source->rules, &rule_keys, &own))
        return false;
    const RuleSettings *rules = own.settings;
    source->left_out = rules->skip;
    if (rules->skip || strcmp(source->path, build->manifest.path) == 0)
        return true;
    if (!rules->copy && text_in_list(path_name(source->name), MANIFEST_NAME))
        job_warn(job, source->path,
                 "is not read: only a manifest at the top of the first folder being built counts");
    const SourceType *type =
        rules->copy ? source_type_named("file") : source_type_of(job, source->path);
    if (!type)
        return true;
    // A rule's "as" passes over the sources that it cannot be meant for.
    const char *as = rules->as && recipe_exists(type, rules->as) ? rules->as : NULL;
    const Target *target = build->manifest.machine.target;
    source->recipe = target_recipe(target, type, as);
    source->left_out = !source->recipe;
    if (source->left_out)
        job_warn(
            job, source->path,
            "is %s, for which Kiln has no %s format%s; give it a rule with \"copy\" or \"skip\"",
            type->what, target->name, as ? text_format(job->arena, " \"%s\"", as) : "");
    job_depend(job, source->path, source->info);
    return true;
}

static bool gathers(const Recipe *recipe) {
    return recipe->gathers || source_type_named(recipe->from)->gathers;
}

static bool add_sources(Build *build, bool gatherers) {
    for (SourceFile *source = build->sources.items;
         source < build->sources.items + build->sources.count; source++) {
        if (!source->recipe || gathers(source->recipe) != gatherers ||
            (source->claimed && source->recipe->tool != &copy_tool))
            continue;
        LIST_PUSH(build->job->arena, &source->converted_by, source->recipe);
        if (!build_add_member(
                build, source->recipe, &source->rules,
                (Member){.name = source->name, .path = source->path, .source = source}))
            return false;
    }
    return true;
}

static void claim(Build *build, const char *path) {
    SourceFile *source = build_find_source(build, path);
    if (source)
        source->claimed = true;
}

SourceFile *build_find_source(Build *build, const char *path) {
    return sources_find(build->job, &build->arts, &build->sources, path);
}

// The files that an option lists, such as an image's recoloured copies, become part of the source
// that has the option.
static bool claim_listed_files(Build *build, const SourceFile *source) {
    const Tool *tool = source->recipe->tool;
    for (const Option *option = tool->options; option && option->name; option++) {
        Resolved options;
        if (option->kind != OPTION_FILES)
            continue;
        if (!manifest_resolve(build->job, &build->manifest, &source->rules, tool, &options))
            return false;
        const Texts *files = (const Texts *)((const char *)options.settings + option->field);
        for (size_t i = 0; i < files->count; i++)
            if (build_find_source(build, files->items[i]) != source)
                claim(build, files->items[i]);
    }
    return true;
}

static bool claim_named_files(Build *build) {
    const Medium *medium = build->manifest.machine.target->medium;
    const Texts *tracks = &build->manifest.disc.audio;
    for (size_t i = 0; i < tracks->count && medium && medium->has_audio; i++)
        claim(build, tracks->items[i]);
    for (size_t i = 0; i < build->sources.count; i++) {
        const SourceFile *source = &build->sources.items[i];
        if (source->recipe && source->rules.count && !claim_listed_files(build, source))
            return false;
    }
    return true;
}

static void claim_scanned_files(Build *build) {
    for (size_t i = 0; i < build->units.count; i++) {
        const Unit *unit = build->units.items[i];
        const Record *record = unit->variant ? unit->variant->step.record : unit->scan.record;
        for (size_t j = 0; record && j < record->inputs.count; j++)
            claim(build, record->inputs.items[j].path);
    }
}

// Only sources in different art folders can have one name.
static bool check_names_differ(const Build *build) {
    const SourceFile *last = NULL;
    for (size_t i = 0; i < build->sources.count; i++) {
        const SourceFile *source = &build->sources.items[i];
        if (source->recipe && last && strcmp(source->name, last->name) == 0)
            return job_fail(build->job, source->path, "has the same name as %s; rename one",
                            last->path);
        last = source->recipe ? source : last;
    }
    return true;
}

// --- Steps

// A tool with no stages is simply run, and what it read is what it needs.
static void scan_units(Build *build) {
    Steps steps = {0};
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        if (unit_has_stages(unit)) {
            scan_prepare(unit);
        } else {
            unit->variant = variant_new(unit, NULL, (LoweredOption){0});
            unit->variant->step.kind = STEP_SCAN;
        }
        LIST_PUSH(build->job->arena, &steps, unit->variant ? &unit->variant->step : &unit->scan);
    }
    steps_run(&build->runner, &steps);
}

static void convert_units(Build *build, bool those_with_textures) {
    Steps steps = {0};
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        if (unit->variant || (unit->textures.count > 0) != those_with_textures)
            continue;
        unit->variant = variant_new(unit, NULL, (LoweredOption){0});
        if (unit_is_ready(unit))
            LIST_PUSH(build->job->arena, &steps, &unit->variant->step);
    }
    steps_run(&build->runner, &steps);
}

bool build_convert(Build *build) {
    for (size_t i = 0; i < build->sources.count; i++)
        if (!choose_recipe(build, &build->sources.items[i]))
            return false;
    if (!check_names_differ(build) || !claim_named_files(build) || !add_sources(build, true))
        return false;
    scan_units(build);
    claim_scanned_files(build);
    if (!textures_claim(build) || !add_sources(build, false))
        return false;
    build_warn_of_unused_keys(build);
    build_warn_of_unread_art(build);
    convert_units(build, false);
    convert_units(build, true);
    build_share_in_scenes(build);
    return true;
}
