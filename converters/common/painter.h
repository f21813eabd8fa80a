// Pictures drawn from a table and its pages, to show what the console would.
#ifndef KILN_COMMON_PAINTER_H
#define KILN_COMMON_PAINTER_H

#include "converters/read/image/image.h"
#include "formats/font.h"
#include "formats/map_data.h"
#include "formats/sprites.h"

typedef struct {
    Job *job;
    const char *path;       // of the table
    const char *first_page; // or NULL to look beside the table
    int palette;            // added to each rect's own
    Image canvas;           // the result; if it is indexed, it has no `pixels`
} Painter;

// Every frame, untrimmed, left to right in rows.
bool paint_sprites(Painter *painter, const KilnSprites *sprites);

// Every glyph in order, a fixed number to a line, with their advances and kerning.
bool paint_font(Painter *painter, const KilnFont *font);

// The visible layers, as they are at the start of their animations. `data` may be NULL.
bool paint_tilemap(Painter *painter, const KilnTileMap *map, const KilnMapData *data);

#endif
