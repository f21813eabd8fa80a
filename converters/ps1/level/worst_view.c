// The costliest view from standing height, counted with the console's own clipping.
#include "converters/base/maths.h"
#include "converters/ps1/level/level.h"
#include "formats/clip.h"

enum {
    WIDTH = 320,
    HEIGHT = 240,
    FOCAL_LENGTH = 256,
    FARTHEST = UINT16_MAX,
    EYE_HEIGHT = KILN_METRE * 8 / 5,
    PLACES = 400,
    HEADINGS = 16,
    COUNTED_VIEWS = 32, // those whose clusters hold the most
};

typedef struct {
    KilnVector corners[4];
    uint8_t command;
    bool two_sided;
} WorldPolygon;

typedef struct {
    size_t first, count;
    BoundingBox box;
    bool is_door;
} WorldCluster;

typedef struct {
    const KilnLevel *level;
    LIST(WorldPolygon) polygons;
    WorldCluster *clusters;
    LIST(KilnVector) floors;
    uint8_t visible[KILN_LEVEL_CLUSTERS / 8];
} ViewSurvey;

typedef struct {
    KilnSplitter splitter;
    KilnLevelView *view;
    unsigned command; // of a piece that is a triangle
} PieceCounter;

typedef struct {
    Vector eye;
    double sine, cosine;
} Viewpoint;

static Viewpoint viewpoint(const KilnLevelView *view) {
    const double angle = 2 * PI * view->heading / KILN_TURN;
    return (Viewpoint){vector_from_whole(view->eye), exact_sin(angle), exact_cos(angle)};
}

static Vector seen_from(const Viewpoint *from, Vector point) {
    const Vector at = vector_subtract(point, from->eye);
    return (Vector){at.x * from->cosine - at.z * from->sine, at.y,
                    at.x * from->sine + at.z * from->cosine};
}

static bool may_be_seen(const ViewSurvey *survey, const Viewpoint *from, size_t number) {
    const WorldCluster *cluster = &survey->clusters[number];
    if (!cluster->count || !(cluster->is_door || survey->visible[number / 8] >> number % 8 & 1))
        return false;
    const Vector centre = seen_from(from, box_middle(&cluster->box));
    const double radius = vector_length(vector_subtract(cluster->box.high, cluster->box.low)) / 2;
    const double widening = WIDTH / 2.0 / FOCAL_LENGTH;
    return centre.z - radius < FARTHEST &&
           fmax(fabs(centre.x), fabs(centre.y)) - 1.2 * radius < centre.z * widening;
}

static bool count_piece(const KilnSplitter *splitter, const KilnCorner *a, const KilnCorner *b,
                        const KilnCorner *c, const KilnCorner *d) {
    (void)a, (void)b, (void)c;
    const PieceCounter *counter = (const PieceCounter *)splitter;
    counter->view->polygons++;
    counter->view->packet_bytes +=
        4 * kiln_packet_words(counter->command | (d ? KILN_TMD_QUAD : 0));
    return true;
}

static void count_triangle(const PieceCounter *counter, KilnSeenCorner *a, KilnSeenCorner *b,
                           KilnSeenCorner *c) {
    KilnSeenCorner room[KILN_CLIP_CORNERS];
    KilnOutline outline;
    kiln_clip_triangle(&counter->splitter.lens, (KilnSeenCorner *[]){a, b, c}, room, &outline);
    for (size_t i = 2; i < outline.count; i++)
        kiln_split_triangle(&counter->splitter, count_piece, &outline.corners[0]->corner,
                            &outline.corners[i - 1]->corner, &outline.corners[i]->corner);
}

static bool needs_cutting(const KilnSeenCorner *corners, size_t sides) {
    for (size_t to = 0; to < sides; to++) {
        if (!corners[to].corner.depth)
            return true;
        for (size_t from = to == 3; from < to; from++)
            if (kiln_corners_warp(&corners[from].corner, &corners[to].corner) > 0)
                return true;
    }
    return false;
}

static void count_polygon(const WorldPolygon *polygon, const Viewpoint *from, KilnLevelView *view) {
    const size_t sides = kiln_corner_count(polygon->command);
    KilnSeenCorner corners[4] = {0};
    bool beyond = true;
    for (size_t i = 0; i < sides; i++) {
        const Vector seen = seen_from(from, vector_from_whole(polygon->corners[i]));
        corners[i].seen = whole_vector(vector_scale(seen, 1 << KILN_CLIP_BITS));
        beyond &= seen.z > FARTHEST;
    }
    if (beyond)
        return;
    KilnLevelView pieces = {0};
    KilnSplit splits[KILN_SPLIT_DEPTH];
    const PieceCounter counter = {
        .splitter = {.lens = {FOCAL_LENGTH, WIDTH, HEIGHT, .facing = !polygon->two_sided},
                     .slow = splits},
        .view = &pieces,
        .command = (polygon->command & KILN_TMD_TEXTURED) | KILN_TMD_GOURAUD};
    count_triangle(&counter, &corners[0], &corners[1], &corners[2]);
    if (sides == 4)
        count_triangle(&counter, &corners[1], &corners[3], &corners[2]);
    if (pieces.polygons && !needs_cutting(corners, sides)) {
        const KilnCorner *b = &corners[1].corner, *c = &corners[2].corner;
        pieces.polygons = polygon->two_sided || kiln_corners_area(&corners[0].corner, b, c) > 0 ||
                          (sides == 4 && kiln_corners_area(b, &corners[3].corner, c) > 0);
        pieces.packet_bytes = pieces.polygons * 4 * kiln_packet_words(polygon->command);
    }
    view->polygons += pieces.polygons;
    view->packet_bytes += pieces.packet_bytes;
}

