#include "converters/ps1/model/image_set.h"

#include <ctype.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/model/referenced_file.h"

typedef struct {
    const char *identity, *name;
    const char *path; // NULL if embedded
    KilnBytes embedded;
} Found;

// A search may list several folders, and every mesh of a material asks for the same file.
static const char *find_once(Job *job, ImageSet *image_set, const ImageName *image) {
    const KilnBytes key =
        text_bytes(text_format(job->arena, "%s\n%s", image->named_in, image->written));
    if (map_add(job->arena, &image_set->searches, key, image_set->paths.count))
        LIST_PUSH(job->arena, &image_set->paths,
                  find_referenced_file(job, image->named_in, image->written));
    return image_set->paths.items[*map_find(&image_set->searches, key)];
}

static bool find_image(Job *job, ImageSet *image_set, const ImageName *image, Found *found) {
    *found = (Found){.name = image->written, .embedded = image->embedded};
    if (image->embedded.size) {
        found->identity = text_format(job->arena, "*%p", (const void *)image->embedded.data);
        return true;
    }
    found->identity = found->name = found->path = find_once(job, image_set, image);
    return found->path ||
           job_fail_at(job, image->named_in, image->line,
                       "cannot find the texture %s; put it beside this file, or mend the path%s",
                       image->written, input_accent_hint(image->written));
}

static bool load(Job *job, const ImageName *name, const Found *found, Image *image) {
    return found->path ? image_load(job, found->path, image)
                       : image_decode(job, name->named_in, found->embedded, image);
}

// A map with alpha of its own means that; any other means its brightness.
static void apply_opacity(const Image *image, const Image *map) {
    bool has_alpha = false;
    for (size_t i = 0; i < image_area(map); i++)
        has_alpha |= map->pixels[i].a != 255;
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            const Rgba level = map->pixels[y * map->height / image->height * map->width +
                                           x * map->width / image->width];
            image->pixels[y * image->width + x].a = has_alpha ? level.a : level.g;
        }
    }
}

static bool bake(Job *job, const Surface *surface, const Found *texture, const Found *opacity,
                 Rgba tint, KilnBytes *png) {
    Image image, map;
    if (!load(job, &surface->texture, texture, &image) ||
        (opacity && !load(job, &surface->opacity_map, opacity, &map)))
        return false;
    image = (Image){image.width, image.height, image.pixels};
    image_tint(&image, tint);
    if (opacity)
        apply_opacity(&image, &map);
    KilnWriter writer = arena_writer(job->arena);
    image_write_png(job->arena, &image, &writer);
    arena_release(job->arena, image.pixels);
    *png = kiln_written(&writer);
    return true;
}

// Unlike every other, even on a disk that ignores letter case.
static const char *unique_name(Arena *arena, ImageSet *image_set, const char *written) {
    enum { LONGEST = 80 };
    char *stem = path_stem(arena, path_normalise(arena, written));
    stem = text_printable(arena, text_format(arena, "%.*s", LONGEST, *stem ? stem : "image"));
    for (char *at = stem; (at = strpbrk(at, "/:*?\"<>|"));)
        *at = '_';
    for (size_t suffix = 0;; suffix = suffix ? suffix + 1 : image_set->images.count + 1) {
        const char *name = suffix ? text_format(arena, "%s-%zu", stem, suffix) : stem;
        char *lower = text_copy(arena, name);
        for (char *at = lower; *at; at++)
            *at = (char)tolower((uint8_t)*at);
        if (map_add(arena, &image_set->names, text_bytes(lower), 0))
            return name;
    }
}

bool image_set_add(Job *job, ImageSet *image_set, const Surface *surface, Rgba tint,
                   uint32_t *number) {
    Found texture, opacity = {0};
    if (!find_image(job, image_set, &surface->texture, &texture) ||
        (surface->opacity_map.written &&
         !find_image(job, image_set, &surface->opacity_map, &opacity)))
        return false;
    const bool masked = opacity.identity && strcmp(opacity.identity, texture.identity) != 0;
    tint = is_white(tint) ? (Rgba){255, 255, 255, 255} : tint;
    const char *recipe = text_format(job->arena, "%02x%02x%02x %s\n%s", tint.r, tint.g, tint.b,
                                     texture.identity, masked ? opacity.identity : "");
    if (map_add(job->arena, &image_set->numbers, text_bytes(recipe), image_set->images.count)) {
        ModelImage image = {texture.path, texture.embedded,
                            unique_name(job->arena, image_set, texture.name)};
        if (masked || !is_white(tint)) {
            image.path = NULL;
            if (!bake(job, surface, &texture, masked ? &opacity : NULL, tint, &image.embedded))
                return false;
        }
        LIST_PUSH(job->arena, &image_set->images, image);
    }
    *number = (uint32_t)*map_find(&image_set->numbers, text_bytes(recipe));
    return true;
}
