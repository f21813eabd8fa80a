// A TMD back to OBJ, at the scale that `kiln tmd` reads it with.
#ifndef KILN_PS1_MODEL_OBJ_EXPORT_H
#define KILN_PS1_MODEL_OBJ_EXPORT_H

#include "converters/ps1/model/tmd_textures.h"

// Also writes an MTL and a PNG for each texture beside `output`, unless that is standard output.
bool obj_export(Job *job, const KilnTmd *tmd, TmdTextures *textures, const char *output);

#endif
