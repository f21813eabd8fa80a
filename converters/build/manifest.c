#include "converters/build/manifest.h"

#include <string.h>

#include "converters/base/input.h"
#include "converters/base/json.h"
#include "converters/base/path.h"
#include "converters/build/fingerprint.h"

enum { MANIFEST_LIMIT = 8 << 20, MATCH_LIMIT = 10000000, RESERVED_LIMIT = 64 };

typedef struct {
    Job *job;
    Manifest *manifest;
    SourceFiles *sources;
    const Tool *const *tools;
} Reading;

#define REFUSE(reading, ...) job_fail((reading)->job, (reading)->manifest->path, __VA_ARGS__)

// --- Values

static const char *scalar_text(Arena *arena, const cJSON *value) {
    if (cJSON_IsNumber(value))
        return text_format(arena, "%.15g", value->valuedouble);
    if (cJSON_IsBool(value))
        return cJSON_IsTrue(value) ? "true" : "false";
    return cJSON_IsString(value) ? text_trimmed(arena, value->valuestring) : NULL;
}

// A value as it would be typed after the option. A list of numbers is one value: "640,0".
static bool read_values(const Reading *reading, const char *where, const cJSON *value,
                        Texts *values) {
    Arena *arena = reading->job->arena;
    const bool is_list = cJSON_IsArray(value);
    *values = (Texts){0};
    for (const cJSON *item = is_list ? value->child : value; item;
         item = is_list ? item->next : NULL) {
        const char *text = scalar_text(arena, item);
        if (!text)
            return REFUSE(reading, "%s needs text, a number, true or false for \"%s\"", where,
                          value->string);
        if (values->count == 1 && cJSON_IsNumber(item) && strlen(values->items[0]) < 100)
            values->items[0] = text_format(arena, "%s,%s", values->items[0], text);
        else
            LIST_PUSH(arena, values, text);
    }
    return true;
}

// Gives NULL, or else what was expected. With `must_exist` off, a file may be one not yet made.
static const char *set_values(Job *job, const char *art, const Option *option, const Texts *values,
                              bool must_exist, void *settings) {
    if (option->kind == OPTION_FILES)
        *(Texts *)((char *)settings + option->field) = (Texts){0};
    else if (values->count != 1)
        return "a single value";
    for (size_t i = 0; i < values->count; i++) {
        const char *text = values->items[i];
        if (option->kind == OPTION_FILE || option->kind == OPTION_FILES) {
            const char *found = input_find(job, art, text);
            if (!found && must_exist)
                return "a file that exists, named from the art folder";
            text = found ? found : path_join(job->arena, art, path_normalise(job->arena, text));
        }
        const char *expected = option_set(job->arena, option, text, settings);
        if (expected)
            return expected;
    }
    return NULL;
}

static bool refuse_value(Job *job, const Manifest *manifest, const char *where,
                         const Setting *setting, const char *expected) {
    return job_fail(job, manifest->path, "in %s, \"%s\" takes %s, not \"%s%s\"", where,
                    setting->key, expected, setting->values.count ? setting->values.items[0] : "[]",
                    setting->values.count > 1 ? ", ..." : "");
}

static const char *with_names(Arena *arena, const char *names, const Option *table) {
    for (; table && table->name; table++)
        names = text_format(arena, "%s%s%s", names, *names ? " " : "", table->name);
    return names;
}

// Sets the options that `object` names. `other_keys` are left to the caller.
static bool read_table(const Reading *reading, const char *where, const cJSON *object,
                       const Option *table, const char *other_keys, void *settings) {
    Job *job = reading->job;
    if (!json_only_keys(job, reading->manifest->path, object, where,
                        with_names(job->arena, other_keys, table)))
        return false;
    for (const cJSON *member = object->child; member; member = member->next) {
        const Option *option = option_find(table, member->string);
        Setting setting = {.key = member->string};
        if (!option)
            continue;
        if (!read_values(reading, where, member, &setting.values))
            return false;
        const char *expected =
            set_values(job, reading->manifest->art, option, &setting.values, false, settings);
        if (expected)
            return refuse_value(job, reading->manifest, where, &setting, expected);
    }
    return true;
}

// --- Patterns

// U+0300 to U+033F, or a Japanese voicing mark. macOS stores "é" as "e" and one of these.
static bool has_combining_mark(const char *text) {
    return strchr(text, '\xCC') || strstr(text, "\u3099") || strstr(text, "\u309A");
}

static const char *spelling_hint(const Reading *reading, const char *pattern) {
    enum { HINTS = 20 }; // each costs a pass over the folder
    Arena *arena = reading->job->arena;
    const char *nearest = reading->job->messages.count < HINTS
                              ? sources_nearest_pattern(arena, reading->sources, pattern)
                              : NULL;
    if (!nearest)
        return "";
    return text_format(arena, "; did you mean \"%s\"%s?", nearest,
                       has_combining_mark(pattern) != has_combining_mark(nearest)
                           ? ", whose accents are encoded another way"
                           : "");
}

