// The meshes become one surface, with no gaps at their seams, so that they share the triangles
// fairly. What is left of it takes its texture, colours and normals from the source's corners.
#include "converters/reduce/mesh/simplify.h"

#include "converters/reduce/mesh/exposure.h"
#include "converters/reduce/mesh/sets.h"
#include "converters/reduce/mesh/thin.h"
#include "formats/vector.h"

// Corners that move as one.
typedef struct {
    int32_t x, y, z;
    uint32_t mesh, joint;
} VertexKey;

// Corners that have no seam between them.
typedef struct {
    uint32_t vertex, material;
    Rgba colour;
    float uv[2];
} Look;

typedef struct {
    Arena *arena;
    const Mesh *meshes;
    Welder vertices, looks;
    Face *sources;      // triangles
    Chains uses;        // from a vertex to its corners in those, which are numbered three to each
    BoundingBox *boxes; // of the meshes
    CollapseSurface surface;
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

static void add_source(Simplifier *simplifier, uint32_t mesh, Face face) {
    const float hidden = 0.1F; // the importance of what only a pose, or an eye inside, might show
    const uint32_t number = simplifier->surface.triangle_count++;
    CollapseTriangle triangle = {.source = number, .importance = hidden};
    for (uint32_t i = 0; i < 3; i++) {
        const Corner *corner = mesh_corner(&simplifier->meshes[mesh], face.corners[i]);
        const KilnTmdVector at = corner->position;
        const VertexKey key = {
            .x = at.x, .y = at.y, .z = at.z, .mesh = mesh, .joint = corner->joint};
        const uint32_t vertex = WELD(simplifier->arena, &simplifier->vertices, &key);
        const Look look = {.vertex = vertex,
                           .material = face.material,
                           .colour = corner->colour,
                           .uv = {corner->uv[0], corner->uv[1]}};
        triangle.vertices[i] = vertex;
        triangle.looks[i] = WELD(simplifier->arena, &simplifier->looks, &look);
        memcpy(simplifier->surface.uvs[triangle.looks[i]], look.uv, sizeof look.uv);
        simplifier->surface.positions[vertex] = vector_from(at);
        box_add(&simplifier->boxes[mesh], vector_from(at));
        chains_add(&simplifier->uses, vertex, 3 * number + i);
    }
    simplifier->sources[number] = face;
    simplifier->surface.triangles[number] = triangle;
}

// A mesh hides only itself, since a game may take a helmet off. A level is seen from inside.
static void add_mesh(Simplifier *simplifier, uint32_t mesh, bool seen_from_outside) {
    CollapseSurface *surface = &simplifier->surface;
    const Faces *faces = &simplifier->meshes[mesh].faces;
    const uint32_t first = surface->triangle_count;
    simplifier->boxes[mesh] = EMPTY_BOX;
    for (size_t i = 0; i < faces->count; i++)
        for (unsigned half = 0; half + 2 < face_sides(&faces->items[i]); half++)
            add_source(simplifier, mesh, face_half(&faces->items[i], half));
    surface->vertex_count = simplifier->vertices.count;
    surface->look_count = simplifier->looks.count;
    if (seen_from_outside)
        add_exposure(simplifier->arena, surface->positions, surface->triangles + first,
                     surface->triangle_count - first);
}

static double diagonal(const BoundingBox *box) {
    return vector_length(vector_subtract(box->high, box->low));
}

// A small piece of a large mesh, such as a stone in a wall, meets no neighbour. Held by its open
// edges it could never go, and would end as a flat patch inside the wall.
static void loosen_small_pieces(const Simplifier *simplifier) {
    const CollapseSurface *surface = &simplifier->surface;
    uint32_t *pieces = sets_new(simplifier->arena, surface->vertex_count);
    BoundingBox *boxes = ARENA_NEW(simplifier->arena, BoundingBox, surface->vertex_count);
    for (size_t i = 0; i < surface->triangle_count; i++)
        for (int j = 1; j < 3; j++)
            sets_join(pieces, surface->triangles[i].vertices[0], surface->triangles[i].vertices[j]);
    for (uint32_t i = 0; i < surface->vertex_count; i++)
        boxes[i] = EMPTY_BOX;
    for (uint32_t i = 0; i < surface->vertex_count; i++)
        box_add(&boxes[sets_find(pieces, i)], surface->positions[i]);
    for (size_t i = 0; i < surface->triangle_count; i++) {
        const uint32_t vertex = surface->triangles[i].vertices[0];
        const double size = diagonal(&boxes[sets_find(pieces, vertex)]),
                     whole = diagonal(&simplifier->boxes[vertex_key(simplifier, vertex)->mesh]);
        surface->triangles[i].loose = size < KILN_METRE && 4 * size < whole;
    }
}

// Of the vertex's normals in the source, the most like `direction`, or else that itself.
static KilnTmdVector best_facing_normal(const Simplifier *simplifier, uint32_t vertex,
                                        Vector direction) {
    const Mesh *mesh = &simplifier->meshes[vertex_key(simplifier, vertex)->mesh];
    KilnTmdVector best = round_normal(direction);
    double likeness = 0;
    for (uint32_t link = simplifier->uses.newest[vertex], steps = 0;
         link && steps < CHAIN_SEARCH_LIMIT; link = simplifier->uses.older[link - 1], steps++) {
        const Face *source = &simplifier->sources[(link - 1) / 3];
        const KilnTmdVector normal = mesh_corner(mesh, source->corners[(link - 1) % 3])->normal;
        const double dot = vector_dot(vector_from(normal), direction);
        best = dot > likeness ? normal : best;
        likeness = KILN_MAX(likeness, dot);
    }
    return best;
}

// So that feet stay on the ground, and bounds that were measured on the source still serve.
static KilnTmdVector within(const BoundingBox *box, Vector at) {
    return round_position((Vector){KILN_CLAMP(at.x, box->low.x, box->high.x),
                                   KILN_CLAMP(at.y, box->low.y, box->high.y),
                                   KILN_CLAMP(at.z, box->low.z, box->high.z)});
}

static void add_reduced(const Simplifier *simplifier, const CollapseTriangle *triangle,
                        Mesh *reduced) {
    const uint32_t *vertices = triangle->vertices, number = vertex_key(simplifier, *vertices)->mesh;
    const Vector *at = simplifier->surface.positions;
    const Vector direction = triangle_normal(at[vertices[0]], at[vertices[1]], at[vertices[2]]);
    const Mesh *mesh = &simplifier->meshes[number];
    const Face *source = &simplifier->sources[triangle->source];
    const KilnTmdVector *normal = &mesh_corner(mesh, source->corners[0])->normal;
    const bool lit = normal->x | normal->y | normal->z;
    bool flat = true;
    for (uint32_t i = 1; i < 3; i++)
        flat &= !memcmp(normal, &mesh_corner(mesh, source->corners[i])->normal, sizeof *normal);

    uint32_t ring[3];
    for (int i = 0; i < 3; i++) {
        const Look *look = (const Look *)simplifier->looks.records + triangle->looks[i];
        const float *uv = simplifier->surface.uvs[triangle->looks[i]];
        Corner corner = {.position = within(&simplifier->boxes[number], at[vertices[i]]),
                         .colour = look->colour,
                         .uv = {uv[0], uv[1]},
                         .joint = vertex_key(simplifier, vertices[i])->joint};
        if (lit)
            corner.normal = flat ? round_normal(direction)
                                 : best_facing_normal(simplifier, vertices[i], direction);
        ring[i] = mesh_add_corner(&reduced[number], &corner);
    }
    mesh_add_polygon(&reduced[number], ring, 3, &(Face){.material = source->material});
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
    size_t corners = 0;
    for (size_t i = 0; i < count; i++)
        corners += meshes[i].corners.count;
    Simplifier simplifier = {
        .arena = scratch,
        .meshes = meshes,
        .sources = ARENA_NEW(scratch, Face, before),
        .uses = {ARENA_NEW(scratch, uint32_t, corners), ARENA_NEW(scratch, uint32_t, 3 * before)},
        .boxes = ARENA_NEW(scratch, BoundingBox, count),
        .surface = {.positions = ARENA_NEW(scratch, Vector, corners),
                    .uvs = arena_alloc(scratch, 3 * before, sizeof(float[2])),
                    .triangles = ARENA_NEW(scratch, CollapseTriangle, before)}};
    for (uint32_t i = 0; i < count; i++)
        add_mesh(&simplifier, i, !keeps_borders);
    if (keeps_borders)
        loosen_small_pieces(&simplifier);
    surface_thin(scratch, &simplifier.surface, triangles, keeps_borders);
    surface_collapse(scratch, &simplifier.surface, triangles, keeps_borders);

    Mesh *reduced = ARENA_NEW(scratch, Mesh, count);
    for (size_t i = 0; i < count; i++)
        reduced[i].arena = arena;
    for (size_t i = 0; i < simplifier.surface.triangle_count; i++)
        add_reduced(&simplifier, &simplifier.surface.triangles[i], reduced);
    for (size_t i = 0; i < count; i++) {
        welder_release(arena, &meshes[i].corners);
        arena_release(arena, meshes[i].faces.items);
        meshes[i] = reduced[i];
        mesh_drop_duplicates(&meshes[i]);
        mesh_pair_triangles(&meshes[i]);
    }
    arena_free(scratch);
}
