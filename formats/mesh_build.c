// Gathers polygons into batches. The console runs this too, when it prepares a TMD.
#include "formats/mesh.h"

typedef struct KilnMeshValue Value;
typedef struct KilnMeshEntry Entry;
typedef struct KilnMeshCounts Counts;

typedef enum { VERTEX, NORMAL, TINT, COLOUR } ValueKind;

enum {
    VALUE_LIMIT = KILN_BATCH_WORDS - 1 - 8, // leaves room for one more polygon's
    LOOSE_COMMAND = KILN_TMD_POLYGON | KILN_TMD_GOURAUD | KILN_TMD_TEXTURED,
};

static uint32_t halves(int32_t low, int32_t high) {
    return ((uint32_t)low & 0xFFFF) | (uint32_t)high << 16;
}

static uint32_t length_squared(int32_t x, int32_t y, int32_t z) {
    return (uint32_t)(x * x) + (uint32_t)(y * y) + (uint32_t)(z * z);
}

// --- Adding --------------------------------------------------------------------------------------

static uint8_t group_of(Counts *counts, uint8_t joint) {
    uint8_t group = 0;
    while (group < counts->groups && counts->joints[group] != joint)
        group++;
    if (group == counts->groups)
        counts->joints[counts->groups++] = joint;
    return group;
}

static uint8_t *bucket_of(Counts *counts, const Value *value) {
    const uint32_t hash = (value->xy + (uint32_t)value->z * 40503 + value->colour) * 2654435761U;
    return &counts->buckets[hash / (UINT32_MAX / KILN_MESH_BUCKETS + 1)];
}

// Vectors are projected and lit three at a time.
static uint32_t scratch_words(const Value *value) {
    if (value->kind == TINT || value->kind == COLOUR)
        return 1;
    const uint32_t triple = value->kind == VERTEX ? 6 : 3;
    return value->rank % 3 ? 0 : triple;
}

static uint8_t add_value(KilnMeshBuilder *builder, ValueKind kind, uint8_t group,
                         KilnTmdVector vector, uint32_t colour) {
    Counts *const counts = &builder->counts;
    Value *const value = &builder->values[counts->values + 1];
    *value = (Value){.xy = halves(vector.x, vector.y),
                     .colour = colour,
                     .z = vector.z,
                     .kind = (uint8_t)kind,
                     .group = group};
    uint8_t *const bucket = bucket_of(counts, value);
    for (uint8_t number = *bucket; number; number = builder->values[number].earlier) {
        const Value *const other = &builder->values[number];
        if (other->xy == value->xy && other->z == value->z && other->colour == colour &&
            other->kind == kind && other->group == group)
            return number;
    }
    value->rank = counts->of_kind[group][kind]++;
    value->earlier = *bucket;
    counts->words += scratch_words(value);
    *bucket = (uint8_t)++counts->values;
    return *bucket;
}

static void forget_values(KilnMeshBuilder *builder, uint32_t kept) {
    Counts *const counts = &builder->counts;
    while (counts->values > kept) {
        const Value *const value = &builder->values[counts->values--];
        *bucket_of(counts, value) = value->earlier;
        counts->of_kind[value->group][value->kind]--;
    }
}

static uint8_t add_shade(KilnMeshBuilder *builder, const KilnMeshPolygon *polygon, size_t corner,
                         uint8_t group) {
    const uint32_t colour = polygon->corners[corner].colour;
    const KilnTmdVector normal = polygon->corners[corner].normal;
    if (!polygon->lit)
        return add_value(builder, COLOUR, 0, (KilnTmdVector){0}, colour);
    if (polygon->command & KILN_TMD_TEXTURED)
        return add_value(builder, NORMAL, group, normal, 0);
    return add_value(builder, TINT, group, normal, colour);
}

static void add_values(KilnMeshBuilder *builder, const KilnMeshPolygon *polygon, Entry *entry) {
    for (size_t i = 0; i < 4; i++) {
        if (i == kiln_corner_count(polygon->command)) {
            entry->vertices[i] = entry->vertices[i - 1];
            entry->shades[i] = entry->shades[i - 1];
            break;
        }
        const uint8_t group = group_of(&builder->counts, polygon->corners[i].joint);
        entry->vertices[i] = add_value(builder, VERTEX, group, polygon->corners[i].position, 0);
        entry->shades[i] = i == 0 || polygon->command & KILN_TMD_GOURAUD
                               ? add_shade(builder, polygon, i, group)
                               : entry->shades[0];
    }
}

// Halves, so that the squares fit a word.
static void measure_edges(Counts *counts, const KilnMeshPolygon *polygon) {
    for (size_t to = 1; to < kiln_corner_count(polygon->command); to++) {
        for (size_t from = to == 3; from < to; from++) {
            const KilnTmdVector a = polygon->corners[from].position;
            const KilnTmdVector b = polygon->corners[to].position;
            const uint32_t squared =
                length_squared((a.x - b.x) / 2, (a.y - b.y) / 2, (a.z - b.z) / 2);
            counts->half_edge_squared = KILN_MAX(counts->half_edge_squared, squared);
        }
    }
}

