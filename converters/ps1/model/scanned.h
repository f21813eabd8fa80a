// What model_scan() hands to model_compile(), and its flat form.
#ifndef KILN_PS1_MODEL_SCANNED_H
#define KILN_PS1_MODEL_SCANNED_H

#include "converters/ps1/model/model.h"
#include "converters/reduce/mesh/mesh.h"

#define NO_IMAGE UINT32_MAX

enum { WRAP_BITS = 2 };

// What a face's packet needs beyond its corners.
typedef struct {
    uint32_t image; // or NO_IMAGE
    uint8_t unlit, two_sided;
    uint8_t alpha;       // a TextureAlpha
    uint8_t wraps;       // a Wrap for each axis; the faces have been cut for them
    uint32_t blend_mode; // the material's own, which the settings' outranks unless that is 0
} ScannedMaterial;

typedef struct {
    const char *name;
    Vector pivot; // in TMD units
    KilnBytes corners, faces;
} ScannedObject;

typedef struct {
    double scale;  // TMD units for each of the source's
    Vector centre; // the point that --recentre made the origin, in those units
    uint64_t source_faces, duplicate_faces, collapsed_faces;
} ScanTotals;

typedef struct {
    ScanTotals totals;
    ModelImages images;
    const ScannedMaterial *materials;
    size_t material_count;
    LIST(ScannedObject) objects;
} ScannedModel;

// Whether a corner's alpha is low enough for the GPU's half-and-half to be nearer than solid.
static inline bool alpha_blends(unsigned alpha) {
    return alpha < 224;
}

static inline bool face_blends(const Mesh *mesh, const Face *face) {
    unsigned sum = 0;
    for (unsigned i = 0; i < 3; i++)
        sum += mesh_corner(mesh, face->corners[i])->colour.a;
    return alpha_blends(sum / 3);
}

void scanned_write(KilnWriter *writer, const ScannedModel *scene);

// The scene points into `bytes`.
bool scanned_read(Job *job, const char *path, KilnBytes bytes, ScannedModel *scene);

// A copy of an object's mesh to work on, with every index checked.
bool scanned_mesh(Job *job, const char *path, const ScannedModel *scene,
                  const ScannedObject *object, Mesh *mesh);

#endif
