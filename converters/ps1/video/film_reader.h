// Puts the frames of an STR file together again.
#ifndef KILN_PS1_VIDEO_FILM_READER_H
#define KILN_PS1_VIDEO_FILM_READER_H

#include "converters/ps1/sound/xa_file.h"
#include "converters/read/video/video.h"
#include "formats/str.h"

typedef struct {
    KilnStrPiece piece; // the first that was found
    KilnBytes bytes;    // empty if a piece is missing
    size_t sector;
} FilmFrame;

typedef struct FilmReader FilmReader;

// Set the first group of fields. Of films that are interleaved, it reads the first.
struct FilmReader {
    XaFile file;
    KilnChecker *checker;                                      // or NULL
    bool (*visit)(FilmReader *reader, const FilmFrame *frame); // or NULL
    void *context;

    size_t frames;
    FilmFrame first, last;
    KilnBsHeader header; // the first frame's, if it is BS
    uint32_t most_pieces, most_bytes;
    size_t sound_sectors, first_sound, sound_period;
    Subheader video, sound; // of the first of each

    uint8_t *buffer;
    uint32_t pieces_found;
};

bool film_read(FilmReader *reader);

// The drive's speed, as the sound's spacing shows it, or else 2.
unsigned film_speed(const FilmReader *reader);

// None is stored, so this is the simplest that the frames' spacing allows.
FrameRate film_rate(const FilmReader *reader);

#endif
