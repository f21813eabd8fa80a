#include "converters/ps1/sound/sound_options.h"

#include "converters/reduce/sound/sample.h"

const Choice match_choices[] = {{"heard", MATCH_HEARD}, {"stored", MATCH_STORED}, {0}};

const Choice arithmetic_choices[] = {
    {"ps1", KILN_ADPCM_PS1},
    {"pcsx2", KILN_ADPCM_PCSX2},
    {"duckstation", KILN_ADPCM_DUCKSTATION},
    {"psx-spx", KILN_ADPCM_PSX_SPX},
    {"ffmpeg", KILN_ADPCM_FFMPEG},
    {"vgmstream", KILN_ADPCM_VGMSTREAM},
    {0},
};
