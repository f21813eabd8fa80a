// Gathers a sprite sheet's frames, tags and slices, whatever they were read from.
#ifndef KILN_READ_SHEET_SPRITE_TABLE_H
#define KILN_READ_SHEET_SPRITE_TABLE_H

#include "converters/read/sheet/atlas.h"
#include "formats/sprites.h"

typedef struct {
    Atlas *atlas;
    LIST(KilnSpriteFrame) frames;
    LIST(size_t) pieces; // one for each frame
    LIST(KilnSpriteTag) tags;
    LIST(KilnSpriteSlice) slices;
} SpriteTable;

SpriteTable *sprite_table_new(Atlas *atlas);

// Takes over a frame's picture, which lies at `within`'s x and y in a frame of `within`'s size.
bool sprite_table_add(SpriteTable *table, Image *picture, SheetRegion within,
                      unsigned milliseconds);

// Packs the pages, and hands the table to the atlas's sheet.
bool sprite_table_finish(SpriteTable *table);

#endif
