// A scanned actor and its textures' layouts to the file.
#include <string.h>

#include "converters/ps1/actor/actor.h"
#include "converters/ps1/actor/covered.h"
#include "converters/ps1/model/face_packet.h"
#include "converters/reduce/mesh/simplify.h"

typedef struct {
    Job *job;
    ScannedActor *scanned;
    KilnWriter batches;
    LIST(uint32_t) meshes; // offsets in `batches`
    LIST(KilnActorDetail) details;
} ActorCompiler;

typedef struct {
    uint64_t key;
    const KilnMeshPolygon *polygon;
} OrderedPolygon;

static int compare_keys(const void *a, const void *b) {
    return ORDER(((const OrderedPolygon *)a)->key, ((const OrderedPolygon *)b)->key);
}

// By joint, and then along a Z-order curve, so that a batch's polygons share vertices and matrices.
static uint64_t order_key(const KilnMeshPolygon *polygon) {
    const size_t corners = 3; // a quad's fourth makes little difference
    uint64_t key = 0;
    int32_t sum[3] = {0};
    for (size_t i = 0; i < corners; i++) {
        const KilnTmdVector at = polygon->corners[i].position;
        key = KILN_MAX(key, polygon->corners[i].joint);
        sum[0] += at.x - INT16_MIN;
        sum[1] += at.y - INT16_MIN;
        sum[2] += at.z - INT16_MIN;
    }
    for (int bit = 15; bit >= 0; bit--)
        for (size_t axis = 0; axis < 3; axis++)
            key = key << 1 | ((uint64_t)sum[axis] / corners >> bit & 1);
    return key;
}

// The builder measures edges across different joints' spaces, and in fine units.
static void measure_edges(const ScannedActor *scanned, KilnBatch *batch) {
    const double bending = 1.25; // how much longer an edge between two joints may become
    double longest = 0;
    for (size_t number = 0, count = kiln_batch_polygon_count(batch); number < count; number++) {
        const KilnMeshPolygon polygon = kiln_batch_polygon(batch, NULL, number);
        Vector at[4];
        for (size_t i = 0; i < kiln_corner_count(polygon.command); i++) {
            const uint8_t joint = polygon.corners[i].joint;
            at[i] = transform_point(&scanned->joints.items[joint].frame,
                                    vector_from(polygon.corners[i].position));
            for (size_t j = i == 3; j < i; j++)
                longest = fmax(longest, vector_length(vector_subtract(at[i], at[j])) *
                                            (joint == polygon.corners[j].joint ? 1 : bending));
        }
    }
    batch->longest_edge =
        (uint16_t)fmin(longest * scanned->stretch / (1 << scanned->header.shift) + 1, UINT16_MAX);
}

static KilnMeshPolygon in_joint_spaces(const ScannedActor *scanned, KilnMeshPolygon polygon) {
    for (size_t i = 0; i < kiln_corner_count(polygon.command); i++) {
        const Transform *inverse = &scanned->joints.items[polygon.corners[i].joint].from_actor;
        KilnTmdVector *position = &polygon.corners[i].position,
                      *normal = &polygon.corners[i].normal;
        *position = round_position(transform_point(inverse, vector_from(*position)));
        *normal = round_position(transform_direction(inverse, vector_from(*normal)));
    }
    return polygon;
}

static void add_part(ActorCompiler *compiler, const FaceContext *context, const Mesh *mesh,
                     const Covers *covers) {
    Arena *arena = compiler->job->arena;
    const size_t count = mesh->faces.count, start = compiler->batches.size;
    KilnMeshPolygon *polygons = mesh_polygons(context, mesh);
    OrderedPolygon *order = ARENA_NEW(arena, OrderedPolygon, count);
    size_t flat = 0;
    for (size_t i = 0; i < count; i++) {
        order[i] = (OrderedPolygon){order_key(&polygons[i]), &polygons[i]};
        if (face_is_covered(covers, mesh, &mesh->faces.items[i]))
            polygons[i].flags |= KILN_RUN_COVERED;
        flat += !(polygons[i].command & KILN_TMD_GOURAUD);
    }
    sort_items(order, count, sizeof *order, compare_keys);
    KilnMeshBuilder builder = {.writer = &compiler->batches};
    for (size_t i = 0; i < count; i++) {
        KilnMeshPolygon local = in_joint_spaces(compiler->scanned, *order[i].polygon);
        // A few flat polygons would bring a loop of their own through the instruction cache.
        local.command |= 4 * flat < count ? KILN_TMD_GOURAUD : 0;
        kiln_mesh_add(&builder, &local);
    }
    kiln_mesh_end_batch(&builder);
    for (size_t at = start; at < compiler->batches.size;) {
        KilnBatch *batch = (KilnBatch *)(compiler->batches.data + at);
        measure_edges(compiler->scanned, batch);
        at += (size_t)4 * batch->words;
    }
    LIST_PUSH(arena, &compiler->meshes, (uint32_t)compiler->batches.size);
    arena_release(arena, order);
    arena_release(arena, polygons);
}

