#include "converters/read/model/reader.h"

#include <string.h>

#include "converters/base/maths.h"

MaterialDraft plain_material(const char *name) {
    return (MaterialDraft){
        .material = {.name = name, .colour = {0.8, 0.8, 0.8, 1}, .alpha = MODEL_BLEND},
        .uv_matrix = {{1, 0, 0}, {0, -1, 1}}};
}

void material_map_uvs(MaterialDraft *draft, const double scale[2], const double offset[2]) {
    const double matrix[2][3] = {{scale[0], 0, offset[0]}, {0, -scale[1], 1 - offset[1]}};
    memcpy(draft->uv_matrix, matrix, sizeof matrix);
}

// What is no number becomes 0.
static double within_unit(double level) {
    return level > 0 ? KILN_MIN(level, 1) : 0;
}

static double srgb_from_linear(double light) {
    if (light >= 1)
        return 1;
    return light > 0.0031308 ? 1.055 * exact_pow(light, 1 / 2.4) - 0.055 : 12.92 * light;
}

void material_from_linear(MaterialDraft *draft) {
    for (int i = 0; i < 3; i++)
        draft->material.colour[i] = srgb_from_linear(draft->material.colour[i]);
}

MaterialDraft no_glow(void) {
    MaterialDraft glow = plain_material(NULL);
    memset(glow.material.colour, 0, sizeof glow.material.colour);
    return glow;
}

static bool shows_nothing(const ModelMaterial *material) {
    const double black = 4.0 / 255; // 0 of 31 on the screen
    return (material->colour_multiplies || !material->texture.written) &&
           fmax(material->colour[0], fmax(material->colour[1], material->colour[2])) < black;
}

void material_take_glow(MaterialDraft *draft, const MaterialDraft *glow) {
    ModelMaterial *material = &draft->material;
    if (!shows_nothing(material) || shows_nothing(&glow->material))
        return;
    memcpy(material->colour, glow->material.colour, 3 * sizeof *material->colour);
    material->unlit = true;
    material->texture = glow->material.texture;
    memcpy(material->wraps, glow->material.wraps, sizeof material->wraps);
    draft->uv_channel = glow->uv_channel;
    memcpy(draft->uv_matrix, glow->uv_matrix, sizeof glow->uv_matrix);
}

static void map_uvs(const ModelPrimitive *primitive, const double matrix[2][3]) {
    for (ModelUv *uv = primitive->uvs; uv < primitive->uvs + primitive->vertex_count; uv++) {
        const double u = uv->across, v = uv->down;
        // Adding zero leaves no negative zero.
        *uv = (ModelUv){(float)(matrix[0][0] * u + matrix[0][1] * v + matrix[0][2]) + 0.0F,
                        (float)(matrix[1][0] * u + matrix[1][1] * v + matrix[1][2]) + 0.0F};
    }
}

static float colour_level(float given, bool linear, double range) {
    return (float)within_unit(linear ? srgb_from_linear(given) : given / range);
}

// Many exporters write white, or black with no alpha, for "no vertex colours". Blender's OBJ has
// plain black, which nobody means where it would hide a whole texture. Outside glTF, vertex alpha
// is as often a painting mask as an opacity.
static void tidy_colours(ModelPrimitive *primitive, const MaterialDraft *draft) {
    ModelColour *const first = primitive->colours, *const end = first + primitive->vertex_count;
    float darkest = 1, brightest = 0, least_alpha = 1, most_alpha = 0;
    for (const ModelColour *colour = first; colour < end; colour++) {
        darkest = fminf(darkest, fminf(colour->r, fminf(colour->g, colour->b)));
        brightest = fmaxf(brightest, fmaxf(colour->r, fmaxf(colour->g, colour->b)));
        least_alpha = fminf(least_alpha, colour->a);
        most_alpha = fmaxf(most_alpha, colour->a);
    }
    const bool linear = draft->gltf_colours;
    const bool has_alpha = linear && draft->material.alpha == MODEL_BLEND && least_alpha < 1;
    const double range = brightest > 2 && !linear ? 255 : 1;
    const bool filler = brightest <= 0 && (most_alpha <= 0 || primitive->uvs);
    const bool white = darkest >= 0.99F && range == 1;
    if (filler || (white && !has_alpha)) {
        primitive->colours = NULL;
        return;
    }
    primitive->alpha_only = white;
    for (ModelColour *colour = first; colour < end; colour++)
        *colour = (ModelColour){
            colour_level(colour->r, linear, range), colour_level(colour->g, linear, range),
            colour_level(colour->b, linear, range), has_alpha ? (float)within_unit(colour->a) : 1};
}

static void normalise_weights(const ModelPrimitive *primitive) {
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        float *weights = primitive->influences[i].weights, sum = 0;
        for (int j = 0; j < MODEL_INFLUENCES; j++)
            sum += weights[j];
        for (int j = 0; j < MODEL_INFLUENCES && sum > 0; j++)
            weights[j] /= sum;
    }
}

void mesh_add_primitive(Arena *arena, SourceModel *model, ModelMesh *mesh, ModelPrimitive primitive,
                        const MaterialDraft *draft) {
    if (!primitive.face_count)
        return;
    if (!draft->material.texture.written)
        primitive.uvs = NULL;
    else if (primitive.uvs)
        map_uvs(&primitive, draft->uv_matrix);
    else
        model->unmapped = draft->material.name;
    if (primitive.colours)
        tidy_colours(&primitive, draft);
    if (primitive.influences)
        normalise_weights(&primitive);
    LIST_PUSH(arena, &mesh->primitives, primitive);
}

void influences_add(ModelInfluences *influences, uint16_t joint, float weight) {
    if (!(weight > influences->weights[MODEL_INFLUENCES - 1]) || !isfinite(weight))
        return;
    int at = MODEL_INFLUENCES - 1;
    for (; at > 0 && weight > influences->weights[at - 1]; at--) {
        influences->joints[at] = influences->joints[at - 1];
        influences->weights[at] = influences->weights[at - 1];
    }
    influences->joints[at] = joint;
    influences->weights[at] = weight;
}

uint32_t model_add_node(Arena *arena, SourceModel *model, const char *name, uint32_t parent,
                        Transform local) {
    const ModelNode node = {.name = name,
                            .parent = parent,
                            .mesh = MODEL_NONE,
                            .skin = MODEL_NONE,
                            .light = MODEL_NONE,
                            .camera = MODEL_NONE,
                            .local = local,
                            .rest = trs_from_transform(&local)};
    LIST_PUSH(arena, &model->nodes, node);
    return (uint32_t)model->nodes.count - 1;
}

void model_add_clip(Arena *arena, SourceModel *model, ModelClip clip) {
    for (size_t i = 0; i < clip.channels.count; i++) {
        const ModelChannel *channel = &clip.channels.items[i];
        const double start = channel->times[0], end = channel->times[channel->key_count - 1];
        clip.start = i ? fmin(clip.start, start) : start;
        clip.end = i ? fmax(clip.end, end) : end;
    }
    if (clip.channels.count || clip.morphs)
        LIST_PUSH(arena, &model->clips, clip);
}
