// Standard MIDI files, bare or wrapped as RMID, as lists of events in order of time.
#ifndef KILN_READ_SONG_MIDI_H
#define KILN_READ_SONG_MIDI_H

#include "converters/base/job.h"
#include "formats/seq.h"

enum {
    MIDI_SYSEX = 0xF0,
    MIDI_META = 0xFF,

    MIDI_META_TEXT = 0x01,
    MIDI_META_MARKER = 0x06,
    MIDI_META_CUE = 0x07,
    MIDI_META_PORT = 0x21,
    MIDI_META_END = 0x2F,
    MIDI_META_TEMPO = 0x51,
    MIDI_META_METRE = 0x58,

    MIDI_CC_SOSTENUTO = 66,
    MIDI_CONTROLLERS = 128,
    MIDI_PRESSURE = MIDI_CONTROLLERS, // its place after them in a channel's values

    MIDI_KEYS = 128,
    MIDI_MOST_SECONDS = 3600,
    MIDI_MOST_BYTES = 16 << 20,
};

typedef struct {
    double seconds;
    uint64_t tick;
    uint32_t order; // in the file, which settles ties
    uint8_t status;
    uint8_t data[2];   // of a channel event; data[0] is the type of a meta event
    KilnBytes payload; // of a meta event or a system message
} MidiEvent;

typedef struct {
    LIST(MidiEvent) events;
    double seconds;
    uint32_t main_tempo; // the one held longest, in microseconds a quarter note
} MidiSong;

typedef LIST(MidiSong) MidiSongs;

// Appends the file's song. The tracks of format 2 are songs in their own right: with `apart` each
// is appended, and otherwise they are played one after another as one.
bool midi_read(Job *job, const char *path, bool apart, MidiSongs *songs);

// A score as a MIDI file of format 0, with markers where it loops.
KilnStatus midi_write(KilnWriter *writer, const KilnSeq *seq);

#endif
