// Scores and a SoundFont become SEQs and one bank that holds only what they play.
#ifndef KILN_PS1_SONG_SONG_BANK_H
#define KILN_PS1_SONG_SONG_BANK_H

#include <cjson/cJSON.h>

#include "converters/ps1/song/arrange.h"
#include "converters/reduce/sound/sample.h"
#include "formats/vab.h"

typedef struct {
    KilnSeq seq;
    cJSON *facts; // an object to add to
} Song;

typedef struct {
    const char *soundfont;
    size_t budget; // bytes of sound RAM
    Effort effort;
    SampleMatch match;
} SongBankSettings;

// There is a song for each score, and the scores are used up. `facts` is told about the bank.
bool song_bank_build(Job *job, const SongBankSettings *settings, Score *scores, Song *songs,
                     size_t count, const KilnBank **bank, cJSON *facts);

#endif
