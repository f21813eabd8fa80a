// Decides what each source becomes, and converts it.
#include <string.h>

#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

// --- Units

static bool merges_members(const Unit *unit) {
    return unit->recipe->sharing == SHARE_FILE;
}

Unit *build_add_member(Build *build, const Recipe *recipe, const Numbers *rules, Member member) {
    Job *job = build->job;
    Resolved own, options;
    if (!manifest_resolve(job, &build->manifest, member.source ? &member.source->rules : rules,
                          &rule_keys, &own) ||
        !manifest_resolve(job, &build->manifest, rules, recipe->tool, &options))
        return NULL;
    const RuleSettings *settings = own.settings;
    member.output = recipe->extension
                        ? path_with_extension(job->arena, member.name, recipe->extension)
                        : member.name;
    const bool shares = settings->share && recipe->sharing != SHARE_NOTHING;
    const KilnBytes group = text_bytes(
        shares ? text_format(job->arena, "%s %s", recipe->tool->name, settings->share) : "");
    const size_t *known = shares ? map_find(&build->groups, group) : NULL;
    Unit *unit = known ? build->units.items[*known] : ARENA_NEW(job->arena, Unit, 1);
    if (!known) {
        *unit = (Unit){.build = build,
                       .recipe = recipe,
                       .rules = settings,
                       .options = options,
                       .output = member.output};
        if (shares) {
            map_add(job->arena, &build->groups, group, build->units.count);
            const char *extension =
                recipe->shared_extension ? recipe->shared_extension : recipe->extension;
            unit->output = text_format(job->arena, "%s.%s", settings->share, extension);
        }
        unit->members.items = ARENA_NEW(job->arena, Member, unit->members.capacity = 1);
        LIST_PUSH(job->arena, &build->units, unit);
    } else if (unit->options.key != options.key) {
        job_say(job, KILN_ERROR, build->manifest.path, 0,
                "%s and %s share \"%s\", so they need the same options",
                unit->members.items[0].name, member.name, settings->share);
        return NULL;
    }
    LIST_PUSH(job->arena, &unit->members, member);
    return unit;
}

static void lower_options(const Variant *variant, void *settings) {
    if (!variant->higher)
        return;
    lower_options(variant->higher, settings);
    const Option *option =
        option_find(variant->unit->recipe->tool->options, variant->lowered.option);
    memcpy((char *)settings + option->field, &variant->lowered.value, sizeof(int));
}

void *variant_settings(Arena *arena, const Variant *variant) {
    const Unit *unit = variant->unit;
    void *settings = arena_copy(arena, unit->options.settings, unit->recipe->tool->settings_size);
    lower_options(variant, settings);
    return settings;
}

static bool run_tool(Job *job, const void *context, KilnWriter *note) {
    (void)note;
    const Variant *variant = context;
    const Unit *unit = variant->unit;
    const Tool *tool = unit->recipe->tool;
    void *settings = variant_settings(job->arena, variant);
    Request request = {.output =
                           merges_members(unit) ? unit->output : unit->members.items[0].output,
                       .effort = unit->rules->effort,
                       .measure = true,
                       .quiet = true};
    Texts outputs = {0};
    for (size_t i = 0; i < unit->members.count; i++) {
        LIST_PUSH(job->arena, &request.inputs, unit->members.items[i].path);
        LIST_PUSH(job->arena, &outputs, unit->members.items[i].output);
    }
    request.outputs = merges_members(unit) ? NULL : outputs.items;
    if (unit->recipe->shared_option && unit->rules->share)
        option_set(job->arena, option_find(tool->options, unit->recipe->shared_option),
                   unit->output, settings);
    const bool made = tool->stages ? compile_unit(job, unit, &request, settings)
                                   : tool->run(job, &request, settings);
    return made && fit_measure_loss(job, variant);
}

Variant *variant_new(const Unit *unit, const Variant *higher, LoweredOption lowered) {
    const Build *build = unit->build;
    Arena *arena = build->job->arena;
    const Member *first = &unit->members.items[0];
    Variant *variant = ARENA_NEW(arena, Variant, 1);
    *variant = (Variant){.unit = unit, .higher = higher, .lowered = lowered};
    Step *step = &variant->step;
    *step = (Step){
        .name = higher ? text_format(arena, "/%s=%d/%s", lowered.option, lowered.value,
                                     higher->step.name)
                       : first->name,
        .subject = first->path,
        .key = hash_text(HASH_VALUE(unit->options.key, unit->rules->effort), unit->output),
        .work = run_tool,
        .context = variant,
        .kind = higher ? STEP_TRIAL : STEP_CONVERSION,
    };
    for (const Member *member = first; member < first + unit->members.count; member++) {
        step->key = hash_text(step->key, member->name);
        step->weight += member->source ? member->source->info.size : 0;
    }
    if (unit_stages(unit) && unit_is_ready(unit)) {
        step->key = compile_key(unit, step->key);
        step->key_reason = "it has changed, or the way that its textures are laid out";
    }
    textures_prepare(variant, step);
    return variant;
}

bool unit_is_ready(const Unit *unit) {
    for (size_t i = 0; i < unit->textures.count; i++)
        if (!texture_converted(unit->textures.items[i]))
            return false;
    return !unit_stages(unit) || unit->scan.succeeded;
}

// A tool with no stages is simply run, and what it read is what it needs.
static void scan_units(Build *build) {
    Steps steps = {0};
    for (size_t i = 0; i < build->units.count; i++) {
        Unit *unit = build->units.items[i];
        if (unit_stages(unit)) {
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

static bool add_sources(Build *build, bool gatherers) {
    for (SourceFile *source = build->sources.items;
         source < build->sources.items + build->sources.count; source++) {
        if (!source->recipe || source_type_named(source->recipe->from)->gathers != gatherers ||
            (source->claimed && source->recipe->tool != &copy_tool))
            continue;
        LIST_PUSH(build->job->arena, &source->converted_by, source->recipe);
        if (!build_add_member(build, source->recipe, &source->rules,
                              (Member){source->name, source->path, .source = source}))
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
    return true;
}