void kiln_mesh_add(KilnMeshBuilder *builder, const KilnMeshPolygon *polygon) {
    Counts *const counts = &builder->counts;
    if (counts->polygons == KILN_BATCH_POLYGONS || counts->values > VALUE_LIMIT)
        kiln_mesh_end_batch(builder);
    Entry entry = {
        .command = polygon->command,
        .flags = polygon->flags,
        .texture = {halves(polygon->corners[0].uv, polygon->clut),
                    halves(polygon->corners[1].uv, polygon->page),
                    halves(polygon->corners[2].uv, polygon->corners[3].uv)},
    };
    const uint32_t values = counts->values, groups = counts->groups;
    add_values(builder, polygon, &entry);
    if (counts->words > KILN_BATCH_WORDS || counts->groups > KILN_BATCH_GROUPS) {
        forget_values(builder, values);
        counts->groups = groups;
        kiln_mesh_end_batch(builder);
        add_values(builder, polygon, &entry);
    }
    measure_edges(counts, polygon);
    builder->polygons[counts->polygons++] = entry;
}

// --- Writing -------------------------------------------------------------------------------------

static void *take_words(KilnMeshBuilder *builder, size_t count) {
    builder->size += count * 4;
    return kiln_write_space(builder->writer, count * 4);
}

static KilnBounds measure_vertices(KilnMeshBuilder *builder) {
    int16_t low[3] = {INT16_MAX, INT16_MAX, INT16_MAX}, high[3] = {INT16_MIN, INT16_MIN, INT16_MIN};
    const Value *const end = builder->values + builder->counts.values + 1;
    for (const Value *value = builder->values + 1; value != end; value++) {
        const int16_t at[3] = {(int16_t)value->xy, (int16_t)(value->xy >> 16), value->z};
        for (size_t axis = 0; axis < 3 && value->kind == VERTEX; axis++) {
            low[axis] = KILN_MIN(low[axis], at[axis]);
            high[axis] = KILN_MAX(high[axis], at[axis]);
        }
    }
    for (size_t axis = 0; axis < 3; axis++) {
        if (!builder->batch_count || low[axis] < builder->low[axis])
            builder->low[axis] = low[axis];
        if (!builder->batch_count || high[axis] > builder->high[axis])
            builder->high[axis] = high[axis];
    }

    KilnBounds bounds = {.x = (int16_t)((low[0] + high[0]) / 2),
                         .y = (int16_t)((low[1] + high[1]) / 2),
                         .z = (int16_t)((low[2] + high[2]) / 2)};
    uint32_t from_centre = 0, from_origin = 0;
    for (const Value *value = builder->values + 1; value != end; value++) {
        if (value->kind != VERTEX)
            continue;
        const int32_t x = (int16_t)value->xy, y = (int16_t)(value->xy >> 16), z = value->z;
        const uint32_t centre = length_squared(x - bounds.x, y - bounds.y, z - bounds.z);
        const uint32_t origin = length_squared(x, y, z);
        from_centre = KILN_MAX(from_centre, centre);
        from_origin = KILN_MAX(from_origin, origin);
    }
    const uint32_t radius = kiln_sqrt(from_origin) + 1;
    builder->radius = KILN_MAX(builder->radius, radius);
    bounds.radius = (uint16_t)(kiln_sqrt(from_centre) + 1);
    return bounds;
}

// Also fills the places after it, so that the last triple is padded with a real vector.
static void set_in_triples(KilnTriple *triples, const Value *value) {
    KilnTriple *const triple = &triples[value->rank / 3];
    for (uint32_t index = value->rank % 3U; index < 3; index++)
        triple->xy[index] = value->xy;
    if (value->rank % 3 < 2)
        triple->z01 = halves(value->rank % 3 ? (int16_t)triple->z01 : value->z, value->z);
    triple->z2 = (uint16_t)value->z;
}

// Where a group's values of one kind start: in words of the batch's data, and of the scratchpad.
typedef struct {
    uint16_t data, scratch;
} Start;

typedef Start Starts[KILN_BATCH_GROUPS][KILN_MESH_VALUE_KINDS];

static void lay_out_kind(const Counts *counts, size_t group, ValueKind kind, Starts starts,
                         Start *next) {
    static const Start sizes[] = {
        [VERTEX] = {5, 6}, [NORMAL] = {5, 3}, [TINT] = {3, 1}, [COLOUR] = {1, 1}};
    const unsigned values = counts->of_kind[group][kind];
    const unsigned units = kind == VERTEX || kind == NORMAL ? KILN_DIVIDE_UP(values, 3) : values;
    starts[group][kind] = *next;
    next->data = (uint16_t)(next->data + units * sizes[kind].data);
    next->scratch = (uint16_t)(next->scratch + units * sizes[kind].scratch);
}

