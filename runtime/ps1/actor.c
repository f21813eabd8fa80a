// Actors: a matrix for each joint, and then the polygon loop that draws every mesh.
#include "runtime/ps1/gte.h"
#include "runtime/ps1/mesh.h"

// A motion, with its clips found.
typedef struct {
    KilnClipCursor cursors[2];
    int32_t blend;
    KilnVector centre; // of a sphere that holds the pose
    uint32_t radius;
    KilnStatus status;
} Playback;

// Never less than its length.
static uint32_t side_sum(KilnVector vector) {
    return kiln_magnitude(vector.x) + kiln_magnitude(vector.y) + kiln_magnitude(vector.z);
}

static void add_clip(const KilnActor *actor, const char *name, uint32_t milliseconds, bool once,
                     size_t place, Playback *playback) {
    const KilnClip *const clip = kiln_actor_clip(actor, name);
    if (name && !clip)
        playback->status = KILN_NOT_FOUND;
    const uint32_t latest = once ? UINT32_MAX >> KILN_TIME_BITS : UINT32_MAX;
    playback->cursors[place] =
        kiln_clip_cursor(actor, clip, KILN_MIN(milliseconds, latest) << KILN_TIME_BITS, once);
    const KilnBounds *const bounds = clip ? &clip->bounds : &actor->header->bounds;
    const KilnVector centre = {bounds->x, bounds->y, bounds->z};
    if (!place) {
        playback->centre = centre;
        playback->radius = bounds->radius;
        return;
    }
    // Between two poses a limb can swing further out than in either.
    const uint32_t apart = side_sum(kiln_vector_subtract(centre, playback->centre));
    const uint32_t larger = KILN_MAX(playback->radius, bounds->radius + apart);
    playback->radius = larger + larger / 8;
}

static void start_playback(const KilnActor *actor, const KilnMotion *motion, Playback *playback) {
    const bool first = motion->blend<KILN_ONE, second = motion->blend> 0;
    playback->status = KILN_OK;
    playback->blend = first && second ? motion->blend : 0;
    if (first)
        add_clip(actor, motion->clip, motion->milliseconds, motion->once, 0, playback);
    if (second)
        add_clip(actor, motion->next_clip, motion->next_milliseconds, motion->next_once, first,
                 playback);
}

// The GTE's rotation times a vector, rounded to `down` fewer binary places.
static inline __attribute__((always_inline)) KilnVector turned(uint32_t xy, int32_t z,
                                                               uint32_t down) {
    GTE_SET(GTE_VXY0, xy);
    GTE_SET(GTE_VZ0, z);
    GTE_RUN(GTE_ROTATE_EXACTLY);
    const uint32_t half = 1U << down >> 1;
    return (KilnVector){(int32_t)((uint32_t)GTE_GET(GTE_MAC1) + half) >> down,
                        (int32_t)((uint32_t)GTE_GET(GTE_MAC2) + half) >> down,
                        (int32_t)((uint32_t)GTE_GET(GTE_MAC3) + half) >> down};
}

// Applies the GTE's rotation to a matrix, and then moves it to `origin` unless that is NULL.
static void turn_matrix(const KilnMatrix *inner, const KilnVector *origin, uint32_t down,
                        KilnMatrix *both) {
    for (size_t i = 0; i < 3; i++)
        kiln_matrix_set_column(
            both, i, turned(pair(inner->at[0][i], inner->at[1][i]), inner->at[2][i], down));
    if (origin)
        both->position = kiln_vector_add(
            *origin, turned(pair(inner->position.x, inner->position.y), inner->position.z, down));
}

// Gives the first `count` joints in the actor's space, as kiln_chain_joints() does.
static void pose_joints(const KilnActor *actor, Playback *playback, size_t count,
                        KilnMatrix *matrices) {
    kiln_pose_joints(actor->joints, count, playback->cursors, playback->blend, matrices);
    for (size_t i = 0; i < count; i++) {
        if (actor->joints[i].parent == KILN_NO_JOINT)
            continue;
        const KilnMatrix *const parent = &matrices[actor->joints[i].parent];
        GTE_SET_MATRIX(GTE_ROTATION, parent);
        turn_matrix(&matrices[i], &parent->position, KILN_ONE_BITS, &matrices[i]);
    }
}

