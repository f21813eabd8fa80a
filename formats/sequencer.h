// Plays a score on a bank as Sony's libsnd does, by setting voices in a pool. The console's
// runtime and `kiln export` both run this.
#ifndef KILN_FORMATS_SEQUENCER_H
#define KILN_FORMATS_SEQUENCER_H

#include "formats/seq.h"
#include "formats/vab.h"
#include "formats/voices.h"

KILN_BEGIN_C

typedef struct {
    uint8_t program, volume, pan;
} KilnSeqChannel;

// All zeros is a stopped sequencer. It marks its voices by its address, so it must stay put.
typedef struct {
    bool playing;      // clear and set it to pause and go on; sounding notes are left as they are
    bool repeat;       // start again at the end; set it after kiln_sequencer_start()
    KilnStatus status; // why it stopped, if the score is damaged
    uint32_t passes;   // times that it has gone round an endless loop, or repeated
    uint32_t lost;     // tones for which there was no voice
    uint32_t unplayed; // notes for which the bank has no tone

    KilnVoices *pool;
    const KilnVab *bank;
    uint32_t bank_address;
    uint16_t resolution;
    uint8_t frame_rate, volume; // the first as libsnd would have it: 60 or 50
    uint32_t millihertz;
    uint32_t first_step, step, wait; // in tenths of a tick
    uint32_t extra, owed; // what this frame adds to the step for being longer, and the remainder
    uint32_t ending;      // voices whose notes ended in the frame in which they started
    KilnSeqCursor cursor, loop;
    KilnSeqEvent next;
    uint8_t loop_count;
    bool wants_loop_count;
    KilnSeqChannel channels[KILN_SEQ_CHANNELS];
    uint8_t expression[KILN_VAB_PROGRAMS]; // plus 1; it replaces the program's volume
} KilnSequencer;

// `bank_address` is where the VB lies in sound RAM, in bytes, and `millihertz` how often it will
// really be ticked, such as KILN_NTSC_MILLIHERTZ. The song's file, `bank` and its VH must stay in
// memory. Stop a playing sequencer first.
KilnStatus kiln_sequencer_start(KilnSequencer *sequencer, KilnVoices *pool, const KilnSeq *seq,
                                const KilnVab *bank, uint32_t bank_address, uint32_t millihertz);

// Call it once a frame, as voices.h describes. It does a bounded amount of work on any score.
void kiln_sequencer_tick(KilnSequencer *sequencer);

// Whether the next tick will play any event.
static inline bool kiln_sequencer_due(const KilnSequencer *sequencer) {
    return sequencer->playing &&
           (sequencer->ending || sequencer->wait <= sequencer->step + sequencer->extra);
}

// Stops, and lets the notes ring out through their releases or, with `cut`, silences them.
void kiln_sequencer_stop(KilnSequencer *sequencer, bool cut);

// From 0 to 127, at which a song starts. Like every volume here it is squared.
void kiln_sequencer_set_volume(KilnSequencer *sequencer, unsigned volume);

// One note of a bank. A game fills one in to play an effect from a VAB.
typedef struct {
    const KilnVab *bank;
    uint32_t bank_address;
    const void *owner;
    uint8_t program, key;
    uint8_t volume, pan;
} KilnNote;

// Takes a voice, at the tone's priority, for each tone that covers the key. Gives a bit for each
// voice taken, and stores how many were wanted.
uint32_t kiln_note_start(KilnVoices *pool, const KilnNote *note, unsigned *wanted);

KILN_END_C

#endif
