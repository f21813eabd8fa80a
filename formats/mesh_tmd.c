// A TMD's polygons as a mesh, with its floors found.
#include "formats/mesh.h"

enum {
    NARROWEST_FLOOR = 2 * KILN_METRE, // anything smaller is a rug or a shadow, which lies on one
    FLOOR_TOLERANCE = KILN_METRE / 16,
};

// A floor is sorted behind what stands on it, and so would fail to hide what is beneath it. A
// polygon that faces up is one if it is at the model's very bottom, or if the model is terrain.
typedef struct {
    uint32_t polygons, facing_up;
    int32_t left, right, front, back; // of those that face up
    int32_t bottom;                   // of them all
} Survey;

typedef struct {
    KilnMeshBuilder *builder; // NULL while surveying
    Survey survey;
} Pass;

// Within 45 degrees or so.
static bool faces_up(const KilnMeshPolygon *polygon) {
    const KilnTmdVector a = polygon->corners[0].position, b = polygon->corners[1].position;
    const KilnTmdVector c = polygon->corners[2].position;
    const KilnVector u = {(b.x - a.x) / 4, (b.y - a.y) / 4, (b.z - a.z) / 4};
    const KilnVector v = {(c.x - a.x) / 4, (c.y - a.y) / 4, (c.z - a.z) / 4};
    const int32_t up = u.z * v.x - u.x * v.z;
    return up > 0 && (uint32_t)up > kiln_magnitude(u.y * v.z - u.z * v.y) +
                                        kiln_magnitude(u.x * v.y - u.y * v.x);
}

static void survey_polygon(Survey *survey, const KilnMeshPolygon *polygon) {
    const bool up = faces_up(polygon);
    survey->polygons++;
    survey->facing_up += up;
    for (size_t i = 0; i < kiln_corner_count(polygon->command); i++) {
        const KilnTmdVector at = polygon->corners[i].position;
        survey->bottom = KILN_MAX(survey->bottom, at.y);
        if (up) {
            survey->left = KILN_MIN(survey->left, at.x);
            survey->right = KILN_MAX(survey->right, at.x);
            survey->front = KILN_MIN(survey->front, at.z);
            survey->back = KILN_MAX(survey->back, at.z);
        }
    }
}

static bool is_floor(const Survey *survey, const KilnMeshPolygon *polygon) {
    if (polygon->command & KILN_TMD_BLENDED || (survey->right - survey->left < NARROWEST_FLOOR &&
                                                survey->back - survey->front < NARROWEST_FLOOR))
        return false;
    bool lowest = true;
    for (size_t i = 0; i < 3; i++)
        lowest &= polygon->corners[i].position.y >= survey->bottom - FLOOR_TOLERANCE;
    return (lowest || survey->facing_up > survey->polygons / 4 * 3) && faces_up(polygon);
}

// The back of a two-sided polygon is a polygon of its own, with its own light.
static void take_side(Pass *pass, const KilnTmdObject *object, const KilnTmdPrimitive *primitive,
                      bool back) {
    static const uint8_t orders[2][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}};
    const unsigned kept = KILN_TMD_POLYGON | KILN_TMD_QUAD | KILN_TMD_TEXTURED | KILN_TMD_BLENDED;
    const unsigned shading = kiln_tmd_is_shaded(primitive) ? KILN_TMD_GOURAUD : 0;
    KilnMeshPolygon polygon = {
        .command = (uint8_t)((primitive->mode & kept) | shading),
        .lit = kiln_tmd_is_lit(primitive),
        .page = primitive->page,
        .clut = primitive->clut,
    };
    for (size_t i = 0; i < primitive->corner_count; i++) {
        const size_t from = orders[back][i];
        polygon.corners[i].position = kiln_tmd_vector(object->vertices, primitive->vertices[from]);
        polygon.corners[i].colour = primitive->colours[from];
        polygon.corners[i].uv = primitive->uvs[from];
        if (!polygon.lit)
            continue;
        const KilnTmdVector normal = kiln_tmd_vector(object->normals, primitive->normals[from]);
        polygon.corners[i].normal =
            back ? (KilnTmdVector){(int16_t)-normal.x, (int16_t)-normal.y, (int16_t)-normal.z}
                 : normal;
    }
    if (!pass->builder) {
        survey_polygon(&pass->survey, &polygon);
        return;
    }
    polygon.flags = is_floor(&pass->survey, &polygon) ? KILN_RUN_FLOOR | KILN_RUN_GROUND : 0;
    kiln_mesh_add(pass->builder, &polygon);
}

static KilnStatus take_objects(Pass *pass, const KilnTmd *tmd, uint32_t first, uint32_t end) {
    for (uint32_t index = first; index < end; index++) {
        KilnTmdObject object = kiln_tmd_object(tmd, index);
        for (uint32_t i = 0; i < object.primitive_count; i++) {
            KilnTmdPrimitive primitive;
            const KilnStatus status = kiln_tmd_next(&object, &primitive);
            if (status != KILN_OK)
                return status;
            if (!kiln_tmd_is_polygon(&primitive))
                continue;
            take_side(pass, &object, &primitive, false);
            if (primitive.flags & KILN_TMD_TWO_SIDED)
                take_side(pass, &object, &primitive, true);
        }
    }
    return KILN_OK;
}

KilnStatus kiln_mesh_from_tmd(KilnMeshBuilder *builder, KilnBytes file, int object) {
    KilnTmd tmd;
    KilnStatus status = kiln_tmd_open(file, &tmd);
    if (status != KILN_OK)
        return status;
    if (object >= 0 && (uint32_t)object >= tmd.object_count)
        return KILN_NOT_FOUND;
    const uint32_t first = object < 0 ? 0 : (uint32_t)object;
    const uint32_t end = object < 0 ? tmd.object_count : first + 1;

    Pass pass = {.survey = {.left = INT16_MAX,
                            .right = INT16_MIN,
                            .front = INT16_MAX,
                            .back = INT16_MIN,
                            .bottom = INT16_MIN}};
    status = take_objects(&pass, &tmd, first, end);
    if (status != KILN_OK)
        return status;
    pass.builder = builder;
    take_objects(&pass, &tmd, first, end);
    kiln_mesh_end_batch(builder);
    builder->size += KILN_MESH_PADDING;
    kiln_write_fill(builder->writer, 0, KILN_MESH_PADDING);
    return builder->writer->overrun ? KILN_NO_ROOM : KILN_OK;
}
