// A scene and its placed textures to a TMD.
#include "converters/base/json.h"
#include "converters/ps1/model/face_packet.h"
#include "converters/ps1/model/tmd_builder.h"
#include "converters/reduce/mesh/simplify.h"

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
    TmdBuilder builder;
    size_t polygons, packet_bytes;
    Indices *indices; // for each corner of the mesh
} Compiler;

static Indices indices_of(Compiler *compiler, const Mesh *mesh, uint32_t number, bool lit) {
    TmdBuilder *builder = &compiler->builder;
    const Corner *corner = mesh_corner(mesh, number);
    Indices *known = &compiler->indices[number];
    const uint32_t object = (uint32_t)builder->objects.count + 1;
    if (known->object != object)
        *known =
            (Indices){.object = object,
                      .vertex = tmd_builder_vector(builder, &builder->vertices, corner->position),
                      .normal = NO_NORMAL};
    if (lit && known->normal == NO_NORMAL)
        known->normal = tmd_builder_vector(builder, &builder->normals, corner->normal);
    return *known;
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
    tmd_builder_polygon(&compiler->builder, &polygon);
    compiler->polygons++;
    compiler->packet_bytes += (size_t)4 * (kiln_tmd_packet_words(&polygon) + 1);
}

static void close_object(Compiler *compiler, const ScannedObject *object) {
    if (compiler->object_facts) {
        cJSON *facts = json_append_object(compiler->object_facts);
        const double pivot[3] = {object->pivot.x, object->pivot.y, object->pivot.z};
        cJSON_AddStringToObject(facts, "name", object->name);
        cJSON_AddItemToObject(facts, "pivot", cJSON_CreateDoubleArray(pivot, 3));
        cJSON_AddNumberToObject(facts, "vertices", compiler->builder.vertices.count);
        cJSON_AddNumberToObject(facts, "polygons", compiler->builder.primitive_count);
    }
    tmd_builder_close_object(&compiler->builder);
}

static void add_object(Compiler *compiler, const ScannedObject *object, Mesh mesh) {
    Job *job = compiler->job;
    compiler->indices = ARENA_NEW(job->arena, Indices, mesh.corners.count);
    const size_t most_vectors = KILN_MIN(mesh.corners.count, KILN_TMD_INDEX_LIMIT);
    for (size_t i = 0; i < mesh.faces.count; i++) {
        if (tmd_builder_is_full(&compiler->builder))
            close_object(compiler, object);
        if (!compiler->builder.primitive_count) {
            welder_reserve(job->arena, &compiler->builder.vertices, most_vectors,
                           KILN_TMD_VECTOR_BYTES);
            welder_reserve(job->arena, &compiler->builder.normals, most_vectors,
                           KILN_TMD_VECTOR_BYTES);
        }
        add_face(compiler, &mesh, &mesh.faces.items[i]);
    }
    close_object(compiler, object);
    arena_release(job->arena, compiler->indices);
    welder_release(job->arena, &mesh.corners);
    arena_release(job->arena, mesh.faces.items);
}

bool model_compile(Job *job, const char *path, KilnBytes scene, const ModelSettings *settings,
                   const PlacedTexture *textures, KilnBytes *tmd, cJSON *facts) {
    ScannedModel read;
    if (!scanned_read(job, path, scene, &read))
        return false;
    Compiler compiler = {.job = job,
                         .builder = {.arena = job->arena},
                         .context = face_context(job, path, &read, settings, textures),
                         .object_facts = facts ? cJSON_AddArrayToObject(facts, "objects") : NULL};
    Mesh *meshes;
    if (!face_context_meshes(&compiler.context, (size_t)settings->polygons, &meshes))
        return false;
    const size_t triangles = meshes_triangles(meshes, read.objects.count);
    warn_if_slow(job, path, triangles, triangle_milliseconds(triangles),
                 "if it is a place, make it with `kiln level`");
    for (size_t i = 0; i < read.objects.count; i++)
        add_object(&compiler, &read.objects.items[i], meshes[i]);
    *tmd = tmd_builder_finish(&compiler.builder);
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