static Numbers sources_of(Arena *arena, const Matches *matches) {
    Numbers sources = {0};
    for (size_t i = 0; i < matches->count; i++)
        numbers_append(arena, &sources, &matches->items[i].sources);
    numbers_tidy(&sources);
    return sources;
}

static bool read_matches(const Reading *reading, const char *where, const cJSON *value,
                         Matches *matches) {
    Job *job = reading->job;
    Texts patterns;
    if (!read_values(reading, where, value, &patterns))
        return false;
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = path_normalise(job->arena, patterns.items[i]);
        Match match = {.text = patterns.items[i]};
        sources_match(job->arena, reading->sources, pattern, &match.sources);
        LIST_PUSH(job->arena, matches, match);
        reading->manifest->match_count += match.sources.count;
        if (reading->manifest->match_count > MATCH_LIMIT)
            return REFUSE(reading, "its patterns match over %d files between them; merge some",
                          MATCH_LIMIT);
        if (!match.sources.count)
            job_warn(job, reading->manifest->path, "in %s, \"%s\" matches nothing%s", where,
                     match.text, spelling_hint(reading, pattern));
    }
    return true;
}

// --- Rules

static const Option *rule_option(const Tool *tool, const char *key) {
    const Option *option = option_find(tool->options, key);
    return option && (tool == &rule_keys ||
                      (option_in_manifest(option) && !option_find(rule_keys.options, key)))
               ? option
               : NULL;
}

// A value that none of the tools with its key would take is an error, whatever the rule matches.
static bool check_setting(const Reading *reading, const char *where, const Setting *setting,
                          RuleSettings *own) {
    Job *job = reading->job;
    const char *art = reading->manifest->art;
    const Option *option = rule_option(&rule_keys, setting->key);
    const char *expected =
        option ? set_values(job, art, option, &setting->values, true, own) : NULL;
    for (const Tool *const *tool = reading->tools; *tool; tool++) {
        option = rule_option(*tool, setting->key);
        if (!option)
            continue;
        const char *problem =
            set_values(job, art, option, &setting->values, true, tool_settings(job->arena, *tool));
        if (!problem)
            return true;
        expected = expected ? expected : problem;
    }
    return !expected || refuse_value(job, reading->manifest, where, setting, expected);
}

static bool check_as(const Reading *reading, const char *where, const char *as) {
    if (!as)
        return true;
    const Texts words = recipe_words(reading->job->arena);
    KilnWriter list = arena_writer(reading->job->arena);
    for (size_t i = 0; i < words.count; i++) {
        if (strcmp(words.items[i], as) == 0)
            return true;
        write_format(&list, "%s%s", i ? ", " : "", words.items[i]);
    }
    return REFUSE(reading, "in %s, \"as\" takes one of %s, not \"%s\"", where, written_text(&list),
                  as);
}

static bool read_rule(const Reading *reading, const cJSON *object, const char *keys) {
    Job *job = reading->job;
    Manifest *manifest = reading->manifest;
    const unsigned number = (unsigned)manifest->rules.count;
    const char *where = text_format(job->arena, "rule %u", number);
    if (!json_only_keys(job, manifest->path, object, where, keys))
        return false;
    const cJSON *match = json_member(object, "match");
    if (!match)
        return REFUSE(reading, "%s has no \"match\" to say which files it is for", where);
    Rule rule = {0};
    RuleSettings *own = tool_settings(job->arena, &rule_keys);
    for (const cJSON *member = object->child; member; member = member->next) {
        Setting setting = {.key = member->string};
        if (member == match)
            continue;
        if (!read_values(reading, where, member, &setting.values) ||
            !check_setting(reading, where, &setting, own))
            return false;
        LIST_PUSH(job->arena, &rule.settings, setting);
    }
    if (own->share && !path_stays_inside(own->share))
        return REFUSE(reading, "in %s, \"share\" takes a name inside the output folder, not \"%s\"",
                      where, own->share);
    Matches matches = {0};
    if (!check_as(reading, where, own->as) || !read_matches(reading, where, match, &matches))
        return false;
    if (own->target == EVERY_TARGET || target_at(own->target) == manifest->machine.target)
        rule.sources = sources_of(job->arena, &matches);
    for (size_t i = 0; i < rule.sources.count; i++)
        LIST_PUSH(job->arena, &reading->sources->items[rule.sources.items[i]].rules, number);
    LIST_PUSH(job->arena, &manifest->rules, rule);
    return true;
}

