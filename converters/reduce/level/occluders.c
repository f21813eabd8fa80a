#include "converters/reduce/level/occluders.h"

static const double MARGIN = KILN_METRE * 0.65;
static const double STEP = 6; // units: how far from an edge it is tried

enum { FACES_A_TASK = 256, EYES_A_FLOOR = 16, MOST_HITS = 16 };

typedef struct {
    const Soup *soup;
    Occluders occluders;
    bool *backs_seen; // for each task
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

// From a few places above a floor.
static bool shows_backs(const Survey *survey, const SoupFace *floor, size_t number) {
    const Tracer *tracer = survey->occluders.tracer;
    RaySampler sampler = {number};
    for (int i = 0; i < EYES_A_FLOOR; i++) {
        const Vector foot = vector_add(sample_face(&sampler, floor), (Vector){0, -STEP, 0});
        const Vector eye = vector_add(foot, (Vector){0, -HIGHEST_EYE * sample_share(&sampler), 0});
        RayHit hit;
        if (!tracer_is_blocked(tracer, foot, eye) &&
            tracer->trace(tracer, eye, sample_direction(&sampler), 0, INFINITY, &hit) &&
            hit.from_behind && !soup_is_two_sided(&survey->soup->items[hit.triangle / 2]))
            return true;
    }
    return false;
}

static void survey_faces(void *context, size_t task) {
    const Survey *survey = context;
    const size_t end = KILN_MIN((task + 1) * FACES_A_TASK, survey->soup->count);
    for (size_t i = task * FACES_A_TASK; i < end; i++) {
        const SoupFace *face = &survey->soup->items[i];
        if (face->see_through)
            continue;
        const bool two_sided = soup_is_two_sided(face);
        const bool floor = soup_is_floor(face);
        if (floor && !survey->backs_seen[task])
            survey->backs_seen[task] = shows_backs(survey, face, i);
        for (unsigned half = 0; half + 3 <= face->sides; half++) {
            const Vector corners[3] = {soup_position(face, 0), soup_position(face, 1 + half),
                                       soup_position(face, 2 + half)};
            Occluder *occluder = &survey->occluders.triangles[2 * i + half];
            *occluder = (Occluder){.two_sided = two_sided, .floor = floor};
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
    const size_t tasks = KILN_DIVIDE_UP(soup->count, FACES_A_TASK);
    Survey survey = {.soup = soup,
                     .occluders = {tracer, ARENA_NEW(job->arena, Occluder, 2 * soup->count)},
                     .backs_seen = ARENA_NEW(job->arena, bool, tasks)};
    job_parallel(job, tasks, survey_faces, &survey);
    for (size_t task = 0; task < tasks; task++)
        survey.occluders.backs_are_seen |= survey.backs_seen[task];
    return survey.occluders;
}

bool occluders_are_underfoot(const Occluders *occluders, Vector eye) {
    RayHit hit;
    if (!occluders->tracer->trace(occluders->tracer, eye, (Vector){0, 1, 0}, 0, HIGHEST_EYE, &hit))
        return false;
    const Occluder *face = &occluders->triangles[hit.triangle];
    return face->floor && (face->two_sided || !hit.from_behind);
}

// A face that the ray meets from behind is facing the eye. One that it meets from the front, at a
// worn edge, is a corner that it cuts, if it soon comes out again.
bool sight_line_next(const Occluders *occluders, SightLine *line) {
    const float thickest = (float)(5 * MARGIN);
    if (line->ended || line->hits++ == MOST_HITS)
        return false;
    const Tracer *tracer = occluders->tracer;
    line->behind = line->next_behind;
    line->from = line->to;
    RayHit hit;
    line->ended =
        !tracer->trace(tracer, line->origin, line->direction, line->from + 0.25F, INFINITY, &hit);
    line->to = hit.distance;
    if (line->ended)
        return true;
    const Occluder *face = &occluders->triangles[hit.triangle];
    const bool worn = 1 - hit.weights[0] - hit.weights[1] < face->worn[0] ||
                      hit.weights[0] < face->worn[1] || hit.weights[1] < face->worn[2];
    const bool enters = !hit.from_behind && !face->two_sided;
    line->stays_behind |= (enters && !worn) || (line->behind && line->to - line->from > thickest);
    line->next_behind = line->stays_behind || enters || (line->behind && face->two_sided);
    line->ended = (!enters && (!worn || line->stays_behind)) ||
                  (line->stays_behind && !occluders->backs_are_seen);
    return true;
}
