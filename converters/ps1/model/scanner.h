// The state of one pass over an imported model, at one scale.
#ifndef KILN_PS1_MODEL_SCANNER_H
#define KILN_PS1_MODEL_SCANNER_H

#include "converters/ps1/model/image_set.h"
#include "converters/ps1/model/import.h"
#include "converters/ps1/model/scanned.h"

typedef struct {
    Job *job;
    const Import *import;
    const ModelSettings *settings;
    ImageSet image_set;
    Welder materials;
    ScannedModel scene;

    // In TMD units, before rounding. A face beyond the format's range counts only in the box.
    BoundingBox box;
    double source_area, collapsed_area, kept_area;
    double changed_area; // what each face lost or gained

    size_t strokes;       // lines and points, which are left out
    const char *unmapped; // a textured material whose mesh has no UVs
} Scanner;

// Adds an instance's faces to a mesh, counting from `origin`, which is in TMD units.
bool scan_instance(Scanner *scanner, const Instance *instance, Vector origin, Mesh *mesh);

static inline double farthest_reach(const BoundingBox *box) {
    return fmax(vector_largest(box->high), vector_largest(vector_scale(box->low, -1)));
}

#endif
