// One model on its own: every stage, with its TIMs placed in a VRAM that holds nothing else.
#ifndef KILN_PS1_MODEL_CONVERT_H
#define KILN_PS1_MODEL_CONVERT_H

#include "converters/ps1/model/model.h"

// Writes the TMD to `output`, and beside it a TIM for each image: "car.paint.tim" for "car.tmd".
bool model_convert(Job *job, const char *path, const char *output, const ModelSettings *settings,
                   const TextureSettings *texture_settings, Effort effort, bool measure);

#endif
