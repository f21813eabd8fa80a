// Cue sheets: which tracks a CD has, and where in which files they are.
#ifndef KILN_PS1_DISC_CUE_H
#define KILN_PS1_DISC_CUE_H

#include "converters/base/text.h"

typedef struct {
    char text[16];
} CueTime;

// A count of sectors as "mm:ss:ff", and back.
CueTime cue_time(uint32_t sectors);
bool cue_parse_time(const char *text, uint32_t *sectors);

typedef struct {
    const char *name;      // "MODE2/2352"
    unsigned mode;         // 0 for audio
    unsigned sector_bytes; // in the file
} TrackFormat;

// By its name, in any letter case, or NULL.
const TrackFormat *cue_track_format(const char *name);

typedef struct {
    size_t file;
    uint32_t sector; // from the start of that file
} CuePlace;

typedef struct {
    const TrackFormat *format;
    unsigned line;
    CuePlace start, index1;   // they differ if a gap is stored
    CuePlace last;            // its last index
    uint32_t pregap, postgap; // sectors that no file stores
} CueTrack;

typedef struct {
    const char *name, *type; // as written
    bool is_sound;           // a WAVE, AIFF, FLAC or MP3, and not the sectors themselves
    unsigned line;
} CueFile;

typedef struct {
    KilnBytes text;
    LIST(CueFile) files;
    LIST(CueTrack) tracks;
} Cue;

// Cuts the next line off a sheet's text, however its lines end.
char *cue_take_line(char **text);

// Gives false, after reporting an error, if the sheet cannot be used.
bool cue_parse(Arena *arena, char *text, Cue *cue, KilnChecker *checker);

#endif
