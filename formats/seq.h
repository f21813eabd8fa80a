// SEQ, the PlayStation's score, and SEP, several of them in one file. A score is one MIDI track
// behind a short big-endian header.
#ifndef KILN_FORMATS_SEQ_H
#define KILN_FORMATS_SEQ_H

#include "formats/checker.h"
#include "formats/status.h"
#include "formats/writer.h"

KILN_BEGIN_C

enum {
    KILN_SEQ_CHANNELS = 16,
    KILN_SEQ_CENTRE = 64, // of a pan, and of a bend's high byte
    KILN_SEP_MOST_SONGS = 16,
    // libsnd counts on these rates. The vblanks of a picture that is not interlaced come more
    // slowly (psx-spx, "GPU Timings").
    KILN_NTSC_FRAME_RATE = 60,
    KILN_PAL_FRAME_RATE = 50,
    KILN_NTSC_MILLIHERTZ = 59826,
    KILN_PAL_MILLIHERTZ = 49761,
};

// An event's kind: MIDI's status byte without its channel, or the type of a meta event.
typedef enum {
    KILN_SEQ_END = 0x2F,
    KILN_SEQ_TEMPO = 0x51,
    KILN_SEQ_NOTE_OFF = 0x80, // libsnd has none: there a note ends with a velocity of 0
    KILN_SEQ_NOTE = 0x90,
    KILN_SEQ_KEY_PRESSURE = 0xA0, // libsnd has none
    KILN_SEQ_CONTROL = 0xB0,
    KILN_SEQ_PROGRAM = 0xC0,
    KILN_SEQ_PRESSURE = 0xD0, // libsnd has none
    KILN_SEQ_BEND = 0xE0,
} KilnSeqKind;

// Controllers, and the values of KILN_CC_MARK and of a loop's count.
enum {
    KILN_CC_BANK = 0,
    KILN_CC_DATA = 6,
    KILN_CC_VOLUME = 7,
    KILN_CC_PAN = 10,
    KILN_CC_EXPRESSION = 11,
    KILN_CC_PEDAL = 64,
    KILN_CC_PORTAMENTO = 65,
    KILN_CC_REVERB = 91,
    KILN_CC_MARK_DATA = 98,
    KILN_CC_MARK = 99,
    KILN_CC_RESET = 121,

    KILN_MARK_LOOP_START = 20,
    KILN_MARK_LOOP_END = 30,
    KILN_LOOP_FOR_EVER = 127,
};

// One song. It points into the file, which must stay in memory while it plays.
typedef struct {
    uint16_t id;         // in a SEP
    uint16_t resolution; // ticks in a quarter note
    uint32_t tempo;      // microseconds in a quarter note
    uint8_t beats;       // in a bar
    uint8_t beat_log2;   // 2 for a quarter note
    KilnBytes events;
} KilnSeq;

typedef struct {
    uint32_t delta; // ticks since the event before
    KilnSeqKind kind;
    uint8_t channel;
    uint8_t data[2]; // key and velocity, controller and value, program, or bend low and high
    uint32_t tempo;
} KilnSeqEvent;

// Start one as `{.events = seq.events}`. A copy remembers a place in the song.
typedef struct {
    KilnBytes events;
    size_t offset;
    uint8_t running_status;
} KilnSeqCursor;

bool kiln_seq_recognise(KilnBytes file);
bool kiln_seq_is_sep(KilnBytes file);

// Song `index` of a SEP, or song 0 of a SEQ. Past the last one it gives KILN_NOT_FOUND.
KilnStatus kiln_seq_open(KilnBytes file, unsigned index, KilnSeq *seq);

// Reads one event. Stop after KILN_SEQ_END or any status but KILN_OK.
KilnStatus kiln_seq_next(KilnSeqCursor *cursor, KilnSeqEvent *event);

// How many data bytes follow a channel event's status.
static inline unsigned kiln_seq_data_size(KilnSeqKind kind) {
    return kind == KILN_SEQ_PROGRAM || kind == KILN_SEQ_PRESSURE ? 1 : 2;
}

// MIDI's variable-length number, of four bytes at most.
KilnStatus kiln_seq_read_number(KilnBytes bytes, size_t *offset, uint32_t *number);

// The tenths of a tick by which libsnd moves on in each frame. It first makes the tempo a whole
// number of beats a minute: the nearest for the header's, and the next lower for a change.
uint32_t kiln_seq_frame_step(uint32_t resolution, uint32_t tempo, bool is_change,
                             uint32_t frame_rate);

void kiln_seq_write_number(KilnWriter *writer, uint32_t number);

// `running_status` starts as 0 and belongs to this one list of events.
void kiln_seq_write_event(KilnWriter *writer, const KilnSeqEvent *event, uint8_t *running_status);

void kiln_seq_write(KilnWriter *writer, const KilnSeq *seq);
void kiln_sep_write(KilnWriter *writer, const KilnSeq *songs, size_t count);

// Reports damage, and the events that derail libsnd or do something other than in MIDI.
void kiln_seq_check(KilnBytes file, KilnChecker *checker);

KILN_END_C

#endif
