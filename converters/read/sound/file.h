// An open sound file, as libsndfile decodes it.
#ifndef KILN_READ_SOUND_FILE_H
#define KILN_READ_SOUND_FILE_H

#include <sndfile.h>

#include "converters/read/sound/markers.h"

// It must stay where it is while it is open.
typedef struct {
    Job *job;
    Source source;
    SNDFILE *handle;
    SF_INFO info;
    uint64_t offset; // libsndfile's place in the source
    bool is_mp3;     // so libsndfile may not seek from the end
    bool read_failed;
    size_t position; // in frames
    SoundMarkers markers;
} SoundFile;

// Refuses a file that is not sound, is empty or is cut short. The source closes with it.
bool sound_file_open(Job *job, Source source, SoundFile *file);
void sound_file_close(SoundFile *file);

// Starts again, at `frame`.
bool sound_file_restart(SoundFile *file, size_t frame);

// Whether sound_file_read_shorts() loses nothing.
bool sound_file_is_16_bit(const SoundFile *file);

bool sound_file_is_lossless(const SoundFile *file);

// Exactly `frames` frames. Floats are finite, and full scale is 1.
bool sound_file_read_shorts(SoundFile *file, int16_t *samples, size_t frames);
bool sound_file_read_floats(SoundFile *file, float *samples, size_t frames);

#endif
