#include "converters/reduce/mesh/tiling.h"

// A face that pokes less than this into the next copy is held back, not cut: it is half a texel
// of the widest page.
static const double overshoot = 0.5 / 256;

// A point this near to a cut lies on it.
static const double on_the_line = 1e-7;

UvSpan face_span(const Mesh *mesh, const Face *face, int axis) {
    double low = INFINITY, high = -INFINITY;
    for (unsigned i = 0; i < face_sides(face); i++) {
        const double at = mesh_corner(mesh, face->corners[i])->uv[axis];
        low = KILN_MIN(low, at);
        high = KILN_MAX(high, at);
    }
    if (low >= 0 && low < 1 - overshoot && high <= 1)
        return (UvSpan){.copy = 0, .low = low, .high = high};
    const double nearest = floor(low + overshoot);
    const double copy = high > nearest ? nearest : floor(low);
    const double whole = floor(high - copy);
    const bool pokes = whole >= 1 && high - copy - whole <= overshoot;
    return (UvSpan){
        .copy = copy, .low = KILN_MAX(low - copy, 0), .high = pokes ? whole : high - copy};
}

// Evenly spaced cuts along one axis of a texture.
typedef struct {
    double first, step;
    size_t count;
} Cuts;

static Cuts cuts_along(const Mesh *mesh, const Face *face, const Tiling *tilings, int axis) {
    const AxisTiling *tiling = &tilings[face->material].axes[axis];
    if (tiling->wrap == WRAP_REPEAT && !tiling->period)
        return (Cuts){0};
    const UvSpan span = face_span(mesh, face, axis);
    if (tiling->wrap == WRAP_CLAMP) {
        const double end = span.copy + span.high;
        const bool at_start = span.copy < 0 && end > 0, at_end = span.copy < 1 && end > 1;
        return (Cuts){.first = at_start ? 0 : 1, .step = 1, .count = (size_t)at_start + at_end};
    }
    const double step = tiling->wrap == WRAP_MIRROR ? 1 : tiling->period;
    return (Cuts){.first = span.copy + step,
                  .step = step,
                  .count = span.high > step ? (size_t)ceil(span.high / step) - 1 : 0};
}

// An edge by its ends alone, the lesser first, so that every face along it finds it.
typedef struct {
    KilnTmdVector ends[2];
} Edge;

// Where a cut meets an edge.
typedef struct {
    uint32_t edge;
    double along; // from 0 to 1
} Crossing;

typedef LIST(MeshPoint) Ring;

typedef struct {
    Mesh *mesh;
    const Tiling *tilings;
    Welder edges;
    LIST(Crossing) crossings;
    size_t *first_crossing; // of each edge, once they are sorted, and one more for the end
    Face face;              // that is being cut
    Cuts cuts[2];
    LIST(uint32_t) corners; // of one piece
} Cutter;

// Gives whether the edge runs against the face's side.
static bool edge_of(const Mesh *mesh, const Face *face, unsigned side, Edge *edge,
                    uint32_t ends[2]) {
    const uint32_t a = face->corners[side], b = face->corners[(side + 1) % face_sides(face)];
    const KilnTmdVector from = mesh_corner(mesh, a)->position, to = mesh_corner(mesh, b)->position;
    const bool reversed =
        4 * ORDER(from.x, to.x) + 2 * ORDER(from.y, to.y) + ORDER(from.z, to.z) > 0;
    ends[reversed] = a;
    ends[!reversed] = b;
    edge->ends[reversed] = from;
    edge->ends[!reversed] = to;
    return reversed;
}

// Gives the pieces that the face's bounds fall into.
static size_t take_face(Cutter *cutter, const Face *face) {
    cutter->face = *face;
    for (int axis = 0; axis < 2; axis++)
        cutter->cuts[axis] = cuts_along(cutter->mesh, face, cutter->tilings, axis);
    return (cutter->cuts[0].count + 1) * (cutter->cuts[1].count + 1);
}

// Calls `visit` with the face taken, or with each of its triangles if it has a crease in its look.
static void each_part(Cutter *cutter, const Face *face, void (*visit)(Cutter *cutter)) {
    const bool whole = face_sides(face) == 3 || mesh_is_affine(cutter->mesh, face);
    for (unsigned half = 0; half < (whole ? 1 : 2); half++) {
        const Face part = whole ? *face : face_half(face, half);
        take_face(cutter, &part);
        visit(cutter);
    }
}

