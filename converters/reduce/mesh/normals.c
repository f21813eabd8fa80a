#include "converters/reduce/mesh/normals.h"

#include "converters/read/model/welder.h"

static Vector face_direction(const ModelPrimitive *source, uint32_t face) {
    const uint32_t *ring = source->indices + primitive_face_start(source, face);
    Vector normal = {0};
    for (uint32_t i = 2; i < primitive_face_sides(source, face); i++)
        normal =
            vector_add(normal, triangle_normal(vector_from_model(source->positions[ring[0]]),
                                               vector_from_model(source->positions[ring[i - 1]]),
                                               vector_from_model(source->positions[ring[i]])));
    return vector_unit(normal);
}

// An item for each corner.
static void *spread(Arena *arena, const ModelPrimitive *source, const void *items, size_t size) {
    const uint32_t count = primitive_face_start(source, source->face_count);
    char *copy = items ? arena_alloc(arena, count, size) : NULL;
    for (size_t i = 0; items && i < count; i++)
        memcpy(copy + i * size, (const char *)items + source->indices[i] * size, size);
    return copy;
}

typedef struct {
    Vector direction; // of its face
    uint32_t place;   // the number of its position
    uint32_t older;   // the corner before it at that place, plus one
} FaceCorner;

ModelPrimitive primitive_smoothed(Arena *arena, const ModelPrimitive *source) {
    enum { MOST_AVERAGED = 256 }; // faces round one point
    const double crease = 0.4999; // the cosine of 60 degrees, and a little for rounding
    const uint32_t count = primitive_face_start(source, source->face_count);
    ModelPrimitive smooth = *source;
    smooth.vertex_count = count;
    smooth.positions = spread(arena, source, source->positions, sizeof *source->positions);
    smooth.uvs = spread(arena, source, source->uvs, sizeof *source->uvs);
    smooth.colours = spread(arena, source, source->colours, sizeof *source->colours);
    smooth.influences = NULL;
    smooth.normals = ARENA_NEW(arena, ModelVector, count);
    smooth.indices = ARENA_NEW(arena, uint32_t, count);

    FaceCorner *corners = ARENA_NEW(arena, FaceCorner, count);
    uint32_t *newest = ARENA_NEW(arena, uint32_t, count);
    Welder places = {0};
    for (uint32_t face = 0, i = 0; face < source->face_count; face++) {
        const Vector direction = face_direction(source, face);
        for (; i < primitive_face_start(source, face + 1); i++) {
            const ModelVector at = smooth.positions[i];
            const ModelVector key = {at.x + 0.0F, at.y + 0.0F, at.z + 0.0F}; // no negative zero
            const uint32_t place = WELD(arena, &places, &key);
            corners[i] =
                (FaceCorner){.direction = direction, .place = place, .older = newest[place]};
            newest[place] = i + 1;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        Vector sum = {0};
        for (uint32_t link = newest[corners[i].place], steps = 0; link && steps < MOST_AVERAGED;
             link = corners[link - 1].older, steps++)
            if (vector_dot(corners[link - 1].direction, corners[i].direction) >= crease)
                sum = vector_add(sum, corners[link - 1].direction);
        smooth.normals[i] = model_vector(vector_unit(sum));
        smooth.indices[i] = i;
    }
    welder_release(arena, &places);
    arena_release(arena, corners);
    arena_release(arena, newest);
    return smooth;
}
