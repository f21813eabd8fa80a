// A glTF file's materials and images.
#include <string.h>

#include "converters/base/maths.h"
#include "converters/read/model/gltf.h"

static GltfRow *image_of(const Gltf *gltf, const cJSON *reference) {
    const GltfRow *texture = gltf_row(&gltf->textures, json_member(reference, "index"));
    return texture ? gltf_row(&gltf->images, json_member(texture->json, "source")) : NULL;
}

static bool is_embedded(const GltfRow *image) {
    return text_starts_with(gltf_text(image->json, "uri", "data:"), "data:");
}

// An embedded image that has no name is called "imageN", counting those that materials name, in
// this order. The name reaches users' Makefiles, as part of a TIM's.
static void number_images(Gltf *gltf, const cJSON *material) {
    const cJSON *metal = json_member(material, "pbrMetallicRoughness");
    const cJSON *gloss = gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    const cJSON *const references[] = {
        json_member(metal, "baseColorTexture"),   json_member(metal, "metallicRoughnessTexture"),
        json_member(material, "normalTexture"),   json_member(material, "occlusionTexture"),
        json_member(material, "emissiveTexture"), json_member(gloss, "diffuseTexture")};
    for (size_t i = 0; i < KILN_COUNT(references); i++) {
        GltfRow *image = image_of(gltf, references[i]);
        if (image && is_embedded(image) && image->number == MODEL_NONE)
            image->number = gltf->embedded_images++;
    }
}

static bool read_image(Gltf *gltf, GltfRow *image, ImageName *name) {
    Arena *arena = gltf->job->arena;
    if (image->read) {
        *name = *(const ImageName *)image->read;
        return true;
    }
    const char *uri = gltf_text(image->json, "uri", NULL);
    *name = (ImageName){.written = uri, .named_in = gltf->model->path};
    if (is_embedded(image)) {
        name->written = gltf_text(image->json, "name", "");
        if (!*name->written)
            name->written = text_format(arena, "image%u", image->number);
        if (uri)
            name->embedded = gltf_data_uri(arena, uri);
        else if (!gltf_view(gltf, json_member(image->json, "bufferView"), &name->embedded))
            return false;
        if (!name->embedded.size)
            return job_fail(gltf->job, gltf->model->path,
                            "its image %s is empty or damaged; export it again", name->written);
    }
    image->read = arena_copy(arena, name, sizeof *name);
    return true;
}

static Wrap wrap_of(const GltfRow *sampler, const char *key) {
    enum { CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    const size_t mode = sampler ? gltf_size(sampler->json, key, 0) : 0;
    if (mode == CLAMP_TO_EDGE)
        return WRAP_CLAMP;
    return mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

// KHR_texture_transform scales, turns and then moves, and may name another set of coordinates.
static void read_mapping(const cJSON *reference, MaterialDraft *draft) {
    const cJSON *transform = gltf_extension(reference, "KHR_texture_transform");
    double offset[2] = {0}, scale[2] = {1, 1};
    gltf_numbers(transform, "offset", offset, 2);
    gltf_numbers(transform, "scale", scale, 2);
    const double angle = fmod(gltf_number(transform, "rotation", 0), 2 * PI);
    const double cosine = exact_cos(angle), sine = exact_sin(angle);
    const double matrix[2][3] = {{cosine * scale[0], sine * scale[1], offset[0]},
                                 {-sine * scale[0], cosine * scale[1], offset[1]}};
    memcpy(draft->uv_matrix, matrix, sizeof matrix);
    draft->uv_channel =
        (unsigned)gltf_size(transform, "texCoord", gltf_size(reference, "texCoord", 0));
}

static bool read_layer(Gltf *gltf, const cJSON *owner, const char *factor, const char *texture,
                       MaterialDraft *draft) {
    ModelMaterial *material = &draft->material;
    gltf_numbers(owner, factor, material->colour, 4);
    material_from_linear(draft);
    material->colour_multiplies = true;
    const cJSON *reference = json_member(owner, texture);
    GltfRow *row, *image;
    if (!reference)
        return true;
    if (!gltf_need_row(gltf, &gltf->textures, json_member(reference, "index"), "a texture", &row))
        return false;
    const cJSON *source = json_member(row->json, "source");
    const cJSON *extensions = json_member(row->json, "extensions");
    if (!source && cJSON_IsObject(extensions) && extensions->child)
        return gltf_fail_extension(gltf, extensions->child->string);
    const GltfRow *sampler = gltf_row(&gltf->samplers, json_member(row->json, "sampler"));
    material->wraps[0] = wrap_of(sampler, "wrapS");
    material->wraps[1] = wrap_of(sampler, "wrapT");
    read_mapping(reference, draft);
    return !source || (gltf_need_row(gltf, &gltf->images, source, "an image", &image) &&
                       read_image(gltf, image, &material->texture));
}

// There is alpha only if the material says so.
static void read_alpha(const cJSON *json, ModelMaterial *material) {
    const char *mode = gltf_text(json, "alphaMode", "");
    if (!strcmp(mode, "BLEND"))
        return;
    material->alpha = !strcmp(mode, "MASK") ? MODEL_MASK : MODEL_OPAQUE;
    material->alpha_cutoff =
        gltf_number(json, "alphaCutoff", 0.5) / fmax(material->colour[3], 1.0 / 256);
    material->colour[3] = 1;
}

static bool read_material(Gltf *gltf, const cJSON *json, MaterialDraft *draft) {
    *draft =
        (MaterialDraft){.material = {.name = gltf_text(json, "name", "default"),
                                     .colour = {1, 1, 1, 1},
                                     .unlit = gltf_extension(json, "KHR_materials_unlit") != NULL,
                                     .two_sided = cJSON_IsTrue(json_member(json, "doubleSided")),
                                     .alpha = MODEL_BLEND,
                                     .properties = gltf_properties(gltf->job->arena, json)},
                        .gltf_colours = true};
    number_images(gltf, json);
    const cJSON *gloss = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const bool read = gloss ? read_layer(gltf, gloss, "diffuseFactor", "diffuseTexture", draft)
                            : read_layer(gltf, json_member(json, "pbrMetallicRoughness"),
                                         "baseColorFactor", "baseColorTexture", draft);
    MaterialDraft glow = no_glow();
    if (!read || !read_layer(gltf, json, "emissiveFactor", "emissiveTexture", &glow))
        return false;
    read_alpha(json, &draft->material);
    material_take_glow(draft, &glow);
    return true;
}

bool gltf_material(Gltf *gltf, const cJSON *index, uint32_t *number) {
    GltfRow *row = &gltf->default_material;
    if (index && !gltf_need_row(gltf, &gltf->materials, index, "a material", &row))
        return false;
    if (row->number == MODEL_NONE) {
        MaterialDraft draft;
        if (!read_material(gltf, row->json, &draft))
            return false;
        row->number = (uint32_t)gltf->drafts.count;
        LIST_PUSH(gltf->job->arena, &gltf->drafts, draft);
        LIST_PUSH(gltf->job->arena, &gltf->model->materials, draft.material);
    }
    *number = row->number;
    return true;
}
