// What the readers of the several formats share.
#ifndef KILN_READ_MODEL_READER_H
#define KILN_READ_MODEL_READER_H

#include "converters/read/model/source_model.h"

// Each fills in a model that has its path and its first node. The text is cut up in place.
bool obj_read(Job *job, char *text, SourceModel *model);
bool rsd_read(Job *job, char *text, SourceModel *model);
bool gltf_read(Job *job, KilnBytes file, SourceModel *model);

// --- Materials

// A material, with what is needed to read the meshes that use it.
typedef struct {
    ModelMaterial material;
    unsigned uv_channel;
    double uv_matrix[2][3]; // from the file's u, v and 1 to across and down
    bool gltf_colours;      // its vertex colours are linear, and their alpha is an opacity
} MaterialDraft;

MaterialDraft plain_material(const char *name);

// Scale and offset as OBJ, COLLADA and FBX mean them, with v running upward.
void material_map_uvs(MaterialDraft *draft, const double scale[2], const double offset[2]);

// For a colour that is given as an amount of light, as glTF and all of Blender's exporters give it.
void material_from_linear(MaterialDraft *draft);

// A black material that glows is how modellers ask for no lighting. `glow` starts as no_glow(), and
// holds the emitted colour and texture, which such a material then shows.
MaterialDraft no_glow(void);
void material_take_glow(MaterialDraft *draft, const MaterialDraft *glow);

// Exporters disagree on which way opacity runs, and nobody models what cannot be seen.
static inline double believable_opacity(double opacity) {
    return opacity > 0.01 ? opacity : 1;
}

// --- Meshes and nodes

// Brings UVs and colours from the file's terms to the model's, and adds the primitive to the mesh.
void mesh_add_primitive(Arena *arena, SourceModel *model, ModelMesh *mesh, ModelPrimitive primitive,
                        const MaterialDraft *draft);

// Keeps the joint if it is among the strongest so far.
void influences_add(ModelInfluences *influences, uint16_t joint, float weight);

// Gives its number. It carries nothing yet.
uint32_t model_add_node(Arena *arena, SourceModel *model, const char *name, uint32_t parent,
                        Transform local);

// Sets the clip's start and end, and adds it if it moves anything.
void model_add_clip(Arena *arena, SourceModel *model, ModelClip clip);

// Works out the nodes' places, and makes good the promises of source_model.h or fails.
bool model_finish(Job *job, SourceModel *model);

static inline bool fail_too_many_faces(Job *job, const char *path) {
    return job_fail(job, path, "has more than %d faces; simplify it", MODEL_POLYGON_LIMIT);
}

static inline bool fail_bad_index(Job *job, const char *path) {
    return job_fail(job, path, "has a face with a vertex index out of range; export it again");
}

static inline size_t channel_value_count(const ModelChannel *channel) {
    return channel->key_count * channel_width(channel) *
           (channel->interpolation == KEYS_CUBIC ? 3 : 1);
}

#endif
