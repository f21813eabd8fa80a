// One channel of sound on its way into a mix: its source, and the change of rate. Games use it
// through mixer.h, and all of it is private.
#ifndef KILN_COMMON_CHANNEL_H
#define KILN_COMMON_CHANNEL_H

#include "formats/adpcm.h"
#include "formats/pcm.h"

KILN_BEGIN_C

enum {
    KILN_MIX_FRAMES = 128, // are mixed at a time
    KILN_GAIN_BITS = 11,   // which lets 32 channels at full scale add up within 32 bits
    KILN_STEP_BITS = 15,   // so that a fraction times a rise fits 32 bits
    KILN_LONGEST_STEP = 16 << KILN_STEP_BITS,
};

typedef struct KilnChannel KilnChannel;

// Puts the next samples at `to`: from 1 to `wanted`, or to the end of that ADPCM block. Gives how
// many, or 0 at the end of the sound.
typedef size_t (*KilnReadSamples)(KilnChannel *channel, int16_t *to, size_t wanted);

struct KilnChannel {
    KilnReadSamples read;           // NULL once it has ended
    const uint8_t *at, *end, *loop; // in the source
    void *stream;
    uint32_t stride; // bytes from one PCM sample to the next
    KilnAdpcmHistory history;

    uint32_t fraction;   // of the way from the first kept sample to the second
    uint32_t kept_count; // read, and not yet passed
    uint32_t past_end;   // zeros that have stood in for samples
    int16_t kept[KILN_ADPCM_FRAMES + 2];
};

typedef struct {
    int32_t left, right; // 1 << KILN_GAIN_BITS leaves a sound as it is
} KilnGains;

typedef struct {
    int32_t sides[2 * KILN_MIX_FRAMES]; // left first
} KilnMix;

// The samples are in the CPU's own byte order, and aligned.
void kiln_channel_start_pcm(KilnChannel *channel, const KilnPcm *pcm, unsigned side);

// Follows the blocks' flags as the SPU does, and ends where they run out.
void kiln_channel_start_adpcm(KilnChannel *channel, KilnBytes blocks);

// Adds the channel, which moves on by `step` source samples a frame, while its gains move from
// `from` to `to`.
void kiln_channel_mix(KilnChannel *channel, uint32_t step, KilnGains from, KilnGains to,
                      KilnMix *mix);

// Gives the frames, clipped to 16 bits, and leaves the mix silent.
void kiln_mix_finish(KilnMix *mix, int16_t frames[2 * KILN_MIX_FRAMES]);

KILN_END_C

#endif
