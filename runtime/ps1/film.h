// The parts of the film player.
#ifndef KILN_RUNTIME_PS1_FILM_H
#define KILN_RUNTIME_PS1_FILM_H

#include "runtime/ps1/mdec.h"

// --- film_stream.c: the drive's interrupt gathers sectors into frames

typedef struct {
    uint32_t width, height;
    size_t frame_bytes; // the most that is kept of a frame
} FilmOutline;

// Reads the film's first sectors.
KilnStatus kiln_film_stream_survey(const char *path, bool single_speed, FilmOutline *outline);

// `slots` is room for that many frames.
enum { FILM_SLOTS = 3 };
KilnStatus kiln_film_stream_start(uint8_t *slots);

// KILN_BUSY until the last sector has gone by.
KilnStatus kiln_film_stream_poll(void);

typedef struct {
    KilnBytes bytes;
    uint32_t number;
    uint32_t arrived_at; // in microseconds
} FilmFrame;

// The oldest whole frame, or NULL. It stays until it is released.
const FilmFrame *kiln_film_stream_frame(void);
void kiln_film_stream_release(void);

// --- film.c: frames are unpacked and decoded

extern KilnFilm kiln_film_facts;

KilnStatus kiln_film_open(const char *path, const KilnFilmSetup *setup, MdecPixels format,
                          KilnMemory *memory);

// Keeps the work going, and gives KILN_BUSY until every frame has been taken and the sound is over.
KilnStatus kiln_film_advance(void);

// The frame that is decoded, or NULL, and when it is to be shown.
const MdecPicture *kiln_film_picture(uint32_t *due_at);

// Counts that frame as shown, and starts on the next.
void kiln_film_take_picture(void);

static inline bool time_has_come(uint32_t microseconds) {
    return (int32_t)(kiln_microseconds() - microseconds) >= 0;
}

#endif