static void note_crossings(Cutter *cutter) {
    Arena *arena = cutter->mesh->arena;
    for (unsigned side = 0; side < face_sides(&cutter->face); side++) {
        Edge edge;
        uint32_t ends[2];
        edge_of(cutter->mesh, &cutter->face, side, &edge, ends);
        for (int axis = 0; axis < 2; axis++) {
            const Cuts *cuts = &cutter->cuts[axis];
            const double from = mesh_corner(cutter->mesh, ends[0])->uv[axis];
            const double to = mesh_corner(cutter->mesh, ends[1])->uv[axis];
            for (size_t i = 0; i < cuts->count; i++) {
                const double line = cuts->first + (double)i * cuts->step;
                if (line > KILN_MIN(from, to) && line < KILN_MAX(from, to))
                    LIST_PUSH(arena, &cutter->crossings,
                              (Crossing){WELD(arena, &cutter->edges, &edge),
                                         (line - from) / (to - from)});
            }
        }
    }
}

static int compare_crossings(const void *first, const void *second) {
    const Crossing *a = first, *b = second;
    return a->edge != b->edge ? ORDER(a->edge, b->edge) : ORDER(a->along, b->along);
}

static void index_crossings(Cutter *cutter) {
    LIST_SORT(&cutter->crossings, compare_crossings);
    cutter->first_crossing =
        ARENA_NEW(cutter->mesh->arena, size_t, (size_t)cutter->edges.count + 1);
    size_t kept = 0;
    for (size_t i = 0; i < cutter->crossings.count; i++) {
        const Crossing crossing = cutter->crossings.items[i];
        if (!kept || compare_crossings(&crossing, &cutter->crossings.items[kept - 1]))
            cutter->crossings.items[kept++] = crossing;
        cutter->first_crossing[crossing.edge + 1] = kept;
    }
}

static bool touches_a_crossing(const Cutter *cutter, const Face *face) {
    for (unsigned side = 0; side < face_sides(face); side++) {
        Edge edge;
        uint32_t ends[2];
        edge_of(cutter->mesh, face, side, &edge, ends);
        if (WELDED(&cutter->edges, &edge) != NOT_WELDED)
            return true;
    }
    return false;
}

// The face's corners, and between them every crossing on its sides.
static Ring outline(const Cutter *cutter) {
    const Mesh *mesh = cutter->mesh;
    Ring ring = {0};
    for (unsigned side = 0; side < face_sides(&cutter->face); side++) {
        Edge edge;
        uint32_t ends[2];
        const bool reversed = edge_of(mesh, &cutter->face, side, &edge, ends);
        const MeshPoint from = mesh_point(mesh, ends[0]), to = mesh_point(mesh, ends[1]);
        LIST_PUSH(mesh->arena, &ring, reversed ? to : from);
        const uint32_t number = WELDED(&cutter->edges, &edge);
        if (number == NOT_WELDED)
            continue;
        const size_t first = cutter->first_crossing[number],
                     end = cutter->first_crossing[number + 1];
        for (size_t i = first; i < end; i++) {
            const Crossing *crossing =
                &cutter->crossings.items[reversed ? end - 1 - (i - first) : i];
            LIST_PUSH(mesh->arena, &ring, point_between(&from, &to, crossing->along));
        }
    }
    return ring;
}

// Brings a piece, which lies within one copy, into the first.
static void fold(const Ring *ring, int axis, Wrap wrap) {
    const double last = 1 - 1e-6; // 1 itself would be the start of the next copy
    double middle = 0;
    for (size_t i = 0; i < ring->count; i++)
        middle += ring->items[i].uv[axis] / (double)ring->count;
    const double copy = wrap == WRAP_MIRROR ? floor(middle) : 0;
    for (size_t i = 0; i < ring->count; i++) {
        const double within = ring->items[i].uv[axis] - copy;
        ring->items[i].uv[axis] = fmin(fmax(fmod(copy, 2) != 0 ? 1 - within : within, 0), last);
    }
}

