// Kiln's PCM files in the table of formats.
#ifndef KILN_COMMON_PCM_INSPECT_H
#define KILN_COMMON_PCM_INSPECT_H

#include "converters/base/format.h"
#include "formats/pcm.h"

extern const Format pcm_format;

void pcm_add_facts(cJSON *facts, const KilnPcm *pcm);

#endif
