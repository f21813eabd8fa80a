// Gathers polygons into the objects of a TMD.
#ifndef KILN_PS1_MODEL_TMD_BUILDER_H
#define KILN_PS1_MODEL_TMD_BUILDER_H

#include "converters/read/model/welder.h"
#include "formats/mesh.h"

// The packets of one kind. They are kept together, since libgs draws a run of one kind in one loop.
typedef struct {
    uint8_t mode, flags;
    KilnWriter packets;
} PacketRun;

// Set `arena`; the rest starts as zeros.
typedef struct {
    Arena *arena;
    LIST(KilnTmdParts) objects;
    // The object that is being filled.
    Welder vertices, normals;
    LIST(PacketRun) runs;
    uint32_t primitive_count;
} TmdBuilder;

// Its index in `table`, which is the builder's `vertices` or `normals`.
static inline uint16_t tmd_builder_vector(TmdBuilder *builder, Welder *table,
                                          KilnTmdVector vector) {
    uint8_t stored[KILN_TMD_VECTOR_BYTES];
    kiln_put_le64(stored, (uint16_t)vector.x | (uint32_t)(uint16_t)vector.y << 16 |
                              (uint64_t)(uint16_t)vector.z << 32);
    return (uint16_t)WELD(builder->arena, table, &stored);
}

// Whether the object must be closed before another polygon.
static inline bool tmd_builder_is_full(const TmdBuilder *builder) {
    return KILN_MAX(builder->vertices.count, builder->normals.count) + 4 >= KILN_TMD_INDEX_LIMIT;
}

void tmd_builder_polygon(TmdBuilder *builder, const KilnTmdPrimitive *polygon);

// For showing a level or an actor as a TMD. A full object is closed.
void tmd_builder_mesh_polygon(TmdBuilder *builder, const KilnMeshPolygon *polygon);

void tmd_builder_close_object(TmdBuilder *builder);

// The file, of the objects that have been closed. It releases them.
KilnBytes tmd_builder_finish(TmdBuilder *builder);

#endif
