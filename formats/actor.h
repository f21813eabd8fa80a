// An actor (.kac): a mesh whose vertices each follow one joint, and its clips. It is drawn and
// played where it lies. The structs are the bytes: little-endian, and word-aligned.
//
//     KilnActorHeader
//     KilnJoint       joints[joint_count]      parents first
//     KilnClip        clips[clip_count]        in the order of their names' bytes
//     uint32_t        part_names[part_count]
//     KilnActorDetail details[detail_count]    the nearest first
//     uint32_t        meshes[detail_count * part_count + 1]
//     the clips' tracks, the names, and then the batches of formats/mesh.h
//
// Names, tracks and meshes are given by their offsets in the file; a mesh ends where the next
// starts. Lengths are in fine units, of which 1 << shift make one of the game's.
#ifndef KILN_FORMATS_ACTOR_H
#define KILN_FORMATS_ACTOR_H

#include "formats/mesh.h"

KILN_BEGIN_C

#define KILN_ACTOR_MAGIC "KACT"

enum {
    KILN_ACTOR_VERSION = 1,
    KILN_JOINT_LIMIT = 128, // drawing takes 100 bytes of stack for each
    KILN_PART_LIMIT = 64,   // the bits of a KilnParts
    KILN_DETAIL_LIMIT = 8,
    KILN_SHIFT_LIMIT = 7,
    KILN_NO_JOINT = 255,
    KILN_QUATERNION_ONE = 8192,
    KILN_TIME_BITS = 6,  // a clip's time counts 64ths of a millisecond
    KILN_TICK_BITS = 15, // the binary places of a moment between two ticks
};

typedef struct {
    char magic[4];
    uint16_t version;
    uint8_t shift, joint_count;
    uint8_t part_count, detail_count;
    uint16_t clip_count;
    uint32_t names_end; // the byte before is the last name's zero
    uint32_t height;    // at rest
    KilnBounds bounds;  // at rest; all bounds are in the game's units
} KilnActorHeader;

// What a track moves. A joint is scaled, then rotated, then translated. A rotation is a quaternion
// x, y, z, w of about KILN_QUATERNION_ONE's length, and a scale counts KILN_ONE.
typedef enum { KILN_ROTATION, KILN_TRANSLATION, KILN_SCALE, KILN_TRACK_TARGETS } KilnTrackTarget;

typedef struct {
    int16_t parts[4];
} KilnJointValue;

// At rest, a joint's axes are the actor's, so that most of its rotations are small ones.
typedef struct {
    KilnJointValue rest[KILN_TRACK_TARGETS]; // in its parent's space
    KilnJointValue axes;                     // the rotation from the axes that the artist gave it
    uint32_t name;
    uint8_t parent; // or KILN_NO_JOINT
    uint8_t scaled; // 1 if it or an ancestor has a scale other than 1, at rest or in any clip
    uint16_t unused;
} KilnJoint;

typedef struct {
    uint32_t name, tracks;
    uint32_t duration; // at least 1
    uint16_t ticks;    // equal steps of it, on which its keys lie
    uint16_t error;    // the most that a vertex strays from the source's, in 16ths of a fine unit
    KilnBounds bounds;
} KilnClip;

// A clip's tracks are in the order of their joints, and end with the first eight bytes of one for
// KILN_NO_JOINT. What has no track is at rest. Unless a track has one key, it is followed by each
// key's tick, in a byte, or two if the clip has over 255, and then by the keys as one row of bits,
// the lowest first. A part of a key is its base plus its field << step. Values between keys lie on
// a straight line, and two keys at one tick make a jump.
typedef struct {
    uint8_t joint;
    uint8_t target_and_step; // a KilnTrackTarget << 4 | a step below KILN_TICK_BITS
    uint16_t words;          // of the whole track
    uint16_t key_count;
    uint16_t widths; // four bits for each part's field, the first lowest
    KilnJointValue base;
} KilnTrack;

enum { KILN_TRACKS_END_BYTES = 8 }; // the keys are read ahead by up to this much

typedef struct {
    uint32_t distance; // from which it is drawn, in the game's units
    uint32_t triangles;
} KilnActorDetail;

static inline size_t kiln_actor_tracks_at(const KilnActorHeader *header) {
    return sizeof *header + header->joint_count * sizeof(KilnJoint) +
           header->clip_count * sizeof(KilnClip) + header->detail_count * sizeof(KilnActorDetail) +
           4 * ((header->detail_count + (size_t)1) * header->part_count + 1);
}

// One serves any number of characters: it holds nothing that changes.
typedef struct {
    const KilnActorHeader *header;
    const KilnJoint *joints;
    const KilnClip *clips;
    const uint32_t *part_names;
    const KilnActorDetail *details;
    const uint32_t *meshes;
} KilnActor;

// Checks all of the file, which must be word-aligned and must stay where it is.
KilnStatus kiln_actor_open(KilnBytes file, KilnActor *actor);

static inline const void *kiln_actor_at(const KilnActor *actor, uint32_t offset) {
    return (const uint8_t *)actor->header + offset;
}

static inline const char *kiln_actor_name(const KilnActor *actor, uint32_t offset) {
    return (const char *)kiln_actor_at(actor, offset);
}

static inline const KilnTrack *kiln_track_next(const KilnTrack *track) {
    return (const KilnTrack *)((const uint32_t *)track + track->words);
}

// These give NULL, KILN_NO_JOINT and 0 for a name that the actor lacks.
typedef uint64_t KilnParts;
const KilnClip *kiln_actor_clip(const KilnActor *actor, const char *name);
unsigned kiln_actor_joint_number(const KilnActor *actor, const char *name);
KilnParts kiln_actor_part(const KilnActor *actor, const char *name);

// Rounded up; 0 if there is no such clip.
uint32_t kiln_actor_clip_milliseconds(const KilnActor *actor, const char *name);

// --- Posing (actor_pose.c) -----------------------------------------------------------------------

// One moment of a clip, and the tracks that have yet to be read.
typedef struct {
    const KilnTrack *track;
    uint32_t moment; // in ticks, with KILN_TICK_BITS binary places
    bool wide;       // ticks take two bytes
} KilnClipCursor;

// Past its end a clip holds its last pose if `once`, and otherwise starts again. `clip` may be
// NULL, for the pose at rest.
KilnClipCursor kiln_clip_cursor(const KilnActor *actor, const KilnClip *clip, uint32_t time,
                                bool once);

// Two clips, and room to work in. The console keeps it in the scratchpad.
typedef struct {
    KilnClipCursor cursors[2];
    int32_t blend; // from 0 for the first alone, when the second is not read, to KILN_ONE
    int32_t values[2][KILN_TRACK_TARGETS][4];
} KilnPoser;

// Gives each joint's matrix in its parent's space. It uses the cursors up.
void kiln_pose_joints(KilnPoser *poser, const KilnJoint *joints, size_t count,
                      KilnMatrix *matrices);

// Sets `matrix->at`.
void kiln_quaternion_matrix(const KilnJointValue *quaternion, KilnMatrix *matrix);

// Brings those matrices into the actor's space. The runtime gets the same bits from the GTE.
static inline void kiln_chain_joints(const KilnJoint *joints, size_t count, KilnMatrix *matrices) {
    for (size_t i = 0; i < count; i++)
        if (joints[i].parent != KILN_NO_JOINT)
            matrices[i] = kiln_matrix_multiply(&matrices[joints[i].parent], &matrices[i]);
}

KILN_END_C

#endif