// Writes the groups and the values, and gives each value's word in the scratchpad.
static void write_values(KilnMeshBuilder *builder, uint8_t places[KILN_BATCH_WORDS]) {
    const Counts *const counts = &builder->counts;
    Starts starts;
    Start next = {0};
    for (size_t group = 0; group < counts->groups; group++)
        lay_out_kind(counts, group, VERTEX, starts, &next);
    for (size_t group = 0; group < counts->groups; group++) {
        lay_out_kind(counts, group, NORMAL, starts, &next);
        lay_out_kind(counts, group, TINT, starts, &next);
    }
    lay_out_kind(counts, 0, COLOUR, starts, &next);

    KilnGroup *const groups = take_words(builder, counts->groups + next.data);
    if (!groups)
        return;
    for (size_t group = 0; group < counts->groups; group++) {
        const uint8_t *const of_kind = counts->of_kind[group];
        groups[group] = (KilnGroup){.joint = counts->joints[group],
                                    .vertex_triples = (uint8_t)KILN_DIVIDE_UP(of_kind[VERTEX], 3),
                                    .normal_triples = (uint8_t)KILN_DIVIDE_UP(of_kind[NORMAL], 3),
                                    .tint_count = of_kind[TINT]};
    }
    for (size_t number = 1; number <= counts->values; number++) {
        const Value *const value = &builder->values[number];
        const Start start = starts[value->group][value->kind];
        uint32_t *const data = (uint32_t *)(groups + counts->groups) + start.data;
        places[number] = (uint8_t)(start.scratch + value->rank * (value->kind == VERTEX ? 2 : 1));
        if (value->kind == TINT)
            ((KilnTint *)data)[value->rank] =
                (KilnTint){value->xy, (uint16_t)value->z, value->colour};
        else if (value->kind == COLOUR)
            data[value->rank] = value->colour;
        else
            set_in_triples((KilnTriple *)data, value);
    }
}

// Writes the polygons from `first` on that are drawn as it is, and marks them as done.
static void write_run(KilnMeshBuilder *builder, Entry *first, const uint8_t *places) {
    Entry *const end = builder->polygons + builder->counts.polygons;
    KilnRun run = {.command = first->command, .flags = first->flags};
    for (const Entry *entry = first; entry != end; entry++)
        if (entry->command == run.command && entry->flags == run.flags)
            run.count++;
    const size_t word_count = kiln_polygon_words(run.command);
    uint32_t *words = take_words(builder, 1 + run.count * word_count);
    if (words)
        *(KilnRun *)words++ = run;
    for (Entry *entry = first; entry != end; entry++) {
        if (entry->command != run.command || entry->flags != run.flags)
            continue;
        entry->command = 0;
        if (!words)
            continue;
        for (size_t corner = 0; corner < 4; corner++) {
            ((uint8_t *)&words[0])[corner] = places[entry->vertices[corner]];
            ((uint8_t *)&words[1])[corner] = places[entry->shades[corner]];
        }
        for (size_t word = 2; word < word_count; word++)
            words[word] = entry->texture[word - 2];
        words += word_count;
    }
}

void kiln_mesh_end_batch(KilnMeshBuilder *builder) {
    const Counts *const counts = &builder->counts;
    KilnWriter *const writer = builder->writer;
    if (!counts->polygons)
        return;
    const uint32_t edge = 2 * kiln_sqrt(counts->half_edge_squared) + 4;
    KilnBatch batch = {
        .longest_edge = (uint16_t)KILN_CLAMP(edge, builder->least_edge, UINT16_MAX),
        .group_count = (uint8_t)counts->groups,
        .colour_count = counts->of_kind[0][COLOUR],
        .bounds = measure_vertices(builder),
    };
    const bool unshared = builder->polygons[0].command == LOOSE_COMMAND && counts->groups == 1 &&
                          counts->of_kind[0][VERTEX] == 3 * counts->polygons &&
                          counts->of_kind[0][NORMAL] == 3 * counts->polygons;

    const size_t start = writer->size;
    uint8_t places[KILN_BATCH_WORDS] = {0};
    take_words(builder, sizeof batch / 4);
    write_values(builder, places);
    for (size_t i = 0; i < counts->polygons; i++) {
        if (builder->polygons[i].command) {
            write_run(builder, &builder->polygons[i], places);
            batch.run_count++;
        }
    }
    batch.words = (uint16_t)((writer->size - start) / 4);
    batch.loose = unshared && batch.run_count == 1 && !builder->polygons[0].flags;
    if (!writer->overrun)
        *(KilnBatch *)(writer->data + start) = batch;

    builder->longest_edge = KILN_MAX(builder->longest_edge, batch.longest_edge);
    builder->batch_count++;
    builder->counts = (Counts){0};
}
