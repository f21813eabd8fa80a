// A sound and its loop become the blocks that an SPU voice plays.
#ifndef KILN_REDUCE_SOUND_SAMPLE_H
#define KILN_REDUCE_SOUND_SAMPLE_H

#include "converters/reduce/sound/encoder.h"
#include "converters/reduce/sound/sampler.h"

// How a loop is brought to a whole number of blocks, by repeating and resampling it.
typedef enum {
    FIT_KEEP_RATE, // the smallest that is within a cent when played at the rate asked for
    FIT_RETUNE, // smaller, and up to 6% off that rate; the caller plays it at the layout's `rate`
} LoopFit;

// What is to come nearest to the source.
typedef enum {
    MATCH_HEARD,  // what leaves the chip, after its interpolation
    MATCH_STORED, // the decoded samples
} SampleMatch;

typedef struct {
    double rate; // Hz; 0 keeps the sound's own
    LoopFit fit;
    Effort effort;
    KilnArithmetic arithmetic;
    bool no_lead; // leaves out the opening block of zeros
    bool measure; // works out the sample's `power`
    SampleMatch match;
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

// The sound is mono and has at least one frame, and its loop lies inside it. What follows a loop is
// dropped.
EncodedSample sample_encode(Job *job, const Sound *sound, const SampleSettings *settings);

// Where a stream's blocks go.
typedef struct {
    KilnWriter *writers;          // one for each channel, which is appended to
    bool (*flush)(void *context); // may take bytes out of them, after each batch; or NULL
    void *context;
} SampleSink;

// The same for any number of channels, in memory that does not grow with the length. `reader` is
// used if the sound has no samples. Fails only if that or the sink does.
bool sample_stream(Job *job, const Sound *sound, const SoundReader *reader,
                   const SampleSettings *settings, const SampleSink *sink, AdpcmPower *power);

// How the sound's rate is changed.
ResampleQuality sample_quality(const Sound *sound, Effort effort);

// The output rate of the chip that decodes in this way.
unsigned sample_clock(KilnArithmetic arithmetic);

#endif
