// VAB, a sound bank: the header (VH) with its programs and tones, then the samples (VB).
#ifndef KILN_FORMATS_VAB_H
#define KILN_FORMATS_VAB_H

#include "formats/adpcm.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

enum {
    KILN_VAB_PROGRAMS = 128,
    KILN_VAB_TONES = 16, // in a program
    KILN_VAB_SAMPLES = 254,
    KILN_VAB_NOISE = 255, // as a tone's sample number
    KILN_VAB_REVERB = 4,  // as a tone's mode
    KILN_VAB_PAN_MIDDLE = 64,
    KILN_VAB_FULL = 127,        // the highest volume, pan, key and priority
    KILN_VAB_KEYS_BELOW = 60,   // how far below a tone's centre Sony's pitch table reaches
    KILN_VAB_SONY_RAM = 516096, // the most that Sony states for a bank's samples
};

typedef struct {
    uint8_t priority; // higher survives
    uint8_t mode;
    uint8_t volume, pan;
    uint8_t centre; // the key that plays the sample at 44100 Hz
    uint8_t shift;  // raises the pitch, in 128ths of a semitone; only multiples of 8 count
    uint8_t low_key, high_key;
    uint8_t bend_down, bend_up; // semitones
    uint16_t adsr1, adsr2;
    uint16_t sample; // from 1
} KilnVabTone;

typedef struct {
    uint8_t tone_count; // 0 in a program that is not used
    uint8_t volume, priority, mode, pan;
} KilnVabProgram;

typedef struct {
    KilnBytes header; // the VH
    KilnBytes body;   // the VB, or empty if the view is of a VH alone
    uint32_t version;
    uint32_t body_bytes; // the size of the VB, whether or not it is here
    uint16_t program_count, tone_count, sample_count;
    uint8_t volume, pan;
    uint8_t tone_block[KILN_VAB_PROGRAMS];     // which block of 16 tones is each program's
    uint32_t sample_end[KILN_VAB_SAMPLES + 1]; // sample n lies from [n - 1] to [n] in the VB
} KilnVab;

// `file` is a whole VAB or exactly its VH. Afterwards only the VH's bytes need stay in memory.
KilnStatus kiln_vab_view(KilnBytes file, KilnVab *vab);

// `program` is below 128, and `tone` below that program's tone_count.
KilnVabProgram kiln_vab_program(const KilnVab *vab, unsigned program);
KilnVabTone kiln_vab_tone(const KilnVab *vab, unsigned program, unsigned tone);

// The view does not vouch for a tone's sample number: ask this before using it.
static inline bool kiln_vab_has_sample(const KilnVab *vab, unsigned sample) {
    return sample >= 1 && sample <= vab->sample_count;
}

// Where a sample starts in the VB.
static inline uint32_t kiln_vab_sample_offset(const KilnVab *vab, unsigned sample) {
    return vab->sample_end[sample - 1];
}

static inline uint32_t kiln_vab_sample_bytes(const KilnVab *vab, unsigned sample) {
    return vab->sample_end[sample] - vab->sample_end[sample - 1];
}

// A sample's blocks; empty without the VB.
static inline KilnBytes kiln_vab_sample(const KilnVab *vab, unsigned sample) {
    return kiln_slice(vab->body, kiln_vab_sample_offset(vab, sample),
                      kiln_vab_sample_bytes(vab, sample));
}

// The sound RAM that it takes, in whole DMA units.
static inline uint32_t kiln_vab_ram_bytes(const KilnVab *vab) {
    return KILN_ROUND_UP(vab->body_bytes, (uint32_t)KILN_ADPCM_DMA_BYTES);
}

// A bank to be written. Start from all zeros, and set `volume`.
typedef struct {
    uint8_t volume;
    KilnVabProgram programs[KILN_VAB_PROGRAMS];
    KilnVabTone tones[KILN_VAB_PROGRAMS][KILN_VAB_TONES];
    KilnBytes samples[KILN_VAB_SAMPLES]; // ADPCM blocks, under 512 KiB each; sample 1 is at [0]
    size_t sample_count;
} KilnBank;

// A VAB is the one followed by the other. The last sample is padded to whole DMA units.
void kiln_vab_write_header(KilnWriter *writer, const KilnBank *bank);
void kiln_vab_write_body(KilnWriter *writer, const KilnBank *bank);

// Checks a VAB or a VH.
void kiln_vab_check(KilnBytes file, KilnChecker *checker);

KILN_END_C

#endif
