// Gathers the frames, glyphs or tiles of one sheet, each picture once, and packs them into pages.
#ifndef KILN_READ_SHEET_ATLAS_H
#define KILN_READ_SHEET_ATLAS_H

#include "converters/read/sheet/sheet.h"
#include "formats/sheet.h"

typedef struct {
    Image image;
    KilnSheetRect rect; // once packed
} AtlasPiece;

// Starts as zeros, but for the first four fields.
typedef struct {
    Job *job;
    const char *path;
    const SheetSettings *settings;
    Sheet *sheet;
    LIST(AtlasPiece) pieces;
    Map piece_index;
    int64_t texels_cut, texels_kept; // so far
} Atlas;

// A rectangle as a source file gives it, not yet checked.
typedef struct {
    int64_t x, y, width, height;
} SheetRegion;

// Loads the image that the file at `from` names as `written`.
bool atlas_load_image(Atlas *atlas, const char *from, unsigned line, const char *written,
                      Image *image);

// Counts pixels that are about to be copied, and fails once there have been too many.
bool atlas_spend(Atlas *atlas, int64_t texels);

// Copies a region out of an image. `what` names it in messages: "frame 3".
bool atlas_cut(Atlas *atlas, const Image *image, SheetRegion region, const char *what,
               Image *piece);

// Takes off a piece's clear borders, and adds what went from its left and top to `x` and `y`.
void atlas_trim(Atlas *atlas, Image *piece, int64_t *x, int64_t *y);

// The index of the piece with this picture, or NULL.
const size_t *atlas_find(const Atlas *atlas, const Image *piece);

// Takes over a piece, unless its picture is there already, and gives its index.
bool atlas_add(Atlas *atlas, Image *piece, const char *what, size_t *index);

// The error for pieces that do not fit the pages.
bool atlas_fail_full(const Atlas *atlas);

// Sets every piece's rect, and the sheet's pages.
bool atlas_pack(Atlas *atlas);

// Each reads the atlas's file, and fills in its sheet.
bool aseprite_read(Atlas *atlas);
bool bmfont_read(Atlas *atlas);
bool tiled_read(Atlas *atlas);

#endif
