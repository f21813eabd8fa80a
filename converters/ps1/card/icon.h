// The title and the animated icon that a file on a memory card opens with.
#ifndef KILN_PS1_CARD_ICON_H
#define KILN_PS1_CARD_ICON_H

#include "converters/read/image/image.h"
#include "formats/card.h"

// These take a file for which kiln_icon_frames() is not 0.

// In UTF-8, with full-width ASCII made narrow.
char *icon_title(Arena *arena, KilnBytes file);

// Its frames side by side.
Image icon_image(Arena *arena, KilnBytes file);

#endif
