// Video becomes an STR film, and a picture a BS still.
#ifndef KILN_PS1_VIDEO_STR_CONVERT_H
#define KILN_PS1_VIDEO_STR_CONVERT_H

#include "converters/base/tool.h"
#include "converters/reduce/sound/load.h"
#include "formats/xa.h"

typedef struct {
    int size[2]; // or zeros
    double fps;
    int version;      // 2 or 3
    int speed;        // of the drive: 1 or 2
    int frame_bytes;  // the most, or 0
    int sector_bytes; // 2336 or 2352
    const char *audio;
    bool silent;
    SoundSettings sound;
} StrSettings;

#define STR_DEFAULTS                                                                               \
    {                                                                                              \
        .fps = 15, .version = 2, .speed = 2, .sector_bytes = KILN_CD_MODE2_BYTES,                  \
        .sound.rate = KILN_XA_HIGH_RATE                                                            \
    }

bool str_convert(Job *job, const Request *request, const StrSettings *settings);
bool bs_convert(Job *job, const Request *request, const StrSettings *settings);

#endif
