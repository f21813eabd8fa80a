// An exported sheet's tags and slices count the sprite's frames, not the sheet's. The two differ if
// it leaves out empty frames, holds one tag's alone, or is split by tags or layers. The frames'
// names then tell which is which.
#ifndef KILN_READ_SHEET_FRAME_NUMBERS_H
#define KILN_READ_SHEET_FRAME_NUMBERS_H

#include "converters/read/sheet/sprite_table.h"

// Renumbers the table's tags and slices, and drops the tags that have no frame in it. `names` has
// one for each frame.
bool follow_frame_names(SpriteTable *table, const char *const *names);

#endif
