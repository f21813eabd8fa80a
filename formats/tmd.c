#include "formats/tmd.h"

enum { FIXP = 1, TABLE_COUNT = 3, PRIMITIVE_TABLE = 2 };

// An object is three pairs of pointer and count: vertices, normals, primitives.
static const uint8_t *table_entry(const KilnTmd *tmd, uint32_t object, unsigned table) {
    return tmd->bytes.data + KILN_TMD_HEADER_BYTES + (size_t)object * KILN_TMD_OBJECT_BYTES +
           (size_t)8 * table;
}

// A memory image does not say where it was loaded, but its first table follows the objects.
static uint32_t load_address(const KilnTmd *tmd) {
    uint32_t lowest = UINT32_MAX;
    for (uint32_t object = 0; object < tmd->object_count; object++)
        for (unsigned table = 0; table < TABLE_COUNT; table++)
            if (kiln_le32(table_entry(tmd, object, table) + 4))
                lowest = KILN_MIN(lowest, kiln_le32(table_entry(tmd, object, table)));
    return lowest - KILN_TMD_HEADER_BYTES - tmd->object_count * KILN_TMD_OBJECT_BYTES;
}

KilnStatus kiln_tmd_open(KilnBytes bytes, KilnTmd *tmd) {
    if (bytes.size < 4 || kiln_le32(bytes.data) != KILN_TMD_ID)
        return KILN_WRONG_FORMAT;
    if (bytes.size < KILN_TMD_HEADER_BYTES)
        return KILN_TRUNCATED;
    tmd->bytes = bytes;
    tmd->object_count = kiln_le32(bytes.data + 8);
    if (tmd->object_count > (bytes.size - KILN_TMD_HEADER_BYTES) / KILN_TMD_OBJECT_BYTES)
        return KILN_TRUNCATED;
    tmd->in_memory = kiln_le32(bytes.data + 4) & FIXP;
    tmd->base = tmd->in_memory ? load_address(tmd) : 0U - KILN_TMD_HEADER_BYTES;

    // Objects may share tables, but not so often that a small file takes long to walk.
    size_t entries_left = 4 * bytes.size;
    for (uint32_t object = 0; object < tmd->object_count; object++) {
        for (unsigned table = 0; table < TABLE_COUNT; table++) {
            const uint32_t offset = kiln_le32(table_entry(tmd, object, table)) - tmd->base;
            const uint32_t count = kiln_le32(table_entry(tmd, object, table) + 4);
            const unsigned least_bytes_log2 = table == PRIMITIVE_TABLE ? 2 : 3;
            if (count && (offset > bytes.size || count > (bytes.size - offset) >> least_bytes_log2))
                return KILN_TRUNCATED;
            if (count && (offset % 4 || count > entries_left))
                return KILN_DAMAGED;
            entries_left -= count;
        }
    }
    return KILN_OK;
}

static KilnBytes table_bytes(const KilnTmd *tmd, const uint8_t *entry) {
    const uint32_t offset = kiln_le32(entry + 4) ? kiln_le32(entry) - tmd->base : 0;
    return kiln_slice(tmd->bytes, offset, tmd->bytes.size - offset);
}

KilnTmdObject kiln_tmd_object(const KilnTmd *tmd, uint32_t index) {
    const uint8_t *entry = table_entry(tmd, index, 0);
    return (KilnTmdObject){
        .vertices = table_bytes(tmd, entry).data,
        .vertex_count = kiln_le32(entry + 4),
        .normals = table_bytes(tmd, entry + 8).data,
        .normal_count = kiln_le32(entry + 12),
        .primitives = table_bytes(tmd, entry + 16),
        .primitive_count = kiln_le32(entry + 20),
        .scale = (int32_t)kiln_le32(entry + 24),
    };
}

static const uint32_t neutral_colour = KILN_TMD_NEUTRAL_TINT * 0x010101;

// Polygons and lines: texture words, then colours, then normal and vertex indices.
static void read_corners(KilnReader *body, KilnTmdPrimitive *primitive, bool textured) {
    const bool lit = kiln_tmd_is_lit(primitive);
    const bool gouraud = primitive->mode & KILN_TMD_GOURAUD;
    const bool colour_each = lit ? primitive->flags & KILN_TMD_GRADATION : gouraud;
    for (unsigned i = 0; textured && i < primitive->corner_count; i++) {
        const uint32_t word = kiln_read_le32(body);
        primitive->uvs[i] = (uint16_t)word;
        if (i == 0)
            primitive->clut = (uint16_t)(word >> 16);
        else if (i == 1)
            primitive->page = (uint16_t)(word >> 16);
    }
    uint32_t colour = neutral_colour;
    for (unsigned i = 0; i < primitive->corner_count; i++) {
        if (!(lit && textured) && (i == 0 || colour_each))
            colour = kiln_read_le32(body) & 0xFFFFFF;
        primitive->colours[i] = colour;
    }
    uint16_t normal = 0;
    for (unsigned i = 0; i < primitive->corner_count; i++) {
        if (lit && (i == 0 || gouraud))
            normal = kiln_read_le16(body);
        primitive->normals[i] = normal;
        primitive->vertices[i] = kiln_read_le16(body);
    }
}

