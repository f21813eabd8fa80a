// The settings of `kiln tmd`, which `kiln build` fills from the manifest and uses stage by stage.
#ifndef KILN_PS1_MODEL_MODEL_OPTIONS_H
#define KILN_PS1_MODEL_MODEL_OPTIONS_H

#include "converters/base/options.h"
#include "converters/ps1/model/model.h"

typedef struct {
    ModelSettings model;
    TextureSettings texture;
} TmdSettings;

#define TMD_DEFAULTS                                                                               \
    { .texture = TEXTURE_DEFAULTS }

extern const Option tmd_options[];

#endif
