// A rigged model to an actor, in the stages of ps1/model/stages.h:
//
//     actor_scan     model files -> joints (rig.h), compressed clips (clip.h), faces and images
//     actor_compile  those, and the textures' layouts -> levels of detail, and the file
#ifndef KILN_PS1_ACTOR_ACTOR_H
#define KILN_PS1_ACTOR_ACTOR_H

#include "converters/ps1/model/scanned.h"
#include "formats/actor.h"

// A level of detail after the first.
typedef struct {
    int triangles; // 0 ends the list
    int distance;  // in the game's units
} LowerDetail;

typedef struct {
    ModelSettings model;
    TextureSettings texture;
    const char *parts, *clips, *joints; // patterns, as in selection.h
    Texts clip_files;
    double error; // how far a vertex may stray, in percent of the height
    LowerDetail details[KILN_DETAIL_LIMIT - 1];
} ActorSettings;

typedef struct {
    KilnJoint stored;     // but for its name
    Transform frame;      // from its space to the one that the faces are in
    Transform from_actor; // the other way
} ScannedJoint;

typedef struct {
    const char *name;
    KilnClip stored; // but for its offsets
    KilnBytes tracks;
} ScannedClip;

typedef struct {
    KilnActorHeader header; // its shift, height and bounds
    double stretch;         // the largest scale that any joint has
    LIST(ScannedJoint) joints;
    Texts joint_names;
    LIST(ScannedClip) clips;
    ScannedModel model; // an object for each part
} ScannedActor;

bool actor_scan(Job *job, const char *path, const ActorSettings *settings, ScannedActor *scanned);

void scanned_actor_write(KilnWriter *writer, const ScannedActor *scanned);
bool scanned_actor_read(Job *job, const char *path, KilnBytes bytes, ScannedActor *scanned);

bool actor_compile(Job *job, const char *path, ScannedActor *scanned, const ActorSettings *settings,
                   const PlacedTexture *textures, KilnBytes *file);

// --- A finished file

// The bytes themselves if they are word-aligned, as those on a disc image may not be, or a copy.
static inline KilnBytes aligned_bytes(Arena *arena, KilnBytes bytes) {
    return (uintptr_t)bytes.data % 4
               ? (KilnBytes){arena_copy(arena, bytes.data, bytes.size), bytes.size}
               : bytes;
}

bool actor_open(Job *job, const char *path, KilnBytes file, KilnActor *actor);

// What the runtime takes to draw it with two clips blended. `make bench` checks it in an emulator.
double actor_milliseconds(const KilnActor *actor, size_t detail);

typedef struct {
    size_t polygons, triangles, packet_bytes;
} MeshTotals;

MeshTotals actor_totals(const KilnActor *actor, size_t detail);

// Adds what `kiln info` shows to the object `facts`.
void actor_describe(const KilnActor *actor, cJSON *facts);

// The pose that the console computes, as a TMD in fine units with an object for each part.
// It adds each object's name to `names`, unless that is NULL.
KilnTmd actor_pose_tmd(Arena *arena, const KilnActor *actor, size_t detail, const KilnClip *clip,
                       uint32_t time, Texts *names);

static inline double clip_seconds(const KilnClip *clip) {
    return clip->duration / (1000.0 * (1 << KILN_TIME_BITS));
}

static inline double clip_error_percent(const KilnActorHeader *header, const KilnClip *clip) {
    return 100.0 * clip->error / 16 / header->height;
}

#endif
