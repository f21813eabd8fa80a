// Assimp's materials.
#include <assimp/material.h>
#include <stdlib.h>
#include <string.h>

#include "converters/base/maths.h"
#include "converters/base/path.h"
#include "converters/read/model/assimp/import.h"

static const char *file_name(Arena *arena, const char *written) {
    return path_name(path_normalise(arena, written));
}

// Assimp calls an embedded image "*3", or in FBX by the file that it came from.
static ImageName image_named(Arena *arena, const Import *import, const char *written) {
    const struct aiScene *scene = import->scene;
    ImageName image = {.written = *written ? text_copy(arena, written) : NULL};
    for (unsigned i = 0; i < scene->mNumTextures && image.written; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        const char *name = texture->mFilename.data;
        const bool exact =
            written[0] == '*' ? strtoul(written + 1, NULL, 10) == i : !strcmp(name, written);
        const bool alike =
            import->fbx && !strcmp(file_name(arena, name), file_name(arena, written));
        if ((exact || alike) && !texture->mHeight && texture->mWidth)
            image.embedded = (KilnBytes){(const uint8_t *)texture->pcData, texture->mWidth};
        if (exact && written[0] == '*')
            image.written = *name ? name : text_format(arena, "image%u", i);
        if (exact)
            break;
    }
    return image;
}

// Assimp restates glTF's transform about the image's centre, with v upward. This undoes that.
static void map_gltf_uvs(MaterialDraft *draft, const struct aiUVTransform *given) {
    const double cosine = exact_cos(-(double)given->mRotation),
                 sine = exact_sin(-(double)given->mRotation);
    const double across = given->mScaling.x, down = given->mScaling.y;
    const double left = given->mTranslation.x - across / 2 * (1 + sine - cosine);
    const double top = down / 2 * (sine + cosine - 1) + 1 - down - given->mTranslation.y;
    const double matrix[2][3] = {{cosine * across, -sine * down, sine * down + left},
                                 {-sine * across, -cosine * down, cosine * down + top}};
    memcpy(draft->uv_matrix, matrix, sizeof matrix);
}

static bool made_by_blender(const Import *import) {
    const struct aiMetadataEntry *tool = import_metadata(import, "SourceAsset_Generator");
    return tool && tool->mType == AI_AISTRING &&
           text_starts_with(((const struct aiString *)tool->mData)->data, "Blender");
}

// Blender's FBX has the reciprocal of its mapping's scale, and the opposite of its angle.
static void map_blender_uvs(MaterialDraft *draft, const struct aiUVTransform *given) {
    const double cosine = exact_cos(-(double)given->mRotation),
                 sine = exact_sin(-(double)given->mRotation);
    const double across = 1.0 / given->mScaling.x, up = 1.0 / given->mScaling.y;
    const double matrix[2][3] = {{cosine * across, -sine * up, given->mTranslation.x},
                                 {-sine * across, -cosine * up, 1.0 - given->mTranslation.y}};
    memcpy(draft->uv_matrix, matrix, sizeof matrix);
}

static Wrap wrap_of(enum aiTextureMapMode mode) {
    if (mode == aiTextureMapMode_Wrap)
        return WRAP_REPEAT;
    return mode == aiTextureMapMode_Mirror ? WRAP_MIRROR : WRAP_CLAMP;
}

static void read_texture(Arena *arena, const Import *import, const struct aiMaterial *material,
                         enum aiTextureType type, MaterialDraft *draft) {
    struct aiString path;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (aiGetMaterialTexture(material, type, 0, &path, NULL, &draft->uv_channel, NULL, NULL, modes,
                             NULL) != aiReturn_SUCCESS)
        return;
    draft->material.texture = image_named(arena, import, path.data);
    for (int axis = 0; axis < 2; axis++)
        draft->material.wraps[axis] = wrap_of(modes[axis]);

    ai_real numbers[5] = {0, 0, 1, 1, 0};
    unsigned count = KILN_COUNT(numbers);
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), numbers, &count);
    const struct aiUVTransform given = {
        {numbers[0], numbers[1]}, {numbers[2], numbers[3]}, numbers[4]};
    if (import->gltf)
        map_gltf_uvs(draft, &given);
    else if (import->fbx && made_by_blender(import))
        map_blender_uvs(draft, &given);
    else
        material_map_uvs(draft, (double[]){given.mScaling.x, given.mScaling.y},
                         (double[]){given.mTranslation.x, given.mTranslation.y});
}

static int integer_property(const struct aiMaterial *material, const char *key, unsigned type,
                            unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

// Gives the colour's alpha.
static double read_colour(const Import *import, const struct aiMaterial *material, const char *key,
                          unsigned type, unsigned index, MaterialDraft *draft) {
    struct aiColor4D colour;
    draft->material.colour_multiplies = import->gltf;
    if (aiGetMaterialColor(material, key, type, index, &colour) != aiReturn_SUCCESS)
        return 1;
    memcpy(draft->material.colour, (double[]){colour.r, colour.g, colour.b}, 3 * sizeof(double));
    if (import->gltf || made_by_blender(import))
        material_from_linear(draft);
    return colour.a;
}

// glTF has alpha only if the material says so.
static void read_gltf_alpha(const struct aiMaterial *material, double alpha, MaterialDraft *draft) {
    struct aiString mode = {0};
    aiGetMaterialString(material, "$mat.gltf.alphaMode", 0, 0, &mode);
    ai_real cutoff = 0.5F;
    aiGetMaterialFloatArray(material, "$mat.gltf.alphaCutoff", 0, 0, &cutoff, NULL);
    draft->material.alpha_cutoff = cutoff / fmax(alpha, 1.0 / 256);
    if (!strcmp(mode.data, "BLEND"))
        draft->material.colour[3] = alpha;
    else
        draft->material.alpha = !strcmp(mode.data, "MASK") ? MODEL_MASK : MODEL_OPAQUE;
}

static void read_opacity(Arena *arena, const Import *import, const struct aiMaterial *material,
                         MaterialDraft *draft) {
    ai_real opacity = 1;
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &opacity, NULL);
    draft->material.colour[3] = believable_opacity(opacity);
    struct aiString map;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_OPACITY(0), &map) == aiReturn_SUCCESS)
        draft->material.opacity_map = image_named(arena, import, map.data);
}

MaterialDraft import_material(const Import *import, const struct aiMaterial *material) {
    Arena *arena = import->arena;
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    MaterialDraft draft = plain_material(text_copy(arena, name.data));
    const double alpha = read_colour(import, material, AI_MATKEY_COLOR_DIFFUSE, &draft);
    draft.material.unlit =
        integer_property(material, AI_MATKEY_SHADING_MODEL) == aiShadingMode_NoShading;
    draft.material.two_sided = integer_property(material, AI_MATKEY_TWOSIDED) != 0;
    draft.gltf_colours = import->gltf;
    read_texture(arena, import, material, aiTextureType_DIFFUSE, &draft);
    if (!draft.material.texture.written)
        read_texture(arena, import, material, aiTextureType_BASE_COLOR, &draft);
    if (import->gltf)
        read_gltf_alpha(material, alpha, &draft);
    else
        read_opacity(arena, import, material, &draft);

    MaterialDraft glow = no_glow();
    read_colour(import, material, AI_MATKEY_COLOR_EMISSIVE, &glow);
    read_texture(arena, import, material, aiTextureType_EMISSIVE, &glow);
    material_take_glow(&draft, &glow);
    return draft;
}
