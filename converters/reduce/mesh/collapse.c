// Each vertex has the quadric of the source's faces that it stands for. Seams and open edges add
// upright planes, so that outlines on the surface are held as well as its shape. A pass sorts the
// edges by cost, and collapses those of the cheapest that share no vertex.
#include "converters/reduce/mesh/collapse.h"

#include "converters/reduce/mesh/quadric.h"

typedef struct {
    uint32_t from, to; // the second lives on
    uint32_t rank;     // of its cost
} Collapse;

// A rank is the top of a float: its exponent and four more bits.
enum { RANK_SHIFT = 19, RANKS = 1 << (31 - RANK_SHIFT) };

typedef struct {
    CollapseSurface *surface;
    bool keeps_borders;
    Quadric *quadrics;
    bool *locked;
    bool *touched; // in this pass, so that its uses are out of date
    Chains uses;   // from a vertex to its corners, which are numbered three to a triangle
    Collapse *listed, *sorted;
} Collapser;

static bool is_collapsed(const CollapseTriangle *triangle) {
    const uint32_t *vertices = triangle->vertices;
    return vertices[0] == vertices[1] || vertices[1] == vertices[2] || vertices[2] == vertices[0];
}

// Drops the collapsed triangles first.
static void find_uses(const Collapser *collapser) {
    CollapseSurface *surface = collapser->surface;
    memset(collapser->uses.newest, 0, surface->vertex_count * sizeof(uint32_t));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < surface->triangle_count; i++) {
        const CollapseTriangle triangle = surface->triangles[i];
        if (is_collapsed(&triangle))
            continue;
        for (uint32_t corner = 0; corner < 3; corner++)
            chains_add(&collapser->uses, triangle.vertices[corner], 3 * kept + corner);
        surface->triangles[kept++] = triangle;
    }
    surface->triangle_count = kept;
}

// The looks at the two ends of an edge, in the triangle that runs along it that way.
typedef struct {
    bool found;
    uint32_t from, to;
} EdgeLooks;

static EdgeLooks edge_looks(const Collapser *collapser, uint32_t from, uint32_t to) {
    const CollapseTriangle *triangles = collapser->surface->triangles;
    // Both ends are searched together, since one may be the hub of a fan.
    uint32_t links[2] = {collapser->uses.newest[from], collapser->uses.newest[to]};
    for (unsigned steps = 0; links[0] && links[1] && steps < CHAIN_SEARCH_LIMIT; steps++) {
        for (uint32_t end = 0; end < 2; end++) {
            const uint32_t use = links[end] - 1, first = (use + 2 * end) % 3,
                           next = (first + 1) % 3;
            const CollapseTriangle *triangle = &triangles[use / 3];
            if (triangle->vertices[first] == from && triangle->vertices[next] == to)
                return (EdgeLooks){true, triangle->looks[first], triangle->looks[next]};
            links[end] = collapser->uses.older[use];
        }
    }
    return (EdgeLooks){0};
}

static void add_planes(const Collapser *collapser, const CollapseTriangle *triangle) {
    const uint32_t *vertices = triangle->vertices;
    const Vector *at = collapser->surface->positions;
    const Vector normal = triangle_normal(at[vertices[0]], at[vertices[1]], at[vertices[2]]);
    const Vector direction = vector_unit(normal);
    const Quadric face =
        plane_quadric(at[vertices[0]], direction, triangle->importance * vector_length(normal));
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t next = (i + 1) % 3, start = vertices[i], end = vertices[next];
        quadric_add(&collapser->quadrics[start], &face);
        const EdgeLooks twin = edge_looks(collapser, end, start);
        if (twin.found && twin.to == triangle->looks[i] && twin.from == triangle->looks[next])
            continue;
        if (!twin.found && collapser->keeps_borders && !triangle->loose)
            collapser->locked[start] = collapser->locked[end] = true;
        const Vector edge = vector_subtract(at[end], at[start]);
        // A seam gets one from each side.
        const Quadric upright =
            plane_quadric(at[start], vector_unit(vector_cross(edge, direction)),
                          triangle->importance * vector_dot(edge, edge) * (twin.found ? 1 : 2));
        quadric_add(&collapser->quadrics[start], &upright);
        quadric_add(&collapser->quadrics[end], &upright);
    }
}

