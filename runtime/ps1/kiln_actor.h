// Animated characters. kiln.h includes this, and kiln-ps1(3) describes it.
#ifndef KILN_RUNTIME_PS1_KILN_ACTOR_H
#define KILN_RUNTIME_PS1_KILN_ACTOR_H

#include "formats/actor.h"
#include "runtime/ps1/kiln.h"

KILN_BEGIN_C

// What one character is doing. All zeros are the pose at rest, with every part shown.
typedef struct {
    const char *clip;
    uint32_t milliseconds; // since the clip started
    bool once;             // it holds its last pose, where it would otherwise start again

    // A second clip, which at a `blend` of KILN_ONE has taken over wholly.
    const char *next_clip;
    uint32_t next_milliseconds;
    bool next_once;
    int32_t blend;

    KilnParts hidden; // from kiln_actor_part(), joined with |
} KilnMotion;

KilnStatus kiln_scene_actor(KilnScene *scene, const char *name, KilnActor *actor);

// KILN_NOT_FOUND if the actor lacks a clip, in whose place it has been drawn at rest.
KilnStatus kiln_actor_draw(const KilnActor *actor, const KilnPose *pose, const KilnMotion *motion);
KilnStatus kiln_actor_draw_matrix(const KilnActor *actor, const KilnMatrix *matrix,
                                  int32_t depth_bias, const KilnMotion *motion);

// Where a joint is in the world, with the axes that the artist gave it: the matrix with which to
// draw what it holds. With no `pose` it is in the actor's own space.
KilnStatus kiln_actor_joint(const KilnActor *actor, const KilnPose *pose, const KilnMotion *motion,
                            const char *joint, KilnMatrix *matrix);

KILN_END_C

#endif