static bool read_rules(const Reading *reading, const cJSON *rules) {
    Arena *arena = reading->job->arena;
    if (!rules)
        return true;
    if (!cJSON_IsArray(rules))
        return REFUSE(reading, "\"rules\" must be a list, in [ ]");
    const char *keys = with_names(arena, "match", rule_keys.options);
    for (const Tool *const *tool = reading->tools; *tool; tool++)
        for (const Option *option = (*tool)->options; option && option->name; option++)
            if (option_in_manifest(option) && !text_in_list(option->name, keys))
                keys = text_format(arena, "%s %s", keys, option->name);
    for (const cJSON *rule = rules->child; rule; rule = rule->next)
        if (!read_rule(reading, rule, keys))
            return false;
    return true;
}

static void add_default(Arena *arena, Rule *rule, const char *key, const char *value) {
    Setting setting = {.key = key};
    LIST_PUSH(arena, &setting.values, value);
    LIST_PUSH(arena, &rule->settings, setting);
}

static Rule target_defaults(Arena *arena, const Machine *machine, Effort effort) {
    Rule rule = {0};
    for (const Choice *choice = effort_choices; choice->name; choice++)
        if (choice->value == (int)effort)
            add_default(arena, &rule, "effort", choice->name);
    TargetDefaults defaults = {0};
    if (machine->target->add_defaults)
        machine->target->add_defaults(arena, machine, &defaults);
    for (size_t i = 0; i < defaults.count; i++)
        add_default(arena, &rule, defaults.items[i].key, defaults.items[i].value);
    return rule;
}

// --- The rest

// A list of exactly `count` whole numbers, none past VRAM's width.
static bool read_cells(const cJSON *list, int *cells, int count) {
    bool valid = cJSON_IsArray(list) && cJSON_GetArraySize(list) == count;
    for (int i = 0; valid && i < count; i++) {
        const cJSON *number = cJSON_GetArrayItem(list, i);
        cells[i] = number->valueint;
        valid = cJSON_IsNumber(number) && number->valuedouble == cells[i] && cells[i] >= 0 &&
                cells[i] <= VRAM_WIDTH;
    }
    return valid;
}

static bool read_buffers(const Reading *reading, const cJSON *list) {
    Machine *machine = &reading->manifest->machine;
    machine->buffer_count = cJSON_IsArray(list) ? cJSON_GetArraySize(list) : 0;
    bool valid = !list || machine->buffer_count == 1 || machine->buffer_count == 2;
    for (int i = 0; valid && i < machine->buffer_count; i++)
        valid = read_cells(cJSON_GetArrayItem(list, i), machine->buffers[i], 2);
    return valid ||
           REFUSE(reading,
                  "\"buffers\" must be a list of one or two corners, as in [[0, 0], [320, 0]]");
}

static bool read_reserved(const Reading *reading, const cJSON *list) {
    if (list && !cJSON_IsArray(list))
        return REFUSE(reading, "\"reserved\" must be a list of [x, y, width, height]");
    if (cJSON_GetArraySize(list) > RESERVED_LIMIT)
        return REFUSE(reading, "\"reserved\" has over %d rectangles; merge some", RESERVED_LIMIT);
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        VramRects *reserved = &reading->manifest->machine.reserved;
        int fields[4] = {0};
        if (!read_cells(item, fields, 4) || !fields[2] || !fields[3] ||
            fields[0] + fields[2] > VRAM_WIDTH || fields[1] + fields[3] > VRAM_HEIGHT)
            return REFUSE(
                reading,
                "reserved rectangle %zu must be [x, y, width, height], inside VRAM's 1024 by 512",
                reserved->count + 1);
        LIST_PUSH(reading->job->arena, reserved,
                  (VramRect){fields[0], fields[1], fields[2], fields[3]});
    }
    return true;
}

static int by_scene_name(const void *a, const void *b) {
    return strcmp(((const DeclaredScene *)a)->name, ((const DeclaredScene *)b)->name);
}

static bool read_scenes(const Reading *reading, const cJSON *scenes) {
    Arena *arena = reading->job->arena;
    if (scenes && !cJSON_IsObject(scenes))
        return REFUSE(reading, "\"scenes\" must be an object, in { }");
    Map names = {0};
    for (const cJSON *member = scenes ? scenes->child : NULL; member; member = member->next) {
        DeclaredScene scene = {.name = member->string};
        if (strpbrk(scene.name, "/\\") || !*scene.name || *scene.name == '.')
            return REFUSE(reading, "the scene \"%s\" needs a name that can be a file's",
                          scene.name);
        if (!map_add(arena, &names, text_bytes(scene.name), 0))
            return REFUSE(reading, "there are two scenes named \"%s\"", scene.name);
        if (!read_matches(reading, text_format(arena, "the scene \"%s\"", scene.name), member,
                          &scene.patterns))
            return false;
        scene.sources = sources_of(arena, &scene.patterns);
        LIST_PUSH(arena, &reading->manifest->scenes, scene);
    }
    LIST_SORT(&reading->manifest->scenes, by_scene_name); // JSON's keys have no order
    return true;
}

