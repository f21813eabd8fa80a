// Follows a song's events as a General MIDI synthesiser does.
#ifndef KILN_READ_SONG_SYNTHESISER_H
#define KILN_READ_SONG_SYNTHESISER_H

#include "converters/read/song/score.h"

// Fills in the notes, changes and length of a score that has its frame rate.
void synthesiser_play(Arena *arena, const MidiSong *midi, Score *score);

#endif
