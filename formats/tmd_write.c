#include "formats/tmd.h"

void kiln_tmd_write_polygon(KilnWriter *writer, const KilnTmdPrimitive *polygon) {
    const unsigned corners = polygon->corner_count;
    const bool lit = kiln_tmd_is_lit(polygon);
    const bool textured = polygon->mode & KILN_TMD_TEXTURED;
    const bool gouraud = polygon->mode & KILN_TMD_GOURAUD;
    const bool colour_each = lit ? polygon->flags & KILN_TMD_GRADATION : gouraud;
    const unsigned uvs = textured ? corners : 0;
    unsigned colours = colour_each ? corners : 1, normals = gouraud ? corners : 1;
    if (!lit)
        normals = 0;
    else if (textured)
        colours = 0;
    const unsigned words = uvs + colours + (normals + corners + 1) / 2;

    uint8_t *at = kiln_write_space(writer, (size_t)4 * (1 + words));
    if (!at)
        return;
    kiln_put_le16(at + (size_t)4 * words + 2, 0); // padding, unless an index covers it
    *at++ = (uint8_t)kiln_tmd_packet_words(polygon);
    *at++ = (uint8_t)words;
    *at++ = polygon->flags;
    *at++ = polygon->mode;
    const uint32_t beside_uv[4] = {polygon->clut, polygon->page, 0, 0};
    for (unsigned i = 0; i < uvs; i++, at += 4)
        kiln_put_le32(at, polygon->uvs[i] | beside_uv[i] << 16);
    for (unsigned i = 0; i < colours; i++, at += 4) {
        const uint32_t code = i == 0 && !textured ? polygon->mode : 0;
        kiln_put_le32(at, polygon->colours[i] | code << 24);
    }
    for (unsigned i = 0; i < corners; i++, at += 2) {
        if (i < normals) {
            kiln_put_le16(at, polygon->normals[i]);
            at += 2;
        }
        kiln_put_le16(at, polygon->vertices[i]);
    }
}

void kiln_tmd_write(KilnWriter *writer, const KilnTmdParts *objects, uint32_t count) {
    kiln_write_le32(writer, KILN_TMD_ID);
    kiln_write_le32(writer, 0);
    kiln_write_le32(writer, count);
    size_t offset = (size_t)count * KILN_TMD_OBJECT_BYTES;
    for (const KilnTmdParts *object = objects; object < objects + count; object++) {
        const size_t vertices = offset + object->primitives.size;
        const size_t normals = vertices + object->vertices.size;
        kiln_write_le32(writer, (uint32_t)vertices);
        kiln_write_le32(writer, (uint32_t)(object->vertices.size / KILN_TMD_VECTOR_BYTES));
        kiln_write_le32(writer, (uint32_t)normals);
        kiln_write_le32(writer, (uint32_t)(object->normals.size / KILN_TMD_VECTOR_BYTES));
        kiln_write_le32(writer, (uint32_t)offset);
        kiln_write_le32(writer, object->primitive_count);
        kiln_write_le32(writer, 0);
        offset = normals + object->normals.size;
    }
    for (const KilnTmdParts *object = objects; object < objects + count; object++) {
        kiln_write_bytes(writer, object->primitives.data, object->primitives.size);
        kiln_write_bytes(writer, object->vertices.data, object->vertices.size);
        kiln_write_bytes(writer, object->normals.data, object->normals.size);
    }
}
