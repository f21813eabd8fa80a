// Listens to encoded sound as a voice would play it, for the tests and the benchmark.
#ifndef KILN_TESTS_LISTEN_H
#define KILN_TESTS_LISTEN_H

#include "converters/reduce/sound/sample.h"

// A mono sine that starts at phase 0.
Sound sine_sound(Arena *arena, double hz, double amplitude, unsigned rate, size_t frames);

// Keys a voice on with this history, and gives its first `count` blocks. It obeys the flags, and
// is silent once they have ended its envelope. Gives NULL if it runs past the last block.
int16_t *voice_play(Arena *arena, KilnBytes blocks, KilnArithmetic arithmetic,
                    KilnAdpcmHistory history, size_t count);

double snr_db(const int16_t *wanted, const int16_t *heard, size_t count);

// At the chip's 44100 Hz output, against the mono `source` as libsamplerate brings it to that rate.
double heard_snr_db(Arena *arena, const Sound *source, const int16_t *decoded);

// The same for a recording in stereo, at whatever delay and level it has.
double recorded_snr_db(Arena *arena, const Sound *source, KilnBytes recording);

// Exits if the file cannot be read.
KilnBytes read_file(Arena *arena, const char *path);

// How many settled samples differ from the decoder's, over a folder of PCSX-Redux's voice captures:
// NAME.pcm, with the blocks that were played in NAME.spu. Exits if there are none.
size_t capture_mismatches(Arena *arena, const char *folder, KilnArithmetic arithmetic);

typedef struct {
    double cents; // off the source's pitch

    // The loudest block of error around the seams into passes 2 and 3, over the loudest there when
    // the loop is written out and encoded straight through. In dB.
    double spike;
} LoopReport;

// `blocks` were made from the mono, looped `source`, open with a block of zeros and play at `rate`.
LoopReport listen_to_loop(Job *job, const Sound *source, KilnBytes blocks, double rate,
                          SampleMatch match);

#endif
