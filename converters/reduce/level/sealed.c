// Props are often closed to the eye but not edge to edge: a lid lies in a rim, or a block with no
// underside stands on the ground. See soup_cull_sealed().
#include "converters/read/model/welder.h"
#include "converters/reduce/level/tracer.h"
#include "converters/reduce/mesh/sets.h"

static const double CRACK = 3; // units: a gap that rounding can leave

enum { RAYS_A_FACE = 48 };

// Faces of one owner that are joined at their corners.
typedef struct {
    BoundingBox box; // a ray that leaves it has got out
    bool open;
} Surface;

static double distance_out(double from, double along, double low, double high) {
    return along == 0 ? INFINITY : ((along > 0 ? high : low) - from) / along;
}

static bool gets_out(const Tracer *tracer, const BoundingBox *box, Vector from, Vector direction) {
    const double out = fmin(distance_out(from.x, direction.x, box->low.x, box->high.x),
                            fmin(distance_out(from.y, direction.y, box->low.y, box->high.y),
                                 distance_out(from.z, direction.z, box->low.z, box->high.z)));
    RayHit hit;
    return !tracer->trace(tracer, from, direction, 0, (float)out, &hit);
}

// `side` is 1 for the front and -1 for the back.
static bool is_seen(const Tracer *tracer, const SoupFace *face, double side,
                    const BoundingBox *box) {
    const Vector normal = vector_scale(vector_unit(soup_normal(face)), side);
    RaySampler sampler = {1};
    for (int i = 0; i < RAYS_A_FACE; i++) {
        const Vector inward = vector_add(vector_scale(sample_face(&sampler, face), 0.75),
                                         vector_scale(soup_centre(face), 0.25));
        const Vector from = vector_add(inward, vector_scale(normal, 0.25));
        const Vector direction = vector_unit(vector_add(normal, sample_direction(&sampler)));
        // A ray that gets out through a crack has neighbours that do not.
        bool out = gets_out(tracer, box, from, direction);
        for (int beside = 0; beside < 4 && out; beside++)
            out = gets_out(tracer, box, from,
                           vector_add(vector_scale(direction, KILN_METRE / 4.0),
                                      vector_scale(sample_direction(&sampler), CRACK)));
        if (out)
            return true;
    }
    return false;
}

// `faces` are one owner's. A small owner's surfaces may close each other.
static void cull_owner(Arena *arena, const Tracer *tracer, const Soup *faces, bool may_turn) {
    uint32_t *sets = sets_new(arena, faces->count);
    uint32_t *firsts = ARENA_NEW(arena, uint32_t, 4 * faces->count);
    Welder places = {0};
    for (uint32_t i = 0; i < faces->count; i++) {
        for (unsigned corner = 0; corner < faces->items[i].sides; corner++) {
            const uint32_t known = places.count;
            const uint32_t place = WELD(arena, &places, &faces->items[i].corners[corner].at);
            firsts[place] = place == known ? i : firsts[place];
            sets_join(sets, firsts[place], i);
        }
    }
    const BoundingBox whole = soup_bounds(faces);
    bool *reversed = ARENA_NEW(arena, bool, faces->count);
    Surface *surfaces = ARENA_NEW(arena, Surface, faces->count);
    for (size_t i = 0; i < faces->count; i++)
        surfaces[i].box = may_be_room(&whole) ? EMPTY_BOX : whole;
    for (uint32_t i = 0; i < faces->count; i++) {
        const BoundingBox box = soup_box(&faces->items[i]);
        box_add_box(&surfaces[sets_find(sets, i)].box, &box);
    }
    for (uint32_t i = 0; i < faces->count; i++) {
        const SoupFace *face = &faces->items[i];
        Surface *surface = &surfaces[sets_find(sets, i)];
        const BoundingBox box = box_grown(surface->box, CRACK);
        if (!soup_is_two_sided(face) || surface->open)
            continue;
        surface->open = face->see_through || may_be_room(&surface->box);
        reversed[i] = !surface->open && is_seen(tracer, face, -1, &box);
        surface->open |= reversed[i] && (!may_turn || is_seen(tracer, face, 1, &box));
    }
    for (uint32_t i = 0; i < faces->count; i++) {
        if (surfaces[sets_find(sets, i)].open)
            continue;
        faces->items[i].flags &= (uint8_t)~KILN_RUN_TWO_SIDED;
        if (reversed[i])
            soup_turn_over(&faces->items[i]);
    }
    welder_release(arena, &places);
    const void *const spent[] = {sets, firsts, surfaces, reversed};
    for (size_t i = 0; i < KILN_COUNT(spent); i++)
        arena_release(arena, spent[i]);
}

void soup_cull_sealed(Arena *arena, Soup *soup, bool may_turn) {
    Tracer tracer = {0};
    for (size_t first = 0, end = 0; first < soup->count; first = end) {
        bool two_sided = false;
        for (; end < soup->count && soup->items[end].owner == soup->items[first].owner; end++)
            two_sided |= soup_is_two_sided(&soup->items[end]);
        if (two_sided && !tracer.trace)
            tracer = tracer_new(arena, soup);
        if (two_sided)
            cull_owner(arena, &tracer, &(Soup){.items = soup->items + first, .count = end - first},
                       may_turn);
    }
    arena_release(arena, tracer.nodes.items);
    arena_release(arena, tracer.leaves.items);
}
