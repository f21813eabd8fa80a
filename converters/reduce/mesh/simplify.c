// meshoptimizer is shown positions alone: told of seams, it runs out of edges and deletes whole
// parts. Each triangle that it makes then takes its texture and colours from one island of the
// source, a run of faces with no seam between them, so that nothing is smeared across an atlas.
#include "converters/reduce/mesh/simplify.h"

#include <meshoptimizer.h>

#include "converters/reduce/mesh/nearest.h"
#include "converters/reduce/mesh/sets.h"

// Corners that are one point to meshoptimizer.
typedef struct {
    int32_t x, y, z;
    uint32_t mesh, joint;
} VertexKey;

// Corners that have no seam between them.
typedef struct {
    uint32_t vertex, material;
    Rgba colour;
    float uv[2];
} SeamKey;

typedef struct {
    uint32_t corners[3], material;
    uint32_t island;
} SourceTriangle;

typedef struct {
    LIST(uint32_t) triangles;
    SurfaceTree tree; // once it is needed
} TriangleGroup;

typedef struct {
    Arena *arena;
    Mesh *meshes;
    Welder vertices;   // of VertexKey
    uint32_t *indices; // three vertices for each triangle
    SourceTriangle *sources;
    SurfaceTriangle *shapes;
    uint32_t triangle_count;
    Chains uses;                     // from a vertex to its places in `indices`
    TriangleGroup *islands, *wholes; // the second has one for each mesh
} Simplifier;

size_t meshes_triangles(const Mesh *meshes, size_t count) {
    size_t triangles = 0;
    for (const Mesh *mesh = meshes; mesh < meshes + count; mesh++)
        for (size_t i = 0; i < mesh->faces.count; i++)
            triangles += face_sides(&mesh->faces.items[i]) - 2;
    return triangles;
}

static const VertexKey *vertex_key(const Simplifier *simplifier, uint32_t vertex) {
    return (const VertexKey *)simplifier->vertices.records + vertex;
}

static const Corner *corner_used(const Simplifier *simplifier, uint32_t use) {
    const Mesh *mesh = &simplifier->meshes[vertex_key(simplifier, simplifier->indices[use])->mesh];
    return mesh_corner(mesh, simplifier->sources[use / 3].corners[use % 3]);
}

static SurfaceTriangle shape_of(const Simplifier *simplifier, const uint32_t vertices[3]) {
    SurfaceTriangle shape;
    for (int i = 0; i < 3; i++) {
        const VertexKey *key = vertex_key(simplifier, vertices[i]);
        shape.corners[i] = (Vector){key->x, key->y, key->z};
    }
    shape.direction =
        vector_unit(triangle_normal(shape.corners[0], shape.corners[1], shape.corners[2]));
    return shape;
}

static void add_source(Simplifier *simplifier, uint32_t mesh, Face triangle) {
    const uint32_t number = simplifier->triangle_count++;
    uint32_t *vertices = simplifier->indices + (size_t)3 * number;
    for (int i = 0; i < 3; i++) {
        const Corner *corner = mesh_corner(&simplifier->meshes[mesh], triangle.corners[i]);
        const KilnTmdVector at = corner->position;
        const VertexKey key = {
            .x = at.x, .y = at.y, .z = at.z, .mesh = mesh, .joint = corner->joint};
        vertices[i] = WELD(simplifier->arena, &simplifier->vertices, &key);
        simplifier->sources[number].corners[i] = triangle.corners[i];
    }
    simplifier->sources[number].material = triangle.material;
    simplifier->shapes[number] = shape_of(simplifier, vertices);
    LIST_PUSH(simplifier->arena, &simplifier->wholes[mesh].triangles, number);
}

static void find_islands(Simplifier *simplifier) {
    Arena *arena = simplifier->arena;
    const uint32_t count = simplifier->triangle_count;
    uint32_t *sets = sets_new(arena, count);
    uint32_t *first_triangle = ARENA_NEW(arena, uint32_t, (size_t)3 * count); // of each seam key
    Welder keys = {0};
    simplifier->uses = (Chains){ARENA_NEW(arena, uint32_t, simplifier->vertices.count),
                                ARENA_NEW(arena, uint32_t, (size_t)3 * count)};
    for (uint32_t use = 0; use < 3 * count; use++) {
        const Corner *corner = corner_used(simplifier, use);
        const SeamKey key = {.vertex = simplifier->indices[use],
                             .material = simplifier->sources[use / 3].material,
                             .colour = corner->colour,
                             .uv = {corner->uv[0], corner->uv[1]}};
        const uint32_t known = keys.count, number = WELD(arena, &keys, &key);
        first_triangle[number] = number == known ? use / 3 : first_triangle[number];
        sets_join(sets, first_triangle[number], use / 3);
        chains_add(&simplifier->uses, key.vertex, use);
    }
    simplifier->islands = ARENA_NEW(arena, TriangleGroup, count);
    for (uint32_t i = 0; i < count; i++) {
        simplifier->sources[i].island = sets_find(sets, i);
        LIST_PUSH(arena, &simplifier->islands[simplifier->sources[i].island].triangles, i);
    }
    welder_release(arena, &keys);
    arena_release(arena, first_triangle);
    arena_release(arena, sets);
}

