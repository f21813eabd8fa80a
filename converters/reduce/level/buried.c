// Levels are often blocks pushed into each other. With no z-buffer, the parts that are inside a
// block would be sorted before it now and then, and show through. See soup_drop_buried().
#include <string.h>

#include "converters/reduce/level/tracer.h"

static const double LIFT = 2, INSET = 6; // units: off a face, and within its outline
static const double THINNEST_PIECE = 12;
static const double SMALLEST_CUTTER = KILN_METRE / 2.0; // in width

enum { DEEPEST_CUTS = 6, PROBES = 8 };

typedef struct {
    Arena *arena;
    const SoupOwner *owners;
    Soup solids; // their faces, which the next two find
    BoxTree solid_tree;
    Tracer tracer;
    Soup kept;
} Burial;

// `side` is 1 for the front and -1 for the back.
static Vector lifted_corner(const SoupFace *face, unsigned corner, double side) {
    const Vector at = soup_position(face, corner % (face->sides == 4 ? 4 : 3));
    const Vector inward = vector_subtract(soup_centre(face), at);
    return vector_add(
        vector_add(at, vector_scale(inward, fmin(2 * INSET / vector_length(inward), 0.5))),
        vector_scale(vector_unit(soup_normal(face)), LIFT * side));
}

// Counts the solids that a line straight up leaves, less those that it enters, so that solids may
// overlap.
static bool is_inside(const Burial *burial, Vector point) {
    point = vector_add(point, (Vector){0.031, 0, 0.017}); // off every edge
    const BoundingBox above = {{point.x, -INFINITY, point.z}, point};
    int depth = 0;
    for (BoxSearch search = {&burial->solid_tree, above}; box_search(&search);) {
        const SoupFace *face = &burial->solids.items[search.item];
        for (unsigned last = 2; last < face->sides; last++) {
            const Vector a = vector_subtract(soup_position(face, 0), point);
            const Vector b = vector_subtract(soup_position(face, last - 1), point);
            const Vector c = vector_subtract(soup_position(face, last), point);
            depth += triangle_overhead(a, b, c).side;
        }
    }
    return depth > 0;
}

// It is tried past each face that it crosses, and so finds the narrowest groove.
static bool stays_inside(const Burial *burial, Vector from, Vector to) {
    const Tracer *tracer = &burial->tracer;
    const Vector path = vector_subtract(to, from);
    const float step = (float)(0.5 / fmax(vector_length(path), 1));
    for (RayHit hit = {0}; tracer->trace(tracer, from, path, hit.distance + step / 2, 1, &hit);)
        if (!is_inside(burial, vector_add(from, vector_scale(path, hit.distance + step))))
            return false;
    return true;
}

// By its outline, and by lines across it.
static bool is_buried(const Burial *burial, const SoupFace *face, double side) {
    for (unsigned corner = 0; corner < face->sides; corner++)
        if (!is_inside(burial, lifted_corner(face, corner, side)))
            return false;
    const Vector lift = vector_scale(vector_unit(soup_normal(face)), LIFT * side);
    RaySampler sampler = {1};
    for (unsigned i = 0; i < face->sides + (unsigned)PROBES; i++) {
        const Vector within = vector_add(vector_scale(sample_face(&sampler, face), 0.75),
                                         vector_scale(soup_centre(face), 0.25));
        const Vector to =
            i < face->sides ? lifted_corner(face, i + 1, side) : vector_add(within, lift);
        if (!stays_inside(burial, lifted_corner(face, i, side), to))
            return false;
    }
    return true;
}

// The part of a face on one side of a plane, from each corner's height over it.
static size_t part_of(const SoupFace *face, const double heights[4], double side,
                      SoupCorner ring[8]) {
    size_t count = 0;
    for (unsigned i = 0; i < face->sides; i++) {
        const unsigned next = (i + 1) % face->sides;
        if (heights[i] * side >= 0)
            ring[count++] = face->corners[i];
        if (heights[i] * heights[next] >= 0)
            continue;
        const double share = heights[i] / (heights[i] - heights[next]);
        ring[count] = soup_corner_between(&face->corners[i], &face->corners[next], share);
        ring[count++].at = whole_vector(vector_add(vector_scale(soup_position(face, i), 1 - share),
                                                   vector_scale(soup_position(face, next), share)));
    }
    return count;
}