static void add_piece(Cutter *cutter, const Ring *ring) {
    Mesh *mesh = cutter->mesh;
    for (int axis = 0; axis < 2; axis++) {
        const Wrap wrap = cutter->tilings[cutter->face.material].axes[axis].wrap;
        if (wrap != WRAP_REPEAT)
            fold(ring, axis, wrap);
    }
    cutter->corners.count = 0;
    for (size_t i = 0; i < ring->count; i++)
        LIST_PUSH(mesh->arena, &cutter->corners, mesh_add_point(mesh, &ring->items[i]));
    const Face like = {.material = cutter->face.material, .piece = (uint32_t)mesh->faces.count};
    mesh_add_polygon(mesh, cutter->corners.items, cutter->corners.count, &like);
}

static int side_of(const MeshPoint *point, int axis, double line) {
    return (point->uv[axis] > line + on_the_line) - (point->uv[axis] < line - on_the_line);
}

// The part of a convex ring on one side of a line, -1 or 1; nothing if it only touches the line.
static Ring clip(Arena *arena, const Ring *ring, int axis, double line, int side) {
    Ring part = {0};
    bool reached = false;
    for (size_t i = 0; i < ring->count; i++) {
        const MeshPoint *here = &ring->items[i], *next = &ring->items[(i + 1) % ring->count];
        const int here_side = side_of(here, axis, line);
        reached |= here_side == side;
        if (here_side != -side)
            LIST_PUSH(arena, &part, *here);
        if (here_side * side_of(next, axis, line) < 0) {
            const double share = (line - here->uv[axis]) / (next->uv[axis] - here->uv[axis]);
            LIST_PUSH(arena, &part, point_between(here, next, share));
        }
    }
    part.count = reached ? part.count : 0;
    return part;
}

// Makes the cuts from `first` to before `end` by halving, then those of the next axis. It releases
// the ring.
static void cut_ring(Cutter *cutter, Ring ring, int axis, size_t first, size_t end) {
    Arena *arena = cutter->mesh->arena;
    if (first == end && axis == 0) {
        cut_ring(cutter, ring, 1, 0, cutter->cuts[1].count);
        return;
    }
    if (ring.count && first == end) {
        add_piece(cutter, &ring);
    } else if (ring.count) {
        const size_t middle = (first + end) / 2;
        const double line = cutter->cuts[axis].first + (double)middle * cutter->cuts[axis].step;
        cut_ring(cutter, clip(arena, &ring, axis, line, -1), axis, first, middle);
        cut_ring(cutter, clip(arena, &ring, axis, line, 1), axis, middle + 1, end);
    }
    arena_release(arena, ring.items);
}

static void cut_face(Cutter *cutter) {
    cut_ring(cutter, outline(cutter), 0, 0, cutter->cuts[0].count);
}

static bool must_fold(const Tiling *tiling) {
    return tiling->axes[0].wrap != WRAP_REPEAT || tiling->axes[1].wrap != WRAP_REPEAT;
}

bool mesh_cut_tiles(Mesh *mesh, const Tiling *tilings, size_t limit) {
    Cutter cutter = {.mesh = mesh, .tilings = tilings};
    const Faces faces = mesh->faces;
    size_t pieces = 0;
    bool folds = false;
    for (size_t i = 0; i < faces.count; i++) {
        pieces += take_face(&cutter, &faces.items[i]);
        folds |= must_fold(&tilings[faces.items[i].material]);
    }
    if (pieces > limit || (pieces == faces.count && !folds))
        return pieces <= limit;

    for (size_t i = 0; i < faces.count; i++)
        if (take_face(&cutter, &faces.items[i]) > 1)
            each_part(&cutter, &faces.items[i], note_crossings);
    index_crossings(&cutter);
    mesh->faces = (Faces){0};
    for (size_t i = 0; i < faces.count && mesh->faces.count <= limit; i++) {
        Face *face = &faces.items[i];
        face->piece = (uint32_t)mesh->faces.count; // no two pieces start at one face
        if (take_face(&cutter, face) > 1 || must_fold(&tilings[face->material]) ||
            touches_a_crossing(&cutter, face))
            each_part(&cutter, face, cut_face);
        else
            LIST_PUSH(mesh->arena, &mesh->faces, *face);
    }
    arena_release(mesh->arena, faces.items);
    welder_release(mesh->arena, &cutter.edges);
    mesh_pair_triangles(mesh);
    return mesh->faces.count <= limit;
}
