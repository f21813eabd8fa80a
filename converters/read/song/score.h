// A song as a General MIDI synthesiser would perform it, timed in the player's frames: notes with
// their lengths, and each channel's volume, pan and bend as they change.
#ifndef KILN_READ_SONG_SCORE_H
#define KILN_READ_SONG_SCORE_H

#include <cjson/cJSON.h>

#include "converters/read/song/midi.h"

enum { DRUM_BANK = 128, PROGRAM_COUNT = 128 };

// What a channel was set to when it played a note.
typedef struct {
    uint8_t bank, program;
    int16_t tuning_cents;
} MidiPatch;

typedef struct {
    uint32_t start, end; // at least a frame apart, with the pedal counted in
    MidiPatch patch;
    uint32_t silenced;          // the frame in which it is stopped short, release and all; or 0
    const uint8_t *controllers; // as it started, up to MIDI_PRESSURE; equal values share one array
    uint8_t channel, key, velocity;
    uint8_t pan;          // the channel's, as it started
    int8_t tones_pan;     // as much of that, from the centre, as its tones have in them
    uint8_t program;      // in the VAB; at first the patch's own
    uint16_t tail_frames; // for which it may be heard after its end
    uint32_t layer;       // in the bank's plan, once there is one
} Note;

typedef LIST(Note) Notes;

typedef struct {
    float volume;     // 0 to 127, with expression and the master volume counted in
    float bend_cents; // with the bend range counted in
    uint8_t pan;
} Controls;

#define DEFAULT_CONTROLS ((Controls){100, 0, KILN_SEQ_CENTRE})

typedef struct {
    uint32_t frame;
    uint8_t channel;
    Controls controls;
} ControlChange;

typedef struct {
    const char *path;
    Notes notes;                 // in order of their starts
    LIST(ControlChange) changes; // in order of time
    double frame_rate;
    uint32_t frames;
    bool loops; // from `loop_start` to the end
    uint32_t loop_start;
    uint32_t tempo;
    uint8_t beats, beat_log2;
    float widest_bend_cents[KILN_SEQ_CHANNELS];
    bool reverb[KILN_SEQ_CHANNELS];
} Score;

static inline uint32_t score_frame_at(const Score *score, double seconds) {
    return (uint32_t)(seconds * score->frame_rate + 0.5);
}

typedef enum { LOOP_AS_MARKED, LOOP_NEVER, LOOP_BETWEEN } SongLoopKind;

typedef struct {
    SongLoopKind kind;
    double start, end; // in seconds; an end of 0 is the song's own
} SongLoop;

bool score_perform(Job *job, const char *path, const MidiSong *midi, double frame_rate,
                   SongLoop loop, Score *score);

// A new object with its length, its number of notes and its loop.
cJSON *score_facts(Arena *arena, const Score *score);

// To the nearest hundredth.
double score_seconds(const Score *score, uint32_t frame);

#endif
