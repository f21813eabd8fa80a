// Welding, and T-junctions. See soup_mend().
#include "converters/read/model/welder.h"
#include "converters/reduce/level/soup.h"

static const double WELD_DISTANCE = 2.5; // units: two roundings of one point, and a little more
static const double EDGE_DISTANCE = 1.75;

enum { MOST_CUTS = 256 }; // in one edge

// --- Open edges ----------------------------------------------------------------------------------

typedef struct {
    KilnVector ends[2];
} EdgeKey;

typedef struct {
    uint32_t faces;
    uint32_t first_owner, last_owner;
    uint32_t owner_faces; // of the last owner
    bool left_open;       // by an earlier owner
} EdgeUse;

typedef struct {
    Welder keys;
    EdgeUse *uses;
    uint32_t *numbers; // four for each face
} Edges;

static Edges find_edges(Arena *arena, const Soup *soup) {
    Edges edges = {.uses = ARENA_NEW(arena, EdgeUse, 4 * soup->count),
                   .numbers = ARENA_NEW(arena, uint32_t, 4 * soup->count)};
    for (size_t i = 0; i < soup->count; i++) {
        const SoupFace *face = &soup->items[i];
        for (unsigned side = 0; side < face->sides; side++) {
            const KilnVector a = face->corners[side].at;
            const KilnVector b = face->corners[(side + 1) % face->sides].at;
            const EdgeKey key =
                memcmp(&a, &b, sizeof a) < 0 ? (EdgeKey){{a, b}} : (EdgeKey){{b, a}};
            const uint32_t number = WELD(arena, &edges.keys, &key);
            EdgeUse *use = &edges.uses[number];
            edges.numbers[4 * i + side] = number;
            if (!use->faces++)
                use->first_owner = face->owner;
            if (use->last_owner != face->owner) {
                use->left_open |= use->owner_faces == 1;
                use->owner_faces = 0;
            }
            use->last_owner = face->owner;
            use->owner_faces++;
        }
    }
    return edges;
}

static bool is_open(const Edges *edges, size_t face, unsigned side) {
    return edges->uses[edges->numbers[4 * face + side]].faces == 1;
}

static void release_edges(Arena *arena, Edges *edges) {
    welder_release(arena, &edges->keys);
    arena_release(arena, edges->uses);
    arena_release(arena, edges->numbers);
}

// The ends of the open edges, with those of owners that keep their shape first.
typedef struct {
    Welder points; // of KilnVector
    // For each: the owner that keeps its shape, if it alone has that end, or else NO_KEEPER. Such
    // an owner is not mended against itself, which would make every copy of it a mesh of its own.
    uint32_t *keepers;
    BoxTree tree;
} OpenEnds;

#define NO_KEEPER UINT32_MAX

static void add_end(Arena *arena, OpenEnds *ends, KilnVector at, uint32_t keeper) {
    const uint32_t known = ends->points.count, number = WELD(arena, &ends->points, &at);
    ends->keepers[number] = number == known || ends->keepers[number] == keeper ? keeper : NO_KEEPER;
}

static Vector end_at(const OpenEnds *ends, uint32_t number) {
    return vector_from_whole(((const KilnVector *)ends->points.records)[number]);
}

static OpenEnds find_open_ends(Arena *arena, const Soup *soup, const Edges *edges,
                               const SoupOwner *owners) {
    OpenEnds ends = {.keepers = ARENA_NEW(arena, uint32_t, 4 * soup->count)};
    for (int keeping = 1; keeping >= 0; keeping--) {
        for (size_t i = 0; i < soup->count; i++) {
            const SoupFace *face = &soup->items[i];
            for (unsigned side = 0; side < face->sides; side++) {
                if (owners[face->owner].keeps_shape == keeping && is_open(edges, i, side)) {
                    const uint32_t keeper = keeping ? face->owner : NO_KEEPER;
                    add_end(arena, &ends, face->corners[side].at, keeper);
                    add_end(arena, &ends, face->corners[(side + 1) % face->sides].at, keeper);
                }
            }
        }
    }
    BoundingBox *boxes = ARENA_NEW(arena, BoundingBox, ends.points.count);
    for (uint32_t i = 0; i < ends.points.count; i++)
        boxes[i] = (BoundingBox){end_at(&ends, i), end_at(&ends, i)};
    ends.tree = box_tree(arena, boxes, ends.points.count, 4, INFINITY);
    arena_release(arena, boxes);
    return ends;
}

// --- Welding -------------------------------------------------------------------------------------

