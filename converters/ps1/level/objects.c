// A level's objects, each cut for its textures and its light, once however often it is placed.
#include "converters/ps1/level/level.h"
#include "converters/ps1/model/face_packet.h"
#include "converters/reduce/mesh/closed.h"

static bool is_drawn(const PlacedObject *placed) {
    return !(placed->use.roles & ROLE_HIDDEN);
}

// Whether halving every longer edge leaves no more than `limit` faces, counting each copy.
static bool can_subdivide(const ScannedLevel *scanned, const LevelObjects *objects, double longest,
                          size_t limit) {
    for (size_t i = 0; i < scanned->model.objects.count; i++) {
        if (!objects->placements[i])
            continue;
        Mesh copy = objects->whole[i];
        Arena *arena = copy.arena;
        copy.corners =
            (Welder){arena_copy(arena, copy.corners.records, copy.corners.count * sizeof(Corner)),
                     copy.corners.count};
        copy.faces.items = arena_copy(arena, copy.faces.items, copy.faces.count * sizeof(Face));
        const bool fits = mesh_subdivide(&copy, longest, limit / objects->placements[i]);
        welder_release(arena, &copy.corners);
        arena_release(arena, copy.faces.items);
        if (!fits)
            return false;
        limit -= copy.faces.count * objects->placements[i];
    }
    return true;
}

// Light is known only at corners, so they should be about 2 m apart. That may add a quarter to a
// large level's faces, and bring a small one's up to a few thousand.
static int choose_longest_edge(const ScannedLevel *scanned, const LevelObjects *objects,
                               const LevelSettings *settings) {
    enum { WANTED_EDGE = KILN_METRE * 21 / 10, AFFORDABLE_FACES = 3000 };
    if (settings->model.subdivide)
        return settings->model.subdivide;
    if (!objects->baked || settings->model.polygons)
        return LONGEST_LEVEL_EDGE;
    size_t faces = 0;
    for (size_t i = 0; i < scanned->model.objects.count; i++)
        faces += objects->whole[i].faces.count * objects->placements[i];
    int longest = WANTED_EDGE;
    while (longest < LONGEST_LEVEL_EDGE &&
           !can_subdivide(scanned, objects, longest, KILN_MAX(faces + faces / 4, AFFORDABLE_FACES)))
        longest = longest * 3 / 2;
    return KILN_MIN(longest, LONGEST_LEVEL_EDGE);
}

// Whether the nearest face above a point is seen from behind.
static bool encloses(const Mesh *mesh, Vector point) {
    point = vector_add(point, (Vector){0.31, 0, 0.17}); // off every edge
    double nearest = INFINITY;
    bool behind = false;
    for (const Face *face = mesh->faces.items; face < mesh->faces.items + mesh->faces.count;
         face++) {
        for (unsigned last = 2; last < face_sides(face); last++) {
            const Vector a = vector_subtract(mesh_position(mesh, face->corners[0]), point);
            const Vector b = vector_subtract(mesh_position(mesh, face->corners[last - 1]), point);
            const Vector c = vector_subtract(mesh_position(mesh, face->corners[last]), point);
            const Overhead overhead = triangle_overhead(a, b, c);
            if (overhead.side && overhead.height < nearest) {
                nearest = overhead.height;
                behind = overhead.side > 0;
            }
        }
    }
    return behind;
}

