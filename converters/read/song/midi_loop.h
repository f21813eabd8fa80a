// Finds a song's loop, in any of the ways that games and their tools mark one.
#ifndef KILN_READ_SONG_MIDI_LOOP_H
#define KILN_READ_SONG_MIDI_LOOP_H

#include "converters/read/song/midi.h"

typedef struct {
    bool found;
    double start, end; // in seconds
} MidiLoop;

// Writes out each loop that has a count, in a new list of events, and gives the first endless one.
bool midi_resolve_loops(Job *job, const char *path, MidiSong *song, MidiLoop *endless);

#endif