// Each end goes to the first near it that stays put itself.
static uint32_t *choose_welds(Arena *arena, const OpenEnds *ends, size_t *count) {
    uint32_t *targets = ARENA_NEW(arena, uint32_t, ends->points.count);
    for (uint32_t i = 0; i < ends->points.count; i++) {
        const Vector at = end_at(ends, i);
        targets[i] = i;
        for (BoxSearch near = {&ends->tree, box_grown((BoundingBox){at, at}, WELD_DISTANCE)};
             box_search(&near);)
            if (near.item < targets[i] && targets[near.item] == near.item &&
                (ends->keepers[i] == NO_KEEPER || ends->keepers[i] != ends->keepers[near.item]) &&
                vector_length(vector_subtract(end_at(ends, near.item), at)) <= WELD_DISTANCE)
                targets[i] = near.item;
        *count += targets[i] != i;
    }
    return targets;
}

// Gives false if nothing is left of it.
static bool drop_repeated_corners(SoupFace *face) {
    uint8_t kept = 0;
    for (unsigned i = 0; i < face->sides; i++) {
        const SoupCorner *next = &face->corners[i + 1 < face->sides ? i + 1 : 0];
        if (memcmp(&face->corners[i].at, &next->at, sizeof next->at) != 0)
            face->corners[kept++] = face->corners[i];
    }
    face->sides = kept;
    return kept >= 3;
}

static size_t weld(Arena *arena, Soup *soup, SoupOwner *owners) {
    Edges edges = find_edges(arena, soup);
    const OpenEnds ends = find_open_ends(arena, soup, &edges, owners);
    release_edges(arena, &edges);
    size_t count = 0, kept = 0;
    const uint32_t *targets = choose_welds(arena, &ends, &count);
    for (size_t i = 0; i < soup->count; i++) {
        SoupFace face = soup->items[i];
        for (unsigned corner = 0; corner < face.sides && count; corner++) {
            const uint32_t end = WELDED(&ends.points, &face.corners[corner].at);
            if (end != NOT_WELDED && targets[end] != end) {
                face.corners[corner].at = whole_vector(end_at(&ends, targets[end]));
                owners[face.owner].changed = true;
            }
        }
        if (drop_repeated_corners(&face))
            soup->items[kept++] = face;
        else
            owners[face.owner].changed = true;
    }
    soup->count = kept;
    return count;
}

// --- T-junctions ---------------------------------------------------------------------------------

typedef struct {
    double share; // of the way along the edge
    uint32_t end;
} EdgeCut;

// A face's outline, with the corners that it has gained.
typedef struct {
    SoupCorner corners[4 * (MOST_CUTS + 1)];
    unsigned sides[4 * (MOST_CUTS + 1)]; // a bit for each of the face's sides that a corner is on
    size_t count;
} Outline;

static int compare_cuts(const void *a, const void *b) {
    const EdgeCut *first = a, *second = b;
    return first->share == second->share ? ORDER(first->end, second->end)
                                         : ORDER(first->share, second->share);
}

static float mixed(float a, float b, double share) {
    return (float)(a + (b - a) * share);
}

SoupCorner soup_corner_between(const SoupCorner *a, const SoupCorner *b, double share) {
    SoupCorner corner = {.normal = {mixed(a->normal.x, b->normal.x, share),
                                    mixed(a->normal.y, b->normal.y, share),
                                    mixed(a->normal.z, b->normal.z, share)}};
    for (int i = 0; i < 3; i++)
        corner.colour[i] = mixed(a->colour[i], b->colour[i], share);
    for (int i = 0; i < 2; i++)
        corner.texel[i] = mixed(a->texel[i], b->texel[i], share);
    return corner;
}

static bool has_corner_at(const SoupFace *face, KilnVector at) {
    for (unsigned i = 0; i < face->sides; i++)
        if (memcmp(&face->corners[i].at, &at, sizeof at) == 0)
            return true;
    return false;
}

static void add_cuts(const OpenEnds *ends, const SoupFace *face, unsigned side, Outline *outline) {
    const SoupCorner *a = &face->corners[side], *b = &face->corners[(side + 1) % face->sides];
    const Vector from = vector_from_whole(a->at);
    const Vector edge = vector_subtract(vector_from_whole(b->at), from);
    BoundingBox box = {from, from};
    box_add(&box, vector_from_whole(b->at));
    EdgeCut cuts[MOST_CUTS];
    size_t count = 0;
    for (BoxSearch near = {&ends->tree, box_grown(box, EDGE_DISTANCE)};
         count < MOST_CUTS && box_search(&near);) {
        const Vector at = end_at(ends, near.item), offset = vector_subtract(at, from);
        const double share = vector_dot(offset, edge) / vector_dot(edge, edge);
        if (share > 0 && share < 1 && ends->keepers[near.item] != face->owner &&
            !has_corner_at(face, whole_vector(at)) &&
            vector_length(vector_subtract(offset, vector_scale(edge, share))) <= EDGE_DISTANCE)
            cuts[count++] = (EdgeCut){share, near.item};
    }
    sort_items(cuts, count, sizeof *cuts, compare_cuts);
    for (size_t i = 0; i < count; i++, outline->count++) {
        outline->corners[outline->count] = soup_corner_between(a, b, cuts[i].share);
        outline->corners[outline->count].at = whole_vector(end_at(ends, cuts[i].end));
        outline->sides[outline->count] = 1U << side;
    }
}