// Chooses which end of an edge lives on, and its `*place`. At most one is locked.
static Collapse plan(const Collapser *collapser, uint32_t a, uint32_t b, Vector *place) {
    const Vector *at = collapser->surface->positions;
    Quadric sum = collapser->quadrics[a];
    quadric_add(&sum, &collapser->quadrics[b]);
    const bool keeps_a =
        collapser->locked[a] ||
        (!collapser->locked[b] && quadric_at(&sum, at[a]) < quadric_at(&sum, at[b]));
    const uint32_t to = keeps_a ? a : b;
    *place = collapser->keeps_borders ? at[to] : quadric_least(&sum, at[to]);
    const float cost = (float)fabs(quadric_at(&sum, *place));
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (Collapse){keeps_a ? b : a, to, bits >> RANK_SHIFT};
}

// Whether moving the vertex flattens or turns over any of its triangles that `other` is not in.
static bool folds(const Collapser *collapser, uint32_t vertex, uint32_t other, Vector place) {
    const double least_cosine = 0.1;
    const Vector *at = collapser->surface->positions;
    for (uint32_t link = collapser->uses.newest[vertex], steps = 0;
         link && steps < CHAIN_SEARCH_LIMIT; link = collapser->uses.older[link - 1], steps++) {
        const uint32_t use = link - 1, *vertices = collapser->surface->triangles[use / 3].vertices;
        const uint32_t b = vertices[(use + 1) % 3], c = vertices[(use + 2) % 3];
        if (b == other || c == other)
            continue;
        const Vector before = triangle_normal(at[vertex], at[b], at[c]),
                     after = triangle_normal(place, at[b], at[c]);
        const double lengths = sqrt(vector_dot(before, before) * vector_dot(after, after));
        if (vector_dot(before, after) <= least_cosine * lengths && vector_dot(before, before) > 0)
            return true;
    }
    return false;
}

static void slide_uv(const CollapseSurface *surface, uint32_t look, uint32_t towards,
                     double share) {
    float *uv = surface->uvs[look];
    for (int i = 0; i < 2; i++)
        uv[i] += (float)(share * (surface->uvs[towards][i] - uv[i]));
}

// How far `point` is along the way, from 0 to 1.
static double share_along(Vector start, Vector end, Vector point) {
    const Vector edge = vector_subtract(end, start);
    const double reach = vector_dot(vector_subtract(point, start), edge);
    return reach > 0 ? KILN_MIN(reach / vector_dot(edge, edge), 1) : 0;
}

// Gives the number of triangles that it removes.
static uint32_t apply(const Collapser *collapser, Collapse collapse, Vector place) {
    const EdgeLooks along = edge_looks(collapser, collapse.from, collapse.to),
                    back = edge_looks(collapser, collapse.to, collapse.from);
    Vector *at = collapser->surface->positions;
    const double share = share_along(at[collapse.to], at[collapse.from], place);
    if (along.found)
        slide_uv(collapser->surface, along.to, along.from, share);
    if (back.found && !(along.found && along.to == back.from))
        slide_uv(collapser->surface, back.from, back.to, share);
    uint32_t removed = 0;
    for (uint32_t link = collapser->uses.newest[collapse.from]; link;
         link = collapser->uses.older[link - 1]) {
        CollapseTriangle *triangle = &collapser->surface->triangles[(link - 1) / 3];
        uint32_t *look = &triangle->looks[(link - 1) % 3];
        if (along.found && *look == along.from)
            *look = along.to;
        else if (back.found && *look == back.to)
            *look = back.from;
        const bool was_collapsed = is_collapsed(triangle);
        triangle->vertices[(link - 1) % 3] = collapse.to;
        removed += !was_collapsed && is_collapsed(triangle);
    }
    quadric_add(&collapser->quadrics[collapse.to], &collapser->quadrics[collapse.from]);
    at[collapse.to] = place;
    collapser->touched[collapse.from] = collapser->touched[collapse.to] = true;
    return removed;
}

