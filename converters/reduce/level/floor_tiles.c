// A floor is often laid from a kit's thin slabs. Their sides reach up to the floor, so with no
// z-buffer they would show as slivers at each seam. buried.c leaves them, since such slabs are
// copies, and are seldom closed underneath.
#include "converters/reduce/level/soup.h"

static const double FLAT = 0.125; // a slab's greatest height, of its width
static const double MARGIN = 4;   // units
static const double DEEPEST_GROOVE = KILN_METRE / 10.0;
static const double UPRIGHT = 0.5;

typedef struct {
    Soup tops;           // the slabs' faces that look up
    LIST(double) levels; // for each, the y of its slab's top
    BoxTree tree;
} Slabs;

static double upwardness(const SoupFace *face) {
    return -vector_unit(soup_normal(face)).y;
}

// Whether another slab, whose top is at the same level, lies at the point's x and z.
static bool has_neighbour(const Slabs *slabs, uint32_t owner, Vector point, double level) {
    point.y = level + DEEPEST_GROOVE;
    const BoundingBox above = {{point.x, level - MARGIN, point.z}, point};
    for (BoxSearch search = {&slabs->tree, above}; box_search(&search);) {
        const SoupFace *face = &slabs->tops.items[search.item];
        if (face->owner == owner || fabs(slabs->levels.items[search.item] - level) > MARGIN)
            continue;
        for (unsigned last = 2; last < face->sides; last++)
            if (triangle_overhead(vector_subtract(soup_position(face, 0), point),
                                  vector_subtract(soup_position(face, last - 1), point),
                                  vector_subtract(soup_position(face, last), point))
                    .side)
                return true;
    }
    return false;
}

// It is tried just before its middle and its corners.
static bool is_covered(const Slabs *slabs, const SoupFace *face, double level) {
    const Vector off_edges = {0.031, 0, 0.017}, centre = soup_centre(face);
    const Vector before = vector_add(vector_add(centre, off_edges),
                                     vector_scale(vector_unit(soup_normal(face)), MARGIN));
    for (unsigned i = 0; i < face->sides; i++) {
        const Vector outward = vector_scale(vector_subtract(soup_position(face, i), centre), 0.9);
        if (!has_neighbour(slabs, face->owner, vector_add(before, outward), level))
            return false;
    }
    return has_neighbour(slabs, face->owner, before, level);
}

size_t soup_drop_tile_sides(Arena *arena, Soup *soup, SoupOwner *owners) {
    Slabs slabs = {0};
    LIST(BoundingBox) boxes = {0};
    double *levels = ARENA_NEW(arena, double, soup->count); // of each face's slab, or NAN
    for (size_t first = 0; first < soup->count;) {
        const Soup faces = soup_owners_faces(soup, first);
        const BoundingBox box = soup_bounds(&faces);
        const Vector size = vector_subtract(box.high, box.low);
        const bool is_slab =
            size.y <= FLAT * fmin(size.x, size.z) && !owners[faces.items->owner].moves;
        for (const SoupFace *face = faces.items; face < faces.items + faces.count; face++) {
            levels[first++] = is_slab ? box.low.y : NAN;
            if (is_slab && !face->see_through && upwardness(face) >= UPRIGHT) {
                LIST_PUSH(arena, &slabs.tops, *face);
                LIST_PUSH(arena, &slabs.levels, box.low.y);
                LIST_PUSH(arena, &boxes, soup_box(face));
            }
        }
    }
    const size_t before = soup->count;
    if (boxes.count) {
        slabs.tree = box_tree(arena, boxes.items, boxes.count, 4, INFINITY);
        soup->count = 0;
        for (size_t i = 0; i < before; i++) {
            const SoupFace *face = &soup->items[i];
            if (!isnan(levels[i]) && fabs(upwardness(face)) < UPRIGHT &&
                is_covered(&slabs, face, levels[i]))
                owners[face->owner].keeps_shape = false;
            else
                soup->items[soup->count++] = *face;
        }
    }
    arena_release(arena, slabs.levels.items);
    arena_release(arena, levels);
    arena_release(arena, boxes.items);
    arena_release(arena, slabs.tops.items);
    return before - soup->count;
}
