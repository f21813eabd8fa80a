#include "converters/read/model/indexed_faces.h"

#include <string.h>

// Makes one vertex of equal corners, which it finds through their position. It leaves the vertices
// at the start of `corners`, and gives how many there are.
static uint32_t weld_corners(Arena *arena, uint32_t *newest, IndexedCorner *corners, size_t count,
                             uint32_t *indices) {
    enum { SEARCH_LIMIT = 16 }; // beyond it a vertex is stored twice, which does no harm
    uint32_t *older = arena_resize(arena, NULL, count, sizeof *older);
    uint32_t vertices = 0;
    for (size_t i = 0; i < count; i++) {
        const IndexedCorner corner = corners[i];
        uint32_t link = newest[corner.position];
        for (int steps = 0; link && memcmp(&corners[link - 1], &corner, sizeof corner) != 0;
             steps++)
            link = steps < SEARCH_LIMIT ? older[link - 1] : 0;
        if (!link) {
            corners[vertices] = corner;
            older[vertices] = newest[corner.position];
            link = ++vertices;
            newest[corner.position] = link;
        }
        indices[i] = link - 1;
    }
    for (uint32_t i = 0; i < vertices; i++)
        newest[corners[i].position] = 0;
    arena_release(arena, older);
    return vertices;
}

ModelPrimitive indexed_primitive(Arena *arena, VertexTables *tables, IndexedFaces *faces) {
    if (!tables->newest)
        tables->newest = ARENA_NEW(arena, uint32_t, tables->positions.count + 1);
    IndexedCorner *corners = faces->corners.items;
    LIST_PUSH(arena, &faces->starts, (uint32_t)faces->corners.count);
    ModelPrimitive primitive = {.material = faces->material,
                                .face_count = (uint32_t)faces->starts.count - 1,
                                .indices = ARENA_NEW(arena, uint32_t, faces->corners.count),
                                .face_starts = faces->starts.items};
    const uint32_t count =
        weld_corners(arena, tables->newest, corners, faces->corners.count, primitive.indices);
    IndexedCorner any = {0};
    for (uint32_t i = 0; i < count; i++)
        any = (IndexedCorner){.uv = any.uv | corners[i].uv,
                              .normal = any.normal | corners[i].normal,
                              .colour = any.colour | corners[i].colour};
    primitive.vertex_count = count;
    primitive.positions = ARENA_NEW(arena, ModelVector, count);
    primitive.uvs = any.uv ? ARENA_NEW(arena, ModelUv, count) : NULL;
    primitive.normals = any.normal ? ARENA_NEW(arena, ModelVector, count) : NULL;
    primitive.colours = any.colour ? ARENA_NEW(arena, ModelColour, count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        const IndexedCorner corner = corners[i];
        primitive.positions[i] = tables->positions.items[corner.position - 1];
        if (any.uv && corner.uv)
            primitive.uvs[i] = tables->uvs.items[corner.uv - 1];
        if (any.normal && corner.normal)
            primitive.normals[i] = tables->normals.items[corner.normal - 1];
        if (any.colour)
            primitive.colours[i] = corner.colour ? tables->colours.items[corner.colour - 1]
                                                 : (ModelColour){1, 1, 1, 1};
    }
    arena_release(arena, corners);
    return primitive;
}