static unsigned side_shared(const Outline *outline, const size_t *ring, size_t count) {
    unsigned sides = ~0U;
    for (size_t i = 0; i < count; i++)
        sides &= outline->sides[ring[i]];
    return sides;
}

// Cuts along the shortest chord that runs across the face, until triangles are left. A quad may be
// left if it is the sum of two of those.
static void add_pieces(Arena *arena, const Outline *outline, const size_t *ring, size_t count,
                       SoupFace like, Soup *pieces) {
    size_t from = 0, to = 0;
    double shortest = INFINITY;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 2; b < count - (a == 0); b++) {
            const KilnVector chord =
                kiln_vector_subtract(outline->corners[ring[a]].at, outline->corners[ring[b]].at);
            const double length = vector_length(vector_from_whole(chord));
            if (length < shortest && !(outline->sides[ring[a]] & outline->sides[ring[b]])) {
                shortest = length;
                from = a;
                to = b;
            }
        }
    }
    if (count <= 4 || from == to) {
        for (size_t first = 1; first + 1 < count; first += 2) {
            like.sides = first + 2 < count ? 4 : 3;
            for (size_t i = 0; i < like.sides; i++)
                like.corners[i] = outline->corners[ring[(from + (i ? first + i - 1 : 0)) % count]];
            if (!side_shared(outline, ring, count))
                LIST_PUSH(arena, pieces, like);
        }
        return;
    }
    size_t *rest = ARENA_NEW(arena, size_t, count);
    const size_t rest_count = count - (to - from) + 1;
    for (size_t i = 0; i < rest_count; i++)
        rest[i] = ring[(to + i) % count];
    add_pieces(arena, outline, ring + from, to - from + 1, like, pieces);
    add_pieces(arena, outline, rest, rest_count, like, pieces);
    arena_release(arena, rest);
}

static size_t mend_junctions(Arena *arena, Soup *soup, SoupOwner *owners) {
    Edges edges = find_edges(arena, soup);
    const OpenEnds ends = find_open_ends(arena, soup, &edges, owners);
    Outline *outline = ARENA_NEW(arena, Outline, 1);
    size_t ring[KILN_COUNT(outline->corners)], junctions = 0;
    for (size_t i = 0; i < KILN_COUNT(ring); i++)
        ring[i] = i;
    Soup mended = {0};
    for (size_t i = 0; i < soup->count; i++) {
        const SoupFace *face = &soup->items[i];
        outline->count = 0;
        for (unsigned side = 0; side < face->sides; side++) {
            outline->corners[outline->count] = face->corners[side];
            outline->sides[outline->count++] =
                1U << side | 1U << (side + face->sides - 1) % face->sides;
            if (is_open(&edges, i, side))
                add_cuts(&ends, face, side, outline);
        }
        if (outline->count == face->sides) {
            LIST_PUSH(arena, &mended, *face);
            continue;
        }
        junctions += outline->count - face->sides;
        owners[face->owner].changed = true;
        add_pieces(arena, outline, ring, outline->count, *face, &mended);
    }
    release_edges(arena, &edges);
    arena_release(arena, soup->items);
    *soup = mended;
    return junctions;
}

Mending soup_mend(Arena *arena, Soup *soup, SoupOwner *owners) {
    Mending mending = {.welded = weld(arena, soup, owners)};
    mending.junctions = mend_junctions(arena, soup, owners);

    Edges edges = find_edges(arena, soup);
    for (size_t i = 0; i < soup->count; i++) {
        for (unsigned side = 0; side < soup->items[i].sides; side++) {
            const EdgeUse *use = &edges.uses[edges.numbers[4 * i + side]];
            // Owners that only touch along an edge have no crack to open.
            const size_t open = (size_t)use->left_open + (use->owner_faces == 1);
            owners[soup->items[i].owner].seamed |= use->first_owner != use->last_owner && open == 2;
        }
    }
    release_edges(arena, &edges);
    return mending;
}
