// The one form that every model file is read into. TMDs, levels and actors are made from it.
//
// It has glTF's axes (x right, y up, z to the front; a face's front runs anticlockwise) and the
// file's own unit. What model_read() gives has every index in range and every number finite.
#ifndef KILN_READ_MODEL_SOURCE_MODEL_H
#define KILN_READ_MODEL_SOURCE_MODEL_H

#include "converters/base/job.h"
#include "converters/read/model/transform.h"

#define MODEL_EXTENSIONS "obj gltf glb dae fbx rsd"

// An index that names nothing.
#define MODEL_NONE UINT32_MAX

enum {
    MODEL_POLYGON_LIMIT = 4000000, // at any stage, counting a shared mesh each time it is placed
    MODEL_SIDE_LIMIT = 4096,       // of one polygon: clipping its ears takes the square of this
    MODEL_NODE_LIMIT = 1000000,
    MODEL_UV_LIMIT = 65536, // beyond this a float cannot tell the texels of a page apart
    MODEL_INFLUENCES = 4,   // the joints that move one vertex
};

// --- Materials

// An image as a material names it. find_referenced_file() finds one that is not embedded.
typedef struct {
    const char *written;  // NULL if there is none
    KilnBytes embedded;   // if the model holds it
    const char *named_in; // the file, from whose folder it counts
    unsigned line;
} ImageName;

typedef enum { WRAP_REPEAT, WRAP_MIRROR, WRAP_CLAMP } Wrap;

// What a material makes of its texture's alpha.
typedef enum { MODEL_OPAQUE, MODEL_MASK, MODEL_BLEND } ModelAlpha;

// A glTF "extra" or an FBX user property. Members of arrays and objects are called "size.0" and
// "door.key".
typedef struct {
    const char *name;
    const char *text; // NULL if it is a number, or a boolean as 0 or 1
    double number;
} ModelProperty;

typedef LIST(ModelProperty) ModelProperties;

typedef struct {
    const char *name;
    double colour[4];       // sRGB and opacity, from 0 to 1
    bool colour_multiplies; // a texture or vertex colours; otherwise they replace it
    bool unlit, two_sided;
    ModelAlpha alpha;
    double alpha_cutoff; // for MODEL_MASK: a texel with less alpha than this is a hole
    unsigned blend_mode; // the PlayStation's, if the file names one
    ImageName texture, opacity_map;
    Wrap wraps[2]; // across, then down
    ModelProperties properties;
} ModelMaterial;

// --- Meshes

typedef struct {
    float x, y, z;
} ModelVector;

typedef struct {
    float across, down; // in widths and heights of the image, with the material's transform applied
} ModelUv;

typedef struct {
    float r, g, b, a; // sRGB and opacity, from 0 to 1
} ModelColour;

typedef struct {
    uint16_t joints[MODEL_INFLUENCES]; // in the node's skin; the strongest is first
    float weights[MODEL_INFLUENCES];   // they add up to 1, or are all 0 if no joint moves it
} ModelInfluences;

static inline Vector vector_from_model(ModelVector a) {
    return (Vector){a.x, a.y, a.z};
}

static inline ModelVector model_vector(Vector a) {
    return (ModelVector){(float)a.x, (float)a.y, (float)a.z};
}

// The faces of one material. Morph targets have been applied at their default weights.
typedef struct {
    uint32_t material;

    uint32_t vertex_count;
    ModelVector *positions;
    // Each of these may be NULL.
    ModelVector *normals; // not always of unit length; a zero one stands for its face's
    ModelUv *uvs;         // only if the material has a texture
    ModelColour *colours; // not where the exporter only filled them with white or nothing
    ModelInfluences *influences;
    bool alpha_only; // the colours are all white

    uint32_t face_count;
    uint32_t *indices;     // the faces' corners, one face after another
    uint32_t *face_starts; // in `indices`, and one more for the end; NULL if all are triangles
} ModelPrimitive;

static inline uint32_t primitive_face_start(const ModelPrimitive *primitive, uint32_t face) {
    return primitive->face_starts ? primitive->face_starts[face] : 3 * face;
}

