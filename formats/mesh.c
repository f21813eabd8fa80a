#include "formats/mesh.h"

KILN_STATIC_ASSERT(sizeof(KilnBatch) == 16 && sizeof(KilnGroup) == 4 && sizeof(KilnRun) == 4,
                   "these are stored in files");

enum { TRIPLE_WORDS = sizeof(KilnTriple) / 4, TINT_WORDS = sizeof(KilnTint) / 4 };

static const KilnGroup *groups_of(const KilnBatch *batch) {
    return (const KilnGroup *)(batch + 1);
}

static const KilnTriple *vertices_of(const KilnBatch *batch) {
    return (const KilnTriple *)(groups_of(batch) + batch->group_count);
}

typedef struct {
    uint32_t vertex_triples, normal_triples, tints;
} Totals;

static Totals totals_of(const KilnBatch *batch) {
    Totals totals = {0};
    for (size_t i = 0; i < batch->group_count; i++) {
        totals.vertex_triples += groups_of(batch)[i].vertex_triples;
        totals.normal_triples += groups_of(batch)[i].normal_triples;
        totals.tints += groups_of(batch)[i].tint_count;
    }
    return totals;
}

static size_t vector_words(Totals totals) {
    return (totals.vertex_triples + totals.normal_triples) * TRIPLE_WORDS +
           totals.tints * TINT_WORDS;
}

const uint32_t *kiln_batch_colours(const KilnBatch *batch) {
    return (const uint32_t *)vertices_of(batch) + vector_words(totals_of(batch));
}

// --- Checking ------------------------------------------------------------------------------------

// A colour's top byte would be ORed into a GPU command.
static bool colours_are_valid(const KilnBatch *batch, Totals totals, unsigned joint_count) {
    uint32_t bits = 0;
    const KilnTriple *next = vertices_of(batch) + totals.vertex_triples;
    for (size_t i = 0; i < batch->group_count; i++) {
        const KilnGroup *const group = &groups_of(batch)[i];
        const KilnTint *tint = (const KilnTint *)(next + group->normal_triples);
        for (size_t left = group->tint_count; left--;)
            bits |= tint++->colour;
        next = (const KilnTriple *)tint;
        if (group->joint >= joint_count)
            return false;
    }
    for (size_t i = 0; i < batch->colour_count; i++)
        bits |= ((const uint32_t *)next)[i];
    return !(bits >> 24);
}

static bool run_is_valid(const KilnRun *run, uint32_t vertex_words, uint32_t words) {
    const uint8_t *indices = (const uint8_t *)(run + 1);
    for (size_t left = run->count; left--; indices += 4 * kiln_polygon_words(run->command))
        for (size_t i = 0; i < 4; i++)
            if (indices[i] % 2 || indices[i] >= vertex_words || indices[4 + i] < vertex_words ||
                indices[4 + i] >= words)
                return false;
    return (run->command & (KILN_TMD_KIND | KILN_TMD_MODE_UNLIT)) == KILN_TMD_POLYGON;
}

static bool is_truly_loose(const KilnBatch *batch, Totals totals) {
    const KilnRun *const run = kiln_batch_runs(batch);
    return batch->group_count == 1 && batch->run_count == 1 && run->command & KILN_TMD_TEXTURED &&
           run->count == totals.vertex_triples && run->count == totals.normal_triples;
}

// Its `words` are there to be read.
static bool batch_is_valid(const KilnBatch *batch, unsigned joint_count) {
    size_t used = sizeof *batch / 4 + batch->group_count;
    if (!batch->group_count || used > batch->words)
        return false;
    const Totals totals = totals_of(batch);
    const uint32_t vertex_words = 6 * totals.vertex_triples;
    const uint32_t words =
        vertex_words + 3 * totals.normal_triples + totals.tints + batch->colour_count;
    used += vector_words(totals) + batch->colour_count;
    if (words > KILN_BATCH_WORDS || used > batch->words ||
        !colours_are_valid(batch, totals, joint_count))
        return false;

    size_t polygons = 0;
    for (size_t i = 0; i < batch->run_count; i++) {
        if (used == batch->words)
            return false;
        const KilnRun *const run = (const KilnRun *)batch + used;
        used += 1 + run->count * kiln_polygon_words(run->command);
        polygons += run->count;
        if (used > batch->words || !run_is_valid(run, vertex_words, words))
            return false;
    }
    return used == batch->words && polygons <= KILN_BATCH_POLYGONS &&
           (!batch->loose || is_truly_loose(batch, totals));
}

KilnStatus kiln_mesh_check(KilnBytes batches, unsigned joint_count) {
    if ((uintptr_t)batches.data % 4)
        return KILN_BAD_ARGUMENT;
    for (size_t at = 0; at < batches.size;) {
        const KilnBatch *const batch = (const KilnBatch *)(batches.data + at);
        if (!kiln_has(batches, at, sizeof *batch) || !kiln_has(batches, at, batch->words * 4U))
            return KILN_TRUNCATED;
        if (!batch_is_valid(batch, joint_count))
            return KILN_DAMAGED;
        at += batch->words * 4U;
    }
    return KILN_OK;
}

