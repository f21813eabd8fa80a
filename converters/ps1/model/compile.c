// A scene and its placed textures to a TMD.
#include "converters/base/json.h"
#include "converters/ps1/model/scanned.h"
#include "converters/reduce/mesh/tiling.h"

// The packets of one kind. They are kept together, since libgs and Kiln's runtime both draw a run
// of one kind in one loop.
typedef struct {
    uint8_t mode, flags;
    KilnWriter packets;
} Run;

// Where a corner's position and normal are in the tables of a TMD object.
typedef struct {
    uint32_t object; // plus one
    uint16_t vertex, normal;
} Indices;

enum { NO_NORMAL = UINT16_MAX }; // an object is closed before it has so many

typedef struct {
    Job *job;
    const ScannedModel *scene;
    const ModelSettings *settings;
    const PlacedTexture *textures;
    cJSON *object_facts;
    LIST(KilnTmdParts) objects;
    size_t polygons, packet_bytes;

    // The TMD object that is being filled.
    Welder vertices, normals;
    Indices *indices; // for each corner of the mesh
    LIST(Run) runs;
    uint32_t primitive_count;
} Compiler;

// As the file holds it.
typedef struct {
    uint8_t bytes[KILN_TMD_VECTOR_BYTES];
} StoredVector;

static uint16_t vector_index(Arena *arena, Welder *table, KilnTmdVector vector) {
    StoredVector stored;
    kiln_put_le64(stored.bytes, (uint16_t)vector.x | (uint32_t)(uint16_t)vector.y << 16 |
                                    (uint64_t)(uint16_t)vector.z << 32);
    return (uint16_t)WELD(arena, table, &stored);
}

static Indices indices_of(Compiler *compiler, const Mesh *mesh, uint32_t number, bool lit) {
    Arena *arena = compiler->job->arena;
    Indices *known = &compiler->indices[number];
    const uint32_t object = (uint32_t)compiler->objects.count + 1;
    if (known->object != object) {
        const Corner *corner = mesh_corner(mesh, number);
        *known = (Indices){object, vector_index(arena, &compiler->vertices, corner->position),
                           NO_NORMAL};
    }
    if (lit && known->normal == NO_NORMAL)
        known->normal = vector_index(arena, &compiler->normals, mesh_corner(mesh, number)->normal);
    return *known;
}

static const TextureBand *band_holding(const AxisLayout *axis, double pixel) {
    const TextureBand *band = axis->bands;
    while (band + 1 < axis->bands + axis->band_count &&
           2 * pixel >= band->from + band->length + band[1].from)
        band++;
    return band;
}

static int texel_within(double texel, int low, int high) {
    return texel <= low ? low : texel >= high ? high : (int)texel;
}

// The GPU rounds as it interpolates, so a whole u names the middle of a texel. Each corner gets the
// texel that it lies in, and on a boundary the one on the face's side: a face from 0 to 1 on a
// 256-wide image runs from 0 to 255 and never shows its neighbour in VRAM.
static void map_axis(const Mesh *mesh, const Face *face, int axis, const AxisLayout *layout,
                     unsigned texels[4]) {
    const double written_error = 1.0 / 16; // texels; files give as few as four decimal places
    const UvSpan span = face_span(mesh, face, axis);
    const TextureBand *band = band_holding(layout, (span.low + span.high) / 2 * layout->size);
    const double scale = (double)band->texels / band->length;
    // Part of a subdivided face may lie wholly in the later copy that its band runs on into.
    const bool later = band->from + band->length > layout->size &&
                       span.low * layout->size + written_error < band->from;
    const double origin = (span.copy - later) * layout->size + band->from;

    const unsigned sides = face_sides(face);
    double exact[4], most = -INFINITY, least = INFINITY;
    for (unsigned i = 0; i < sides; i++) {
        exact[i] =
            ((double)mesh_corner(mesh, face->corners[i])->uv[axis] * layout->size - origin) * scale;
        most = KILN_MAX(most, exact[i]);
        least = KILN_MIN(least, exact[i]);
    }
    const int first = texel_within(least + written_error, 0, (int)band->texels - 1);
    const int last = texel_within(most - written_error, first, (int)band->texels - 1);
    for (unsigned i = 0; i < sides; i++)
        texels[i] = band->at + (unsigned)texel_within(exact[i] + written_error, first, last);
}

