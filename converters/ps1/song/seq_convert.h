// MIDI files become SEQs or one SEP and, with a SoundFont, the bank that plays them.
#ifndef KILN_PS1_SONG_SEQ_CONVERT_H
#define KILN_PS1_SONG_SEQ_CONVERT_H

#include "converters/ps1/song/arrange.h"
#include "converters/reduce/sound/sample.h"

typedef struct {
    const char *soundfont, *bank;
    int budget, bend_range, drum_program;
    SongLoop loop;
    bool pal;
    SampleMatch match;
} SeqSettings;

typedef struct {
    Texts inputs;
    const char *sep;  // for all the songs; or NULL
    Texts seqs;       // or else one for each input
    const char *bank; // written only with a SoundFont
} SeqFiles;

bool seq_convert(Job *job, const SeqFiles *files, const SeqSettings *settings, Effort effort);

#endif