// Fills `sorted`, and gives the count.
static size_t sort_collapses(const Collapser *collapser) {
    const CollapseSurface *surface = collapser->surface;
    uint32_t starts[RANKS + 1] = {0};
    size_t count = 0;
    for (uint32_t use = 0; use < 3 * surface->triangle_count; use++) {
        const uint32_t *vertices = surface->triangles[use / 3].vertices;
        const uint32_t a = vertices[use % 3], b = vertices[(use + 1) % 3];
        if ((collapser->locked[a] && collapser->locked[b]) ||
            (a > b && edge_looks(collapser, b, a).found))
            continue;
        collapser->listed[count] = plan(collapser, a, b, &(Vector){0});
        starts[collapser->listed[count++].rank + 1]++;
    }
    for (size_t rank = 1; rank < RANKS; rank++)
        starts[rank] += starts[rank - 1];
    for (size_t i = 0; i < count; i++)
        collapser->sorted[starts[collapser->listed[i].rank]++] = collapser->listed[i];
    return count;
}

// Gives whether it removed anything.
static bool run_pass(const Collapser *collapser, size_t wanted, bool may_fold) {
    const size_t count = sort_collapses(collapser), triangles = collapser->surface->triangle_count;
    // While most edges are still to go, their order matters little.
    const size_t cheapest = triangles > 8 * wanted ? count / 2 : count / 8;
    const size_t excess = triangles - wanted, fewest = count / 64 + 1;
    memset(collapser->touched, 0, collapser->surface->vertex_count * sizeof(bool));
    size_t removed = 0;
    for (size_t i = 0; i < count && removed < excess && (i < cheapest || removed < fewest); i++) {
        const uint32_t a = collapser->sorted[i].from, b = collapser->sorted[i].to;
        if (collapser->touched[a] || collapser->touched[b])
            continue;
        Vector place;
        const Collapse collapse = plan(collapser, a, b, &place);
        if (may_fold || (!folds(collapser, a, b, place) && !folds(collapser, b, a, place)))
            removed += apply(collapser, collapse, place);
    }
    find_uses(collapser);
    return removed;
}

void surface_collapse(Arena *arena, CollapseSurface *surface, size_t triangles,
                      bool keeps_borders) {
    enum { MOST_PASSES = 256 }; // a sound surface takes a few dozen
    const size_t vertices = surface->vertex_count, uses = (size_t)3 * surface->triangle_count;
    const Collapser collapser = {
        .surface = surface,
        .keeps_borders = keeps_borders,
        .quadrics = ARENA_NEW(arena, Quadric, vertices),
        .locked = ARENA_NEW(arena, bool, vertices),
        .touched = ARENA_NEW(arena, bool, vertices),
        .uses = {ARENA_NEW(arena, uint32_t, vertices), ARENA_NEW(arena, uint32_t, uses)},
        .listed = ARENA_NEW(arena, Collapse, uses),
        .sorted = ARENA_NEW(arena, Collapse, uses)};
    find_uses(&collapser);
    for (uint32_t i = 0; i < surface->triangle_count; i++)
        add_planes(&collapser, &surface->triangles[i]);
    for (int pass = 0; pass < MOST_PASSES && surface->triangle_count > triangles; pass++)
        if (!run_pass(&collapser, triangles, false) &&
            (keeps_borders || !run_pass(&collapser, triangles, true)))
            break;
}