static inline uint32_t primitive_face_sides(const ModelPrimitive *primitive, uint32_t face) {
    return primitive_face_start(primitive, face + 1) - primitive_face_start(primitive, face);
}

typedef struct {
    const char *name;
    LIST(ModelPrimitive) primitives; // each has a face
    ModelProperties properties;
} ModelMesh;

// --- Nodes and what they carry

typedef struct {
    uint32_t node;
    Transform inverse_bind; // from the mesh's space to the joint's
} ModelJoint;

typedef LIST(ModelJoint) ModelSkin;

typedef enum { MODEL_SUN, MODEL_POINT_LIGHT, MODEL_SPOT_LIGHT } ModelLightKind;

// It shines along its node's -z.
typedef struct {
    ModelLightKind kind;
    double colour[3];              // linear
    double intensity;              // lux for a sun, otherwise candela
    double range;                  // in the file's unit; 0 for no end
    double inner_cone, outer_cone; // radians from the axis
} ModelLight;

// It looks along its node's -z, with y up.
typedef struct {
    double field_of_view; // from top to bottom, in radians; 0 if it has no perspective
} ModelCamera;

typedef struct {
    const char *name;                   // "" if it has none; several nodes may have one name
    uint32_t parent;                    // an earlier node; MODEL_NONE for the first alone
    uint32_t mesh, skin, light, camera; // or MODEL_NONE; nodes may share them
    Transform local;                    // to its parent's space
    Trs rest;                           // the same in parts, which clips replace
    Transform world;
    ModelProperties properties;
} ModelNode;

// --- Animation

typedef enum { CHANNEL_TRANSLATION, CHANNEL_ROTATION, CHANNEL_SCALE } ChannelTarget;
typedef enum { KEYS_STEP, KEYS_LINEAR, KEYS_CUBIC } KeyInterpolation;

typedef struct {
    uint32_t node;
    ChannelTarget target;
    KeyInterpolation interpolation;
    uint32_t key_count; // at least 1
    const float *times; // seconds, never falling
    // For each key x, y, z, and for a rotation w. A cubic key has three such values: the tangent
    // before it, its own, and the tangent after it.
    const float *values;
} ModelChannel;

static inline size_t channel_width(const ModelChannel *channel) {
    return channel->target == CHANNEL_ROTATION ? 4 : 3;
}

typedef struct {
    const char *name;
    double start, end; // the times of its first and last keys
    LIST(ModelChannel) channels;
    bool morphs; // it also blends morph targets, which is not kept
} ModelClip;

// --- The whole

typedef struct {
    const char *path;
    double metres; // in one of the file's units
    // The first stands for the file: it turns the file's axes to glTF's, and has the properties of
    // the scene.
    LIST(ModelNode) nodes;
    LIST(ModelMesh) meshes;
    LIST(ModelMaterial) materials;
    LIST(ModelSkin) skins;
    LIST(ModelLight) lights;
    LIST(ModelCamera) cameras;
    LIST(ModelClip) clips;
    size_t lines_and_points; // which are left out
    const char *unmapped;    // a textured material whose mesh has no UVs, or NULL
} SourceModel;

typedef enum { UP_Y, UP_Z } UpAxis;

// Reads OBJ, glTF, COLLADA, FBX or RSD. `up` is the axis that is up, if the file does not say.
bool model_read(Job *job, const char *path, UpAxis up, SourceModel *model);

// Replaces the part of `local` that the channel moves with its value at a time.
void channel_apply(const ModelChannel *channel, double seconds, Trs *local);

// The property of that name, in any letter case, or NULL.
const ModelProperty *model_property(const ModelProperties *properties, const char *name);

// A primitive of a node's mesh, and in `transform` the way from it to the world. That is the node's
// own, unless it is skinned: then it is a copy that stands as its joints pose it.
ModelPrimitive model_placed_primitive(Arena *arena, const SourceModel *model, const ModelNode *node,
                                      size_t number, Transform *transform);

// Of every face, in the world.
BoundingBox model_bounds(Arena *arena, const SourceModel *model);

#endif
