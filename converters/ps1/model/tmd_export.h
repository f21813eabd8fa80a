// `kiln export` for a TMD: an OBJ with its materials, or a PNG preview.
#ifndef KILN_PS1_MODEL_TMD_EXPORT_H
#define KILN_PS1_MODEL_TMD_EXPORT_H

#include "converters/base/format.h"
#include "formats/tmd.h"

// Reads a file, and fails unless every primitive in it is sound.
bool tmd_read(Job *job, const Source *source, KilnTmd *tmd);

bool tmd_export(Job *job, const Source *source, const ExportSettings *settings);

#endif