// From an anticlockwise ring to the GPU's clockwise Z, whose halves meet on the same diagonal.
static const unsigned ring_corner[4] = {1, 0, 2, 3};

static void add_texture(const Compiler *compiler, const Mesh *mesh, const Face *face,
                        const PlacedTexture *texture, KilnTmdPrimitive *polygon) {
    const KilnTim tim = {.mode = (KilnTimMode)texture->layout.mode,
                         .pixels = {texture->x, texture->y},
                         .clut = {texture->clut_x, texture->clut_y}};
    unsigned u[4], v[4];
    map_axis(mesh, face, 0, &texture->layout.axes[0], u);
    map_axis(mesh, face, 1, &texture->layout.axes[1], v);
    for (unsigned i = 0; i < face_sides(face); i++)
        polygon->uvs[i] = (uint16_t)((kiln_tim_u(&tim) + u[ring_corner[i]]) |
                                     (kiln_tim_v(&tim) + v[ring_corner[i]]) << 8);
    polygon->page = kiln_tim_tpage(&tim, (unsigned)compiler->settings->blend);
    polygon->clut = kiln_tim_palette_size(tim.mode) ? kiln_tim_clut(&tim, 0) : 0;
}

static uint32_t packet_colour(Rgba colour, bool tints) {
    const uint32_t full = tints ? KILN_TMD_NEUTRAL_TINT : 255;
    return (colour.r * full + 127) / 255 | (colour.g * full + 127) / 255 << 8 |
           (colour.b * full + 127) / 255 << 16;
}

// The smallest packet that shows the face.
static KilnTmdPrimitive choose_packet(const Compiler *compiler, const Mesh *mesh,
                                      const Face *face) {
    const ScannedMaterial *material = &compiler->scene->materials[face->material];
    const bool textured = material->image != NO_IMAGE;
    const Corner *first = mesh_corner(mesh, face->corners[0]);
    bool smooth = false, graded = false;
    for (unsigned i = 1; i < face_sides(face); i++) {
        const Corner *corner = mesh_corner(mesh, face->corners[i]);
        smooth |= memcmp(&corner->normal, &first->normal, sizeof first->normal) != 0;
        graded |= memcmp(&corner->colour, &first->colour, 3) != 0;
    }
    const bool blends = face_blends(mesh, face) ||
                        (textured && material->alpha == TEXTURE_GLAZED &&
                         compiler->textures[material->image].layout.alpha == TEXTURE_GLAZED);
    KilnTmdPrimitive polygon = {.mode = KILN_TMD_POLYGON,
                                .corner_count = (uint8_t)face_sides(face)};
    polygon.mode |= (material->unlit ? graded : smooth) ? KILN_TMD_GOURAUD : 0;
    polygon.mode |= polygon.corner_count == 4 ? KILN_TMD_QUAD : 0;
    polygon.mode |= textured ? KILN_TMD_TEXTURED : 0;
    polygon.mode |= blends ? KILN_TMD_BLENDED : 0;
    polygon.mode |= material->unlit ? KILN_TMD_MODE_UNLIT : 0;
    polygon.flags = material->unlit ? KILN_TMD_UNLIT : graded && !textured ? KILN_TMD_GRADATION : 0;
    polygon.flags |=
        material->two_sided && compiler->settings->all_packets ? KILN_TMD_TWO_SIDED : 0;
    return polygon;
}

