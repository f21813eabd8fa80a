#include "converters/build/recipes.h"

#include "converters/base/path.h"

const SourceType *source_type_of(Job *job, const char *path) {
    for (const SourceType *type = source_types; type->name; type++)
        if (type->extensions && path_has_extension(path, type->extensions) &&
            (!type->recognise || type->recognise(job, path)))
            return type;
    return NULL;
}

bool recipe_exists(const SourceType *type, const char *as) {
    for (int i = 0; target_at(i); i++)
        if (target_recipe(target_at(i), type, as))
            return true;
    return false;
}

bool recipe_takes_key(const Recipe *recipe, const char *key) {
    for (int i = 0; target_at(i); i++) {
        const Recipe *same =
            target_recipe(target_at(i), source_type_named(recipe->from), recipe->as);
        if (same && option_find(same->tool->options, key))
            return true;
    }
    return false;
}

static void add_word(Arena *arena, Texts *words, Map *known, const char *word) {
    if (word && map_add(arena, known, text_bytes(word), 0))
        LIST_PUSH(arena, words, word);
}

Texts recipe_words(Arena *arena) {
    Texts words = {0};
    Map known = {0};
    for (int i = 0; target_at(i); i++)
        for (const Recipe *recipe = target_at(i)->recipes; recipe->tool; recipe++)
            add_word(arena, &words, &known,
                     recipe->as ? recipe->as : source_type_named(recipe->from)->usual_as);
    return words;
}

const Tool *const *recipe_tools(Arena *arena) {
    LIST(const Tool *) tools = {0};
    Map known = {0};
    for (int i = 0; target_at(i); i++)
        for (const Recipe *recipe = target_at(i)->recipes; recipe->tool; recipe++)
            if (map_add(arena, &known, text_bytes(recipe->tool->name), 0))
                LIST_PUSH(arena, &tools, recipe->tool);
    LIST_PUSH(arena, &tools, NULL);
    return tools.items;
}

bool option_in_manifest(const Option *option) {
    // A build names and places its own outputs, and needs their headers to do so.
    return !option->command_line_only && !text_in_list(option->name, "at clut-at bank raw split");
}
