#include "formats/level_search.h"

enum {
    TURNING_SLACK = 8,    // units that a matrix's rounding can move a point
    SHORT_PATH = 512,     // the box round a path up to this long is a close enough test
    SOLID_REACH = 1 << 18 // from a solid's origin; nothing of it lies further
};

static void set_sweep(KilnSweep *sweep, KilnVector start, KilnVector path, int32_t reach) {
    const int32_t from[3] = {start.x, start.y, start.z}, along[3] = {path.x, path.y, path.z};
    unsigned long_axes = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        sweep->low[axis] = from[axis] + KILN_MIN(along[axis], 0) - reach;
        sweep->high[axis] = from[axis] + KILN_MAX(along[axis], 0) + reach;
        sweep->twice_start[axis] = 2 * from[axis];
        sweep->path[axis] = along[axis];
        long_axes += kiln_magnitude(along[axis]) > SHORT_PATH;
    }
    sweep->reach = reach;
    sweep->is_long = long_axes > 1;
}

// Whether, seen along some axis, the path's line passes wide of the box.
static bool line_misses(const KilnSweep *sweep, const KilnTreeNode *node) {
    int32_t centre[3], size[3];
    for (size_t axis = 0; axis < 3; axis++) {
        centre[axis] = node->low[axis] + node->high[axis] - sweep->twice_start[axis];
        size[axis] = node->high[axis] - node->low[axis] + 2 * sweep->reach;
    }
    for (size_t a = 2, b = 0; b < 3; a = b++) {
        const int32_t da = sweep->path[a], db = sweep->path[b];
        const int64_t apart = (int64_t)centre[a] * db - (int64_t)centre[b] * da;
        const int64_t allowed = (int64_t)size[a] * (int32_t)kiln_magnitude(db) +
                                (int64_t)size[b] * (int32_t)kiln_magnitude(da);
        if (apart > allowed || -apart > allowed)
            return true;
    }
    return false;
}

// Two halfwords, since on the console a read from RAM takes six cycles whatever its size.
static inline uint32_t word_at(const void *record, size_t index) {
    uint32_t word;
    __builtin_memcpy(&word, (const uint32_t *)__builtin_assume_aligned(record, 4) + index, 4);
    return word;
}

static inline int32_t low_half(uint32_t word) {
    return (int16_t)word;
}

static inline int32_t high_half(uint32_t word) {
    return (int32_t)word >> 16;
}

static inline __attribute__((always_inline)) const KilnTreeNode *
walk_tree(const KilnSweep *sweep, const KilnTreeNode *root, const KilnTreeNode *node,
          const KilnTreeNode *end, bool is_long) {
    const int32_t x0 = sweep->low[0], y0 = sweep->low[1], z0 = sweep->low[2];
    const int32_t x1 = sweep->high[0], y1 = sweep->high[1], z1 = sweep->high[2];
    while (node != end) {
        const uint32_t a = word_at(node, 0), b = word_at(node, 1), c = word_at(node, 2),
                       links = word_at(node, 3);
        const bool touched = high_half(b) >= x0 && low_half(a) <= x1 && high_half(c) >= z0 &&
                             low_half(b) <= z1 && high_half(a) <= y1 && low_half(c) >= y0 &&
                             !(is_long && line_misses(sweep, node));
        const bool leaf = links >> 16;
        if (touched && leaf)
            break;
        node = touched || leaf ? node + 1 : root + links;
    }
    return node;
}

static __attribute__((noinline)) const KilnTreeNode *walk_tree_along(const KilnSweep *sweep,
                                                                     const KilnTreeNode *root,
                                                                     const KilnTreeNode *node,
                                                                     const KilnTreeNode *end) {
    return walk_tree(sweep, root, node, end, true);
}

// The next leaf from `node` on that the sweep may touch, or `end`. A short one has a loop of its
// own, which saves no registers.
static __attribute__((noinline)) const KilnTreeNode *next_leaf(const KilnSweep *sweep,
                                                               const KilnTreeNode *root,
                                                               const KilnTreeNode *node,
                                                               const KilnTreeNode *end) {
    return sweep->is_long ? walk_tree_along(sweep, root, node, end)
                          : walk_tree(sweep, root, node, end, false);
}

static bool is_beside(int32_t a, int32_t b, int32_t c, int32_t d, int32_t low, int32_t high) {
    return a < low ? c < low && b < low && d < low : a > high && c > high && b > high && d > high;
}

