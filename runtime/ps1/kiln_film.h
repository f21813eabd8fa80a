// Films and stills from `kiln str`, or from any other encoder of STR and BS. kiln-ps1(3) says more.
#ifndef KILN_PS1_FILM_H
#define KILN_PS1_FILM_H

#include "runtime/ps1/kiln.h"

KILN_BEGIN_C

// All zeros are the defaults.
typedef struct {
    // 24 bits a pixel, not 15, for kiln_film_play(). That takes more VRAM than the screen's own:
    // see `overwritten`.
    bool true_colour;
    uint16_t skip_buttons; // on either pad [KILN_START]
    bool unskippable;
    bool single_speed; // for a film with no sound; one with sound shows its own speed
} KilnFilmSetup;

// Plays a film from the disc, in the middle of the screen, until it ends or is skipped. `path` is
// its _ON_DISC macro in assets.h. All of `memory` is free again afterwards, and the screen is black
// until the game's next frames.
KilnStatus kiln_film_play(const char *path, const KilnFilmSetup *setup, KilnMemory memory);

// Starts a film for the game to step. It is the drive's job until it ends or is stopped, and needs
// what it takes from `memory` for as long.
KilnStatus kiln_film_start(const char *path, const KilnFilmSetup *setup, KilnMemory *memory);

// Call it once a frame. When the film's next frame is due, it goes to the corner of `onto`, a
// 16-bit texture of at least its size. Gives KILN_BUSY until the film has ended.
KilnStatus kiln_film_step(const KilnTexture *onto);
void kiln_film_stop(void);

typedef struct {
    uint32_t width, height;
    uint32_t frame;   // the last that was shown, from 1
    uint32_t dropped; // frames before that one, which were damaged or came too fast
    bool skipped;
    KilnArea overwritten; // by `true_colour`: load the scene again if it has textures here
} KilnFilm;

// Of the film that is playing, or else the last one.
KilnFilm kiln_film(void);

// Decodes a BS still over `onto`, a 16-bit texture of its size. `memory` is free again afterwards.
KilnStatus kiln_still_load(const KilnTexture *onto, KilnBytes file, KilnMemory memory);

// A 16-bit texture in VRAM that the game has kept free.
KilnTexture kiln_texture_at(KilnArea area);

KILN_END_C

#endif