static bool read_disc(const Reading *reading, const cJSON *object) {
    MediumKeys *disc = &reading->manifest->disc;
    disc->wanted = object && !cJSON_IsFalse(object);
    if (!object || cJSON_IsBool(object))
        return true;
    return read_table(reading, "\"disc\"", object, disc_options, "", disc) &&
           (!disc->image || (path_stays_inside(disc->image) && !strchr(disc->image, '/')) ||
            REFUSE(reading, "\"image\" takes a name with no folder, not \"%s\"", disc->image));
}

bool manifest_read(Job *job, const char *art, const Target *target, Effort effort,
                   SourceFiles *sources, Manifest *manifest) {
    const char *path = input_find(job, art, MANIFEST_NAME);
    const char *folder = *art ? art : ".";
    *manifest = (Manifest){
        .path = path ? path : folder,
        .art = art,
        .machine = {.target = target, .gs = {.frames = 2, .frame_bits = 32, .depth_bits = 16}},
        .disc = {.type = -1},
    };
    const Reading reading = {
        .job = job, .manifest = manifest, .sources = sources, .tools = recipe_tools(job->arena)};
    const cJSON *root = NULL;
    if (path && input_examine(job, path).size > MANIFEST_LIMIT)
        return REFUSE(&reading, "is larger than %s, the most that a manifest may be",
                      text_size(job->arena, MANIFEST_LIMIT));
    if (path && (!json_read(job, path, &root) ||
                 !read_table(&reading, "the manifest", root, manifest_options,
                             "$schema rules scenes reserved buffers disc", manifest) ||
                 !read_buffers(&reading, json_member(root, "buffers")) ||
                 !read_reserved(&reading, json_member(root, "reserved"))))
        return false;
    if (!machine_complete(job->arena, &manifest->machine))
        return REFUSE(&reading, "the buffers of a %dx%d screen do not fit video memory%s",
                      manifest->machine.screen[0], manifest->machine.screen[1],
                      manifest->machine.buffer_count ? " where \"buffers\" puts them, or overlap"
                                                     : "");
    LIST_PUSH(job->arena, &manifest->rules,
              target_defaults(job->arena, &manifest->machine, effort));
    return read_rules(&reading, json_member(root, "rules")) &&
           read_scenes(&reading, json_member(root, "scenes")) &&
           read_disc(&reading, json_member(root, "disc"));
}

// --- Resolving

static bool resolve(Job *job, const Manifest *manifest, const Numbers *rules, const Tool *tool,
                    Resolved *resolved) {
    void *settings = tool_settings(job->arena, tool);
    *resolved = (Resolved){settings, hash_text(0, tool->name)};
    // Each option takes its last value alone, so that one which is overridden changes nothing.
    for (const Option *option = tool->options; option && option->name; option++) {
        const Setting *last = NULL;
        unsigned number = 0;
        for (size_t i = 0; i <= rules->count && rule_option(tool, option->name); i++) {
            const Rule *rule = &manifest->rules.items[i ? rules->items[i - 1] : 0];
            for (size_t j = 0; j < rule->settings.count; j++) {
                if (strcmp(rule->settings.items[j].key, option->name) == 0) {
                    last = &rule->settings.items[j];
                    number = (unsigned)(rule - manifest->rules.items);
                }
            }
        }
        if (!last)
            continue;
        const char *expected =
            set_values(job, manifest->art, option, &last->values, true, settings);
        if (expected)
            return refuse_value(job, manifest,
                                text_format(job->arena, "rule %u, for kiln %s", number, tool->name),
                                last, expected);
        resolved->key = hash_text(resolved->key, option->name);
        for (size_t i = 0; i < last->values.count; i++)
            resolved->key = hash_text(resolved->key, last->values.items[i]);
    }
    return true;
}

bool manifest_resolve(Job *job, Manifest *manifest, const Numbers *rules, const Tool *tool,
                      Resolved *resolved) {
    const uint64_t question = hash_bytes(numbers_bytes(rules), (uintptr_t)tool);
    const size_t *known = map_find(&manifest->resolved_index, BYTES_OF(question));
    if (known) {
        *resolved = manifest->resolved.items[*known];
        return true;
    }
    if (!resolve(job, manifest, rules, tool, resolved))
        return false;
    map_add(job->arena, &manifest->resolved_index,
            (KilnBytes){arena_copy(job->arena, &question, sizeof question), sizeof question},
            manifest->resolved.count);
    LIST_PUSH(job->arena, &manifest->resolved, *resolved);
    return true;
}
