// A song played on its bank, through the sequencer and the model of the SPU.
#ifndef KILN_PS1_SONG_PREVIEW_H
#define KILN_PS1_SONG_PREVIEW_H

#include "converters/base/job.h"
#include "converters/read/sound/sound.h"

typedef struct {
    const char *seq_path, *bank_path; // for messages
    KilnBytes seq;                    // a SEQ or a SEP
    KilnBytes bank;                   // a whole VAB
    unsigned song;                    // in a SEP
    bool pal;
    double most_seconds; // the song is cut off there; with 0, one over two hours is refused
} SongPreview;

// Stereo at 44100 Hz. An endless loop is played twice, and the last notes ring out.
bool preview_render(Job *job, const SongPreview *preview, Sound *sound);

#endif
