// A source model's primitives to the console's faces, materials and images. TMDs, levels and
// actors all start here.
#ifndef KILN_PS1_MODEL_FACES_H
#define KILN_PS1_MODEL_FACES_H

#include "converters/ps1/model/image_set.h"
#include "converters/ps1/model/scanned.h"

// Set the first three, and `box` to EMPTY_BOX; the rest starts as zeros.
typedef struct {
    Job *job;
    const SourceModel *model;
    const ModelSettings *settings; // its lighting, shading and sides
    ImageSet images;
    Welder materials; // of ScannedMaterial, which Face.material counts

    // In the console's units, before rounding. A face beyond 16 bits counts only in the box.
    BoundingBox box;
    double source_area, collapsed_area, kept_area;
    double changed_area; // what each face lost or gained
    ScanTotals totals;
} FaceBuilder;

// From the source model's axes to the console's: x right, y down, z into the screen.
static inline Transform console_axes(double scale) {
    return (Transform){.x = {scale, 0, 0}, .y = {0, -scale, 0}, .z = {0, 0, -scale}};
}

// The console's units for each of the model's.
static inline double console_scale(const SourceModel *model, const ModelSettings *settings) {
    return settings->scale > 0 ? settings->scale : MODEL_UNITS_PER_METRE * model->metres;
}

// Adds a primitive's faces to a mesh. `transform` leads to the console's axes and units. `joints`
// is NULL, or has a Corner.joint for each vertex.
bool faces_add(FaceBuilder *builder, const ModelPrimitive *primitive, const Transform *transform,
               const uint32_t *joints, Mesh *mesh);

// Once a mesh has all its faces: drops doubles, pairs triangles, cuts for mirrored and clamped
// textures, and records what the faces show of each image.
bool faces_finish(FaceBuilder *builder, Mesh *mesh);

// The totals, materials and images so far, with no objects.
ScannedModel faces_scanned(const FaceBuilder *builder);

// A finished mesh as an object of that. It takes over the mesh's memory.
ScannedObject faces_object(const char *name, Vector pivot, Mesh *mesh);

#endif