// --- Reading -------------------------------------------------------------------------------------

static KilnTmdVector unpack(uint32_t xy, uint32_t z) {
    return (KilnTmdVector){(int16_t)xy, (int16_t)(xy >> 16), (int16_t)z};
}

static KilnTmdVector in_triples(const KilnTriple *triples, unsigned index) {
    const KilnTriple *const triple = &triples[index / 3];
    const unsigned place = index % 3;
    return unpack(triple->xy[place], place == 2 ? triple->z2 : triple->z01 >> 16 * place);
}

KilnTmdVector kiln_batch_vertex(const KilnBatch *batch, unsigned word, uint8_t *joint) {
    const KilnGroup *group = groups_of(batch);
    for (unsigned end = 6U * group->vertex_triples; end <= word; end += 6U * group->vertex_triples)
        group++;
    *joint = group->joint;
    return in_triples(vertices_of(batch), word / 2);
}

static void read_shade(const KilnBatch *batch, const uint32_t *colours, unsigned word,
                       KilnMeshPolygon *polygon, size_t corner) {
    const uint32_t vertex_triples = totals_of(batch).vertex_triples;
    const KilnTriple *normals = vertices_of(batch) + vertex_triples;
    word -= 6 * vertex_triples;
    polygon->lit = true;
    for (size_t i = 0; i < batch->group_count; i++) {
        const KilnGroup *const group = &groups_of(batch)[i];
        const KilnTint *const tints = (const KilnTint *)(normals + group->normal_triples);
        if (word < 3U * group->normal_triples) {
            polygon->corners[corner].normal = in_triples(normals, word);
            polygon->corners[corner].colour = KILN_TMD_NEUTRAL_TINT * 0x010101;
            return;
        }
        word -= 3U * group->normal_triples;
        if (word < group->tint_count) {
            polygon->corners[corner].normal = unpack(tints[word].xy, tints[word].z);
            polygon->corners[corner].colour = tints[word].colour;
            return;
        }
        word -= group->tint_count;
        normals = (const KilnTriple *)(tints + group->tint_count);
    }
    polygon->lit = false;
    polygon->corners[corner].colour = (colours ? colours : kiln_batch_colours(batch))[word];
}

size_t kiln_batch_polygon_count(const KilnBatch *batch) {
    size_t count = 0;
    const KilnRun *run = kiln_batch_runs(batch);
    for (size_t left = batch->run_count; left--; run = kiln_run_next(run))
        count += run->count;
    return count;
}

KilnMeshPolygon kiln_batch_polygon(const KilnBatch *batch, const uint32_t *colours, size_t index) {
    const KilnRun *run = kiln_batch_runs(batch);
    for (; index >= run->count; run = kiln_run_next(run))
        index -= run->count;
    const uint8_t *const bytes =
        (const uint8_t *)(run + 1 + index * kiln_polygon_words(run->command));
    const bool textured = run->command & KILN_TMD_TEXTURED;
    KilnMeshPolygon polygon = {
        .command = run->command,
        .flags = run->flags,
        .page = textured ? kiln_le16(bytes + KILN_POLYGON_AT_PAGE) : 0,
        .clut = textured ? kiln_le16(bytes + KILN_POLYGON_AT_CLUT) : 0,
    };
    for (size_t i = 0; i < kiln_corner_count(run->command); i++) {
        polygon.corners[i].position = kiln_batch_vertex(batch, bytes[i], &polygon.corners[i].joint);
        polygon.corners[i].uv = textured ? kiln_le16(bytes + kiln_polygon_uv_at(i)) : 0;
        read_shade(batch, colours, bytes[4 + i], &polygon, i);
    }
    return polygon;
}

static void move_run(const KilnRun *run, uint8_t *polygon, KilnTextureMove *move,
                     const void *context) {
    for (size_t left = run->count; left--; polygon += 4 * kiln_polygon_words(run->command)) {
        const uint16_t step =
            move(context, polygon + KILN_POLYGON_AT_PAGE, polygon + KILN_POLYGON_AT_CLUT);
        for (size_t i = 0; i < kiln_corner_count(run->command); i++) {
            uint8_t *const uv = polygon + kiln_polygon_uv_at(i);
            kiln_put_le16(uv, (uint32_t)kiln_le16(uv) + step);
        }
    }
}

void kiln_mesh_move_textures(uint8_t *batches, size_t size, KilnTextureMove *move,
                             const void *context) {
    for (const KilnBatch *batch = (const KilnBatch *)batches;
         (const uint8_t *)batch != batches + size; batch = kiln_batch_next(batch)) {
        const KilnRun *run = kiln_batch_runs(batch);
        for (size_t left = batch->run_count; left--; run = kiln_run_next(run))
            if (run->command & KILN_TMD_TEXTURED)
                move_run(run, batches + ((const uint8_t *)(run + 1) - batches), move, context);
    }
}
