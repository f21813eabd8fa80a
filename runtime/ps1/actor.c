// Actors: a matrix for each joint, and then the polygon loop that draws every mesh.
#include "runtime/ps1/polygons.h"

enum { GTE_OF_IR = 3 << 15 }; // MVMVA then takes IR1 to IR3 for its vector

// What posing keeps in the scratchpad, where a read takes one cycle and not six. The matrices of an
// actor that has more joints go on the stack.
typedef struct {
    KilnPoser poser;
    KilnMatrix matrices[(4 * SCRATCHPAD_WORDS - sizeof(KilnPoser)) / sizeof(KilnMatrix)];
} Scratch;

#define SCRATCH ((Scratch *)SCRATCHPAD)

// A motion, whose clips have been found and given to the poser.
typedef struct {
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
    SCRATCH->poser.cursors[place] =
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
    playback->radius = larger + larger / 16;
}

static void start_playback(const KilnActor *actor, const KilnMotion *motion, Playback *playback) {
    const bool first = motion->blend < KILN_ONE;
    const bool second = motion->blend > 0;
    playback->status = KILN_OK;
    SCRATCH->poser.blend = first && second ? motion->blend : 0;
    if (first)
        add_clip(actor, motion->clip, motion->milliseconds, motion->once, 0, playback);
    if (second)
        add_clip(actor, motion->next_clip, motion->next_milliseconds, motion->next_once, first,
                 playback);
}

// The GTE's rotation times a vector, rounded to `down` fewer binary places.
ALWAYS_INLINE KilnVector turned(int32_t x, int32_t y, int32_t z, uint32_t down) {
    uint32_t exact[3];
    __asm__ volatile(GTE_IN_ORDER("mtc2 %3, $9; mtc2 %4, $10; mtc2 %5, $11; nop; nop; cop2 %6\n"
                                  "mfc2 %0, $25; mfc2 %1, $26; mfc2 %2, $27; nop")
                     : "=r"(exact[0]), "=r"(exact[1]), "=r"(exact[2])
                     : "r"(x), "r"(y), "r"(z), "i"(GTE_ROTATE_EXACTLY | GTE_OF_IR));
    const uint32_t half = 1U << down >> 1;
    return (KilnVector){(int32_t)(exact[0] + half) >> down, (int32_t)(exact[1] + half) >> down,
                        (int32_t)(exact[2] + half) >> down};
}

// Applies the GTE's rotation to a matrix's axes.
ALWAYS_INLINE void turn_axes(const KilnMatrix *inner, uint32_t down, KilnMatrix *both) {
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        kiln_matrix_set_column(both, i,
                               turned(inner->at[0][i], inner->at[1][i], inner->at[2][i], down));
}

ALWAYS_INLINE void turn_and_move(const KilnMatrix *inner, KilnVector origin, uint32_t down,
                                 KilnMatrix *both) {
    const KilnVector at = inner->position;
    turn_axes(inner, down, both);
    both->position = kiln_vector_add(origin, turned(at.x, at.y, at.z, down));
}

// Gives the first `count` joints in the actor's space, as kiln_chain_joints() does. `room` is for
// when the scratchpad has too little.
static KilnMatrix *pose_joints(const KilnJoint *joints, size_t count, KilnMatrix *room) {
    KilnMatrix *const matrices = count <= KILN_COUNT(SCRATCH->matrices) ? SCRATCH->matrices : room;
    kiln_pose_joints(&SCRATCH->poser, joints, count, matrices);
    for (size_t i = 0; i < count; i++) {
        if (joints[i].parent == KILN_NO_JOINT)
            continue;
        const KilnMatrix *const parent = &matrices[joints[i].parent];
        GTE_SET_MATRIX(GTE_ROTATION, parent);
        turn_and_move(&matrices[i], parent->position, KILN_ONE_BITS, &matrices[i]);
    }
    return matrices;
}

// A scale must not dim or brighten the light.
static __attribute__((noinline)) void remove_scale(KilnMatrix *matrix) {
    for (size_t i = 0; i < 3; i++)
        kiln_matrix_set_column(matrix, i, kiln_vector_normalise(kiln_matrix_column(matrix, i)));
}

static void place_joints(const KilnActor *actor, const Placing *whole, Placing *placings) {
    const size_t count = actor->header->joint_count;
    const uint32_t down = KILN_ONE_BITS + actor->header->shift;
    const KilnJoint *const joints = actor->joints;
    KilnMatrix room[KILN_JOINT_LIMIT];
    KilnMatrix *const matrices = pose_joints(joints, count, room);
    const KilnVector origin = whole->view.position;
    GTE_SET_MATRIX(GTE_ROTATION, &whole->view);
    for (size_t i = 0; i < count; i++)
        turn_and_move(&matrices[i], origin, down, &placings[i].view);
    GTE_SET_MATRIX(GTE_ROTATION, &whole->lights);
    for (size_t i = 0; i < count; i++) {
        if (joints[i].scaled)
            remove_scale(&matrices[i]);
        turn_axes(&matrices[i], KILN_ONE_BITS, &placings[i].lights);
    }
}

static const uint32_t *meshes_for(const KilnActor *actor, const Drawing *drawing, int32_t depth) {
    size_t detail = actor->header->detail_count - 1U;
    while (detail && depth < (int32_t)scaled_length(drawing, actor->details[detail].distance))
        detail--;
    return actor->meshes + detail * actor->header->part_count;
}

// The drawing has been placed for a sphere round the actor's origin, which is far from tight. Each
// batch then comes as near as its own edges allow before it needs the slower loop.
static void draw(const KilnActor *actor, const Playback *playback, KilnParts hidden,
                 Drawing *drawing) {
    const KilnVector centre = kiln_matrix_apply(&drawing->placing.view, playback->centre);
    const uint32_t radius = scaled_length(drawing, playback->radius);
    const Sight sight = kiln_sight(&centre, radius, 0);
    if (sight == SIGHT_NONE)
        return;
    Placing joints[KILN_JOINT_LIMIT];
    place_joints(actor, &drawing->placing, joints);
    drawing->joints = joints;
    const uint32_t nearest = sight == SIGHT_WHOLE ? (uint32_t)centre.z - radius : 0;
    const uint32_t *mesh = meshes_for(actor, drawing, centre.z);
    for (size_t left = actor->header->part_count; left--; mesh++, hidden >>= 1) {
        const KilnBatch *const end = kiln_actor_at(actor, mesh[!(hidden & 1)]);
        for (const KilnBatch *batch = kiln_actor_at(actor, mesh[0]); batch != end;
             batch = kiln_batch_next(batch)) {
            const bool far = nearest > split_depth(scaled_length(drawing, batch->longest_edge));
            drawing->sight = far ? SIGHT_WHOLE : SIGHT_PART;
            kiln_draw_batch(drawing, batch, NULL);
        }
    }
    kiln_draw_cut_polygons();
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
    KilnMatrix room[KILN_JOINT_LIMIT], axes = {.position = {0}};
    start_playback(actor, motion, &playback);
    const KilnMatrix *const matrices = pose_joints(actor->joints, number + 1, room);
    kiln_quaternion_matrix(&actor->joints[number].axes, &axes);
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
