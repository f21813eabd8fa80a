// TMD, the PlayStation's model format: a view, a primitive's decoder and encoder, and a checker.
// Axes are +X right, +Y down, +Z into the screen. The front of a polygon runs clockwise on the
// screen, and a quad is a Z: it is drawn as corners 0-1-2 and 1-2-3.
#ifndef KILN_FORMATS_TMD_H
#define KILN_FORMATS_TMD_H

#include "formats/checker.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

enum {
    KILN_TMD_ID = 0x41,
    KILN_TMD_HEADER_BYTES = 12, // pointers count from the end of the header
    KILN_TMD_OBJECT_BYTES = 28,
    KILN_TMD_VECTOR_BYTES = 8,     // s16 x, y, z and a zero: the GTE's own layout
    KILN_TMD_INDEX_LIMIT = 65536,  // vertices, and normals, that one object can name
    KILN_TMD_NORMAL_LENGTH = 4096, // of a unit normal
    KILN_TMD_NEUTRAL_TINT = 128,   // the colour that leaves a texel as it is
};

// A primitive's `mode`. For a polygon these are also the bits of the GPU's command.
enum {
    KILN_TMD_KIND = 0xE0, // masks one of the next three
    KILN_TMD_POLYGON = 0x20,
    KILN_TMD_LINE = 0x40,
    KILN_TMD_SPRITE = 0x60,
    KILN_TMD_GOURAUD = 0x10,
    KILN_TMD_QUAD = 0x08,
    KILN_TMD_TEXTURED = 0x04,
    KILN_TMD_BLENDED = 0x02,
    // Set on unlit polygons. Clear it for the GPU, which would take it to mean "do not tint".
    KILN_TMD_MODE_UNLIT = 0x01,
};

// A primitive's `flags`.
enum {
    KILN_TMD_UNLIT = 0x01,
    KILN_TMD_TWO_SIDED = 0x02,
    KILN_TMD_GRADATION = 0x04, // lit and untextured, with a colour for each corner
};

typedef struct {
    KilnBytes bytes;
    uint32_t object_count;
    uint32_t base;  // subtracted from a pointer to give an offset in `bytes`; wraps round
    bool in_memory; // FIXP: its pointers are RAM addresses, and `base` is where it was loaded
} KilnTmd;

typedef struct {
    const uint8_t *vertices, *normals; // word-aligned if the file is
    uint32_t vertex_count, normal_count, primitive_count;
    int32_t scale;        // a power-of-two exponent, which libgs ignores
    KilnBytes primitives; // from the next one to the end of the file
} KilnTmdObject;

// Any primitive, unpacked. What the packet holds once (a flat polygon's colour or normal) is
// repeated at every corner, so a reader needs no cases. Unused corners are zero.
typedef struct {
    uint8_t mode, flags;
    uint8_t corner_count; // 3 or 4; 2 for a line, 1 for a sprite
    uint16_t vertices[4];
    uint16_t normals[4];    // zero if unlit
    uint32_t colours[4];    // 0x00BBGGRR; neutral for lit textured polygons and for sprites
    uint16_t uvs[4];        // u | v << 8
    uint16_t page, clut;    // TSB and CBA: the GPU's texture page and palette words
    uint16_t width, height; // of a sprite
} KilnTmdPrimitive;

typedef struct {
    int16_t x, y, z;
} KilnTmdVector;

// Checks the header, and that every object's tables lie inside the file. Primitives are checked
// as they are read. Also opens a memory image (FIXP 1), whatever address it was taken from.
KilnStatus kiln_tmd_open(KilnBytes bytes, KilnTmd *tmd);

// `index` must be below the object count.
KilnTmdObject kiln_tmd_object(const KilnTmd *tmd, uint32_t index);

// Takes the next primitive off `object->primitives`; call it `primitive_count` times. On KILN_OK
// its indices are in range. KILN_WRONG_FORMAT is a primitive of no known kind, KILN_DAMAGED one
// that is too short for its kind or names a missing vertex or normal; both have been stepped over.
KilnStatus kiln_tmd_next(KilnTmdObject *object, KilnTmdPrimitive *primitive);

// An entry of an object's `vertices` or `normals`.
static inline KilnTmdVector kiln_tmd_vector(const uint8_t *table, uint32_t index) {
    const uint8_t *at = table + (size_t)index * KILN_TMD_VECTOR_BYTES;
    return KILN_LITERAL(KilnTmdVector){(int16_t)kiln_le16(at), (int16_t)kiln_le16(at + 2),
                                       (int16_t)kiln_le16(at + 4)};
}

static inline bool kiln_tmd_is_polygon(const KilnTmdPrimitive *primitive) {
    return (primitive->mode & KILN_TMD_KIND) == KILN_TMD_POLYGON;
}

static inline bool kiln_tmd_is_lit(const KilnTmdPrimitive *primitive) {
    return kiln_tmd_is_polygon(primitive) && !(primitive->flags & KILN_TMD_UNLIT);
}

// Whether the GPU is given a colour for each corner.
static inline bool kiln_tmd_is_shaded(const KilnTmdPrimitive *primitive) {
    return (primitive->mode & KILN_TMD_KIND) != KILN_TMD_SPRITE &&
           (primitive->mode & KILN_TMD_GOURAUD ||
            (kiln_tmd_is_lit(primitive) && !(primitive->mode & KILN_TMD_TEXTURED) &&
             primitive->flags & KILN_TMD_GRADATION));
}

// The parts of a primitive's `page` and `clut`. Positions are in VRAM's halfwords.
static inline unsigned kiln_tmd_page_x(uint16_t page) {
    return (page & 15U) * 64;
}

static inline unsigned kiln_tmd_page_y(uint16_t page) {
    return (page >> 4 & 1U) * 256;
}

static inline unsigned kiln_tmd_page_blend(uint16_t page) {
    return page >> 5 & 3U;
}

static inline unsigned kiln_tmd_page_depth(uint16_t page) {
    return page >> 7 & 3U; // as a TIM's mode
}

static inline unsigned kiln_tmd_clut_x(uint16_t clut) {
    return (clut & 63U) * 16;
}

static inline unsigned kiln_tmd_clut_y(uint16_t clut) {
    return clut >> 6 & 511U;
}

// The length of the GPU packet that draws it, in words, without the ordering table's tag.
unsigned kiln_tmd_packet_words(const KilnTmdPrimitive *primitive);

// Why the Net Yaroze library cannot draw it, or NULL if it can.
const char *kiln_tmd_yaroze_objection(const KilnTmdPrimitive *primitive);

// Appends a polygon. Its `mode` and `flags` choose the packet.
void kiln_tmd_write_polygon(KilnWriter *writer, const KilnTmdPrimitive *polygon);

// One object for kiln_tmd_write(): its packets and its two tables, each as the file holds them.
typedef struct {
    KilnBytes primitives, vertices, normals;
    uint32_t primitive_count;
} KilnTmdParts;

void kiln_tmd_write(KilnWriter *writer, const KilnTmdParts *objects, uint32_t count);

void kiln_tmd_check(KilnBytes bytes, KilnChecker *checker);

KILN_END_C

#endif
