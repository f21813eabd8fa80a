// A scene and its placed textures to a TMD.
#include "converters/base/json.h"
#include "converters/ps1/model/face_packet.h"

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
    FaceContext context;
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
    const ModelSettings *settings = compiler->context.settings;
    KilnTmdPrimitive polygon = face_packet(&compiler->context, mesh, face);
    if (polygon.corner_count == 4 &&
        (settings->triangles || (!settings->all_packets && kiln_tmd_yaroze_objection(&polygon)))) {
        for (unsigned half = 0; half < 2; half++) {
            const Face triangle = face_half(face, half);
            add_face(compiler, mesh, &triangle);
        }
        return;
    }
    for (unsigned i = 0; i < face_sides(face); i++) {
        const Indices indices =
            indices_of(compiler, mesh, face->corners[gpu_corner(i)], kiln_tmd_is_lit(&polygon));
        polygon.vertices[i] = indices.vertex;
        polygon.normals[i] = indices.normal;
    }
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

static void add_backs(const ScannedMaterial *materials, Mesh *mesh) {
    const size_t fronts = mesh->faces.count;
    for (size_t i = 0; i < fronts; i++)
        if (materials[mesh->faces.items[i].material].two_sided)
            mesh_add_back(mesh, mesh->faces.items[i]);
    if (mesh->faces.count > fronts)
        mesh_drop_duplicates(mesh); // the source may have had some backs already
}

static bool add_object(Compiler *compiler, const ScannedObject *object, Mesh mesh) {
    enum { MOST_PER_FACE = 4 };
    Job *job = compiler->job;
    const FaceContext *context = &compiler->context;
    if (!context->settings->all_packets)
        add_backs(context->scanned->materials, &mesh);
    const size_t room = MODEL_POLYGON_LIMIT - KILN_MIN(compiler->polygons, MODEL_POLYGON_LIMIT);
    if (!face_context_cut(context, &mesh, room))
        return false;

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

bool model_compile(Job *job, const char *path, KilnBytes scene, const ModelSettings *settings,
                   const PlacedTexture *textures, KilnBytes *tmd, cJSON *facts) {
    ScannedModel read;
    if (!scanned_read(job, path, scene, &read))
        return false;
    Compiler compiler = {.job = job,
                         .context = face_context(job, path, &read, settings, textures),
                         .object_facts = facts ? cJSON_AddArrayToObject(facts, "objects") : NULL};
    Mesh *meshes = ARENA_NEW(job->arena, Mesh, read.objects.count);
    for (size_t i = 0; i < read.objects.count; i++)
        if (!scanned_mesh(job, path, &read, &read.objects.items[i], &meshes[i]))
            return false;
    for (size_t i = 0; i < read.objects.count; i++)
        if (!add_object(&compiler, &read.objects.items[i], meshes[i]))
            return false;
    KilnWriter writer = arena_writer(job->arena);
    kiln_tmd_write(&writer, compiler.objects.items, (uint32_t)compiler.objects.count);
    *tmd = kiln_written(&writer);
    if (facts) {
        cJSON_AddNumberToObject(facts, "scale", read.totals.scale);
        const Vector centre = read.totals.centre;
        if (settings->recentre)
            cJSON_AddItemToObject(
                facts, "centre",
                cJSON_CreateDoubleArray((double[]){centre.x, centre.y, centre.z}, 3));
        cJSON_AddNumberToObject(facts, "source_faces", (double)read.totals.source_faces);
        cJSON_AddNumberToObject(facts, "duplicate_faces", (double)read.totals.duplicate_faces);
        cJSON_AddNumberToObject(facts, "collapsed_faces", (double)read.totals.collapsed_faces);
        cJSON_AddNumberToObject(facts, "polygons", (double)compiler.polygons);
        cJSON_AddNumberToObject(facts, "packet_bytes", (double)compiler.packet_bytes);
    }
    return true;
}
