#include "converters/ps1/model/faces.h"

#include "converters/reduce/mesh/normals.h"

// A source vertex, converted.
typedef struct {
    Vector position;
    uint32_t corner; // NO_CORNER if it takes its normal from each face, or lies out of range
    bool known;
} PlacedVertex;

// How a primitive's attributes become its corners'.
typedef struct {
    FaceBuilder *builder;
    Mesh *mesh;
    const ModelPrimitive *primitive;
    const uint32_t *joints;
    Transform transform, normal_transform;
    const ModelVector *normals;
    bool vertex_rgb;   // if not, only the alpha of vertex colours counts
    double colour[4];  // which multiplies them
    Rgba plain_colour; // of a primitive that has none
    bool unlit;
    Face like;
    PlacedVertex *vertices;
} Conversion;

static uint8_t colour_byte(double level) {
    return (uint8_t)round_unit(level * 255);
}

static Rgba rgba_from(const double colour[4]) {
    return (Rgba){colour_byte(colour[0]), colour_byte(colour[1]), colour_byte(colour[2]),
                  colour_byte(colour[3])};
}

// A lit, textured packet has no colour. So a texture under vertex colours is left unlit, since they
// usually are its lighting, and one under a material's tint gets the tint baked in.
static bool choose_material(Conversion *conversion) {
    static const uint8_t alphas[] = {[MODEL_OPAQUE] = TEXTURE_SOLID,
                                     [MODEL_MASK] = TEXTURE_CUT_OUT,
                                     [MODEL_BLEND] = TEXTURE_BLENDED};
    FaceBuilder *builder = conversion->builder;
    const ModelPrimitive *primitive = conversion->primitive;
    const ModelMaterial *source = &builder->model->materials.items[primitive->material];
    const ModelSettings *settings = builder->settings;
    const bool textured = primitive->uvs, painted = primitive->colours && !primitive->alpha_only;
    conversion->unlit = settings->lighting == LIGHTING_AUTO ? source->unlit || (textured && painted)
                                                            : settings->lighting == LIGHTING_OFF;
    const bool baked = settings->lighting == LIGHTING_BAKED;
    conversion->unlit |= baked && source->unlit;
    const bool lit_texture = textured && !conversion->unlit && !baked;
    const bool keeps_colour = source->colour_multiplies || (!textured && !painted);
    const Rgba tint =
        lit_texture && keeps_colour ? rgba_from(source->colour) : (Rgba){255, 255, 255, 255};
    for (int i = 0; i < 4; i++)
        conversion->colour[i] = i == 3 || (keeps_colour && !lit_texture) ? source->colour[i] : 1;
    conversion->plain_colour = rgba_from(conversion->colour);
    conversion->vertex_rgb = painted && !lit_texture;

    ScannedMaterial material = {.image = NO_IMAGE,
                                .unlit = conversion->unlit,
                                .two_sided = settings->two_sided ||
                                             (source->two_sided && !settings->one_sided)};
    if (textured) {
        if (!image_set_add(builder->job, &builder->images, builder->model, source, tint,
                           &material.image))
            return false;
        material.blend_mode = source->blend_mode;
        material.alpha = alphas[source->alpha];
        material.wraps = (uint8_t)(source->wraps[0] | source->wraps[1] << WRAP_BITS);
    }
    conversion->like.material = WELD(builder->job->arena, &builder->materials, &material);
    return true;
}

static Rgba vertex_colour(const Conversion *conversion, uint32_t vertex) {
    const ModelColour given = conversion->primitive->colours[vertex];
    const ModelColour used = conversion->vertex_rgb ? given : (ModelColour){1, 1, 1, given.a};
    const double *factor = conversion->colour;
    return rgba_from(
        (double[]){factor[0] * used.r, factor[1] * used.g, factor[2] * used.b, factor[3] * used.a});
}

// The normal stays zero if the vertex has no usable one.
static Corner corner_at(const Conversion *conversion, uint32_t vertex) {
    const ModelPrimitive *primitive = conversion->primitive;
    Corner corner = {.position = round_position(conversion->vertices[vertex].position),
                     .colour = primitive->colours ? vertex_colour(conversion, vertex)
                                                  : conversion->plain_colour,
                     .joint = conversion->joints ? conversion->joints[vertex] : 0};
    if (conversion->normals) {
        const Vector normal = transform_direction(&conversion->normal_transform,
                                                  vector_from_model(conversion->normals[vertex]));
        if (isfinite(vector_dot(normal, normal)))
            corner.normal = round_normal(normal);
    }
    if (primitive->uvs) {
        corner.uv[0] = primitive->uvs[vertex].across;
        corner.uv[1] = primitive->uvs[vertex].down;
    }
    return corner;
}

static bool fits(Vector at) {
    return fabs(at.x) <= INT16_MAX && fabs(at.y) <= INT16_MAX && fabs(at.z) <= INT16_MAX;
}

