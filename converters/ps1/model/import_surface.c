#include <assimp/material.h>
#include <stdlib.h>

#include "converters/base/path.h"
#include "converters/ps1/model/import.h"

static const char *file_name(Arena *arena, const char *written) {
    return path_name(path_normalise(arena, written));
}

// Assimp calls an embedded image "*3", or in FBX by the file that it came from.
static ImageName image_named(Arena *arena, const Import *import, const char *written) {
    const struct aiScene *scene = import->scene;
    ImageName image = {*written ? text_copy(arena, written) : NULL, .named_in = import->path};
    for (unsigned i = 0; i < scene->mNumTextures && image.written; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        const char *name = texture->mFilename.data;
        const bool exact =
            written[0] == '*' ? strtoul(written + 1, NULL, 10) == i : !strcmp(name, written);
        const bool alike =
            is_fbx(import) && !strcmp(file_name(arena, name), file_name(arena, written));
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
static void map_gltf_uvs(Surface *surface, const struct aiUVTransform *given) {
    const double cosine = cos(-(double)given->mRotation), sine = sin(-(double)given->mRotation);
    const double across = given->mScaling.x, down = given->mScaling.y;
    const double left = given->mTranslation.x - across / 2 * (1 + sine - cosine);
    const double top = down / 2 * (sine + cosine - 1) + 1 - down - given->mTranslation.y;
    const double matrix[2][3] = {{cosine * across, -sine * down, sine * down + left},
                                 {-sine * across, -cosine * down, cosine * down + top}};
    memcpy(surface->uv_matrix, matrix, sizeof matrix);
}

static void read_texture(Arena *arena, const Import *import, const struct aiMaterial *material,
                         enum aiTextureType type, Surface *surface) {
    struct aiString path;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (aiGetMaterialTexture(material, type, 0, &path, NULL, &surface->uv_channel, NULL, NULL,
                             modes, NULL) != aiReturn_SUCCESS)
        return;
    surface->texture = image_named(arena, import, path.data);
    for (int axis = 0; axis < 2; axis++)
        surface->wraps[axis] = modes[axis] == aiTextureMapMode_Wrap     ? WRAP_REPEAT
                               : modes[axis] == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                                        : WRAP_CLAMP;

    ai_real numbers[5] = {0, 0, 1, 1, 0};
    unsigned count = KILN_COUNT(numbers);
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(type, 0), numbers, &count);
    const struct aiUVTransform given = {
        {numbers[0], numbers[1]}, {numbers[2], numbers[3]}, numbers[4]};
    if (is_gltf(import))
        map_gltf_uvs(surface, &given);
    else
        surface_map_uvs(surface, (double[]){given.mScaling.x, given.mScaling.y},
                        (double[]){given.mTranslation.x, given.mTranslation.y});
}

static int integer_property(const struct aiMaterial *material, const char *key, unsigned type,
                            unsigned index) {
    int value = 0;
    aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

static bool made_by_blender(const Import *import) {
    const struct aiMetadataEntry *tool = import_metadata(import, "SourceAsset_Generator");
    return tool && tool->mType == AI_AISTRING &&
           text_starts_with(((const struct aiString *)tool->mData)->data, "Blender");
}

// Gives the colour's alpha.
static double read_colour(const Import *import, const struct aiMaterial *material, const char *key,
                          unsigned type, unsigned index, Surface *surface) {
    struct aiColor4D colour;
    surface->colour_multiplies = is_gltf(import);
    if (aiGetMaterialColor(material, key, type, index, &colour) != aiReturn_SUCCESS)
        return 1;
    memcpy(surface->colour, (double[]){colour.r, colour.g, colour.b}, 3 * sizeof(double));
    if (is_gltf(import) || made_by_blender(import))
        surface_from_linear(surface);
    return colour.a;
}

// glTF has alpha only if the material says so.
static void read_gltf_alpha(const struct aiMaterial *material, double alpha, Surface *surface) {
    struct aiString mode = {0};
    aiGetMaterialString(material, "$mat.gltf.alphaMode", 0, 0, &mode);
    surface->alpha = !strcmp(mode.data, "BLEND")  ? TEXTURE_GLAZED
                     : !strcmp(mode.data, "MASK") ? TEXTURE_CUT_OUT
                                                  : TEXTURE_SOLID;
    surface->colour[3] = surface->alpha == TEXTURE_GLAZED ? alpha : 1;
}

static void read_opacity(Arena *arena, const Import *import, const struct aiMaterial *material,
                         Surface *surface) {
    ai_real opacity = 1;
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &opacity, NULL);
    surface->colour[3] = believable_opacity(opacity);
    struct aiString map;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_OPACITY(0), &map) == aiReturn_SUCCESS)
        surface->opacity_map = image_named(arena, import, map.data);
}

Surface import_surface(Arena *arena, const Import *import, const struct aiMaterial *material) {
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    Surface surface = plain_surface(text_copy(arena, name.data));
    const double alpha = read_colour(import, material, AI_MATKEY_COLOR_DIFFUSE, &surface);
    surface.unlit = integer_property(material, AI_MATKEY_SHADING_MODEL) == aiShadingMode_NoShading;
    surface.two_sided = integer_property(material, AI_MATKEY_TWOSIDED) != 0;
    surface.linear_vertex_colours = is_gltf(import);
    read_texture(arena, import, material, aiTextureType_DIFFUSE, &surface);
    if (!surface.texture.written)
        read_texture(arena, import, material, aiTextureType_BASE_COLOR, &surface);
    if (is_gltf(import))
        read_gltf_alpha(material, alpha, &surface);
    else
        read_opacity(arena, import, material, &surface);

    Surface glow = no_glow();
    read_colour(import, material, AI_MATKEY_COLOR_EMISSIVE, &glow);
    read_texture(arena, import, material, aiTextureType_EMISSIVE, &glow);
    surface_take_glow(&surface, &glow);
    return surface;
}