static bool face_misses(const KilnSweep *sweep, const KilnTmdVector *vertices,
                        const KilnSolidFace *face) {
    const uint16_t *const corners = face->vertices;
    const KilnTmdVector *const a = &vertices[corners[0]], *const b = &vertices[corners[1]];
    const KilnTmdVector *const c = &vertices[corners[2]], *const d = &vertices[corners[3]];
    return is_beside(a->y, b->y, c->y, d->y, sweep->low[1], sweep->high[1]) ||
           is_beside(a->x, b->x, c->x, d->x, sweep->low[0], sweep->high[0]) ||
           is_beside(a->z, b->z, c->z, d->z, sweep->low[2], sweep->high[2]);
}

static void store(int32_t to[3], KilnVector vector) {
    to[0] = vector.x;
    to[1] = vector.y;
    to[2] = vector.z;
}

// A shape's vectors are small enough for 32 bits.
static void turn(int32_t vector[3], const KilnMatrix *matrix) {
    const int32_t given[3] = {vector[0], vector[1], vector[2]};
    for (size_t axis = 0; axis < 3; axis++) {
        const int16_t *const row = matrix->at[axis];
        const uint32_t sum =
            (uint32_t)kiln_wrapping_dot((const int32_t[]){row[0], row[1], row[2]}, given);
        vector[axis] = (int32_t)(sum + KILN_ONE / 2) >> KILN_ONE_BITS;
    }
}

static inline void store_corner(int32_t to[3], const KilnSolid *solid, bool turned,
                                KilnVector origin, const KilnTmdVector *at) {
    int32_t corner[3] = {at->x, at->y, at->z};
    if (turned)
        turn(corner, &solid->matrix);
    store(to, kiln_vector_add((KilnVector){corner[0], corner[1], corner[2]}, origin));
}

static bool stays_off_plane(const KilnFaceSearch *search, const KilnNearFace *face) {
    const KilnVector path = search->path;
    const int32_t reach = (search->reach + 2) << KILN_SOLID_NORMAL_BITS;
    const int32_t from = kiln_wrapping_dot(face->corners[0], face->normal);
    if (kiln_magnitude(from) <= (uint32_t)reach)
        return false;
    if (!(path.x | path.y | path.z))
        return true;
    const int64_t to =
        (int64_t)from - kiln_wrapping_dot((const int32_t[]){path.x, path.y, path.z}, face->normal);
    return from > 0 ? to > reach : to < -reach;
}

// `origin` is the solid's, from the search's start.
static void visit_face(KilnFaceSearch *search, const KilnSolid *solid, KilnVector origin,
                       const KilnTmdVector *vertices, const KilnSolidFace *face) {
    KilnNearFace *const near = search->room;
    const bool turned = solid->flags & KILN_PLACED_TURNED;
    KilnVector normal = {face->normal.x, face->normal.y, face->normal.z};
    if (turned) {
        const int32_t unscale = KILN_ONE * KILN_ONE / solid->scale;
        normal = kiln_vector_scale(kiln_matrix_turn(&solid->matrix, normal),
                                   solid->flags & KILN_PLACED_MIRRORED ? -unscale : unscale);
    }
    store(near->normal, normal);
    store_corner(near->corners[0], solid, turned, origin, &vertices[face->vertices[0]]);
    if (stays_off_plane(search, near))
        return;
    const size_t count = face->vertices[3] == face->vertices[2] ? 3 : 4;
    near->corner_count = (uint16_t)count;
    near->marker = solid->marker == KILN_LEVEL_NONE ? face->marker : solid->marker;
    for (size_t i = 1; i < count; i++)
        store_corner(near->corners[i], solid, turned, origin, &vertices[face->vertices[i]]);
    search->visit(search, near);
}

static KilnVector turned_back(const KilnSolid *solid, KilnVector vector, int32_t unscale) {
    const KilnVector turned = {kiln_vector_dot(kiln_matrix_column(&solid->matrix, 0), vector),
                               kiln_vector_dot(kiln_matrix_column(&solid->matrix, 1), vector),
                               kiln_vector_dot(kiln_matrix_column(&solid->matrix, 2), vector)};
    return kiln_vector_scale(turned, kiln_times(unscale, unscale));
}

