#include "converters/ps1/model/image_set.h"

#include <string.h>

#include "converters/base/input.h"
#include "converters/base/path.h"
#include "converters/read/model/referenced_file.h"

typedef struct {
    const char *identity, *name;
    const char *path; // NULL if embedded
    KilnBytes embedded;
} Found;

// A search may list several folders, and every mesh of a material asks for the same file. One that
// is missing gets an error, once.
static const char *find_once(Job *job, ImageSet *set, const ImageName *image) {
    const KilnBytes key =
        text_bytes(text_format(job->arena, "%s\n%s", image->named_in, image->written));
    if (!map_add(job->arena, &set->searches, key, set->paths.count))
        return set->paths.items[*map_find(&set->searches, key)];
    const char *path = find_referenced_file(job, image->named_in, image->written);
    LIST_PUSH(job->arena, &set->paths, path);
    if (!path)
        job_say(job, KILN_ERROR, image->named_in, image->line,
                "cannot find the texture %s; put it beside this file, or mend the path%s",
                image->written, input_accent_hint(image->written));
    return path;
}

static bool find_image(Job *job, ImageSet *set, const ImageName *image, Found *found) {
    *found = (Found){.name = image->written, .embedded = image->embedded};
    if (image->embedded.size) {
        found->identity = text_format(job->arena, "*%p", (const void *)image->embedded.data);
    } else if (image->written) {
        found->path = find_once(job, set, image);
        found->identity = found->path;
        found->name = found->path;
    }
    return found->identity || !image->written;
}

static bool fail_missing(Job *job, ImageSet *set, const SourceModel *model) {
    for (size_t i = 0; i < model->meshes.count; i++) {
        for (size_t j = 0; j < model->meshes.items[i].primitives.count; j++) {
            const ModelPrimitive *primitive = &model->meshes.items[i].primitives.items[j];
            const ModelMaterial *material = &model->materials.items[primitive->material];
            if (primitive->uvs) {
                find_image(job, set, &material->texture, &(Found){0});
                find_image(job, set, &material->opacity_map, &(Found){0});
            }
        }
    }
    return false;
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

enum { USUAL_CUTOFF = 128 }; // the least alpha that a TIM keeps

static unsigned cutoff_of(const ModelMaterial *material) {
    return material->alpha == MODEL_MASK
               ? (unsigned)fmin(fmax(ceil(material->alpha_cutoff * 255), 0), 256)
               : USUAL_CUTOFF;
}

static bool bake(Job *job, const ModelMaterial *material, const Found *texture,
                 const Found *opacity, Rgba tint, KilnBytes *png) {
    Image image, map;
    if (!load(job, &material->texture, texture, &image) ||
        (opacity && !load(job, &material->opacity_map, opacity, &map)))
        return false;
    image = (Image){.width = image.width, .height = image.height, .pixels = image.pixels};
    image_tint(&image, tint);
    if (opacity)
        apply_opacity(&image, &map);
    const unsigned cutoff = cutoff_of(material);
    for (size_t i = 0; cutoff != USUAL_CUTOFF && i < image_area(&image); i++)
        image.pixels[i].a = image.pixels[i].a >= cutoff ? 255 : 0;
    KilnWriter writer = arena_writer(job->arena);
    image_write_png(job->arena, &image, &writer);
    arena_release(job->arena, image.pixels);
    *png = kiln_written(&writer);
    return true;
}

// Unlike every other, even on a disk that ignores letter case.
static const char *unique_name(Arena *arena, ImageSet *set, const char *written) {
    enum { LONGEST = 80 };
    char *stem = path_stem(arena, path_normalise(arena, written));
    stem = text_printable(arena, text_format(arena, "%.*s", LONGEST, *stem ? stem : "image"));
    for (char *at = stem; (at = strpbrk(at, "/:*?\"<>|"));)
        *at = '_';
    for (size_t suffix = 0;; suffix = suffix ? suffix + 1 : set->images.count + 1) {
        const char *name = suffix ? text_format(arena, "%s-%zu", stem, suffix) : stem;
        if (map_add(arena, &set->names, text_bytes(text_lowered(arena, name)), 0))
            return name;
    }
}

// Whether the cutoff makes other holes than the usual one would. If not, the file is used as it is,
// and can be shared with other models.
static bool cutoff_matters(Job *job, ImageSet *set, const ModelMaterial *material,
                           const Found *texture, bool *matters) {
    const unsigned cutoff = cutoff_of(material);
    *matters = false;
    if (cutoff == USUAL_CUTOFF)
        return true;
    const KilnBytes key = text_bytes(text_format(job->arena, "%u %s", cutoff, texture->identity));
    if (!map_find(&set->cutoffs, key)) {
        Image image;
        if (!load(job, &material->texture, texture, &image))
            return false;
        for (size_t i = 0; i < image_area(&image); i++)
            *matters |= (image.pixels[i].a >= cutoff) != (image.pixels[i].a >= USUAL_CUTOFF);
        image_release(job->arena, &image);
        map_add(job->arena, &set->cutoffs, key, *matters);
    }
    *matters = *map_find(&set->cutoffs, key);
    return true;
}

bool image_set_add(Job *job, ImageSet *set, const SourceModel *model, const ModelMaterial *material,
                   Rgba tint, uint32_t *number) {
    Found texture, opacity;
    if (!find_image(job, set, &material->texture, &texture) ||
        !find_image(job, set, &material->opacity_map, &opacity))
        return fail_missing(job, set, model);
    bool cut;
    if (!cutoff_matters(job, set, material, &texture, &cut))
        return false;
    const bool masked = opacity.identity && strcmp(opacity.identity, texture.identity) != 0;
    tint = is_white(tint) ? (Rgba){255, 255, 255, 255} : tint;
    const char *recipe = text_format(job->arena, "%02x%02x%02x %u %s\n%s", tint.r, tint.g, tint.b,
                                     cut ? cutoff_of(material) : USUAL_CUTOFF, texture.identity,
                                     masked ? opacity.identity : "");
    if (map_add(job->arena, &set->numbers, text_bytes(recipe), set->images.count)) {
        ModelImage image = {.path = texture.path,
                            .embedded = texture.embedded,
                            .name = unique_name(job->arena, set, texture.name)};
        if (masked || cut || !is_white(tint)) {
            image.path = NULL;
            if (!bake(job, material, &texture, masked ? &opacity : NULL, tint, &image.embedded))
                return false;
        }
        LIST_PUSH(job->arena, &set->images, image);
    }
    *number = (uint32_t)*map_find(&set->numbers, text_bytes(recipe));
    return true;
}
