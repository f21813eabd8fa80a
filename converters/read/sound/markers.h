// What a sound file says of its loop, its cue points and its pitch.
#ifndef KILN_READ_SOUND_MARKERS_H
#define KILN_READ_SOUND_MARKERS_H

#include "converters/read/sound/chunks.h"
#include "converters/read/sound/sound.h"

typedef enum { LOOP_FORWARD, LOOP_BOTH_WAYS, LOOP_BACKWARD } LoopDirection;

typedef struct {
    SoundLoop loop; // which may lie outside the sound
    LoopDirection direction;
    uint32_t passes; // 0 for ever

    SoundLoop cue; // the first region, or from the first cue point to the second or the end
    int root_key;  // the MIDI key that it sounds, or -1
    double cents;  // by which it must be raised to sound that key
} SoundMarkers;

// Damaged markers count as none. It fails only if a read does.
bool sound_markers_read(Job *job, const Source *source, unsigned rate, size_t frames,
                        SoundMarkers *markers);

#endif