static void set_solid_sweep(KilnSweep *sweep, const KilnFaceSearch *search, const KilnSolid *solid,
                            KilnVector origin) {
    const KilnVector start = {-origin.x, -origin.y, -origin.z};
    if (!(solid->flags & KILN_PLACED_TURNED)) {
        set_sweep(sweep, start, search->path, search->reach);
        return;
    }
    const int32_t unscale = KILN_ONE * KILN_ONE / solid->scale;
    const uint32_t far =
        kiln_magnitude(start.x) | kiln_magnitude(start.y) | kiln_magnitude(start.z);
    set_sweep(sweep, turned_back(solid, start, unscale), turned_back(solid, search->path, unscale),
              kiln_times(search->reach + TURNING_SLACK + (int32_t)(far >> 8), unscale));
}

static void search_solid(KilnFaceSearch *search, const KilnSolid *solid) {
    const KilnLevel *const level = search->level;
    const struct KilnDoor *const door = &level->doors[solid->door];
    const KilnVector origin = kiln_vector_subtract(
        kiln_vector_add(solid->matrix.position, (KilnVector){door->x, door->y, door->z}),
        search->start);
    if (door->gone || (kiln_magnitude(origin.x) | kiln_magnitude(origin.y) |
                       kiln_magnitude(origin.z)) >= SOLID_REACH)
        return;
    const KilnShape *const shape = &level->shapes[solid->shape];
    const KilnTmdVector *const vertices = level->vertices + shape->first_vertex;
    const KilnTreeNode *const root = level->nodes + shape->first_node;
    const KilnTreeNode *const end = root + shape->node_count;
    KilnSweep *const sweep = &search->sweeps[1];
    set_solid_sweep(sweep, search, solid, origin);
    for (const KilnTreeNode *leaf = root; (leaf = next_leaf(sweep, root, leaf, end)) != end;
         leaf++) {
        const KilnVector path = search->path;
        const KilnSolidFace *face = level->faces + shape->first_face + leaf->link;
        for (size_t left = leaf->count; left--; face++)
            if (!face_misses(sweep, vertices, face))
                visit_face(search, solid, origin, vertices, face);
        if (path.x != search->path.x || path.y != search->path.y || path.z != search->path.z)
            set_solid_sweep(sweep, search, solid, origin);
    }
}

static KilnVector coarse(KilnVector vector) {
    return (KilnVector){vector.x >> KILN_LEVEL_TREE_SHIFT, vector.y >> KILN_LEVEL_TREE_SHIFT,
                        vector.z >> KILN_LEVEL_TREE_SHIFT};
}

void kiln_level_search(KilnFaceSearch *search) {
    const KilnLevel *const level = search->level;
    const KilnLevelHeader *const header = level->header;
    if (!kiln_level_count(level, KILN_LEVEL_SOLIDS))
        return;
    KilnSweep *const sweep = &search->sweeps[0];
    set_sweep(sweep, coarse(search->start), coarse(search->path),
              (search->reach >> KILN_LEVEL_TREE_SHIFT) + 3);
    const KilnTreeNode *const root = level->nodes, *const end = root + header->tree_nodes;
    for (const KilnTreeNode *leaf = root; (leaf = next_leaf(sweep, root, leaf, end)) != end; leaf++)
        for (size_t i = 0; i < leaf->count; i++)
            search_solid(search, &level->solids[leaf->link + i]);
    for (size_t i = header->tree_solids; i < kiln_level_count(level, KILN_LEVEL_SOLIDS); i++)
        search_solid(search, &level->solids[i]);
}

unsigned kiln_face_edges_outside(const KilnNearFace *face, const int32_t point[3], uint32_t slack) {
    // Seen along the axis that it faces most.
    size_t axis = kiln_magnitude(face->normal[1]) > kiln_magnitude(face->normal[0]);
    if (kiln_magnitude(face->normal[2]) > kiln_magnitude(face->normal[axis]))
        axis = 2;
    const size_t after = axis == 2 ? 0 : axis + 1, before = axis == 0 ? 2 : axis - 1;
    const size_t u = face->normal[axis] < 0 ? before : after, v = after + before - u;
    const int32_t point_u = point[u], point_v = point[v];
    int32_t to_u = face->corners[0][u] - point_u, to_v = face->corners[0][v] - point_v;
    unsigned outside = 0;
    for (size_t i = face->corner_count; i--;) {
        const int32_t from_u = face->corners[i][u] - point_u,
                      from_v = face->corners[i][v] - point_v;
        uint32_t turn = (uint32_t)from_u * (uint32_t)to_v - (uint32_t)from_v * (uint32_t)to_u;
        if (slack)
            turn += slack * (kiln_magnitude(to_u - from_u) + kiln_magnitude(to_v - from_v));
        outside = outside << 1 | turn >> 31;
        to_u = from_u;
        to_v = from_v;
    }
    return outside;
}
