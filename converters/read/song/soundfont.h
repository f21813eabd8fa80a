// SoundFont 2, and SF3 with its Ogg Vorbis samples: presets resolved into zones. A sample is
// looked at only if it is played.
#ifndef KILN_READ_SONG_SOUNDFONT_H
#define KILN_READ_SONG_SOUNDFONT_H

#include "converters/base/input.h"
#include "converters/read/song/midi.h"

// The generators that Kiln uses, by their numbers in the standard.
typedef enum {
    SF_START = 0,
    SF_END = 1,
    SF_LOOP_START = 2,
    SF_LOOP_END = 3,
    SF_START_COARSE = 4,
    SF_ENVELOPE_TO_PITCH = 7,
    SF_CUTOFF = 8,
    SF_RESONANCE = 9,
    SF_ENVELOPE_TO_CUTOFF = 11,
    SF_END_COARSE = 12,
    SF_PAN = 17,
    SF_MODULATION_ENVELOPE = 25, // the first of an envelope's stages
    SF_VOLUME_ENVELOPE = 33,     // likewise
    SF_INSTRUMENT_INDEX = 41,
    SF_KEYS = 43,
    SF_VELOCITIES = 44,
    SF_LOOP_START_COARSE = 45,
    SF_FIXED_KEY = 46,
    SF_FIXED_VELOCITY = 47,
    SF_ATTENUATION = 48,
    SF_LOOP_END_COARSE = 50,
    SF_COARSE_TUNE = 51,
    SF_FINE_TUNE = 52,
    SF_SAMPLE = 53,
    SF_SAMPLE_MODE = 54,
    SF_SCALE_TUNING = 56,
    SF_EXCLUSIVE_CLASS = 57,
    SF_ROOT_KEY = 58,
    SF_GENERATOR_COUNT = 59,
} Generator;

// The generators of an envelope, counted from its first.
enum {
    SF_DELAY,
    SF_ATTACK,
    SF_HOLD,
    SF_DECAY,
    SF_SUSTAIN,
    SF_RELEASE,
    SF_KEY_TO_HOLD,
    SF_KEY_TO_DECAY,
};

// The arrays of the pdta chunk, in its order.
typedef enum {
    SF_PRESETS,
    SF_PRESET_BAGS,
    SF_PRESET_MODULATORS,
    SF_PRESET_GENERATORS,
    SF_INSTRUMENTS,
    SF_INSTRUMENT_BAGS,
    SF_INSTRUMENT_MODULATORS,
    SF_INSTRUMENT_GENERATORS,
    SF_SAMPLES,
    SF_TABLE_COUNT,
} SoundFontTable;

typedef struct {
    Source source;
    uint64_t frames_offset;
    uint32_t frames_bytes;
    KilnBytes tables[SF_TABLE_COUNT];
} SoundFont;

// A stretch of the font's sample data. The loop counts from `start`; its end is 0 if there is none.
typedef struct {
    uint32_t start, frames, loop_start, loop_end, rate;
    uint32_t packed_start, packed_bytes; // of a compressed sample, within which `start` then counts
} Recording;

typedef struct {
    uint16_t source, target, amount_source, transform;
    int16_t amount;
} Modulator;

// One zone of an instrument, as one zone of a preset plays it.
typedef struct {
    uint8_t keys[2], velocities[2]; // lowest and highest
    int32_t generators[SF_GENERATOR_COUNT];
    LIST(Modulator) modulators;

    // Set by soundfont_locate().
    const char *name;    // of the sample
    Recording recording; // of no frames if the sample is empty
    bool leaves_loop;    // when the key is released, to play these frames that follow it
    uint32_t tail_frames;
    uint32_t skipped_frames; // of the sample, before the recording starts
    int root_key, correction_cents;
} FontZone;

typedef LIST(FontZone) FontZones;

// In seconds. A decay or release is the time for a fall through the whole range.
typedef struct {
    double delay, attack, hold, decay, release;
    double sustain; // 1 is the top of the range and 0 the bottom
    bool convex;    // its attack rises quickly at first
} FontEnvelope;

// The volume envelope runs in a straight line over this many decibels, as in the EMU8000 and in
// FluidSynth, which is what fonts are voiced on.
#define FONT_ENVELOPE_DB 96.0

// What a note starts with.
typedef struct {
    int key, velocity;
    const uint8_t *controllers; // up to MIDI_PRESSURE
} NoteInputs;

// How a zone plays one key at one velocity.
typedef struct {
    double detune_cents, start_frames; // that its modulators add
    double gain;                       // as a factor
    double position;                   // from -1 (left) to 1
    double cutoff_cents, resonance_db;
    double sweep_cents, glide_cents; // at the top of `modulation`: of the cutoff, and of the pitch
    FontEnvelope volume, modulation;
} Articulation;

enum { NO_PRESET = -1, SF_SAMPLE_RECORD_BYTES = 46 };

bool soundfont_open(Job *job, const char *path, SoundFont *font);

// The index of a preset, or NO_PRESET.
int soundfont_find(const SoundFont *font, unsigned bank, unsigned program);
char *soundfont_name(Arena *arena, const uint8_t *at); // at the start of a record
char *soundfont_preset_name(Arena *arena, const SoundFont *font, int preset);
bool soundfont_zones(Job *job, const SoundFont *font, int preset, FontZones *zones);

// Finds and checks the sample of a zone that is to be played.
bool soundfont_locate(Job *job, const SoundFont *font, FontZone *zone);

// The first `count` frames of a recording.
bool soundfont_read(Job *job, const SoundFont *font, const Recording *recording, size_t count,
                    int16_t *frames);

Articulation zone_articulate(const FontZone *zone, NoteInputs inputs);

// Frames of the recording for each frame at 44100 Hz, before any detuning or glide.
double zone_step(const FontZone *zone, int key);

// A volume envelope as a factor, `seconds` into a note whose key is released at `held`.
double font_envelope_gain(const FontEnvelope *envelope, double seconds, double held);

// An envelope's height `seconds` into a note that is still held, from 0 to 1.
double font_envelope_height(const FontEnvelope *envelope, double seconds);

// When it stops moving.
double font_envelope_settling(const FontEnvelope *envelope);

#endif