// Gives a face's corners' heights over a solid's face, if that is worth cutting along.
static bool can_cut(const SoupFace *face, const SoupFace *cutter, double heights[4]) {
    const BoundingBox box = soup_box(cutter), own = soup_box(face);
    if (box_width(&box) < fmin(SMALLEST_CUTTER, box_width(&own) / 2))
        return false;
    double low = 0, high = 0;
    for (unsigned i = 0; i < face->sides; i++) {
        const double height =
            vector_dot(vector_unit(soup_normal(cutter)),
                       vector_subtract(soup_position(face, i), soup_centre(cutter)));
        heights[i] = fabs(height) < LIFT ? 0 : height;
        low = fmin(low, height);
        high = fmax(high, height);
    }
    return -low > THINNEST_PIECE && high > THINNEST_PIECE;
}

// Follows the face's outline to a solid that it runs into.
static bool find_cut(const Burial *burial, const SoupFace *face, double side, double heights[4]) {
    const Tracer *tracer = &burial->tracer;
    for (unsigned edge = 0; edge < face->sides; edge++) {
        const Vector from = lifted_corner(face, edge, side);
        const Vector path = vector_subtract(lifted_corner(face, edge + 1, side), from);
        for (RayHit hit = {0}; tracer->trace(tracer, from, path, hit.distance + 1e-3F, 1, &hit);) {
            // One that keeps its shape could not be mended against the cut, which would show.
            const SoupFace *cutter = &burial->solids.items[hit.triangle / 2];
            if (!burial->owners[cutter->owner].keeps_shape && can_cut(face, cutter, heights))
                return true;
        }
    }
    return false;
}

// Gives whether any of it was buried. A cut that has shown none is not worth its faces, and is
// undone.
static bool keep_unburied(Burial *burial, SoupFace face, int cuts) {
    const bool two_sided = soup_is_two_sided(&face);
    const bool front = is_buried(burial, &face, 1),
               back = two_sided && is_buried(burial, &face, -1);
    if (front || back) {
        face.flags &= (uint8_t)~KILN_RUN_TWO_SIDED;
        if (front)
            soup_turn_over(&face);
        if (two_sided && front != back)
            LIST_PUSH(burial->arena, &burial->kept, face);
        return true;
    }

    const size_t count = burial->kept.count;
    double heights[4] = {0};
    bool any = false;
    const bool cut = cuts < DEEPEST_CUTS && (find_cut(burial, &face, 1, heights) ||
                                             (two_sided && find_cut(burial, &face, -1, heights)));
    for (int side = -1; side <= 1 && cut; side += 2) {
        SoupCorner ring[8];
        const size_t sides = part_of(&face, heights, side, ring);
        for (size_t first = 1; first + 1 < sides; first += 2) {
            SoupFace piece = face;
            piece.sides = first + 2 < sides ? 4 : 3;
            piece.corners[0] = ring[0];
            memcpy(&piece.corners[1], &ring[first], (piece.sides - 1U) * sizeof *ring);
            if (vector_length(soup_normal(&piece)) > 0)
                any |= keep_unburied(burial, piece, cuts + 1);
        }
    }
    if (!any) {
        burial->kept.count = count;
        LIST_PUSH(burial->arena, &burial->kept, face);
    }
    return any;
}

size_t soup_drop_buried(Arena *arena, Soup *soup, const SoupOwner *owners) {
    Burial burial = {.arena = arena, .owners = owners};
    LIST(BoundingBox) boxes = {0};
    for (const SoupFace *face = soup->items; face < soup->items + soup->count; face++) {
        if (face->solid && !face->see_through) {
            LIST_PUSH(arena, &burial.solids, *face);
            LIST_PUSH(arena, &boxes, soup_box(face));
        }
    }
    if (!boxes.count)
        return 0;
    burial.solid_tree = box_tree(arena, boxes.items, boxes.count, 4, INFINITY);
    burial.tracer = tracer_new(arena, &burial.solids);
    size_t buried = 0;
    for (const SoupFace *face = soup->items; face < soup->items + soup->count; face++) {
        if (owners[face->owner].keeps_shape || owners[face->owner].moves)
            LIST_PUSH(arena, &burial.kept, *face);
        else
            buried += keep_unburied(&burial, *face, 0);
    }
    const void *const spent[] = {burial.tracer.nodes.items, burial.tracer.leaves.items,
                                 burial.solids.items, boxes.items, soup->items};
    for (size_t i = 0; i < KILN_COUNT(spent); i++)
        arena_release(arena, spent[i]);
    *soup = burial.kept;
    return buried;
}
