// A sound file becomes an .adp, for audsrv on the PS2.
#ifndef KILN_PS1_SOUND_ADP_FILE_H
#define KILN_PS1_SOUND_ADP_FILE_H

#include "converters/ps1/sound/vag_convert.h"

bool adp_convert(Job *job, const char *input, const char *output, const VagSettings *settings,
                 Effort effort, bool measure);

#endif