// meshoptimizer would take vertices of different parts or joints that lie at one point for a seam,
// so each further one is moved by a fraction of a unit.
static float *distinct_positions(const Simplifier *simplifier) {
    enum { STEPS = 32 };
    const uint32_t count = simplifier->vertices.count;
    float *positions = ARENA_NEW(simplifier->arena, float, (size_t)3 * count);
    uint32_t *met = ARENA_NEW(simplifier->arena, uint32_t, count);
    Welder places = {0};
    for (size_t i = 0; i < count; i++) {
        const VertexKey *key = vertex_key(simplifier, (uint32_t)i);
        const int32_t place[3] = {key->x, key->y, key->z};
        uint32_t rank = met[WELD(simplifier->arena, &places, &place)]++;
        for (size_t axis = 0; axis < 3; axis++, rank /= STEPS)
            positions[3 * i + axis] = (float)place[axis] + (float)(rank % STEPS) / STEPS;
    }
    welder_release(simplifier->arena, &places);
    arena_release(simplifier->arena, met);
    return positions;
}

static SurfacePoint nearest_in(const Simplifier *simplifier, TriangleGroup *group, Vector point,
                               Vector direction, double penalty) {
    if (!group->tree.count)
        group->tree = surface_tree(simplifier->arena, simplifier->shapes, group->triangles.items,
                                   group->triangles.count);
    return surface_nearest(&group->tree, point, direction, penalty);
}

// A source triangle of the island that lies under most of the new one.
static uint32_t choose_source(const Simplifier *simplifier, uint32_t mesh,
                              const SurfaceTriangle *shape) {
    // The centre, and then the centres of the nine triangles that thirds of the sides make.
    static const double ninths[][3] = {{3, 3, 3}, {4, 4, 1}, {4, 1, 4}, {1, 4, 4}, {5, 2, 2},
                                       {2, 5, 2}, {2, 2, 5}, {7, 1, 1}, {1, 7, 1}, {1, 1, 7}};
    enum { SAMPLES = KILN_COUNT(ninths) };
    const Vector *corners = shape->corners;
    const double size = sqrt(vector_length(triangle_normal(corners[0], corners[1], corners[2])));
    uint32_t found[SAMPLES], best = 0;
    unsigned most_votes = 0;
    for (size_t i = 0; i < SAMPLES && 2 * most_votes < SAMPLES; i++) {
        Vector point = {0};
        for (int j = 0; j < 3; j++)
            point = vector_add(point, vector_scale(corners[j], ninths[i][j] / 9));
        found[i] = nearest_in(simplifier, &simplifier->wholes[mesh], point, shape->direction, size)
                       .triangle;
        unsigned votes = 0;
        for (size_t j = 0; j <= i; j++)
            votes += simplifier->sources[found[j]].island == simplifier->sources[found[i]].island;
        best = votes > most_votes ? found[i] : best;
        most_votes = KILN_MAX(most_votes, votes);
    }
    return best;
}

// The vertex's use by the source triangle that faces most like `direction`, of one island or of
// any; NO_CORNER if there is none.
static uint32_t best_facing_use(const Simplifier *simplifier, uint32_t vertex, Vector direction,
                                const uint32_t *island) {
    uint32_t best = NO_CORNER;
    double likeness = -INFINITY;
    for (uint32_t link = simplifier->uses.newest[vertex], steps = 0;
         link && steps < CHAIN_SEARCH_LIMIT; link = simplifier->uses.older[link - 1], steps++) {
        const uint32_t triangle = (link - 1) / 3;
        const double dot = vector_dot(simplifier->shapes[triangle].direction, direction);
        if (dot > likeness && (!island || simplifier->sources[triangle].island == *island)) {
            best = link - 1;
            likeness = dot;
        }
    }
    return best;
}

// Gives a vertex that is not on the island the look of the nearest point that is.
static void take_look(const Simplifier *simplifier, uint32_t island, Corner *corner) {
    const SurfacePoint point = nearest_in(simplifier, &simplifier->islands[island],
                                          vector_from(corner->position), (Vector){0}, 0);
    double uv[2] = {0}, colour[4] = {0};
    for (uint32_t i = 0; i < 3; i++) {
        const Corner *source = corner_used(simplifier, 3 * point.triangle + i);
        const double levels[4] = {source->colour.r, source->colour.g, source->colour.b,
                                  source->colour.a};
        for (int j = 0; j < 4; j++)
            colour[j] += point.weights[i] * levels[j];
        for (int j = 0; j < 2; j++)
            uv[j] += point.weights[i] * source->uv[j];
    }
    corner->colour = (Rgba){(uint8_t)round_unit(colour[0]), (uint8_t)round_unit(colour[1]),
                            (uint8_t)round_unit(colour[2]), (uint8_t)round_unit(colour[3])};
    corner->uv[0] = (float)uv[0];
    corner->uv[1] = (float)uv[1];
}

