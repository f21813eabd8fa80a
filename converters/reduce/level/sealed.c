// Props are often closed to the eye but not edge to edge: a lid lies in a rim, or a stone with no
// underside on a slab. See soup_is_sealed().
#include "converters/reduce/level/tracer.h"

static const double CRACK = 3; // units: a gap that rounding can leave

enum { RAYS_A_FACE = 48 };

static bool escapes(const Tracer *tracer, Vector from, Vector direction) {
    RayHit hit;
    return !tracer->trace(tracer, from, direction, 0, INFINITY, &hit);
}

static bool shows_its_back(const Tracer *tracer, const SoupFace *face, RaySampler *sampler) {
    const Vector back = vector_scale(vector_unit(soup_normal(face)), -1);
    for (int i = 0; i < RAYS_A_FACE; i++) {
        const Vector inward = vector_add(vector_scale(sample_face(sampler, face), 0.75),
                                         vector_scale(soup_centre(face), 0.25));
        const Vector from = vector_add(inward, vector_scale(back, 0.25));
        const Vector direction = vector_unit(vector_add(back, sample_direction(sampler)));
        // A ray that gets out through a crack has neighbours that do not.
        bool out = escapes(tracer, from, direction);
        for (int beside = 0; beside < 4 && out; beside++)
            out = escapes(tracer, from,
                          vector_add(vector_scale(direction, KILN_METRE / 4.0),
                                     vector_scale(sample_direction(sampler), CRACK)));
        if (out)
            return true;
    }
    return false;
}

bool soup_is_sealed(Arena *arena, const Soup *soup) {
    bool two_sided = false;
    for (size_t i = 0; i < soup->count; i++)
        two_sided |= soup_is_two_sided(&soup->items[i]);
    if (!two_sided)
        return true;
    const Tracer tracer = tracer_new(arena, soup);
    RaySampler sampler = {1};
    bool sealed = true;
    for (const SoupFace *face = soup->items; sealed && face < soup->items + soup->count; face++)
        sealed = !soup_is_two_sided(face) ||
                 (!face->see_through && !shows_its_back(&tracer, face, &sampler));
    arena_release(arena, tracer.nodes.items);
    arena_release(arena, tracer.leaves.items);
    return sealed;
}
