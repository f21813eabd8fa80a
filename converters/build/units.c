// A unit is one call of a tool, on one source or on several that share. This makes its step.
#include <string.h>

#include "converters/base/path.h"
#include "converters/build/build.h"
#include "converters/build/fingerprint.h"

static bool merges_members(const Unit *unit) {
    return unit->recipe->sharing == SHARE_FILE || unit->recipe->sharing == SHARE_FOLDER;
}

// NULL if the source is converted alone.
static const char *shared_name(Arena *arena, const Recipe *recipe, const char *share,
                               const char *source) {
    if (share || recipe->sharing != SHARE_FOLDER)
        return recipe->sharing == SHARE_NOTHING ? NULL : share;
    const char *folder = path_directory(arena, source);
    return *folder ? folder : recipe->as;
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
    const char *share = shared_name(job->arena, recipe, settings->share, member.name);
    const KilnBytes group =
        text_bytes(share ? text_format(job->arena, "%s %s", recipe->tool->name, share) : "");
    const size_t *known = share ? map_find(&build->groups, group) : NULL;
    Unit *unit = known ? build->units.items[*known] : ARENA_NEW(job->arena, Unit, 1);
    if (!known) {
        *unit = (Unit){.build = build,
                       .recipe = recipe,
                       .rules = settings,
                       .options = options,
                       .output = member.output};
        if (share) {
            map_add(job->arena, &build->groups, group, build->units.count);
            const char *extension =
                recipe->shared_extension ? recipe->shared_extension : recipe->extension;
            unit->output = text_format(job->arena, "%s.%s", share, extension);
        }
        unit->members.capacity = 1;
        unit->members.items = ARENA_NEW(job->arena, Member, 1);
        LIST_PUSH(job->arena, &build->units, unit);
    } else if (unit->options.key != options.key) {
        job_say(job, KILN_ERROR, build->manifest.path, 0,
                "%s and %s share \"%s\", so they need the same options",
                unit->members.items[0].name, member.name, share);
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
        // One name may come to be another folder's file, while the old one is still there.
        const char *art = build->arts.items[0].path;
        const size_t skipped = text_starts_with(member->path, art) ? strlen(art) : 0;
        step->key = hash_text(hash_text(step->key, member->name), member->path + skipped);
        step->weight += member->source ? member->source->info.size : 0;
    }
    if (unit_has_stages(unit) && unit_is_ready(unit)) {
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
    return !unit_has_stages(unit) || unit->scan.succeeded;
}