static bool add_detail(ActorCompiler *compiler, const FaceContext *context, LowerDetail detail) {
    const size_t parts = compiler->scanned->model.objects.count;
    Mesh *meshes;
    if (!face_context_meshes(context, (size_t)detail.triangles, &meshes))
        return false;
    for (size_t i = 0; i < parts; i++) {
        meshes[i].folded_quads = true;
        mesh_pair_triangles(&meshes[i]);
    }
    bool *cut_out = ARENA_NEW(compiler->job->arena, bool, context->scanned->material_count);
    for (uint32_t i = 0; i < context->scanned->material_count; i++)
        cut_out[i] = material_has_holes(context, i);
    Covers covers = {.reach = 0.04 * compiler->scanned->header.height, .cut_out = cut_out};
    covers_find(compiler->job->arena, &covers, meshes, parts, compiler->scanned->joints.count);
    for (size_t i = 0; i < parts; i++)
        add_part(compiler, context, &meshes[i], &covers);
    LIST_PUSH(
        compiler->job->arena, &compiler->details,
        (KilnActorDetail){(uint32_t)detail.distance, (uint32_t)meshes_triangles(meshes, parts)});
    return true;
}

static int compare_clips(const void *a, const void *b) {
    return strcmp(((const ScannedClip *)a)->name, ((const ScannedClip *)b)->name);
}

// What the tables point at. Its offsets count from `start`.
typedef struct {
    KilnWriter bytes;
    size_t start;
} Tail;

static uint32_t append(Tail *tail, const void *data, size_t size) {
    kiln_write_bytes(&tail->bytes, data, size);
    return (uint32_t)(tail->start + tail->bytes.size - size);
}

static uint32_t append_name(Tail *tail, const char *name) {
    return append(tail, name, strlen(name) + 1);
}

static KilnBytes write_file(const ActorCompiler *compiler) {
    Arena *arena = compiler->job->arena;
    ScannedActor *scanned = compiler->scanned;
    KilnActorHeader *header = &scanned->header;
    memcpy(header->magic, KILN_ACTOR_MAGIC, sizeof header->magic);
    header->version = KILN_ACTOR_VERSION;
    header->joint_count = (uint8_t)scanned->joints.count;
    header->part_count = (uint8_t)scanned->model.objects.count;
    header->detail_count = (uint8_t)compiler->details.count;
    header->clip_count = (uint16_t)scanned->clips.count;
    Tail tail = {.bytes = arena_writer(arena), .start = kiln_actor_tracks_at(header)};
    LIST_SORT(&scanned->clips, compare_clips);
    for (size_t number = 0; number < scanned->clips.count; number++) {
        ScannedClip *clip = &scanned->clips.items[number];
        clip->stored.tracks = append(&tail, clip->tracks.data, clip->tracks.size);
    }

    KilnWriter file = arena_writer(arena);
    kiln_write_space(&file, sizeof *header);
    for (size_t i = 0; i < header->joint_count; i++) {
        KilnJoint joint = scanned->joints.items[i].stored;
        joint.name = append_name(&tail, scanned->joint_names.items[i]);
        kiln_write_bytes(&file, &joint, sizeof joint);
    }
    for (size_t i = 0; i < header->clip_count; i++) {
        KilnClip clip = scanned->clips.items[i].stored;
        clip.name = append_name(&tail, scanned->clips.items[i].name);
        kiln_write_bytes(&file, &clip, sizeof clip);
    }
    for (size_t i = 0; i < header->part_count; i++)
        kiln_write_le32(&file, append_name(&tail, scanned->model.objects.items[i].name));
    header->names_end = (uint32_t)(tail.start + tail.bytes.size);
    kiln_write_align(&tail.bytes, 4);
    const uint32_t batches = append(&tail, compiler->batches.data, compiler->batches.size);
    kiln_write_bytes(&file, compiler->details.items,
                     header->detail_count * sizeof(KilnActorDetail));
    kiln_write_le32(&file, batches);
    for (size_t i = 0; i < compiler->meshes.count; i++)
        kiln_write_le32(&file, batches + compiler->meshes.items[i]);
    kiln_write_bytes(&file, tail.bytes.data, tail.bytes.size);
    kiln_write_fill(&file, 0, KILN_MESH_PADDING);
    memcpy(file.data, header, sizeof *header);
    return kiln_written(&file);
}

bool actor_compile(Job *job, const char *path, ScannedActor *scanned, const ActorSettings *settings,
                   const PlacedTexture *textures, KilnBytes *file) {
    ActorCompiler compiler = {.job = job, .scanned = scanned, .batches = arena_writer(job->arena)};
    ModelSettings model = settings->model;
    model.all_packets = true;
    const FaceContext context = face_context(job, path, &scanned->model, &model, textures);
    if (!add_detail(&compiler, &context, (LowerDetail){.triangles = model.polygons}))
        return false;
    // One that is no smaller than the level before would only take room.
    for (size_t i = 0; i < KILN_COUNT(settings->details) && settings->details[i].triangles; i++)
        if ((uint32_t)settings->details[i].triangles <
                compiler.details.items[compiler.details.count - 1].triangles &&
            !add_detail(&compiler, &context, settings->details[i]))
            return false;
    *file = write_file(&compiler);
    return true;
}
