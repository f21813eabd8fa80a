// The plan of a bank, which song_bank.c takes through its stages.
//
// A note sounds a LAYER: those zones of an instrument that cover its key and velocity. Each zone
// of a layer is a PART, and plays a WAVE, which becomes one sample of the VAB.
#ifndef KILN_PS1_SONG_PLAN_H
#define KILN_PS1_SONG_PLAN_H

#include <cjson/cJSON.h>

#include "converters/ps1/sound/tone.h"
#include "converters/read/song/score.h"
#include "converters/read/song/soundfont.h"
#include "converters/reduce/sound/sample.h"
#include "formats/spu.h"

enum { MUSIC_PRIORITY = 64 }; // of a tone, which leaves room for effects above and below

typedef struct {
    int preset;
    int tuning_cents;
    bool drums;
    Zones zones;
} Instrument;

typedef struct {
    uint32_t longest; // note, in frames; 0 if the key is never played
    uint16_t page;    // the set of tones that serves it
    uint8_t seq_key;  // the key under which it does
} KeyUse;

typedef struct {
    size_t instrument;
    size_t first_part, part_count;
    KeyUse keys[MIDI_KEYS];
    float widest_bend_cents;
    int end_delay; // frames by which its notes are lengthened, or if negative shortened
    // Sums over its notes, each weighted by how much it is heard. They end as averages.
    double weight, key, velocity, seconds;
} Layer;

typedef struct {
    size_t layer, wave;
    const Zone *zone;
    const Zone *source; // whose recording it plays: its own, unless there are too many
    Articulation articulation;
    Envelope envelope;
    double gain;   // at a velocity of 127 in the SEQ
    bool doubling; // of less account than another part of its layer
} Part;

typedef struct {
    const Part *model; // the part heard most, whose filter it has
    Recording recording;
    double weight;
    double lowest_step, highest_step;
    Sound sound;
    double scale; // by which its level has been changed
    double peak;  // as a share of full scale
    SampleSettings coding;
    Sample sample;
} Wave;

typedef struct {
    Job *job;
    const SoundFont *font;
    Score *scores;
    size_t score_count;
    LIST(Instrument) instruments;
    LIST(Layer) layers;
    LIST(Part) parts;
    LIST(Wave) waves;
    KilnBank bank;
    Ensemble ensemble;
    const Part *tone_parts[KILN_VAB_PROGRAMS][KILN_VAB_TONES];
    cJSON *facts;
} Plan;

// Finds each note's layer, and drops the notes for which the font has no sound.
bool plan_layers(Plan *plan);

// Shares waves between the parts, until a VAB can hold them all.
bool plan_waves(Plan *plan);

// Sets the waves' rates, which are the font's own if the budget allows.
bool plan_rates(Plan *plan, size_t budget);

// Fills in the bank's programs and tones, and gives each note its program.
bool plan_programs(Plan *plan);

// Frames of the part's recording for each frame at 44100 Hz.
double part_step(const Plan *plan, const Part *part, int key);
double usual_step(const Plan *plan, const Part *part); // at its layer's average key

// How unlike two parts would make one recording, in octaves of cutoff or what is as audible.
double bake_distance(const Plan *plan, const Part *a, const Part *b);

// Reads a wave, and applies its glide and its filter.
bool wave_bake(const Plan *plan, Wave *wave);

// Cuts a baked wave down to `frames`, at least SHORTEST_CUT. A loop is made anew, with a
// cross-fade.
enum { SHORTEST_CUT = 4096 };
void wave_shorten(Arena *arena, Wave *wave, size_t frames);

void wave_encode(const Plan *plan, Wave *wave, Effort effort);

#endif
