#include "converters/reduce/level/regions.h"

#include "converters/read/model/welder.h"
#include "converters/reduce/level/soup.h"

// All that a vertex has, as numbers to interpolate: position, normal, texture and colour.
enum { AT_NORMAL = 3, AT_UV = 6, AT_COLOUR = 8, VALUES = 12 };

typedef struct {
    double values[VALUES];
    double placed[3];
} FlatVertex;

typedef LIST(FlatVertex) FlatVertices;

typedef struct {
    FlatVertices vertices;
    LIST(uint32_t) starts;
} RegionFaces;

typedef struct {
    Arena *arena;
    Welder centres;
    LIST(RegionFaces) regions;
    size_t faces;
} Cutting;

static FlatVertex flat_vertex(const ModelPrimitive *primitive, uint32_t index,
                              const Transform *transform) {
    const ModelVector at = primitive->positions[index];
    const ModelVector normal = primitive->normals ? primitive->normals[index] : (ModelVector){0};
    const ModelUv uv = primitive->uvs ? primitive->uvs[index] : (ModelUv){0};
    const ModelColour colour = primitive->colours ? primitive->colours[index] : (ModelColour){0};
    const Vector placed = transform_point(transform, vector_from_model(at));
    return (FlatVertex){{at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.across, uv.down,
                         colour.r, colour.g, colour.b, colour.a},
                        {placed.x, placed.y, placed.z}};
}

static int32_t region_centre(double along) {
    return (int32_t)floor(along / REGION_WIDTH) * REGION_WIDTH + REGION_WIDTH / 2;
}

static void keep_face(Cutting *cutting, const FlatVertices *ring) {
    const double *first = ring->items[0].placed;
    const KilnVector centre = {region_centre(first[0]), region_centre(first[1]),
                               region_centre(first[2])};
    const uint32_t number = WELD(cutting->arena, &cutting->centres, &centre);
    if (number == cutting->regions.count)
        LIST_PUSH(cutting->arena, &cutting->regions, (RegionFaces){0});
    RegionFaces *region = &cutting->regions.items[number];
    LIST_PUSH(cutting->arena, &region->starts, (uint32_t)region->vertices.count);
    for (size_t i = 0; i < ring->count; i++)
        LIST_PUSH(cutting->arena, &region->vertices, ring->items[i]);
    cutting->faces++;
}

// The part of a ring on one side of a plane.
static FlatVertices part_of(Arena *arena, const FlatVertices *ring, int axis, double plane,
                            double side) {
    FlatVertices part = {0};
    for (size_t i = 0; i < ring->count; i++) {
        const FlatVertex *a = &ring->items[i], *b = &ring->items[(i + 1) % ring->count];
        const double from = (a->placed[axis] - plane) * side, to = (b->placed[axis] - plane) * side;
        if (from >= 0)
            LIST_PUSH(arena, &part, *a);
        if (from * to >= 0)
            continue;
        FlatVertex cut = *a;
        for (int value = 0; value < VALUES; value++)
            cut.values[value] += (b->values[value] - a->values[value]) * from / (from - to);
        for (int value = 0; value < 3; value++)
            cut.placed[value] += (b->placed[value] - a->placed[value]) * from / (from - to);
        LIST_PUSH(arena, &part, cut);
    }
    return part;
}

// Releases the ring.
static void add_face(Cutting *cutting, FlatVertices ring) {
    bool whole = ring.count >= 3 && cutting->faces <= MODEL_POLYGON_LIMIT;
    for (int axis = 0; axis < 3 && whole; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < ring.count; i++) {
            low = fmin(low, ring.items[i].placed[axis]);
            high = fmax(high, ring.items[i].placed[axis]);
        }
        whole = high - low <= REGION_WIDTH + 1;
        const double plane = round((low + high) / 2 / REGION_WIDTH) * REGION_WIDTH;
        for (int side = -1; side <= 1 && !whole; side += 2)
            add_face(cutting, part_of(cutting->arena, &ring, axis, plane, side));
    }
    cutting->faces += ring.count > MODEL_SIDE_LIMIT ? MODEL_POLYGON_LIMIT + 1 : 0;
    if (whole)
        keep_face(cutting, &ring);
    arena_release(cutting->arena, ring.items);
}

static ModelPrimitive region_primitive(Arena *arena, const ModelPrimitive *like,
                                       RegionFaces *region) {
    const size_t count = region->vertices.count;
    ModelPrimitive made = *like;
    made.vertex_count = (uint32_t)count;
    made.face_count = (uint32_t)region->starts.count;
    LIST_PUSH(arena, &region->starts, (uint32_t)count);
    made.face_starts = region->starts.items;
    made.influences = NULL;
    made.indices = ARENA_NEW(arena, uint32_t, count);
    made.positions = ARENA_NEW(arena, ModelVector, count);
    made.normals = like->normals ? ARENA_NEW(arena, ModelVector, count) : NULL;
    made.uvs = like->uvs ? ARENA_NEW(arena, ModelUv, count) : NULL;
    made.colours = like->colours ? ARENA_NEW(arena, ModelColour, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        float values[VALUES];
        for (int value = 0; value < VALUES; value++)
            values[value] = (float)region->vertices.items[i].values[value];
        made.indices[i] = i;
        memcpy(&made.positions[i], values, sizeof *made.positions);
        if (made.normals)
            memcpy(&made.normals[i], values + AT_NORMAL, sizeof *made.normals);
        if (made.uvs)
            memcpy(&made.uvs[i], values + AT_UV, sizeof *made.uvs);
        if (made.colours)
            memcpy(&made.colours[i], values + AT_COLOUR, sizeof *made.colours);
    }
    arena_release(arena, region->vertices.items);
    return made;
}

bool primitive_regions(Arena *arena, const ModelPrimitive *primitive, const Transform *transform,
                       PrimitiveRegions *regions) {
    Cutting cutting = {.arena = arena};
    for (uint32_t face = 0; face < primitive->face_count; face++) {
        FlatVertices ring = {0};
        const uint32_t *indices = primitive->indices + primitive_face_start(primitive, face);
        for (uint32_t i = 0; i < primitive_face_sides(primitive, face); i++)
            LIST_PUSH(arena, &ring, flat_vertex(primitive, indices[i], transform));
        add_face(&cutting, ring);
    }
    if (cutting.faces > MODEL_POLYGON_LIMIT)
        return false;
    for (size_t i = 0; i < cutting.regions.count; i++)
        LIST_PUSH(arena, regions,
                  (PrimitiveRegion){((const KilnVector *)cutting.centres.records)[i],
                                    region_primitive(arena, primitive, &cutting.regions.items[i])});
    return true;
}
