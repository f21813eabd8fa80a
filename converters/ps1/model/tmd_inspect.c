// The TMD's row in the table of formats.
#include "converters/base/json.h"
#include "converters/ps1/model/tmd_export.h"
#include "converters/ps1/model/tmd_textures.h"
#include "converters/reduce/mesh/mesh.h"

static bool recognise(KilnBytes head, uint64_t size) {
    return head.size >= KILN_TMD_HEADER_BYTES && kiln_le32(head.data) == KILN_TMD_ID &&
           kiln_le32(head.data + 4) <= 1 &&
           kiln_le32(head.data + 8) <= size / KILN_TMD_OBJECT_BYTES;
}

// With the ordering table's tag.
static unsigned packet_bytes(const KilnTmdPrimitive *primitive) {
    return 4 * (kiln_tmd_packet_words(primitive) + 1);
}

static const char *kind_name(Arena *arena, const KilnTmdPrimitive *primitive) {
    static const char *const shapes[] = {
        [1] = "sprite", [2] = "line", [3] = "triangle", [4] = "quad"};
    const bool polygon = kiln_tmd_is_polygon(primitive), lit = kiln_tmd_is_lit(primitive);
    const bool textured = polygon && primitive->mode & KILN_TMD_TEXTURED;
    const char *lighting = lit ? "lit " : "unlit ";
    const char *shading = primitive->mode & KILN_TMD_GOURAUD ? "Gouraud " : "flat ";
    const char *graded = lit && primitive->flags & KILN_TMD_GRADATION ? "gradation " : "";
    return text_format(arena, "%s%s%s%s%s%s", polygon ? lighting : "",
                       primitive->corner_count == 1 ? "" : shading, textured ? "textured " : graded,
                       primitive->mode & KILN_TMD_BLENDED ? "semi-transparent " : "",
                       polygon && primitive->flags & KILN_TMD_TWO_SIDED ? "two-sided " : "",
                       shapes[primitive->corner_count]);
}

// A table that counts the primitives which share a key.
typedef struct {
    cJSON *rows;
    Welder keys;
    LIST(cJSON *) counts;
} PrimitiveCounts;

// Gives a row to fill in if the key is new, else NULL.
static cJSON *count_primitive(Arena *arena, PrimitiveCounts *table, uint32_t key) {
    const uint32_t number = WELD(arena, &table->keys, &key);
    if (number < table->counts.count) {
        cJSON *count = table->counts.items[number];
        cJSON_SetNumberHelper(count, count->valuedouble + 1);
        return NULL;
    }
    cJSON *row = json_append_object(table->rows);
    LIST_PUSH(arena, &table->counts, cJSON_AddNumberToObject(row, "count", 1));
    return row;
}

static void describe_kinds(Arena *arena, const KilnTmd *tmd, cJSON *facts) {
    PrimitiveCounts kinds = {.rows = cJSON_AddArrayToObject(facts, "kinds")};
    PrimitiveCounts pages = {.rows = cJSON_AddArrayToObject(facts, "textures")};
    for (TmdWalk walk = {.tmd = tmd}; tmd_walk(&walk);) {
        const KilnTmdPrimitive *primitive = &walk.primitive;
        cJSON *row =
            count_primitive(arena, &kinds, (uint32_t)(primitive->mode << 8 | primitive->flags));
        if (row) {
            cJSON_AddStringToObject(row, "kind", kind_name(arena, primitive));
            cJSON_AddStringToObject(row, "mode", text_format(arena, "0x%02X", primitive->mode));
            cJSON_AddNumberToObject(row, "bytes_each", packet_bytes(primitive));
        }
        row =
            primitive->mode & KILN_TMD_TEXTURED
                ? count_primitive(arena, &pages, (uint32_t)primitive->page << 16 | primitive->clut)
                : NULL;
        if (row) {
            const unsigned depth = kiln_tmd_page_depth(primitive->page);
            const unsigned bpp = 4U << KILN_MIN(depth, KILN_TIM_16BPP);
            cJSON_AddStringToObject(row, "page",
                                    text_format(arena, "%u,%u", kiln_tmd_page_x(primitive->page),
                                                kiln_tmd_page_y(primitive->page)));
            cJSON_AddNumberToObject(row, "bpp", bpp);
            cJSON_AddStringToObject(row, "clut",
                                    bpp == 16 ? "none"
                                              : text_format(arena, "%u,%u",
                                                            kiln_tmd_clut_x(primitive->clut),
                                                            kiln_tmd_clut_y(primitive->clut)));
        }
    }
}

static void describe_objects(const KilnTmd *tmd, cJSON *facts) {
    cJSON *rows = cJSON_AddArrayToObject(facts, "objects");
    for (uint32_t i = 0; i < tmd->object_count; i++) {
        const KilnTmdObject object = kiln_tmd_object(tmd, i);
        cJSON *row = json_append_object(rows);
        cJSON_AddNumberToObject(row, "object", i);
        cJSON_AddNumberToObject(row, "vertices", object.vertex_count);
        cJSON_AddNumberToObject(row, "normals", object.normal_count);
        cJSON_AddNumberToObject(row, "primitives", object.primitive_count);
        cJSON_AddNumberToObject(row, "scale", object.scale);
    }
}

static void add_vector(cJSON *facts, const char *key, Vector vector) {
    cJSON_AddItemToObject(facts, key,
                          cJSON_CreateDoubleArray((double[]){vector.x, vector.y, vector.z}, 3));
}

static bool describe(Job *job, const Source *source, cJSON *facts) {
    KilnTmd tmd;
    if (!tmd_read(job, source, &tmd))
        return false;
    double polygons = 0, bytes = 0;
    bool yaroze = true;
    BoundingBox box = EMPTY_BOX;
    for (TmdWalk walk = {.tmd = &tmd}; tmd_walk(&walk);) {
        polygons += kiln_tmd_is_polygon(&walk.primitive);
        bytes += packet_bytes(&walk.primitive);
        yaroze &= !kiln_tmd_yaroze_objection(&walk.primitive);
        for (unsigned i = 0; i < walk.primitive.corner_count; i++)
            box_add(&box,
                    vector_from(kiln_tmd_vector(walk.object.vertices, walk.primitive.vertices[i])));
    }
    cJSON_AddNumberToObject(facts, "polygons", polygons);
    cJSON_AddNumberToObject(facts, "packet_bytes", bytes);
    cJSON_AddBoolToObject(facts, "net_yaroze", yaroze);
    if (bytes > 0) {
        add_vector(facts, "lowest", box.low);
        add_vector(facts, "highest", box.high);
    }
    describe_objects(&tmd, facts);
    describe_kinds(job->arena, &tmd, facts);
    return true;
}

const Format tmd_format = {
    .name = "TMD",
    .extensions = "tmd",
    .recognise = recognise,
    .check_bytes = kiln_tmd_check,
    .describe = describe,
    .export_extensions = "obj png",
    .export = tmd_export,
};
