// Which of a model's nodes become an actor's joints, and the space that each one has.
#ifndef KILN_PS1_ACTOR_RIG_H
#define KILN_PS1_ACTOR_RIG_H

#include "converters/ps1/actor/actor.h"

typedef struct {
    const char *name;
    uint32_t node;
    uint32_t parent; // a joint, or MODEL_NONE
    bool skinned;    // it or a descendant is in a skin, so a file of clips must have it
    bool asked_for;  // by name
    bool stretches;  // unevenly, so its space has the node's axes and not the actor's

    Transform frame; // from its space to the actor's, in the reference pose
    BoundingBox box; // of its vertices, in its space
    double lever;    // how far from it the vertices that it moves can be
} RigJoint;

typedef struct {
    const SourceModel *model;
    LIST(RigJoint) joints; // parents first
    uint32_t *joint_of;    // for each node that vertices follow: the joint that moves it
    Transform to_actor;    // from the model's world, to the console's axes and fine units
} Rig;

// A file that gives clips: the model itself, or another of the same skeleton.
typedef struct {
    const SourceModel *model;
    LIST(const ModelClip *) clips; // that have been chosen

    // For each joint, once rig_bind() has been called.
    uint32_t *nodes;                // MODEL_NONE if the file lacks it, and it stays at rest
    Transform *to_node, *from_node; // between the joint's space and the node's
    Transform to_actor;
} ClipFile;

// Makes each vertex follow its strongest joint alone, and each node's `world` the reference pose.
// That is the pose at rest, but that a node which a scale of 0 hides has a scale of 1.
void rig_prepare(SourceModel *model);

// Keeps the nodes that move vertices in any of the clips, and those that `patterns` name. It fails,
// naming the joint, if a file lacks one.
bool rig_choose(Job *job, const SourceModel *model, const ClipFile *files, size_t file_count,
                const char *patterns, Rig *rig);

// The node that a vertex of a node's mesh follows.
static inline uint32_t vertex_node(const SourceModel *model, uint32_t node,
                                   const ModelPrimitive *primitive, uint32_t vertex) {
    const uint32_t skin = model->nodes.items[node].skin;
    if (skin == MODEL_NONE || !primitive->influences ||
        primitive->influences[vertex].weights[0] <= 0)
        return node;
    return model->skins.items[skin].items[primitive->influences[vertex].joints[0]].node;
}

// How the artist's joint is turned at rest, in the console's terms.
Quaternion rig_joint_axes(const Rig *rig, const RigJoint *joint);

// Sets `to_actor` and the frames, and empties the boxes.
void rig_place(Rig *rig, double fine_units_per_unit);

// Once the boxes hold the vertices. A joint that was asked for is taken to hold something as long
// as `reach`.
void rig_measure(Rig *rig, double reach);

// Fails, naming the joint, if it hangs elsewhere in the file's skeleton.
bool rig_bind(Job *job, const Rig *rig, ClipFile *file);

#endif
