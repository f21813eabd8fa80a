// Polygons as the PlayStation's runtime draws them. Levels and actors hold them in their files,
// and kiln_model_prepare() makes them from a TMD. The structs are the bytes: little-endian, and
// word-aligned.
//
// A mesh is a row of batches, each of which fits the scratchpad, and then KILN_MESH_PADDING bytes.
// Drawing a batch projects each of its vertices, and lights each of its shades, once into the
// scratchpad, and then assembles polygons from there.
//
//     KilnBatch
//     KilnGroup  groups[group_count]
//     KilnTriple vertices[]            of every group; two words each in the scratchpad
//     for each group:
//         KilnTriple normals[]         one word each: the light on a texture
//         KilnTint   tints[]           one word each: a lit colour
//     uint32_t colours[colour_count]   one word each, copied
//     `run_count` times: a KilnRun, then its polygons
//
// A polygon is a word of vertices and a word of shades, each four bytes that index the
// scratchpad's words; a triangle repeats its third, and a flat polygon its one shade. If it is
// textured, the packet's texture words follow; a quad's fourth is in the unused half of the third.
#ifndef KILN_FORMATS_MESH_H
#define KILN_FORMATS_MESH_H

#include "formats/language.h"
#include "formats/tmd.h"
#include "formats/vector.h"

KILN_BEGIN_C

typedef struct {
    int16_t x, y, z;
    uint16_t radius;
} KilnBounds;

typedef struct {
    uint16_t words;        // of the whole batch
    uint16_t longest_edge; // decides how near it can come before its polygons need splitting
    uint8_t group_count, run_count, colour_count;
    // One run of lit, textured Gouraud triangles, each with its own triple of vertices and of
    // normals. These gain nothing from the scratchpad.
    uint8_t loose;
    KilnBounds bounds;
} KilnBatch;

// The vertices and shades that follow one joint. A rigid mesh has one group.
typedef struct {
    uint8_t joint, vertex_triples, normal_triples, tint_count;
} KilnGroup;

// Three vectors in five words, since each word read from RAM costs six cycles.
typedef struct {
    uint32_t xy[3], z01, z2;
} KilnTriple;

typedef struct {
    uint32_t xy, z, colour;
} KilnTint;

// How polygons are drawn, apart from what their GPU command says.
enum {
    KILN_RUN_TWO_SIDED = 1 << 0,
    KILN_RUN_FLOOR = 1 << 1,   // sorted by the farthest corner, behind whatever stands on them
    KILN_RUN_GROUND = 1 << 2,  // the same, and KILN_GROUND_PUSH more: they hide nothing near
    KILN_RUN_CUT_OUT = 1 << 3, // the texture has clear texels, which fog must not fill
    KILN_RUN_COVERED = 1 << 4, // just beneath others: sorted back by a quarter of the longest edge
};

enum { KILN_GROUND_PUSH = KILN_METRE / 2 };

typedef struct {
    uint8_t command; // the GPU's, which has the bits of a TMD's mode
    uint8_t flags;
    uint16_t count;
} KilnRun;

enum {
    KILN_BATCH_WORDS = 256,    // of the scratchpad
    KILN_BATCH_POLYGONS = 192, // it bounds the stack that building and drawing take
    KILN_BATCH_GROUPS = 16,
    KILN_TEXTURE_WORDS = 3,
    KILN_MESH_PADDING = 2 * sizeof(KilnTriple), // the loops read ahead by up to this much
};

static inline size_t kiln_polygon_words(unsigned command) {
    return command & KILN_TMD_TEXTURED ? 2 + KILN_TEXTURE_WORDS : 2;
}

// Bytes into a textured polygon.
enum { KILN_POLYGON_AT_CLUT = 10, KILN_POLYGON_AT_PAGE = 14 };

static inline size_t kiln_polygon_uv_at(size_t corner) {
    return corner == 3 ? 18 : 8 + 4 * corner;
}

// With its tag. Without a texture a polygon cannot name its way of blending, and would keep that
// of the primitive before it, so a command that sets it comes first.
static inline uint32_t kiln_packet_words(unsigned command) {
    const uint32_t corners = command & KILN_TMD_QUAD ? 4 : 3;
    const uint32_t colours = command & KILN_TMD_GOURAUD ? corners : 1;
    return 1 + colours + corners + (command & KILN_TMD_TEXTURED ? corners : 1);
}

static inline const KilnBatch *kiln_batch_next(const KilnBatch *batch) {
    return (const KilnBatch *)((const uint32_t *)batch + batch->words);
}

