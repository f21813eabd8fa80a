// Reads WAV, AIFF, FLAC, Ogg and MP3 as 16-bit samples at any rate and with any number of
// channels. A program that calls this loads libsndfile.
#ifndef KILN_REDUCE_SOUND_LOAD_H
#define KILN_REDUCE_SOUND_LOAD_H

#include "converters/base/job.h"
#include "converters/read/sound/sound.h"
#include "converters/reduce/sound/resampler.h"

#define SOUND_EXTENSIONS "wav wave aif aiff aifc flac ogg oga opus mp3"

enum {
    SOUND_MAX_CHANNELS = 24,
    SOUND_MIN_RATE = 1000,
    SOUND_MAX_RATE = 768000,
    SOUND_MAX_GAIN = 96,        // dB, up or down
    SOUND_MAX_LOADED = 1 << 29, // samples that sound_load() holds at once
};

typedef enum { LOOP_FROM_FILE, LOOP_NONE, LOOP_FROM_CUE, LOOP_GIVEN } LoopChoice;

typedef struct {
    LoopChoice choice;
    SoundLoop given; // in the file's frames; here an `end` of 0 is the end of the sound
} LoopSetting;

// All zeros leave the sound as it is.
typedef struct {
    int rate;     // Hz
    int max_rate; // with no `rate`: the file's, but no more than this
    ResampleQuality quality;
    int channels; // more are mixed down; mono is copied to all
    int max_channels;
    double gain;          // dB
    bool normalize;       // the peak becomes full scale, before `gain`
    bool trim;            // drops the silence at both ends, but never any of the loop
    LoopSetting loop;     // set LOOP_NONE if loops are of no use, so that a bad one is no error
    bool loop_keeps_rate; // a looped sound comes at the file's rate, for sample_encode() to change
} SoundSettings;

// "START[:END]", "file", "cue" or "none" into a LoopSetting: the `parse` of an option.
bool sound_parse_loop(const char *text, void *setting);

typedef struct SoundDecoder SoundDecoder;

// A sound being read in pieces. Its length is known from the start.
typedef struct {
    Sound sound;          // as it will be given, with no `samples`
    unsigned wanted_rate; // differs from sound.rate only under `loop_keeps_rate`
    unsigned file_rate, file_channels;
    int root_key;      // the MIDI key that the file says it sounds, or -1
    double root_cents; // by which it must be raised to sound that key
    SoundDecoder *decoder;
} SoundStream;

// The stream closes with the job, or earlier with sound_close().
bool sound_open(Job *job, const char *path, const SoundSettings *settings, SoundStream *stream);
void sound_close(const SoundStream *stream);

// The next `frames` frames. Past the end they are zeros.
bool sound_read(const SoundStream *stream, int16_t *samples, size_t frames);

// Reads all of a stream just opened into `stream->sound.samples`, and closes it.
bool sound_read_all(SoundStream *stream);

// For a format that ends with its loop.
void sound_warn_of_tail(const SoundStream *stream);

// Opens, reads all and closes.
bool sound_load(Job *job, const char *path, const SoundSettings *settings, Sound *sound);

#endif
