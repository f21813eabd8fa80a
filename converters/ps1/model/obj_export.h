// A TMD back to OBJ.
#ifndef KILN_PS1_MODEL_OBJ_EXPORT_H
#define KILN_PS1_MODEL_OBJ_EXPORT_H

#include "converters/ps1/model/tmd_textures.h"
#include "formats/vector.h"

// What a TMD cannot say of itself.
typedef struct {
    double units_per_metre;
    const char *const *object_names;  // NULL to number them
    const KilnVector *object_origins; // NULL if all are zero
} TmdLegend;

// Also writes an MTL and a PNG for each texture beside `output`, unless that is standard output.
bool obj_export(Job *job, const KilnTmd *tmd, const TmdLegend *legend, TmdTextures *textures,
                const char *output);

#endif
