// The console sorts whole faces by one depth. A face that hides nothing can be sorted well behind
// its place at no cost, and then whatever stands before it, in the level or not, is drawn over it.
#include "converters/reduce/level/soup.h"

static const double ON_PLANE = 4; // units
static const double FLOOR_SLOPE = 0.7;

typedef struct {
    Vector normal;
    double offset;
} FacePlane;

static bool is_floor(const FacePlane *plane) {
    return -plane->normal.y > FLOOR_SLOPE;
}

// Whether some corner of `face` is on the given side of a plane.
static bool reaches(const SoupFace *face, const FacePlane *plane, double side) {
    for (unsigned i = 0; i < face->sides; i++)
        if ((vector_dot(plane->normal, soup_position(face, i)) - plane->offset) * side > ON_PLANE)
            return true;
    return false;
}

// Whether an eye on the given side of `near` can have it before `far`, with that facing it too.
static bool may_hide(const Soup *soup, const FacePlane *planes, size_t near, double side,
                     size_t far) {
    const SoupFace *a = &soup->items[near], *b = &soup->items[far];
    return reaches(b, &planes[near], -side) &&
           (reaches(a, &planes[far], 1) || (soup_is_two_sided(b) && reaches(a, &planes[far], -1)));
}

// Of the owner whose faces start at `first`.
static bool owner_is_prop(const Soup *soup, size_t first) {
    const Soup faces = soup_owners_faces(soup, first);
    const BoundingBox box = soup_bounds(&faces);
    return box_width(&box) < 2 * KILN_METRE;
}

void soup_choose_sorting(Arena *arena, Soup *soup) {
    BoundingBox *boxes = ARENA_NEW(arena, BoundingBox, soup->count);
    FacePlane *planes = ARENA_NEW(arena, FacePlane, soup->count);
    for (size_t i = 0; i < soup->count; i++) {
        const SoupFace *face = &soup->items[i];
        // A two-sided floor is taken to be seen from above.
        const Vector normal = vector_unit(soup_normal(face));
        planes[i].normal = vector_scale(normal, soup_is_two_sided(face) && normal.y > 0 ? -1 : 1);
        planes[i].offset = vector_dot(planes[i].normal, soup_centre(face));
        boxes[i] = soup_box(face);
    }
    const BoxTree tree = box_tree(arena, boxes, soup->count, 4, INFINITY);

    bool prop = false;
    for (size_t i = 0; i < soup->count; i++) {
        SoupFace *face = &soup->items[i];
        if (i == 0 || face[-1].owner != face->owner)
            prop = owner_is_prop(soup, i);
        const bool floor = is_floor(&planes[i]);
        if (face->see_through)
            continue;
        // What is further off than this is sorted behind it even so.
        const BoundingBox around = box_grown(boxes[i], KILN_GROUND_PUSH + box_width(&boxes[i]) / 2);
        // A two-sided wall with nothing on one side of it is taken to be seen from the other,
        // unless it is the outside of a prop.
        bool hides = false, hides_from_behind = floor || prop || !soup_is_two_sided(face);
        for (BoxSearch near = {&tree, around};
             !(hides && hides_from_behind) && box_search(&near);) {
            if (!boxes_meet(&around, &boxes[near.item]))
                continue;
            hides = hides || may_hide(soup, planes, i, 1, near.item);
            hides_from_behind = hides_from_behind || may_hide(soup, planes, i, -1, near.item);
        }
        if (!hides || !hides_from_behind)
            face->flags |= KILN_RUN_FLOOR | KILN_RUN_GROUND;
        else if (floor)
            face->flags |= KILN_RUN_FLOOR;
    }
    // A floor is sorted by its farthest corner, so what it hides must be too.
    for (size_t i = 0; i < soup->count; i++) {
        const bool raised = is_floor(&planes[i]) && !(soup->items[i].flags & KILN_RUN_GROUND);
        const BoundingBox around = box_grown(boxes[i], box_width(&boxes[i]) / 2);
        for (BoxSearch near = {&tree, around};
             raised && !soup->items[i].see_through && box_search(&near);)
            if (boxes_meet(&around, &boxes[near.item]) && may_hide(soup, planes, i, 1, near.item) &&
                !may_hide(soup, planes, near.item, 1, i))
                soup->items[near.item].flags |= KILN_RUN_FLOOR;
    }
    arena_release(arena, boxes);
    arena_release(arena, planes);
}