// A closed mesh needs no second side, unless it is a room: a cube whose faces were never turned
// inward. It is taken for one if a marker, a lamp or another object is in it, or it is all there
// is.
static bool is_room(const ScannedLevel *scanned, const PlacedObject *placed, const Mesh *mesh) {
    enum { MOST_PROBES = 16 };
    BoundingBox box = EMPTY_BOX;
    for (uint32_t i = 0; i < mesh->corners.count; i++)
        box_add(&box, mesh_position(mesh, i));
    if (!may_be_room(&box))
        return false;
    const Transform inverse = transform_inverse(&placed->transform);
    const size_t markers = scanned->markers.size / sizeof(KilnMarker),
                 lights = scanned->lights.count;
    size_t probes = 0;
    for (size_t i = 0; i < markers + lights + scanned->placed.count && probes < MOST_PROBES; i++) {
        Vector at;
        if (i < markers) {
            KilnMarker marker;
            memcpy(&marker, scanned->markers.data + i * sizeof marker, sizeof marker);
            if (marker.kind > KILN_MARKER_CAMERA)
                continue;
            at = vector_add(vector_from_whole(marker.matrix.position), (Vector){0, -16, 0});
        } else if (i < markers + lights) {
            if (scanned->lights.items[i - markers].kind == MODEL_SUN)
                continue;
            at = scanned->lights.items[i - markers].position;
        } else {
            const PlacedObject *other = &scanned->placed.items[i - markers - lights];
            if (other->use.shared || (other == placed && scanned->placed.count > 1))
                continue;
            at = other->transform.origin;
        }
        at = transform_point(&inverse, at);
        if (boxes_meet(&box, &(BoundingBox){at, at}) && ++probes && encloses(mesh, at))
            return true;
    }
    return false;
}

bool level_make_objects(LevelBuilder *builder, const LevelSettings *settings,
                        const PlacedTexture *textures, LevelObjects *objects) {
    Job *job = builder->job;
    const ScannedLevel *scanned = builder->scanned;
    const size_t count = scanned->model.objects.count;
    const Lighting lighting = settings->model.lighting;
    *objects = (LevelObjects){.whole = ARENA_NEW(job->arena, Mesh, count),
                              .polygons = ARENA_NEW(job->arena, KilnMeshPolygon *, count),
                              .solid = ARENA_NEW(job->arena, bool *, count),
                              .placements = ARENA_NEW(job->arena, size_t, count),
                              .baked = lighting == LIGHTING_AUTO
                                           ? scanned->lights.count || !scanned->painted
                                           : lighting == LIGHTING_ON};
    for (size_t i = 0; i < scanned->placed.count; i++)
        objects->placements[scanned->placed.items[i].object] += is_drawn(&scanned->placed.items[i]);

    ScannedModel drawn = scanned->model;
    drawn.objects.items =
        arena_copy(job->arena, drawn.objects.items, count * sizeof(ScannedObject));
    size_t faces = 0;
    for (size_t i = 0; i < count; i++) {
        if (!scanned_mesh(job, builder->path, &drawn, &drawn.objects.items[i], &objects->whole[i]))
            return false;
        drawn.objects.items[i].faces.size *= objects->placements[i] > 0;
        faces += drawn.objects.items[i].faces.size;
    }
    if (!faces)
        return job_fail(job, builder->path,
                        "holds nothing to draw: every face is for collision only");

    ModelSettings cutting = settings->model;
    cutting.subdivide = choose_longest_edge(scanned, objects, settings);
    const FaceContext context = face_context(job, builder->path, &drawn, &cutting, textures);
    if (!face_context_meshes(&context, (size_t)cutting.polygons, &objects->drawn))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Mesh *mesh = &objects->drawn[i];
        objects->polygons[i] = mesh_polygons(&context, mesh);
        bool *gaps = ARENA_NEW(job->arena, bool, mesh->faces.count);
        for (size_t face = 0; face < mesh->faces.count; face++)
            gaps[face] = is_see_through(&objects->polygons[i][face]);
        objects->solid[i] = mesh_find_closed(mesh, gaps);
    }
    for (const PlacedObject *placed = scanned->placed.items;
         placed < scanned->placed.items + scanned->placed.count; placed++) {
        const Mesh *mesh = &objects->drawn[placed->object];
        if (!is_room(scanned, placed, &objects->whole[placed->object]))
            continue;
        memset(objects->solid[placed->object], 0, mesh->faces.count * sizeof(bool));
        for (size_t i = 0; i < mesh->faces.count; i++)
            if (drawn.materials[mesh->faces.items[i].material].two_sided)
                objects->polygons[placed->object][i].flags |= KILN_RUN_TWO_SIDED;
    }
    return true;
}
