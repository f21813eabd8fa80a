// Levels are often blocks pushed into each other. With no z-buffer, the parts that are inside a
// block would be sorted before it now and then, and show through. See soup_drop_buried().
#include <string.h>

#include "converters/reduce/level/tracer.h"

static const double LIFT = 2, INSET = 6; // units: off a face, and within its outline
static const double THINNEST_PIECE = 12;
static const double SMALLEST_CUTTER = KILN_METRE * KILN_METRE / 4.0; // in area

enum { DEEPEST_CUTS = 4, PROBES = 8 };

typedef struct {
    Arena *arena;
    const Soup *soup;
    Tracer tracer;
    Soup kept;
} Burial;

// `side` is 1 for the front and -1 for the back.
static Vector lifted_corner(const SoupFace *face, unsigned corner, double side) {
    const Vector at = soup_position(face, corner % face->sides);
    const Vector inward = vector_subtract(soup_centre(face), at);
    return vector_add(
        vector_add(at, vector_scale(inward, fmin(2 * INSET / vector_length(inward), 0.5))),
        vector_scale(vector_unit(soup_normal(face)), LIFT * side));
}

static const SoupFace *first_face(const Burial *burial, Vector from, Vector direction, float reach,
                                  bool *from_behind) {
    RayHit hit;
    if (!burial->tracer.trace(&burial->tracer, from, direction, 0, reach, &hit))
        return NULL;
    *from_behind = hit.from_behind;
    return &burial->soup->items[hit.triangle / 2];
}

// Rays from all over it must first meet the back of a solid's face. A solid may overlap another,
// and then some meet a front; that only keeps the face.
static bool is_buried(const Burial *burial, const SoupFace *face, double side) {
    const Vector normal = vector_scale(vector_unit(soup_normal(face)), side);
    RaySampler sampler = {1};
    for (unsigned i = 0; i < face->sides + (unsigned)PROBES; i++) {
        const Vector at =
            i < face->sides
                ? lifted_corner(face, i, side)
                : vector_add(vector_scale(vector_add(vector_scale(sample_face(&sampler, face), 3),
                                                     soup_centre(face)),
                                          0.25),
                             vector_scale(normal, LIFT));
        bool from_behind = false;
        const SoupFace *met =
            first_face(burial, at, vector_add(normal, vector_scale(sample_cube(&sampler), 0.01)),
                       INFINITY, &from_behind);
        if (!met || !met->solid || !from_behind)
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

// Follows the face's outline to a solid that it runs into, and gives its corners' heights over
// that.
static bool find_cut(const Burial *burial, const SoupFace *face, double side, double heights[4]) {
    for (unsigned edge = 0; edge < face->sides; edge++) {
        const Vector from = lifted_corner(face, edge, side);
        bool from_behind;
        const SoupFace *met =
            first_face(burial, from, vector_subtract(lifted_corner(face, edge + 1, side), from), 1,
                       &from_behind);
        if (!met || !met->solid || met->owner == face->owner ||
            vector_length(soup_normal(met)) < 2 * SMALLEST_CUTTER)
            continue;
        double low = 0, high = 0;
        for (unsigned i = 0; i < face->sides; i++) {
            const double height =
                vector_dot(vector_unit(soup_normal(met)),
                           vector_subtract(soup_position(face, i), soup_centre(met)));
            heights[i] = fabs(height) < LIFT ? 0 : height;
            low = fmin(low, height);
            high = fmax(high, height);
        }
        if (-low > THINNEST_PIECE && high > THINNEST_PIECE)
            return true;
    }
    return false;
}

static void turn_over(SoupFace *face) {
    const SoupFace given = *face;
    for (unsigned i = 0; i < face->sides; i++) {
        face->corners[i] = given.corners[(face->sides - i) % face->sides];
        face->corners[i].normal =
            model_vector(vector_scale(vector_from_model(face->corners[i].normal), -1));
    }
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
            turn_over(&face);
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
    bool any_solid = false;
    for (size_t i = 0; i < soup->count; i++)
        any_solid |= soup->items[i].solid;
    if (!any_solid)
        return 0;
    Burial burial = {.arena = arena, .soup = soup, .tracer = tracer_new(arena, soup)};
    size_t buried = 0;
    for (const SoupFace *face = soup->items; face < soup->items + soup->count; face++) {
        if (owners[face->owner].keeps_shape || owners[face->owner].moves)
            LIST_PUSH(arena, &burial.kept, *face);
        else
            buried += keep_unburied(&burial, *face, 0);
    }
    arena_release(arena, burial.tracer.nodes.items);
    arena_release(arena, burial.tracer.leaves.items);
    arena_release(arena, soup->items);
    *soup = burial.kept;
    return buried;
}
