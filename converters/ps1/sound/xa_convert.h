// Sound files become the interleaved channels of one XA stream, a few seconds at a time.
#ifndef KILN_PS1_SOUND_XA_CONVERT_H
#define KILN_PS1_SOUND_XA_CONVERT_H

#include "converters/reduce/sound/load.h"
#include "formats/xa.h"

typedef struct {
    SoundSettings sound; // with no `channels`: stereo if any input is
    KilnArithmetic arithmetic;
    int bits;         // 4 or 8
    int sector_bytes; // 2336 or 2352
    int speed;        // of the drive: 1 or 2
    int file;         // the subheaders' file number
    int channel;      // of the first input; the others follow it
    bool no_fill;     // leaves the gaps out, for another program to interleave
} XaSettings;

#define XA_DEFAULTS                                                                                \
    {                                                                                              \
        .sound.rate = KILN_XA_HIGH_RATE, .bits = 4, .sector_bytes = KILN_CD_MODE2_BYTES,           \
        .speed = 2, .file = 1                                                                      \
    }

bool xa_convert(Job *job, const Texts *inputs, const char *output, const XaSettings *settings,
                Effort effort, bool measure);

#endif