// It leaves the matrices without their scale, which must not dim or brighten the light.
static void place_joints(const KilnActor *actor, const Placing *whole, KilnMatrix *matrices,
                         Placing *joints) {
    const size_t count = actor->header->joint_count;
    const uint32_t down = KILN_ONE_BITS + actor->header->shift;
    GTE_SET_MATRIX(GTE_ROTATION, &whole->view);
    for (size_t i = 0; i < count; i++)
        turn_matrix(&matrices[i], &whole->view.position, down, &joints[i].view);
    GTE_SET_MATRIX(GTE_ROTATION, &whole->lights);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; actor->joints[i].scaled && j < 3; j++)
            kiln_matrix_set_column(&matrices[i], j,
                                   kiln_vector_normalise(kiln_matrix_column(&matrices[i], j)));
        turn_matrix(&matrices[i], NULL, KILN_ONE_BITS, &joints[i].lights);
    }
}

static const uint32_t *meshes_for(const KilnActor *actor, const Drawing *drawing, int32_t depth) {
    size_t detail = actor->header->detail_count - 1U;
    while (detail && depth < (int32_t)scaled_length(drawing, actor->details[detail].distance))
        detail--;
    return actor->meshes + detail * actor->header->part_count;
}

// The drawing has been placed for a sphere round the actor's origin, which is far from tight.
static void draw(const KilnActor *actor, Playback *playback, KilnParts hidden, Drawing *drawing) {
    const KilnActorHeader *const header = actor->header;
    const KilnVector centre = kiln_matrix_apply(&drawing->placing.view, playback->centre);
    drawing->sight = kiln_sight(&centre, scaled_length(drawing, playback->radius),
                                scaled_length(drawing, header->longest_edge));
    if (drawing->sight == SIGHT_NONE)
        return;
    KilnMatrix matrices[KILN_JOINT_LIMIT];
    Placing joints[KILN_JOINT_LIMIT];
    pose_joints(actor, playback, header->joint_count, matrices);
    place_joints(actor, &drawing->placing, matrices, joints);
    drawing->joints = joints;
    const uint32_t *mesh = meshes_for(actor, drawing, centre.z);
    for (size_t left = header->part_count; left--; mesh++, hidden >>= 1)
        if (!(hidden & 1))
            kiln_draw_batches(drawing, kiln_actor_at(actor, mesh[0]),
                              kiln_actor_at(actor, mesh[1]));
}

KilnStatus kiln_actor_draw(const KilnActor *actor, const KilnPose *pose, const KilnMotion *motion) {
    Playback playback;
    Drawing drawing;
    start_playback(actor, motion, &playback);
    if (kiln_place(&drawing, pose, side_sum(playback.centre) + playback.radius, 0))
        draw(actor, &playback, motion->hidden, &drawing);
    return playback.status;
}

KilnStatus kiln_actor_draw_matrix(const KilnActor *actor, const KilnMatrix *matrix,
                                  int32_t depth_bias, const KilnMotion *motion) {
    Playback playback;
    Drawing drawing;
    start_playback(actor, motion, &playback);
    if (!kiln_place_matrix(&drawing, matrix, side_sum(playback.centre) + playback.radius, 0))
        return playback.status;
    drawing.depth_bias = KILN_CLAMP(depth_bias, -BIAS_LIMIT, BIAS_LIMIT);
    draw(actor, &playback, motion->hidden, &drawing);
    return playback.status;
}

KilnStatus kiln_actor_joint(const KilnActor *actor, const KilnPose *pose, const KilnMotion *motion,
                            const char *joint, KilnMatrix *matrix) {
    const unsigned number = kiln_actor_joint_number(actor, joint);
    if (number == KILN_NO_JOINT)
        return KILN_NOT_FOUND;
    Playback playback;
    KilnMatrix matrices[KILN_JOINT_LIMIT], axes = {.position = {0}};
    start_playback(actor, motion, &playback);
    pose_joints(actor, &playback, number + 1, matrices);
    kiln_quaternion_matrix(actor->joints[number].axes, &axes);
    *matrix = kiln_matrix_multiply(&matrices[number], &axes);
    matrix->position = kiln_vector_scale(matrix->position, KILN_ONE >> actor->header->shift);
    if (pose) {
        const KilnMatrix whole = kiln_pose_matrix(pose);
        *matrix = kiln_matrix_multiply(&whole, matrix);
    }
    return playback.status;
}

KilnStatus kiln_scene_actor(KilnScene *scene, const char *name, KilnActor *actor) {
    KilnBytes file;
    const KilnStatus status = kiln_scene_file(scene, name, &file);
    return status == KILN_OK ? kiln_actor_open(file, actor) : status;
}
