// Pictures drawn from a table and its pages, to show what the console would.
#ifndef KILN_COMMON_PAINTER_H
#define KILN_COMMON_PAINTER_H

#include "converters/read/image/image.h"
#include "formats/font.h"
#include "formats/sprites.h"
#include "formats/tilemap.h"

typedef struct {
    Job *job;
    const char *path; // of the table
    const Image *pages;
    Image canvas; // the result
} Painter;

// Every frame, untrimmed, left to right in rows.
bool paint_sprites(Painter *painter, const KilnSprites *sprites);

// Every glyph in order, a fixed number to a line, with their advances and kerning.
bool paint_font(Painter *painter, const KilnFont *font);

// The visible layers, as they are at the start of their animations.
bool paint_tilemap(Painter *painter, const KilnTileMap *map);

#endif
