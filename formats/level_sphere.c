// A sphere that slides along a level's solid faces.
//
// It goes in steps of under a radius, and after each is pushed out of the faces that it has sunk
// into, the deepest first. A step is undone if it leaves the centre much nearer to a face than the
// radius, or too far from where it began. So the centre cannot cross a face, whatever is rounded.
#include "formats/level_search.h"

enum {
    QUICK_FACES = 11, // that fit the scratchpad beside the rest
    KEPT_FACES = 48,  // among more, each test searches the level again
    PUSHES = 4,       // in a step
    MOST_STEPS = 256,
    RADIUS_LOW = 16,
    RADIUS_HIGH = 4096,
    UNIT = 1 << KILN_SOLID_NORMAL_BITS,
    FLOOR_SLOPE = UNIT * 7 / 10, // the cosine of about 45 degrees
};

typedef struct {
    int32_t distance; // from the centre
    int32_t away[3];  // from the face, of length UNIT; or if `at_edge`, `distance`
    bool at_edge;
    uint16_t marker;
} Contact;

typedef struct {
    KilnFaceSearch search;
    int32_t radius;
    int32_t centre[3]; // from the search's start
    Contact nearest;
    size_t count;             // may pass KEPT_FACES
    KilnNearFace *more_faces; // up to one past KEPT_FACES
    KilnNearFace faces[QUICK_FACES];
} Slide;

KILN_STATIC_ASSERT(sizeof(Slide) <= 1024, "it must fit the scratchpad");

static KilnNearFace *kept_face(Slide *slide, size_t number) {
    return number < QUICK_FACES ? &slide->faces[number] : &slide->more_faces[number - QUICK_FACES];
}

static void keep_face(KilnFaceSearch *search, const KilnNearFace *face) {
    Slide *const slide = (Slide *)search;
    (void)face;
    slide->count++;
    search->room = kept_face(slide, KILN_MIN(slide->count, KEPT_FACES));
}

static void gather_faces(Slide *slide, int32_t reach) {
    slide->search.reach = reach;
    slide->search.visit = keep_face;
    slide->search.room = slide->faces;
    slide->count = 0;
    kiln_level_search(&slide->search);
}

static __attribute__((noinline)) void test_edge(Slide *slide, const int32_t from[3],
                                                const int32_t to[3], uint16_t marker) {
    const int32_t limit = slide->nearest.distance;
    int32_t edge[3], away[3];
    for (size_t axis = 0; axis < 3; axis++) {
        edge[axis] = to[axis] - from[axis];
        away[axis] = slide->centre[axis] - from[axis];
        if (away[axis] >= KILN_MAX(edge[axis], 0) + limit ||
            away[axis] <= KILN_MIN(edge[axis], 0) - limit)
            return;
    }
    uint32_t length = (uint32_t)kiln_wrapping_dot(edge, edge);
    const int32_t along = kiln_wrapping_dot(edge, away);
    uint32_t part = along > 0 ? KILN_MIN((uint32_t)along, length) : 0;
    for (; length >> 18; length >>= 2)
        part >>= 2;
    const uint32_t fraction = length ? part * UNIT / length : 0;
    for (size_t axis = 0; axis < 3; axis++) {
        away[axis] -=
            (int32_t)((uint32_t)edge[axis] * fraction + UNIT / 2) >> KILN_SOLID_NORMAL_BITS;
        if (kiln_magnitude(away[axis]) >= (uint32_t)limit)
            return;
    }
    const uint32_t squared = (uint32_t)kiln_wrapping_dot(away, away);
    if (squared < (uint32_t)(limit * limit))
        slide->nearest = (Contact){.distance = (int32_t)kiln_sqrt(squared),
                                   .away = {away[0], away[1], away[2]},
                                   .at_edge = true,
                                   .marker = marker};
}

// `exact` is the centre's height over its plane.
static __attribute__((noinline)) void test_within_plane(Slide *slide, const KilnNearFace *face,
                                                        int32_t exact) {
    const int32_t distance =
        (int32_t)((kiln_magnitude(exact) + UNIT / 2) >> KILN_SOLID_NORMAL_BITS);
    Contact contact = {.distance = distance, .marker = face->marker};
    int32_t foot[3];
    for (size_t axis = 0; axis < 3; axis++) {
        contact.away[axis] = exact < 0 ? -face->normal[axis] : face->normal[axis];
        foot[axis] =
            slide->centre[axis] - ((int32_t)((uint32_t)contact.away[axis] * (uint32_t)distance) >>
                                   KILN_SOLID_NORMAL_BITS);
    }
    unsigned outside = kiln_face_edges_outside(face, foot, 0);
    if (!outside)
        slide->nearest = contact;
    for (size_t i = 0; outside; i++, outside >>= 1)
        if (outside & 1)
            test_edge(slide, face->corners[i],
                      face->corners[i + 1 == face->corner_count ? 0 : i + 1], face->marker);
}

static inline void test_face(KilnFaceSearch *search, const KilnNearFace *face) {
    Slide *const slide = (Slide *)search;
    const int32_t exact = kiln_face_height(face, slide->centre);
    if (kiln_magnitude(exact) + UNIT / 2 < (uint32_t)slide->nearest.distance * UNIT)
        test_within_plane(slide, face, exact);
}

// Gives how deep the sphere is in the nearest face. Less than a unit is left for rounding.
static int32_t find_nearest(Slide *slide) {
    slide->nearest.distance = slide->radius;
    if (slide->count > KEPT_FACES) {
        slide->search.visit = test_face;
        kiln_level_search(&slide->search);
    } else {
        for (size_t i = 0; i < slide->count; i++)
            test_face(&slide->search, kept_face(slide, i));
    }
    return slide->radius - slide->nearest.distance;
}