static void read_sprite(KilnReader *body, KilnTmdPrimitive *sprite) {
    static const uint8_t fixed_sizes[4] = {0, 1, 8, 16};
    const uint8_t size = fixed_sizes[sprite->mode >> 3 & 3];
    sprite->colours[0] = neutral_colour;
    sprite->vertices[0] = kiln_read_le16(body);
    sprite->page = kiln_read_le16(body);
    sprite->uvs[0] = kiln_read_le16(body);
    sprite->clut = kiln_read_le16(body);
    sprite->width = size ? size : kiln_read_le16(body);
    sprite->height = size ? size : kiln_read_le16(body);
}

// Field by field, because a compiler would call memset, which the consoles do not have.
static void clear(KilnTmdPrimitive *primitive) {
    for (unsigned i = 0; i < 4; i++) {
        primitive->colours[i] = 0;
        primitive->vertices[i] = primitive->normals[i] = primitive->uvs[i] = 0;
    }
    primitive->page = primitive->clut = primitive->width = primitive->height = 0;
    primitive->corner_count = 0;
}

KilnStatus kiln_tmd_next(KilnTmdObject *object, KilnTmdPrimitive *primitive) {
    KilnReader rest = kiln_reader(object->primitives);
    const uint32_t head = kiln_read_le32(&rest);
    KilnReader body = kiln_reader(kiln_read_bytes(&rest, (size_t)4 * (head >> 8 & 0xFF)));
    object->primitives = kiln_slice(rest.bytes, rest.offset, kiln_reader_left(&rest));
    clear(primitive);
    primitive->flags = (uint8_t)(head >> 16);
    primitive->mode = (uint8_t)(head >> 24);
    if (rest.overrun)
        return KILN_TRUNCATED;

    const unsigned kind = primitive->mode & KILN_TMD_KIND;
    const bool textured = primitive->mode & KILN_TMD_TEXTURED;
    if (kind == KILN_TMD_SPRITE && textured) {
        primitive->corner_count = 1;
        read_sprite(&body, primitive);
    } else if (kind == KILN_TMD_POLYGON || (kind == KILN_TMD_LINE && !textured)) {
        const uint8_t sides = primitive->mode & KILN_TMD_QUAD ? 4 : 3;
        primitive->corner_count = kind == KILN_TMD_LINE ? 2 : sides;
        read_corners(&body, primitive, textured);
    } else {
        return KILN_WRONG_FORMAT;
    }
    for (unsigned i = 0; i < primitive->corner_count; i++)
        if (primitive->vertices[i] >= object->vertex_count ||
            (kiln_tmd_is_lit(primitive) && primitive->normals[i] >= object->normal_count))
            return KILN_DAMAGED;
    return body.overrun ? KILN_DAMAGED : KILN_OK;
}

unsigned kiln_tmd_packet_words(const KilnTmdPrimitive *primitive) {
    // A sprite's packet starts with a word that sets the texture page.
    if ((primitive->mode & KILN_TMD_KIND) == KILN_TMD_SPRITE)
        return primitive->mode & (KILN_TMD_GOURAUD | KILN_TMD_QUAD) ? 4 : 5;
    const unsigned corners = primitive->corner_count;
    return corners + (primitive->mode & KILN_TMD_TEXTURED ? corners : 0) +
           (kiln_tmd_is_shaded(primitive) ? corners : 1);
}

const char *kiln_tmd_yaroze_objection(const KilnTmdPrimitive *primitive) {
    if (!kiln_tmd_is_polygon(primitive))
        return "a line or a sprite hangs the Net Yaroze library";
    if (primitive->flags & KILN_TMD_TWO_SIDED)
        return "the Net Yaroze library has no two-sided polygons";
    if (primitive->corner_count == 4 && !(primitive->mode & KILN_TMD_TEXTURED) &&
        kiln_tmd_is_shaded(primitive))
        return "the Net Yaroze library cannot draw a shaded quad with no texture";
    return NULL;
}
