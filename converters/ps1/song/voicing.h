// Which zones of an instrument sound for a note, and how.
#ifndef KILN_PS1_SONG_VOICING_H
#define KILN_PS1_SONG_VOICING_H

#include "converters/ps1/song/plan.h"

// What a note needs to share a layer.
typedef struct {
    uint32_t instrument, kind, zone_count;
    uint32_t zones[KILN_VAB_TONES];
    uint32_t partners[KILN_VAB_TONES]; // the other half of a stereo pair that it stands for, plus 1
} LayerKey;

// How the font plays one key with one set of inputs.
typedef struct {
    LayerKey key; // of kind LAYER_RELEASED
    NoteInputs inputs;
    double gain, full_gain;          // of all its zones together; the second at velocity 127
    double ring_seconds;             // after its release
    double tail_from;                // a note held for this long has a tail to play; or infinite
    uint32_t layers[LAYER_TAIL + 1]; // plus 1
} Voicing;

bool zone_covers(const FontZone *zone, const Note *note);

// Fails if a sample that it plays is damaged.
bool voicing_make(const BankPlan *plan, size_t instrument, const Note *note, Voicing *voicing);

// Its regions in a layer of this kind, with their gains as shares of its own. Gives how many.
size_t voicing_regions(const BankPlan *plan, const Voicing *voicing, LayerKind kind,
                       BankRegion regions[KILN_VAB_TONES]);

// Articulates a region for other inputs, and moves its start to suit.
void region_articulate(Arena *arena, BankRegion *region, NoteInputs inputs);

// It is 1 for a difference that is hardly heard.
double articulation_distance(const Articulation *a, const Articulation *b);

#endif