static void push_out(Slide *slide, KilnSphere *sphere, int32_t depth) {
    const Contact *const contact = &slide->nearest;
    int32_t away[3];
    for (size_t axis = 0; axis < 3; axis++) {
        away[axis] = KILN_CLAMP(contact->away[axis], -UNIT, UNIT);
        if (contact->at_edge)
            away[axis] = away[axis] * UNIT / KILN_MAX(contact->distance, 1);
    }
    const KilnVector normal = {away[0] * KILN_ONE / UNIT, away[1] * KILN_ONE / UNIT,
                               away[2] * KILN_ONE / UNIT};
    if (contact->marker != KILN_LEVEL_NONE)
        sphere->touched = kiln_face_marker(slide->search.level, contact->marker);
    if (-away[1] >= FLOOR_SLOPE) {
        sphere->on_floor = true;
        sphere->floor_normal = normal;
        slide->centre[1] -= KILN_DIVIDE_UP(depth * UNIT, -away[1]);
        return;
    }
    if (away[1] >= FLOOR_SLOPE) {
        sphere->at_ceiling = true;
    } else {
        sphere->at_wall = true;
        sphere->wall_normal = normal;
    }
    for (size_t axis = 0; axis < 3; axis++) { // rounded away from the face
        const int32_t rounding = away[axis] < 0 ? -UNIT * 3 / 4 : UNIT * 3 / 4;
        slide->centre[axis] += (away[axis] * depth + rounding) / UNIT;
    }
}

static void set_centre(Slide *slide, KilnVector centre) {
    slide->centre[0] = centre.x;
    slide->centre[1] = centre.y;
    slide->centre[2] = centre.z;
}

// Gives false if the sphere is stuck.
static bool take_step(Slide *slide, KilnSphere *sphere, KilnVector step) {
    const int32_t radius = slide->radius;
    // A push is seldom longer than the step, and the search covers that much.
    const uint32_t size = kiln_magnitude(step.x) | kiln_magnitude(step.y) | kiln_magnitude(step.z);
    slide->search.start = kiln_vector_add(sphere->centre, step);
    gather_faces(slide, radius + (int32_t)size + 2);

    set_centre(slide, (KilnVector){0});
    int32_t depth = find_nearest(slide);
    for (int pushes = 0; depth > 0 && pushes < PUSHES; pushes++) {
        push_out(slide, sphere, depth);
        const uint32_t across =
            KILN_MAX(kiln_magnitude(slide->centre[0]), kiln_magnitude(slide->centre[2]));
        const int32_t pushed = (int32_t)KILN_MAX(across, kiln_magnitude(slide->centre[1]));
        if (pushed > slide->search.reach - radius)
            gather_faces(slide, radius + pushed + radius / 4);
        depth = find_nearest(slide);
    }
    const int32_t moved[3] = {step.x + slide->centre[0], step.y + slide->centre[1],
                              step.z + slide->centre[2]};
    if ((uint32_t)kiln_wrapping_dot(moved, moved) > (uint32_t)(radius * radius * 25 / 16))
        return false;
    if (depth > radius / 8) { // allowed only to one that was set down, or crushed, deeper still
        set_centre(slide, (KilnVector){-step.x, -step.y, -step.z});
        if (find_nearest(slide) <= depth)
            return false;
    }
    sphere->centre = kiln_vector_add(sphere->centre, (KilnVector){moved[0], moved[1], moved[2]});
    return true;
}

void kiln_level_slide(const KilnLevel *level, KilnSphere *sphere, KilnVector move) {
#ifdef KILN_SCRATCHPAD // on the console a read from it takes one cycle, and from RAM six
    Slide *const slide = (Slide *)KILN_SCRATCHPAD;
#else
    Slide on_stack, *const slide = &on_stack;
#endif
    KilnNearFace more_faces[KEPT_FACES + 1 - QUICK_FACES];
    slide->more_faces = more_faces;
    slide->search.level = level;
    slide->search.path = (KilnVector){0};
    slide->radius = KILN_CLAMP(sphere->radius, RADIUS_LOW, RADIUS_HIGH);
    *sphere = (KilnSphere){.centre = sphere->centre, .radius = sphere->radius};

    const uint32_t longest_step = (uint32_t)slide->radius * 2 / 3;
    const uint32_t bits = kiln_magnitude(move.x) | kiln_magnitude(move.y) | kiln_magnitude(move.z);
    uint32_t steps = bits <= longest_step / 2 ? 1 : kiln_vector_length(move) / longest_step + 1;
    for (uint32_t taken = 0; steps && taken < MOST_STEPS; steps--, taken++) {
        const KilnVector step = {move.x / (int32_t)steps, move.y / (int32_t)steps,
                                 move.z / (int32_t)steps};
        if (!take_step(slide, sphere, step))
            return;
        move = kiln_vector_subtract(move, step);
    }
}

KilnVector kiln_level_clear_eye(const KilnLevel *level, KilnVector target, KilnVector eye,
                                int32_t clearance) {
    const KilnVector back = kiln_vector_subtract(eye, target);
    const KilnVector margin = kiln_vector_scale(kiln_vector_normalise(back), clearance);
    KilnHit hit;
    if (kiln_level_ray(level, target, kiln_vector_add(eye, margin), &hit)) {
        const uint32_t room = kiln_vector_length(kiln_vector_subtract(hit.point, target));
        eye = room > 2 * (uint32_t)clearance ? kiln_vector_subtract(hit.point, margin)
                                             : kiln_vector_mix(target, hit.point, KILN_ONE / 2);
    }
    KilnSphere sphere = {.centre = eye, .radius = clearance};
    kiln_level_slide(level, &sphere, (KilnVector){0});
    return sphere.centre;
}
