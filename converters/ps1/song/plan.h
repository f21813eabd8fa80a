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
#include "converters/reduce/sound/sample.h"
#include "formats/spu.h"

enum { MUSIC_PRIORITY = 64 }; // of a tone, which leaves room for effects above and below

typedef struct {
    int preset;
    int tuning_cents;
    bool drums;
    FontZones zones;
} BankInstrument;

typedef struct {
    uint32_t longest; // note, in frames; 0 if the key is never played
    uint16_t keymap;  // the set of tones that serves it
    uint8_t seq_key;  // the key under which it does
} KeyUse;

typedef struct {
    size_t instrument;
    size_t first_region, region_count;
    KeyUse keys[MIDI_KEYS];
    float widest_bend_cents;
    int end_delay; // frames by which its notes are lengthened, or if negative shortened
    // Sums over its notes, each weighted by how much it is heard. They end as averages.
    double weight, key, velocity, seconds;
} BankLayer;

typedef struct {
    size_t layer, wave;
    const FontZone *zone;
    const FontZone *source; // whose recording it plays: its own, unless there are too many
    Articulation articulation;
    Envelope envelope;
    double gain;   // at a velocity of 127 in the SEQ
    bool doubling; // of less account than another region of its layer
} BankRegion;

typedef struct {
    const BankRegion *model; // the region heard most, whose filter it has
    Recording recording;
    double weight;
    double lowest_step, highest_step;
    Sound sound;
    double scale; // by which its level has been changed
    double peak;  // as a share of full scale
    SampleSettings coding;
    EncodedSample sample;
} BankWave;

typedef struct {
    Job *job;
    const SoundFont *font;
    SampleSettings coding; // what all waves have in common
    Score *scores;
    size_t score_count;
    LIST(BankInstrument) instruments;
    LIST(BankLayer) layers;
    LIST(BankRegion) regions;
    LIST(BankWave) waves;
    KilnBank bank;
    BankTraits traits;
    const BankRegion *tone_regions[KILN_VAB_PROGRAMS][KILN_VAB_TONES];
    cJSON *facts;
} BankPlan;

// Finds each note's layer, and drops the notes for which the font has no sound.
bool plan_layers(BankPlan *plan);

// Shares waves between the regions, until a VAB can hold them all.
bool plan_waves(BankPlan *plan);

// Sets the waves' rates, which are the font's own if the budget allows.
bool plan_rates(BankPlan *plan, size_t budget);

// Fills in the bank's programs and tones, and gives each note its program.
bool plan_programs(BankPlan *plan);

// Frames of the region's recording for each frame at 44100 Hz.
double region_step(const BankPlan *plan, const BankRegion *region, int key);
double usual_step(const BankPlan *plan, const BankRegion *region); // at its layer's average key

// How unlike two regions would make one recording, in octaves of cutoff or what is as audible.
double bake_distance(const BankPlan *plan, const BankRegion *a, const BankRegion *b);

// Reads a wave, and applies its glide and its filter.
bool wave_bake(const BankPlan *plan, BankWave *wave);

// Cuts a baked wave down to `frames`, at least SHORTEST_CUT. A loop is made anew, with a
// cross-fade.
enum { SHORTEST_CUT = 4096 };
void wave_shorten(Arena *arena, BankWave *wave, size_t frames);

void wave_encode(const BankPlan *plan, BankWave *wave);

#endif
