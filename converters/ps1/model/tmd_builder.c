#include "converters/ps1/model/tmd_builder.h"

void tmd_builder_polygon(TmdBuilder *builder, const KilnTmdPrimitive *polygon) {
    size_t at = 0;
    while (at < builder->runs.count && (builder->runs.items[at].mode != polygon->mode ||
                                        builder->runs.items[at].flags != polygon->flags))
        at++;
    if (at == builder->runs.count)
        LIST_PUSH(builder->arena, &builder->runs,
                  (PacketRun){polygon->mode, polygon->flags, arena_writer(builder->arena)});
    kiln_tmd_write_polygon(&builder->runs.items[at].packets, polygon);
    builder->primitive_count++;
}

void tmd_builder_mesh_polygon(TmdBuilder *builder, const KilnMeshPolygon *polygon) {
    if (tmd_builder_is_full(builder))
        tmd_builder_close_object(builder);
    KilnTmdPrimitive packet = {.mode = polygon->command | (polygon->lit ? 0 : KILN_TMD_MODE_UNLIT),
                               .flags =
                                   (polygon->lit ? 0 : KILN_TMD_UNLIT) |
                                   (polygon->flags & KILN_RUN_TWO_SIDED ? KILN_TMD_TWO_SIDED : 0),
                               .corner_count = (uint8_t)kiln_corner_count(polygon->command),
                               .page = polygon->page,
                               .clut = polygon->clut};
    for (size_t i = 0; i < packet.corner_count; i++) {
        packet.vertices[i] =
            tmd_builder_vector(builder, &builder->vertices, polygon->corners[i].position);
        if (polygon->lit)
            packet.normals[i] =
                tmd_builder_vector(builder, &builder->normals, polygon->corners[i].normal);
        packet.colours[i] = polygon->corners[i].colour;
        packet.uvs[i] = polygon->corners[i].uv;
        if (polygon->lit && !(packet.mode & KILN_TMD_TEXTURED) &&
            packet.colours[i] != packet.colours[0])
            packet.flags |= KILN_TMD_GRADATION;
    }
    tmd_builder_polygon(builder, &packet);
}

static KilnBytes take_table(Arena *arena, Welder *table) {
    const KilnBytes bytes = {table->records, (size_t)table->count * KILN_TMD_VECTOR_BYTES};
    arena_release(arena, table->slots);
    *table = (Welder){0};
    return bytes;
}

void tmd_builder_close_object(TmdBuilder *builder) {
    Arena *arena = builder->arena;
    KilnWriter packets = builder->runs.count ? builder->runs.items[0].packets : arena_writer(arena);
    for (size_t i = 1; i < builder->runs.count; i++) {
        const KilnWriter *run = &builder->runs.items[i].packets;
        kiln_write_bytes(&packets, run->data, run->size);
        arena_release(arena, run->data);
    }
    const KilnTmdParts parts = {.primitives = kiln_written(&packets),
                                .vertices = take_table(arena, &builder->vertices),
                                .normals = take_table(arena, &builder->normals),
                                .primitive_count = builder->primitive_count};
    LIST_PUSH(arena, &builder->objects, parts);
    builder->primitive_count = 0;
    builder->runs.count = 0;
}

KilnBytes tmd_builder_finish(TmdBuilder *builder) {
    KilnWriter writer = arena_writer(builder->arena);
    kiln_tmd_write(&writer, builder->objects.items, (uint32_t)builder->objects.count);
    for (; builder->objects.count; builder->objects.count--) {
        const KilnTmdParts *parts = &builder->objects.items[builder->objects.count - 1];
        arena_release(builder->arena, parts->primitives.data);
        arena_release(builder->arena, parts->vertices.data);
        arena_release(builder->arena, parts->normals.data);
    }
    return kiln_written(&writer);
}
