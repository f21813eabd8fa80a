#include "converters/reduce/level/occluders.h"

static const double MARGIN = KILN_METRE * 0.3;
static const double STEP = 6; // units: how far from an edge it is tried

enum { FACES_A_TASK = 256, BACK_RAYS = 12, MOST_WORN_HITS = 12 };

typedef struct {
    const Soup *soup;
    Occluders occluders;
} Survey;

// Whether one can step out past an edge and down behind its face. That is so where the surface ends
// or turns away by some 20 degrees, but not where it goes on, or meets another.
static bool can_look_round(const Tracer *tracer, Vector on_edge, Vector outward, Vector normal) {
    const Vector up = vector_scale(normal, STEP), out = vector_scale(outward, STEP);
    const Vector past = vector_add(on_edge, out), above = vector_add(past, up);
    return !tracer_is_blocked(tracer, above, vector_subtract(past, vector_scale(up, 0.4))) &&
           !tracer_is_blocked(tracer, vector_subtract(above, vector_scale(out, 2)), above);
}

static float worn_share(const Tracer *tracer, Vector tip, Vector from, Vector to, bool two_sided) {
    const Vector edge = vector_subtract(to, from), area = triangle_normal(tip, from, to);
    const Vector normal = vector_unit(area), outward = vector_unit(vector_cross(edge, normal));
    for (int sixths = 1; sixths < 6; sixths += 2) {
        const Vector at = vector_add(from, vector_scale(edge, sixths / 6.0));
        if (can_look_round(tracer, at, outward, normal) ||
            (two_sided && can_look_round(tracer, at, outward, vector_scale(normal, -1))))
            return (float)(MARGIN * vector_length(edge) / fmax(vector_length(area), 1));
    }
    return -1;
}

// Behind the wall of a room, or inside a solid, there are only the backs of faces to be seen.
static bool is_open_behind(const Survey *survey, const SoupFace *face, size_t number) {
    const Tracer *tracer = survey->occluders.tracer;
    const Vector back = vector_scale(vector_unit(soup_normal(face)), -1);
    Sampler sampler = {number};
    int fronts = 0, backs = 0;
    for (int i = 0; i < BACK_RAYS && backs <= BACK_RAYS / 4; i++) {
        const Vector at = vector_add(sample_face(&sampler, face), back);
        RayHit hit;
        if (!tracer->trace(tracer, at, vector_add(back, sample_direction(&sampler)), 0, INFINITY,
                           &hit))
            continue;
        const bool front =
            !hit.from_behind || soup_is_two_sided(&survey->soup->items[hit.triangle / 2]);
        fronts += front;
        backs += !front;
    }
    return fronts > backs && backs <= BACK_RAYS / 4;
}

static void survey_faces(void *context, size_t task) {
    const Survey *survey = context;
    const size_t end = KILN_MIN((task + 1) * FACES_A_TASK, survey->soup->count);
    for (size_t i = task * FACES_A_TASK; i < end; i++) {
        const SoupFace *face = &survey->soup->items[i];
        if (face->see_through)
            continue;
        const bool two_sided = soup_is_two_sided(face);
        const bool open_behind = !two_sided && is_open_behind(survey, face, i);
        for (unsigned half = 0; half + 3 <= face->sides; half++) {
            const Vector corners[3] = {soup_position(face, 0), soup_position(face, 1 + half),
                                       soup_position(face, 2 + half)};
            Occluder *occluder = &survey->occluders.triangles[2 * i + half];
            *occluder = (Occluder){.two_sided = two_sided, .open_behind = open_behind};
            for (unsigned tip = 0; tip < 3; tip++) {
                const bool diagonal = face->sides == 4 && tip == 1 + half;
                occluder->worn[tip] = diagonal ? -1
                                               : worn_share(survey->occluders.tracer, corners[tip],
                                                            corners[(tip + 1) % 3],
                                                            corners[(tip + 2) % 3], two_sided);
            }
        }
    }
}

Occluders occluders_new(const Job *job, const Soup *soup, const Tracer *tracer) {
    Survey survey = {soup, {tracer, ARENA_NEW(job->arena, Occluder, 2 * soup->count)}};
    job_parallel(job, KILN_DIVIDE_UP(soup->count, FACES_A_TASK), survey_faces, &survey);
    return survey.occluders;
}

// The ray runs from what is seen to the eye. So a face that it meets from behind is facing the eye,
// and one that it meets from the front leads into a solid, where no eye can be.
float occluders_reach(const Occluders *occluders, Vector origin, Vector direction, float limit) {
    const Tracer *tracer = occluders->tracer;
    const float thickest = (float)(8 * MARGIN); // of a solid that is only grazed
    float from = 0, entered = -1;
    for (int hits = 0; hits < MOST_WORN_HITS; hits++) {
        RayHit hit;
        if (!tracer->trace(tracer, origin, direction, from,
                           entered < 0 ? limit : entered + thickest, &hit))
            return entered < 0 ? limit : entered;
        const Occluder *face = &occluders->triangles[hit.triangle];
        const bool worn = 1 - hit.weights[0] - hit.weights[1] < face->worn[0] ||
                          hit.weights[0] < face->worn[1] || hit.weights[1] < face->worn[2];
        const bool enters = !hit.from_behind && !face->two_sided && !face->open_behind;
        if (!worn && (hit.from_behind || !face->open_behind))
            return entered < 0 ? hit.distance : entered;
        if (enters && entered < 0)
            entered = hit.distance;
        else if (hit.from_behind)
            entered = -1;
        from = hit.distance + 0.25F;
    }
    return from;
}