static void count_view(ViewSurvey *survey, KilnLevelView *view) {
    const Viewpoint from = viewpoint(view);
    kiln_level_visible(survey->level, view->eye, survey->visible);
    view->polygons = 0;
    for (size_t number = 0; number < survey->level->header->cluster_count; number++) {
        const WorldCluster *cluster = &survey->clusters[number];
        const size_t count = may_be_seen(survey, &from, number) ? cluster->count : 0;
        for (size_t i = 0; i < count; i++)
            count_polygon(&survey->polygons.items[cluster->first + i], &from, view);
    }
}

static void gather(Arena *arena, ViewSurvey *survey) {
    for (LevelWalk walk = {.level = survey->level}; level_walk(&walk);) {
        WorldCluster *cluster = &survey->clusters[walk.cluster];
        if (!cluster->count)
            *cluster = (WorldCluster){
                .first = survey->polygons.count, .box = EMPTY_BOX, .is_door = walk.door};
        cluster->count++;
        WorldPolygon polygon = {.command = walk.polygon.command,
                                .two_sided = walk.polygon.flags & KILN_RUN_TWO_SIDED};
        Vector at[4];
        for (size_t i = 0; i < kiln_corner_count(polygon.command); i++) {
            polygon.corners[i] = walk.corners[i];
            at[i] = vector_from_whole(walk.corners[i]);
            box_add(&cluster->box, at[i]);
        }
        LIST_PUSH(arena, &survey->polygons, polygon);
        const double up = vector_unit(triangle_normal(at[0], at[1], at[2])).y;
        if ((polygon.two_sided ? fabs(up) : up) > 0.7)
            LIST_PUSH(
                arena, &survey->floors,
                whole_vector(vector_scale(vector_add(at[0], vector_add(at[1], at[2])), 1.0 / 3)));
    }
    if (!survey->floors.count)
        LIST_PUSH(arena, &survey->floors, survey->level->header->low);
}

static int compare_views(const void *a, const void *b) {
    return ORDER(((const KilnLevelView *)b)->polygons, ((const KilnLevelView *)a)->polygons);
}

// A floor is passed over if there is no room to stand on it.
static bool is_standing_room(const ViewSurvey *survey, KilnVector eye) {
    return !kiln_level_ray(survey->level, kiln_vector_add(eye, (KilnVector){0, EYE_HEIGHT - 16, 0}),
                           eye, NULL);
}

KilnLevelView level_worst_view(Arena *arena, const KilnLevel *level) {
    ViewSurvey survey = {.level = level,
                         .clusters = ARENA_NEW(arena, WorldCluster, level->header->cluster_count)};
    gather(arena, &survey);
    LIST(KilnLevelView) views = {0};
    const size_t places = KILN_MIN(survey.floors.count, PLACES);
    for (size_t place = 0; place < places; place++) {
        KilnLevelView view = {.eye = survey.floors.items[place * survey.floors.count / places]};
        view.eye.y -= EYE_HEIGHT;
        const bool in_table = kiln_level_visible(level, view.eye, survey.visible);
        const bool buried = !in_table && kiln_level_count(level, KILN_LEVEL_CELLS);
        if ((buried || !is_standing_room(&survey, view.eye)) && (views.count || place + 1 < places))
            continue;
        for (; view.heading < KILN_TURN; view.heading += KILN_TURN / HEADINGS) {
            const Viewpoint from = viewpoint(&view);
            view.polygons = 0;
            for (size_t number = 0; number < level->header->cluster_count; number++)
                view.polygons += may_be_seen(&survey, &from, number)
                                     ? (uint32_t)survey.clusters[number].count
                                     : 0;
            LIST_PUSH(arena, &views, view);
        }
    }
    LIST_SORT(&views, compare_views);
    KilnLevelView worst = {0};
    for (size_t i = 0; i < KILN_MIN(views.count, COUNTED_VIEWS); i++) {
        count_view(&survey, &views.items[i]);
        worst = views.items[i].packet_bytes >= worst.packet_bytes ? views.items[i] : worst;
    }
    if (!worst.polygons) { // so small that it is all underfoot, so it is seen from outside
        const BoundingBox box = {vector_from_whole(level->header->low),
                                 vector_from_whole(level->header->high)};
        const Vector back = vector_scale((Vector){0, -0.25, -1.5}, box_width(&box));
        worst = (KilnLevelView){.eye = whole_vector(vector_add(box_middle(&box), back))};
        count_view(&survey, &worst);
    }
    return worst;
}

const char *level_view_place(Arena *arena, const KilnLevel *level) {
    const KilnLevelView *view = &level->header->worst_view;
    const Vector at = vector_scale(vector_from_whole(view->eye), 1 / level_metre(level));
    return text_format(
        arena, "from %.1f, %.1f, %.1f in Blender's axes, turned %d degrees about Z from +Y", at.x,
        at.z, -at.y, (int)((0U - (uint32_t)view->heading) % KILN_TURN) * 360 / KILN_TURN);
}
