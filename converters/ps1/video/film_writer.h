// Lays a film's frames and sound out as sectors, and writes them.
#ifndef KILN_PS1_VIDEO_FILM_WRITER_H
#define KILN_PS1_VIDEO_FILM_WRITER_H

#include "converters/base/output.h"
#include "converters/ps1/video/soundtrack.h"
#include "converters/read/video/video.h"
#include "formats/str.h"

// Set the first group of fields, and call film_plan().
typedef struct {
    Job *job;
    unsigned width, height;
    FrameRate rate;
    unsigned speed; // of the drive
    size_t sector_bytes;
    Soundtrack *sound; // or NULL

    unsigned period;                         // sectors from one of sound to the next, or 0
    uint64_t next_sound;                     // the sector
    uint64_t frames, sectors, sound_sectors; // so far
    Output *output;
    KilnWriter pending;
} FilmWriter;

void film_plan(FilmWriter *film);

// The sectors that a frame gets, from 0. They differ by one at most, and the first has the fewest.
unsigned film_pieces(const FilmWriter *film, uint64_t frame);

// Fails if a film of that many frames is too long for a disc.
bool film_check_length(const FilmWriter *film, const char *source, uint64_t frames);

void film_open(FilmWriter *film, const char *path);
bool film_add_frame(FilmWriter *film, KilnBytes frame);
bool film_close(FilmWriter *film);

#endif
