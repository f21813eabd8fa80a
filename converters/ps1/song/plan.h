// The plan of a bank, which song_bank.c takes through its stages.
//
// A note sounds a LAYER: those zones of an instrument that cover its key and velocity. Each zone
// of a layer is a REGION, and plays a WAVE, which becomes one sample of the VAB.
#ifndef KILN_PS1_SONG_PLAN_H
#define KILN_PS1_SONG_PLAN_H

#include <cjson/cJSON.h>

#include "converters/ps1/song/arrange.h"
#include "converters/ps1/sound/tone.h"
#include "converters/read/song/soundfont.h"
#include "converters/reduce/sound/loudness.h"
#include "converters/reduce/sound/sample.h"
#include "formats/spu.h"

enum { MUSIC_PRIORITY = 64 }; // of a tone, which leaves room for effects above and below

typedef struct {
    int preset;
    int tuning_cents;
    int pan; // of its channel, from the centre, if that has to go into its tones
    bool drums;
    bool panned, exclusive; // some zone of it has a pan, or an exclusive class
    FontZones zones;
} BankInstrument;

typedef struct {
    uint32_t longest; // note, in frames; 0 if the key is never played
    uint16_t keymap;  // the set of tones that serves it
    uint8_t seq_key;  // the key under which it does
} KeyUse;

// What becomes of a layer's notes when their keys are released.
typedef enum {
    LAYER_RELEASED,
    LAYER_STOPPED,    // they ring on until another note stops them, as an open hi-hat does
    LAYER_HANDS_OVER, // its samples leave their loops, so a note of the next kind takes over
    LAYER_TAIL,
} LayerKind;

typedef struct {
    size_t instrument;
    LayerKind kind;
    size_t next_variant; // with the same zones, which other inputs make sound unlike it; or 0
    const uint8_t *controllers;
    double full_gain; // of a note of velocity 127 in the SEQ
    size_t first_region, region_count;
    KeyUse keys[MIDI_KEYS];
    float widest_bend_cents;
    int end_delay; // frames by which its notes are lengthened, or if negative shortened
    // Sums over its notes, each weighted by how much it is heard. They end as averages.
    double weight, key, velocity;
    double pressed_seconds, seconds; // as written, and as held in the SEQ
    double longest_seconds;
} BankLayer;

typedef struct {
    size_t layer, wave;
    const FontZone *zone;
    const FontZone *partner; // the other half of a stereo pair, if it stands for both
    const FontZone *source;  // whose recording it plays: its own, unless there are too many
    Articulation articulation;
    double glide_seconds;    // for which its pitch is followed; it then stays where it is
    double envelope_seconds; // of its volume envelope, that must go into its wave
    double level;            // by which its ADSR must be raised
    KilnVabTone adsr;        // nothing else of it is set
    double release_seconds;  // until it is silent, from full
    double gain;             // at a velocity of 127 in the SEQ
    bool doubling;           // of less account than another region of its layer
} BankRegion;

typedef struct {
    const BankRegion *model; // the region heard most, whose filter it has
    Recording recording;
    double weight;
    double lowest_step, highest_step;
    Sound sound;
    size_t opening_frames;   // that hold a glide, a sweep or an envelope
    size_t least_frames;     // that it may be cut to
    Loudness wanted, stored; // before and after it is shortened
    double scale;            // by which its level has been changed
    double peak;             // as a share of full scale
    SampleSettings coding;
    EncodedSample sample;
} BankWave;

typedef struct {
    Job *job;
    const SoundFont *font;
    SampleSettings coding; // what all waves have in common
    Score *scores;
    size_t score_count;
    Map presets; // by bank and program
    LIST(BankInstrument) instruments;
    LIST(BankLayer) layers;
    LIST(BankRegion) regions;
    LIST(BankWave) waves;
    KilnBank bank;
    BankTraits traits;
    const BankRegion *tone_regions[KILN_VAB_PROGRAMS][KILN_VAB_TONES];
    cJSON *facts;
    double tolerance; // how unlike the notes of a layer may be; at 1 it is hardly heard
    bool mono;        // one sample of each stereo pair stands for both
    bool overflowed;  // it failed for want of room that a plainer plan might have
    double gain;      // of the bank at full volume, over the font's
} BankPlan;

// Finds or adds the instrument that plays a note.
bool plan_instrument(BankPlan *plan, const char *song, const Note *note, size_t *index);

// Finds each note's layer, and drops the notes for which the font has no sound.
bool plan_layers(BankPlan *plan);

// Shares waves between the regions, until a VAB can hold them all.
bool plan_waves(BankPlan *plan);

// Whether any of them would have to be cut short to fit.
bool plan_is_over_budget(const BankPlan *plan, size_t budget);

// Sets the waves' rates, which are the font's own if the budget allows.
bool plan_rates(BankPlan *plan, size_t budget);

// Fits each region's ADSR to what its wave lacks, and moves the ends of notes to suit.
void plan_envelopes(BankPlan *plan);

// Fills in the bank's programs and tones, and gives each note its program.
bool plan_programs(BankPlan *plan);

// Frames of the region's recording for each frame at 44100 Hz.
double region_step(const BankPlan *plan, const BankRegion *region, int key);
double usual_step(const BankPlan *plan, const BankRegion *region); // at its layer's average key

// The part of the font's volume envelope that no ADSR can follow, or 0.
double envelope_seconds_to_bake(const FontEnvelope *envelope, double longest_seconds);

// For how long a note that is held for `held` can be heard.
double region_audible_seconds(const BankLayer *layer, const BankRegion *region, double held);

// How unlike two regions would make one recording, in octaves of cutoff or what is as audible.
double bake_distance(const BankPlan *plan, const BankRegion *a, const BankRegion *b);

// Reads a wave, and applies its glide, its filter and what it needs of its envelope.
bool wave_bake(const BankPlan *plan, BankWave *wave);

// Cuts a baked wave down to `frames`, at least SHORTEST_CUT. Unless it has died away by then, it
// is looped anew, and its decay is left to the envelope.
enum { SHORTEST_CUT = 4096 };
void wave_shorten(Arena *arena, BankWave *wave, size_t frames);

// The fewest frames that keep its opening and its swell.
size_t wave_least_frames(const BankWave *wave);

// Replaces a wave's frames, lowered if they or `least_peak` would clip, and releases `from`.
void wave_store(Arena *arena, BankWave *wave, const float *from, float least_peak);

void wave_encode(const BankPlan *plan, BankWave *wave);

#endif