// The source's triangle of these vertices, or NO_CORNER.
static uint32_t unchanged_source(const Simplifier *simplifier, const uint32_t vertices[3]) {
    for (uint32_t link = simplifier->uses.newest[vertices[0]], steps = 0;
         link && steps < CHAIN_SEARCH_LIMIT; link = simplifier->uses.older[link - 1], steps++) {
        const uint32_t use = link - 1, *source = simplifier->indices + (use - use % 3);
        if (source[(use + 1) % 3] == vertices[1] && source[(use + 2) % 3] == vertices[2])
            return use / 3;
    }
    return NO_CORNER;
}

static void add_reduced(const Simplifier *simplifier, const uint32_t vertices[3], Mesh *reduced) {
    const uint32_t number = vertex_key(simplifier, vertices[0])->mesh;
    const SurfaceTriangle shape = shape_of(simplifier, vertices);
    uint32_t source = unchanged_source(simplifier, vertices);
    source = source != NO_CORNER ? source : choose_source(simplifier, number, &shape);
    const uint32_t island = simplifier->sources[source].island;
    const KilnTmdVector *normal = &corner_used(simplifier, 3 * source)->normal;
    const bool lit = normal->x | normal->y | normal->z;
    bool flat = true;
    for (uint32_t i = 1; i < 3; i++)
        flat &= !memcmp(normal, &corner_used(simplifier, 3 * source + i)->normal, sizeof *normal);

    uint32_t ring[3];
    for (int i = 0; i < 3; i++) {
        const uint32_t use = best_facing_use(simplifier, vertices[i], shape.direction, &island);
        Corner corner =
            *corner_used(simplifier, use != NO_CORNER ? use
                                                      : best_facing_use(simplifier, vertices[i],
                                                                        shape.direction, NULL));
        if (use == NO_CORNER)
            take_look(simplifier, island, &corner);
        if (flat || vector_dot(vector_from(corner.normal), shape.direction) <= 0)
            corner.normal = lit ? round_normal(shape.direction) : (KilnTmdVector){0};
        ring[i] = mesh_add_corner(&reduced[number], &corner);
    }
    mesh_add_polygon(&reduced[number], ring, 3,
                     &(Face){.material = simplifier->sources[source].material});
}

static void gather_sources(Simplifier *simplifier, size_t mesh_count, size_t triangles) {
    Arena *arena = simplifier->arena;
    simplifier->indices = ARENA_NEW(arena, uint32_t, 3 * triangles);
    simplifier->sources = ARENA_NEW(arena, SourceTriangle, triangles);
    simplifier->shapes = ARENA_NEW(arena, SurfaceTriangle, triangles);
    simplifier->wholes = ARENA_NEW(arena, TriangleGroup, mesh_count);
    for (uint32_t mesh = 0; mesh < mesh_count; mesh++) {
        const Faces *faces = &simplifier->meshes[mesh].faces;
        for (size_t i = 0; i < faces->count; i++)
            for (unsigned half = 0; half + 2 < face_sides(&faces->items[i]); half++)
                add_source(simplifier, mesh, face_half(&faces->items[i], half));
    }
    find_islands(simplifier);
}

static void free_arena(void *arena) {
    arena_free(arena);
}

void meshes_simplify(Mesh *meshes, size_t count, size_t triangles, bool keeps_borders) {
    const size_t before = meshes_triangles(meshes, count);
    if (before <= triangles)
        return;
    Arena *arena = meshes->arena, *scratch = ARENA_NEW(arena, Arena, 1);
    scratch->escape = arena->escape;
    arena_defer(arena, free_arena, scratch);
    Simplifier simplifier = {.arena = scratch, .meshes = meshes};
    gather_sources(&simplifier, count, before);

    const float any_error = 2; // times the model's size
    uint32_t *indices = ARENA_NEW(scratch, uint32_t, 3 * before);
    const size_t index_count =
        meshopt_simplify(indices, simplifier.indices, 3 * before, distinct_positions(&simplifier),
                         simplifier.vertices.count, 3 * sizeof(float), 3 * triangles, any_error,
                         keeps_borders ? meshopt_SimplifyLockBorder : 0, NULL);

    Mesh *reduced = ARENA_NEW(scratch, Mesh, count);
    for (size_t i = 0; i < count; i++)
        reduced[i].arena = arena;
    for (size_t i = 0; i < index_count; i += 3)
        add_reduced(&simplifier, indices + i, reduced);
    for (size_t i = 0; i < count; i++) {
        welder_release(arena, &meshes[i].corners);
        arena_release(arena, meshes[i].faces.items);
        meshes[i] = reduced[i];
        mesh_drop_duplicates(&meshes[i]);
        mesh_pair_triangles(&meshes[i]);
    }
    arena_free(scratch);
}
