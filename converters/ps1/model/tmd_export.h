// `kiln export` for a TMD: an OBJ with its materials, or a PNG preview.
#ifndef KILN_PS1_MODEL_TMD_EXPORT_H
#define KILN_PS1_MODEL_TMD_EXPORT_H

#include "converters/base/format.h"
#include "converters/ps1/model/obj_export.h"

// Reads a file, and fails unless every primitive in it is valid.
bool tmd_read(Job *job, const Source *source, KilnTmd *tmd);

bool tmd_export(Job *job, const Source *source, const ExportSettings *settings);

// The same for a TMD that shows the level or actor at `path`.
bool tmd_export_view(Job *job, const char *path, const KilnTmd *tmd, const TmdLegend *legend,
                     const ExportSettings *settings);

#endif
