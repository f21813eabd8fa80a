// An image to a GS packet or a TIM2 file.
#ifndef KILN_PS2_TEXTURE_GS_CONVERT_H
#define KILN_PS2_TEXTURE_GS_CONVERT_H

#include "converters/ps2/texture/gs_reduce.h"

// The output is a TIM2 if its extension says so.
bool gs_convert(Job *job, const char *input, const char *output, const GsSettings *settings,
                Effort effort, bool measure);

#endif
