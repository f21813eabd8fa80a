#include <stdlib.h>
#include <strings.h>

#include "converters/base/input.h"
#include "converters/ps1/model/wavefront.h"

size_t library_number(Arena *arena, MaterialLibrary *library, const char *name) {
    const size_t *known = map_find(&library->numbers, text_bytes(name));
    if (known)
        return *known;
    name = text_copy(arena, name);
    map_add(arena, &library->numbers, text_bytes(name), library->surfaces.count);
    LIST_PUSH(arena, &library->surfaces, plain_surface(name));
    return library->surfaces.count - 1;
}

// Takes up to `most` numbers off `*text`, and gives how many. Some exporters write decimal commas.
static size_t take_numbers(char **text, double *numbers, size_t most) {
    size_t count = 0;
    for (; count < most; count++) {
        const size_t length = strspn(*text, "0123456789+-.,eE");
        char *comma = memchr(*text, ',', length), *end;
        if (!length || ((*text)[length] && !is_blank((*text)[length])))
            break;
        if (comma)
            *comma = '.';
        const double number = strtod(*text, &end);
        if (end != *text + length || !isfinite(number))
            break;
        numbers[count] = number;
        next_word(text);
    }
    return count;
}

static bool take_option(char **text, const char *options, const char **option) {
    char word[16] = "";
    memcpy(word, *text, KILN_MIN(strcspn(*text, " \t"), sizeof word - 1));
    if (!text_in_list(word, options))
        return false;
    *option = next_word(text);
    return true;
}

// Options come first, and the file's name, which may hold spaces, is all the rest.
static const char *read_map(char *text, Surface *surface) {
    double scale[3] = {1, 1, 1}, offset[3] = {0}, unused[3];
    for (const char *option;;) {
        if (take_option(&text, "-s -o -t -mm -bm -boost -texres", &option)) {
            take_numbers(&text,
                         !strcasecmp(option, "-s")   ? scale
                         : !strcasecmp(option, "-o") ? offset
                                                     : unused,
                         3);
        } else if (take_option(&text, "-clamp -blendu -blendv -cc -imfchan -type", &option)) {
            if (!strcasecmp(next_word(&text), "on") && !strcasecmp(option, "-clamp"))
                surface->wraps[0] = surface->wraps[1] = WRAP_CLAMP;
        } else {
            break;
        }
    }
    surface_map_uvs(surface, scale, offset);
    text = rest_as_name(text);
    // Blender writes "." for a texture that has no file.
    return *text && strcmp(text, ".") != 0 ? text : NULL;
}

// The material that is being read.
typedef struct {
    Surface *surface;
    Surface glow;
    bool linear; // its colours
} Definition;

static void set_colour(const double *numbers, size_t count, bool linear, Surface *surface) {
    for (size_t i = 0; i < 3; i++)
        surface->colour[i] = numbers[i < count ? i : 0];
    if (linear)
        surface_from_linear(surface);
}

// Gives false if a number is missing.
static bool read_property(const char *key, char *text, ImageName place, Definition *definition) {
    Surface *surface = definition->surface;
    Surface *layer = text_in_list(key, "Ke map_Ke") ? &definition->glow : surface;
    double numbers[3];
    if (text_in_list(key, "map_Kd map_Ke")) {
        place.written = read_map(text, layer);
        layer->texture = place;
    } else if (!strcasecmp(key, "map_d")) {
        place.written = read_map(text, &(Surface){0});
        surface->opacity_map = place;
    } else if (text_in_list(key, "Kd Ke d Tr illum")) {
        const char *ignored;
        take_option(&text, "-halo xyz", &ignored);
        const size_t count = take_numbers(&text, numbers, 3);
        if (!count)
            return layer != surface; // a glow is seldom shown, so it is no reason to refuse
        if (text_in_list(key, "Kd Ke"))
            set_colour(numbers, count, definition->linear, layer);
        else if (!strcasecmp(key, "illum"))
            surface->unlit = numbers[0] == 0;
        else
            surface->colour[3] =
                believable_opacity(strcasecmp(key, "d") ? 1 - numbers[0] : numbers[0]);
    }
    return true;
}

static void close_definition(const Definition *definition) {
    if (definition->surface)
        surface_take_glow(definition->surface, &definition->glow);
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
        if (!strcasecmp(key, "newmtl")) {
            close_definition(&definition);
            const size_t number = library_number(job->arena, library, rest_as_name(text));
            definition = (Definition){&library->surfaces.items[number], no_glow(), by_blender};
            definition.surface->defined = true;
        } else if (definition.surface && !read_property(key, text, place, &definition)) {
            return job_fail_at(job, path, statements.line, "%s needs a finite number", key);
        }
    }
    close_definition(&definition);
    return true;
}
