// A mono sound and its loop become the blocks that an SPU voice plays.
#ifndef KILN_REDUCE_SOUND_SAMPLE_H
#define KILN_REDUCE_SOUND_SAMPLE_H

#include "converters/read/sound/sound.h"
#include "converters/reduce/sound/encoder.h"

// How a loop is brought to a whole number of blocks, by repeating and resampling it.
typedef enum {
    FIT_KEEP_RATE, // the smallest that is within a cent when played at the rate asked for
    FIT_RETUNE, // smaller, and up to 6% off that rate; the caller plays it at the layout's `rate`
} LoopFit;

typedef struct {
    double rate; // Hz; 0 keeps the sound's own
    LoopFit fit;
    Effort effort;
    KilnArithmetic arithmetic;
    bool no_lead; // leaves out the opening block of zeros
    bool measure; // works out the sample's `power`

    // For streams.
    unsigned channel;   // which of the sound's is encoded; all get the same layout
    size_t chunk_bytes; // if not 0, the sample, and its loop, end on a multiple of this
} SampleSettings;

typedef struct {
    double rate;  // at which it has exactly the sound's pitch
    size_t bytes; // with the opening and closing blocks
    size_t frames;
    SoundLoop loop; // on blocks, not counting the opening one; it ends at `frames`
} SampleLayout;

// What sample_encode() would make, at next to no cost. `sound->samples` may be NULL, and then a
// looped sample may turn out a block smaller.
SampleLayout sample_layout(const Sound *sound, const SampleSettings *settings);

typedef struct {
    KilnBytes blocks;
    SampleLayout layout;
    AdpcmPower power; // if it was measured
} EncodedSample;

// The sound has at least one frame, and its loop lies inside it. What follows a loop is dropped.
EncodedSample sample_encode(Job *job, const Sound *sound, const SampleSettings *settings);

#endif