static inline const KilnRun *kiln_run_next(const KilnRun *run) {
    return run + 1 + run->count * kiln_polygon_words(run->command);
}

// --- Checking and reading (mesh.c) ---------------------------------------------------------------

// Whether `batches`, without their padding, can be drawn with no stray read or GPU command.
KilnStatus kiln_mesh_check(KilnBytes batches, unsigned joint_count);

// The front runs clockwise on the screen, and a quad is a Z, as in a TMD.
typedef struct {
    uint8_t command; // KILN_TMD_POLYGON, with _GOURAUD, _QUAD, _TEXTURED and _BLENDED
    uint8_t flags;   // KILN_RUN_*
    bool lit;        // by the GTE, from the normals; the colours are then unused if it is textured
    uint16_t page, clut;
    struct {
        KilnTmdVector position, normal;
        uint32_t colour; // 0x00BBGGRR
        uint16_t uv;     // u | v << 8
        uint8_t joint;
    } corners[4];
} KilnMeshPolygon;

static inline size_t kiln_corner_count(unsigned command) {
    return command & KILN_TMD_QUAD ? 4 : 3;
}

// The rest take batches that have been checked or built.
const uint32_t *kiln_batch_colours(const KilnBatch *batch);

static inline const KilnRun *kiln_batch_runs(const KilnBatch *batch) {
    return (const KilnRun *)(kiln_batch_colours(batch) + batch->colour_count);
}

size_t kiln_batch_polygon_count(const KilnBatch *batch);

// Unpacks polygon `index`. `colours` stand in for the batch's own unless NULL.
KilnMeshPolygon kiln_batch_polygon(const KilnBatch *batch, const uint32_t *colours, size_t index);

// The vertex at a word of the scratchpad, and the joint that it follows.
KilnTmdVector kiln_batch_vertex(const KilnBatch *batch, unsigned word, uint8_t *joint);

// For textures that have moved: `move` may change the two little-endian halfwords, and gives the
// u | v << 8 to add to each corner.
typedef uint16_t KilnTextureMove(const void *context, uint8_t *page, uint8_t *clut);
void kiln_mesh_move_textures(uint8_t *batches, size_t size, KilnTextureMove *move,
                             const void *context);

// --- Building (mesh_build.c) ---------------------------------------------------------------------

enum { KILN_MESH_BUCKETS = 128, KILN_MESH_VALUE_KINDS = 4 };

// Zero it and set `writer`, whose bytes are word-aligned. It is 10 KB.
typedef struct {
    KilnWriter *writer;
    uint16_t least_edge; // raises each batch's `longest_edge`, for joints that pull edges longer
    // Of all that has been written.
    size_t size;                  // in bytes, even if the writer had no room for them
    uint32_t batch_count, radius; // round the origin
    uint16_t longest_edge;
    int16_t low[3], high[3];
    // The rest is private.
    struct KilnMeshValue { // something that gets a place in the scratchpad; equal values share one
        uint32_t xy, colour;
        int16_t z;
        uint8_t kind, group;
        uint8_t rank;    // among its group's values of its kind
        uint8_t earlier; // in the same bucket; values are numbered from 1
    } values[KILN_BATCH_WORDS];
    struct KilnMeshEntry {
        uint8_t command, flags;
        uint8_t vertices[4], shades[4]; // value numbers
        uint32_t texture[KILN_TEXTURE_WORDS];
    } polygons[KILN_BATCH_POLYGONS];
    struct KilnMeshCounts {
        uint32_t values, polygons, groups, words, half_edge_squared;
        uint8_t joints[KILN_BATCH_GROUPS + 4];
        uint8_t of_kind[KILN_BATCH_GROUPS + 4][KILN_MESH_VALUE_KINDS];
        uint8_t buckets[KILN_MESH_BUCKETS]; // the latest value in each
    } counts;
} KilnMeshBuilder;

// Polygons that come together share vertices and are culled together. A full batch is written.
void kiln_mesh_add(KilnMeshBuilder *builder, const KilnMeshPolygon *polygon);

// Writes the batch in hand, if there is one. After the last, write KILN_MESH_PADDING zeros.
void kiln_mesh_end_batch(KilnMeshBuilder *builder);

// --- From a TMD (mesh_tmd.c) ---------------------------------------------------------------------

// Writes one object of a TMD, or all if `object` is negative, and the padding. The builder's `size`
// is then what kiln_model_prepare() takes of main RAM, even with a writer that has no room. Lines
// and sprites are passed over.
KilnStatus kiln_mesh_from_tmd(KilnMeshBuilder *builder, KilnBytes file, int object);

KILN_END_C

#endif
