// Pages as GS packets or TIM2 files, each with its own palette.
#ifndef KILN_PS2_TEXTURE_GS_CONVERT_H
#define KILN_PS2_TEXTURE_GS_CONVERT_H

#include "converters/ps2/texture/gs_reduce.h"

// Both over a GsSettings.
extern const TextureBackEnd gs_back_end;
extern const Option gs_options[];

// From an image or a TIM2. The output is a TIM2 if its extension says so.
bool gs_convert(Job *job, const char *input, const char *output, const GsSettings *settings,
                Effort effort, bool measure);

#endif
