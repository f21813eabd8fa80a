// Warns of what the manifest asks in vain: a rule's key that no tool takes, and a scene's pattern
// that brings nothing in. Patterns that match no file at all are reported as they are read.
#include "converters/build/build.h"

// Whether some target's tool for the source has the key, since one manifest serves them all.
static bool takes_key(const SourceFile *source, const char *key) {
    for (size_t i = 0; i < source->converted_by.count; i++)
        if (recipe_takes_key(source->converted_by.items[i], key))
            return true;
    return source->left_out;
}

static const char *why_unused(const SourceFile *source) {
    if (source->converted_by.count)
        return "whose tool has no such option";
    return source->claimed ? "which is converted as part of another source; match that one"
                           : "which Kiln does not convert";
}

static void warn_of_key(const Build *build, size_t number, const char *key) {
    const Numbers *matches = &build->manifest.rules.items[number].sources;
    if (!matches->count || option_find(rule_keys.options, key))
        return;
    const SourceFile *example = &build->sources.items[matches->items[0]];
    for (size_t i = 0; i < matches->count; i++) {
        const SourceFile *source = &build->sources.items[matches->items[i]];
        if (takes_key(source, key))
            return;
        example = example->recipe || !source->recipe ? example : source;
    }
    job_warn(build->job, build->manifest.path, "in rule %zu, \"%s\" has no effect on %s, %s",
             number, key, example->name, why_unused(example));
}

static void warn_of_pattern(const Build *build, const DeclaredScene *scene, const Match *pattern) {
    const SourceFile *source = NULL;
    for (size_t i = pattern->sources.count; i-- > 0;) {
        source = &build->sources.items[pattern->sources.items[i]];
        if (source->recipe || source->left_out || source->claimed)
            return;
    }
    if (source)
        job_warn(
            build->job, build->manifest.path,
            "in the scene \"%s\", \"%s\" adds nothing, as Kiln does not convert %s; to keep it "
            "as it is, give it a rule with \"copy\": true",
            scene->name, pattern->text, source->name);
}

void build_warn_of_unused_keys(const Build *build) {
    const Manifest *manifest = &build->manifest;
    for (size_t i = 0; i < manifest->rules.count; i++)
        for (size_t j = 0; j < manifest->rules.items[i].settings.count; j++)
            warn_of_key(build, i, manifest->rules.items[i].settings.items[j].key);
    for (const DeclaredScene *scene = manifest->scenes.items;
         scene < manifest->scenes.items + manifest->scenes.count; scene++)
        for (size_t i = 0; i < scene->patterns.count; i++)
            warn_of_pattern(build, scene, &scene->patterns.items[i]);
}
