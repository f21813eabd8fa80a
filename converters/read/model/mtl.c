// Wavefront material files.
#include <string.h>

#include "converters/base/input.h"
#include "converters/read/model/wavefront.h"

size_t library_number(Arena *arena, MaterialLibrary *library, const char *name) {
    const size_t *known = map_find(&library->numbers, text_bytes(name));
    if (known)
        return *known;
    name = text_copy(arena, name);
    map_add(arena, &library->numbers, text_bytes(name), library->entries.count);
    LIST_PUSH(arena, &library->entries, (LibraryEntry){.draft = plain_material(name)});
    return library->entries.count - 1;
}

static bool take_option(char **text, const char *options) {
    char word[16] = "";
    memcpy(word, *text, KILN_MIN(strcspn(*text, " \t"), sizeof word - 1));
    if (!text_in_list(word, options))
        return false;
    next_word(text);
    return true;
}

// Options come first, and the file's name, which may hold spaces, is all the rest.
static const char *read_map(char *text, MaterialDraft *draft) {
    double scale[3] = {1, 1, 1}, offset[3] = {0}, unused[3];
    for (;;) {
        if (take_option(&text, "-s")) {
            take_numbers(&text, scale, 3);
        } else if (take_option(&text, "-o")) {
            take_numbers(&text, offset, 3);
        } else if (take_option(&text, "-t -mm -bm -boost -texres")) {
            take_numbers(&text, unused, 3);
        } else if (take_option(&text, "-clamp")) {
            if (text_same_any_case(next_word(&text), "on"))
                draft->material.wraps[0] = draft->material.wraps[1] = WRAP_CLAMP;
        } else if (take_option(&text, "-blendu -blendv -cc -imfchan -type")) {
            next_word(&text);
        } else {
            break;
        }
    }
    material_map_uvs(draft, scale, offset);
    text = rest_as_name(text);
    // Blender writes "." for a texture that has no file.
    return *text && strcmp(text, ".") != 0 ? text : NULL;
}

// The material that is being read.
typedef struct {
    MaterialDraft *draft;
    MaterialDraft glow;
    bool linear; // its colours
} Definition;

static void set_colour(const double *numbers, size_t count, bool linear, MaterialDraft *draft) {
    for (size_t i = 0; i < 3; i++)
        draft->material.colour[i] = numbers[i < count ? i : 0];
    if (linear)
        material_from_linear(draft);
}

// Gives false if a number is missing.
static bool read_property(const char *key, char *text, ImageName place, Definition *definition) {
    ModelMaterial *material = &definition->draft->material;
    const bool glows = text_in_list(key, "Ke map_Ke");
    MaterialDraft *layer = glows ? &definition->glow : definition->draft;
    double numbers[3];
    if (text_in_list(key, "map_Kd map_Ke")) {
        place.written = read_map(text, layer);
        layer->material.texture = place;
    } else if (text_in_list(key, "map_d")) {
        place.written = read_map(text, &(MaterialDraft){0});
        material->opacity_map = place;
    } else if (text_in_list(key, "Kd Ke d Tr illum")) {
        take_option(&text, "-halo xyz");
        const size_t count = take_numbers(&text, numbers, 3);
        if (!count)
            return glows; // a glow is seldom shown, so it is no reason to refuse
        if (text_in_list(key, "Kd Ke"))
            set_colour(numbers, count, definition->linear, layer);
        else if (text_in_list(key, "illum"))
            material->unlit = numbers[0] == 0;
        else
            material->colour[3] =
                believable_opacity(text_in_list(key, "Tr") ? 1 - numbers[0] : numbers[0]);
    }
    return true;
}

static void close_definition(const Definition *definition) {
    if (definition->draft)
        material_take_glow(definition->draft, &definition->glow);
}

bool mtl_read(Job *job, const char *path, MaterialLibrary *library) {
    Statements statements = {0};
    if (!input_text(job, path, &statements.rest))
        return false;
    const bool by_blender = text_starts_with(statements.rest, "# Blender");
    Definition definition = {0};
    for (char *text; (text = next_statement(&statements));) {
        const char *key = next_word(&text);
        const ImageName place = {.named_in = path, .line = statements.line};
        if (text_in_list(key, "newmtl")) {
            close_definition(&definition);
            const size_t number = library_number(job->arena, library, rest_as_name(text));
            LibraryEntry *entry = &library->entries.items[number];
            entry->defined = true;
            definition =
                (Definition){.draft = &entry->draft, .glow = no_glow(), .linear = by_blender};
        } else if (definition.draft && !read_property(key, text, place, &definition)) {
            return job_fail_at(job, path, statements.line, "%s needs a finite number", key);
        }
    }
    close_definition(&definition);
    return true;
}
