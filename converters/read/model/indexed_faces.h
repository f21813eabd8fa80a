// Faces whose corners count positions, UVs and normals separately, as in OBJ and RSD.
#ifndef KILN_READ_MODEL_INDEXED_FACES_H
#define KILN_READ_MODEL_INDEXED_FACES_H

#include "converters/read/model/reader.h"

// From 1; 0 for none. A corner that has no colour is white.
typedef struct {
    uint32_t position, uv, normal, colour;
} IndexedCorner;

typedef struct {
    LIST(ModelVector) positions, normals;
    LIST(ModelUv) uvs;
    LIST(ModelColour) colours;
    uint32_t *newest; // for each position: the last vertex that was made of it
} VertexTables;

// One material's faces.
typedef struct {
    uint32_t material;
    LIST(IndexedCorner) corners;
    LIST(uint32_t) starts;
} IndexedFaces;

// Every index must be in range. It takes over the memory of `faces`.
ModelPrimitive indexed_primitive(Arena *arena, VertexTables *tables, IndexedFaces *faces);

#endif