static bool is_zero(KilnTmdVector vector) {
    return !(vector.x | vector.y | vector.z);
}

static void place_vertex(const Conversion *conversion, uint32_t vertex) {
    const Vector at = transform_point(&conversion->transform,
                                      vector_from_model(conversion->primitive->positions[vertex]));
    box_add(&conversion->builder->box, at);
    PlacedVertex *placed = &conversion->vertices[vertex];
    *placed = (PlacedVertex){.position = at, .corner = NO_CORNER, .known = true};
    if (!fits(at) || !(conversion->unlit || conversion->normals))
        return;
    const Corner corner = corner_at(conversion, vertex);
    if (conversion->unlit || !is_zero(corner.normal))
        placed->corner = mesh_add_corner(conversion->mesh, &corner);
}

// `ring` holds the face's vertices, and is spoilt.
static void add_face(const Conversion *conversion, uint32_t *ring, uint32_t sides) {
    FaceBuilder *builder = conversion->builder;
    const PlacedVertex *vertices = conversion->vertices;
    Vector normal = {0};
    for (uint32_t i = 2; i < sides; i++)
        normal = vector_add(normal, triangle_normal(vertices[ring[0]].position,
                                                    vertices[ring[i - 1]].position,
                                                    vertices[ring[i]].position));
    KilnTmdVector flat = {0};
    for (uint32_t i = 0; i < sides; i++) {
        const PlacedVertex *vertex = &vertices[ring[i]];
        if (vertex->corner != NO_CORNER) {
            ring[i] = vertex->corner;
            continue;
        }
        if (!fits(vertex->position) || !isfinite(vector_dot(normal, normal)))
            return; // the caller sees it in the box
        flat = is_zero(flat) ? round_normal(normal) : flat;
        Corner corner = corner_at(conversion, ring[i]);
        corner.normal = flat;
        ring[i] = mesh_add_corner(conversion->mesh, &corner);
    }
    const double area = vector_length(normal) / 2;
    const double kept = mesh_add_polygon(conversion->mesh, ring, sides, &conversion->like);
    builder->source_area += area;
    builder->kept_area += kept;
    builder->changed_area += fabs(kept - area);
    builder->collapsed_area += kept > 0 ? 0 : area;
    builder->totals.collapsed_faces += kept <= 0;
}

static void add_faces(Conversion *conversion) {
    Arena *arena = conversion->mesh->arena;
    const ModelPrimitive *primitive = conversion->primitive;
    const bool mirrored = transform_mirrors(&conversion->transform);
    conversion->vertices = ARENA_NEW(arena, PlacedVertex, primitive->vertex_count);
    // Some exporters give every triangle three vertices of its own, most of which weld.
    const size_t likely_corners = KILN_MIN(primitive->vertex_count, primitive->face_count);
    welder_reserve(arena, &conversion->mesh->corners,
                   conversion->mesh->corners.count + likely_corners, sizeof(Corner));
    uint32_t ring[MODEL_SIDE_LIMIT];
    for (uint32_t face = 0; face < primitive->face_count; face++) {
        const uint32_t *indices = primitive->indices + primitive_face_start(primitive, face);
        const uint32_t sides = primitive_face_sides(primitive, face);
        for (uint32_t i = 0; i < sides; i++) {
            ring[i] = indices[mirrored && i ? sides - i : i];
            if (!conversion->vertices[ring[i]].known)
                place_vertex(conversion, ring[i]);
        }
        add_face(conversion, ring, sides);
    }
    conversion->builder->totals.source_faces += primitive->face_count;
    arena_release(arena, conversion->vertices);
}

bool faces_add(FaceBuilder *builder, const ModelPrimitive *primitive, const Transform *transform,
               const uint32_t *joints, Mesh *mesh) {
    Conversion conversion = {.builder = builder,
                             .mesh = mesh,
                             .primitive = primitive,
                             .joints = joints,
                             .transform = *transform,
                             .normal_transform = transform_for_normals(transform)};
    if (!choose_material(&conversion))
        return false;
    ModelPrimitive smoothed;
    const Shading shading = conversion.unlit ? SHADING_FLAT : builder->settings->shading;
    if (shading == SHADING_SMOOTH) {
        smoothed = primitive_smoothed(mesh->arena, primitive);
        conversion.primitive = &smoothed;
    }
    if (shading == SHADING_SMOOTH && joints) {
        uint32_t *spread = ARENA_NEW(mesh->arena, uint32_t, smoothed.vertex_count);
        for (uint32_t i = 0; i < smoothed.vertex_count; i++)
            spread[i] = joints[primitive->indices[i]];
        conversion.joints = spread;
    }
    conversion.normals = shading == SHADING_FLAT ? NULL : conversion.primitive->normals;
    add_faces(&conversion);
    return true;
}