static KilnWriter *run_for(Compiler *compiler, const KilnTmdPrimitive *polygon) {
    size_t at = 0;
    while (at < compiler->runs.count && (compiler->runs.items[at].mode != polygon->mode ||
                                         compiler->runs.items[at].flags != polygon->flags))
        at++;
    Arena *arena = compiler->job->arena;
    if (at == compiler->runs.count)
        LIST_PUSH(arena, &compiler->runs,
                  (Run){polygon->mode, polygon->flags, arena_writer(arena)});
    return &compiler->runs.items[at].packets;
}

static void add_face(Compiler *compiler, const Mesh *mesh, const Face *face) {
    const ModelSettings *settings = compiler->settings;
    KilnTmdPrimitive polygon = choose_packet(compiler, mesh, face);
    if (polygon.corner_count == 4 &&
        (settings->triangles || (!settings->all_packets && kiln_tmd_yaroze_objection(&polygon)))) {
        for (unsigned half = 0; half < 2; half++) {
            const Face triangle = face_half(face, half);
            add_face(compiler, mesh, &triangle);
        }
        return;
    }
    const bool textured = polygon.mode & KILN_TMD_TEXTURED, lit = kiln_tmd_is_lit(&polygon);
    for (unsigned i = 0; i < face_sides(face); i++) {
        const Corner *corner = mesh_corner(mesh, face->corners[ring_corner[i]]);
        const Indices indices = indices_of(compiler, mesh, face->corners[ring_corner[i]], lit);
        polygon.vertices[i] = indices.vertex;
        polygon.normals[i] = indices.normal;
        if (!(lit && textured))
            polygon.colours[i] = packet_colour(corner->colour, textured);
    }
    if (textured)
        add_texture(compiler, mesh, face,
                    &compiler->textures[compiler->scene->materials[face->material].image],
                    &polygon);
    kiln_tmd_write_polygon(run_for(compiler, &polygon), &polygon);
    compiler->primitive_count++;
    compiler->packet_bytes += (size_t)4 * (kiln_tmd_packet_words(&polygon) + 1);
}

static KilnBytes take_table(Arena *arena, Welder *table) {
    const KilnBytes bytes = {table->records, table->count * sizeof(StoredVector)};
    arena_release(arena, table->slots);
    *table = (Welder){0};
    return bytes;
}

static void close_object(Compiler *compiler, const ScannedObject *object) {
    Arena *arena = compiler->job->arena;
    if (compiler->object_facts) {
        cJSON *facts = json_append_object(compiler->object_facts);
        const double pivot[3] = {object->pivot.x, object->pivot.y, object->pivot.z};
        cJSON_AddStringToObject(facts, "name", object->name);
        cJSON_AddItemToObject(facts, "pivot", cJSON_CreateDoubleArray(pivot, 3));
        cJSON_AddNumberToObject(facts, "vertices", compiler->vertices.count);
        cJSON_AddNumberToObject(facts, "polygons", compiler->primitive_count);
    }
    KilnWriter packets =
        compiler->runs.count ? compiler->runs.items[0].packets : arena_writer(arena);
    for (size_t i = 1; i < compiler->runs.count; i++) {
        const KilnWriter *run = &compiler->runs.items[i].packets;
        kiln_write_bytes(&packets, run->data, run->size);
        arena_release(arena, run->data);
    }
    const KilnTmdParts parts = {kiln_written(&packets), take_table(arena, &compiler->vertices),
                                take_table(arena, &compiler->normals), compiler->primitive_count};
    LIST_PUSH(arena, &compiler->objects, parts);
    compiler->polygons += compiler->primitive_count;
    compiler->primitive_count = 0;
    compiler->runs.count = 0;
}

