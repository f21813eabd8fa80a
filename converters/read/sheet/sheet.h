// The sources of 2D games, laid out as pages of pixels and a table that points into them.
#ifndef KILN_READ_SHEET_SHEET_H
#define KILN_READ_SHEET_SHEET_H

#include "converters/read/image/image.h"

#define SHEET_EXTENSIONS "json xml fnt tmx tsx"

typedef enum { SHEET_NONE, SHEET_ASEPRITE, SHEET_BMFONT, SHEET_TILED } SheetKind;

// What a file is, from its extension and, for .json, .xml and .fnt, its first few kilobytes. A file
// that cannot be read is an error. This needs no XML library.
bool sheet_recognise(Job *job, const char *path, SheetKind *kind);

typedef struct {
    Image *pages; // at least one, each at most 256 a side; to be put on one palette
    size_t page_count;
    KilnBytes table;       // as formats/sprites.h, font.h or tilemap.h lay it out
    const char *extension; // of the table's file
    Texts images;          // the image files that were read
} Sheet;

// What a user can ask of a sheet. All zeros are the defaults.
typedef struct {
    int tile_side; // to which a map's tiles are cut; 0 leaves them whole
} SheetOptions;

// How the source's pixels are to be taken.
typedef struct {
    SheetOptions options;
    unsigned page_side;
    // Called on each image once it is loaded, as for a colour key. May be NULL.
    bool (*prepare)(Job *job, const char *path, Image *image, const void *context);
    const void *context;
} SheetSettings;

bool sheet_load(Job *job, const char *path, const SheetSettings *settings, Sheet *sheet);

// "a.tim" for page 0, then "a.1.tim", "a.2.tim".
const char *sheet_page_path(Arena *arena, const char *first_page, size_t page);

#endif
