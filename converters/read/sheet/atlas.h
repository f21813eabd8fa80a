// Gathers the frames, glyphs or tiles of one sheet, each picture once, and packs them into pages.
#ifndef KILN_READ_SHEET_ATLAS_H
#define KILN_READ_SHEET_ATLAS_H

#include <cjson/cJSON.h>

#include "converters/read/sheet/sheet.h"

typedef struct {
    Image image;
    KilnSheetRect rect; // once packed, with its border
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

static inline size_t region_area(SheetRegion region) {
    return (size_t)(region.width * region.height);
}

static inline SheetRegion region_enclosing(SheetRegion a, SheetRegion b) {
    const int64_t x = KILN_MIN(a.x, b.x), y = KILN_MIN(a.y, b.y);
    return (SheetRegion){x, y, KILN_MAX(a.x + a.width, b.x + b.width) - x,
                         KILN_MAX(a.y + a.height, b.y + b.height) - y};
}

// Loads the image that the file at `from` names as `written`.
bool atlas_load_image(Atlas *atlas, const char *from, unsigned line, const char *written,
                      Image *image);

// Does to an image from within the atlas's own file what that does to one that it has loaded.
bool atlas_prepare_image(Atlas *atlas, const char *path, Image *image);

// The longest side that a piece may have.
unsigned atlas_piece_side(const Atlas *atlas);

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

// Sets the sheet's pages, and a rect for each piece.
bool atlas_pack(Atlas *atlas);

SheetKind sheet_kind_of_json(const cJSON *root);

// Each reads the atlas's file, and fills in its sheet. `json` is that file if it has been parsed.
bool aseprite_read(Atlas *atlas);
bool sprite_json_read(Atlas *atlas, const cJSON *json);
bool bmfont_read(Atlas *atlas, const cJSON *json);
bool outline_font_read(Atlas *atlas);
bool tiled_read(Atlas *atlas, const cJSON *json);

#endif