static bool add_object(Compiler *compiler, const char *path, const ScannedObject *object,
                       const Tiling *tilings) {
    enum { MOST_PER_FACE = 4 };
    Job *job = compiler->job;
    const size_t room = MODEL_POLYGON_LIMIT - KILN_MIN(compiler->polygons, MODEL_POLYGON_LIMIT);
    const int longest = compiler->settings->subdivide;
    Mesh mesh;
    if (!scanned_mesh(job, path, compiler->scene, object, &mesh))
        return false;
    if (tilings && !mesh_cut_tiles(&mesh, tilings, room))
        return job_fail(
            job, path,
            "would pass %d polygons once cut at the edges of its textures; repeat them less often",
            MODEL_POLYGON_LIMIT);
    if (longest && !mesh_subdivide(&mesh, longest, room))
        return job_fail(job, path,
                        "would pass %d polygons with no edge over %d units; raise --subdivide",
                        MODEL_POLYGON_LIMIT, longest);
    if (longest)
        mesh_pair_triangles(&mesh);

    compiler->indices = ARENA_NEW(job->arena, Indices, mesh.corners.count);
    const size_t most_vectors = KILN_MIN(mesh.corners.count, KILN_TMD_INDEX_LIMIT);
    for (size_t i = 0; i < mesh.faces.count; i++) {
        if (KILN_MAX(compiler->vertices.count, compiler->normals.count) + MOST_PER_FACE >=
            KILN_TMD_INDEX_LIMIT)
            close_object(compiler, object);
        if (!compiler->primitive_count) {
            welder_reserve(job->arena, &compiler->vertices, most_vectors, sizeof(StoredVector));
            welder_reserve(job->arena, &compiler->normals, most_vectors, sizeof(StoredVector));
        }
        add_face(compiler, &mesh, &mesh.faces.items[i]);
    }
    close_object(compiler, object);
    arena_release(job->arena, compiler->indices);
    welder_release(job->arena, &mesh.corners);
    arena_release(job->arena, mesh.faces.items);
    return true;
}

// NULL if no face needs cutting.
static const Tiling *tilings_for(Arena *arena, const ScannedModel *scene,
                                 const PlacedTexture *textures) {
    Tiling *tilings = ARENA_NEW(arena, Tiling, scene->material_count);
    bool any = false;
    for (size_t i = 0; i < scene->material_count; i++) {
        for (int axis = 0; axis < 2 && scene->materials[i].image != NO_IMAGE; axis++) {
            tilings[i].axes[axis].period =
                textures[scene->materials[i].image].layout.axes[axis].period;
            any |= tilings[i].axes[axis].period != 0;
        }
    }
    return any ? tilings : NULL;
}

bool model_compile(Job *job, const char *path, KilnBytes scene, const ModelSettings *settings,
                   const PlacedTexture *textures, KilnBytes *tmd, cJSON *facts) {
    ScannedModel read;
    if (!scanned_read(job, path, scene, &read))
        return false;
    Compiler compiler = {job, &read, settings, textures,
                         facts ? cJSON_AddArrayToObject(facts, "objects") : NULL};
    const Tiling *tilings = tilings_for(job->arena, &read, textures);
    for (size_t i = 0; i < read.objects.count; i++)
        if (!add_object(&compiler, path, &read.objects.items[i], tilings))
            return false;
    KilnWriter writer = arena_writer(job->arena);
    kiln_tmd_write(&writer, compiler.objects.items, (uint32_t)compiler.objects.count);
    *tmd = kiln_written(&writer);
    if (facts) {
        cJSON_AddNumberToObject(facts, "scale", read.totals.scale);
        cJSON_AddNumberToObject(facts, "source_faces", (double)read.totals.source_faces);
        cJSON_AddNumberToObject(facts, "duplicate_faces", (double)read.totals.duplicate_faces);
        cJSON_AddNumberToObject(facts, "collapsed_faces", (double)read.totals.collapsed_faces);
        cJSON_AddNumberToObject(facts, "polygons", (double)compiler.polygons);
        cJSON_AddNumberToObject(facts, "packet_bytes", (double)compiler.packet_bytes);
    }
    return true;
}
