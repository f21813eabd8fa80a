// Pictures, sprite sheets, text and tile maps on the PS2, the 64DD and the GP2X. Everything is
// clipped to the surface, and drawn over what was drawn before. kiln-draw(3) is its manual.
#ifndef KILN_COMMON_DRAW_H
#define KILN_COMMON_DRAW_H

#include "formats/archive.h"
#include "formats/bitmap.h"
#include "formats/font.h"
#include "formats/map_data.h"
#include "formats/sprites.h"

KILN_BEGIN_C

// What is drawn on. Each console's runtime gives one.
typedef struct {
    int32_t width, height;
    void *target; // private
} KilnSurface;

typedef struct {
    int32_t x, y, width, height;
} KilnRegion;

typedef struct {
    int32_t width, height;
    KilnBitmap bitmap;     // on the 64DD and the GP2X
    const uint8_t *select; // on the PS2: the end of its packet
} KilnPicture;

// Where and how a thing is drawn. Zeros draw it as it is, with its top left corner at `x`, `y`.
typedef struct {
    int32_t x, y;
    bool centred;        // its middle is there instead; for text, the middle of each line's top
    bool flip_x, flip_y; // about that point
    uint8_t fade;        // from 0, which is solid, to 255, which is unseen
} KilnPlace;

// Private: the pictures that a table's rectangles lie in.
typedef struct {
    KilnArchive scene;
    KilnPicture first;
    uint16_t entries[KILN_SHEET_PAGE_LIMIT];
} KilnPages;

typedef struct {
    KilnSprites table;
    KilnPages pages;
} KilnPagedSheet;

typedef struct {
    KilnFont table;
    KilnPages pages;
} KilnPagedFont;

typedef struct {
    KilnTileMap table;
    KilnPages pages;
} KilnPagedMap;

// By the names in assets.h, from a scene that has been unpacked and stays where it is. A picture
// that this console cannot draw gives KILN_WRONG_FORMAT.
KilnStatus kiln_find_picture(const KilnArchive *scene, const char *name, KilnPicture *picture);
KilnStatus kiln_find_sheet(const KilnArchive *scene, const char *name, KilnPagedSheet *sheet);
KilnStatus kiln_find_font(const KilnArchive *scene, const char *name, KilnPagedFont *font);
KilnStatus kiln_find_map(const KilnArchive *scene, const char *name, KilnPagedMap *map);

// The same from a file, which is aligned to 16 bytes.
KilnStatus kiln_picture_view(KilnBytes file, KilnPicture *picture);

// `colour` is 0xRRGGBB, or on a GP2X at 8 bits, an index.
void kiln_draw_clear(const KilnSurface *surface, uint32_t colour);
void kiln_draw_box(const KilnSurface *surface, KilnRegion box, uint32_t colour);

void kiln_draw_picture(const KilnSurface *surface, const KilnPicture *picture, KilnPlace place);

// A part that does not lie inside the picture draws nothing.
void kiln_draw_region(const KilnSurface *surface, const KilnPicture *picture, KilnRegion part,
                      KilnPlace place);

// Nor does a frame or a tag that the sheet lacks.
void kiln_draw_frame(const KilnSurface *surface, const KilnPagedSheet *sheet, unsigned frame,
                     KilnPlace place);
void kiln_draw_animation(const KilnSurface *surface, const KilnPagedSheet *sheet, const char *tag,
                         uint32_t milliseconds, KilnPlace place);

// UTF-8, in lines.
void kiln_draw_text(const KilnSurface *surface, const KilnPagedFont *font, const char *text,
                    KilnPlace place);
int32_t kiln_line_width(const KilnPagedFont *font, const char *line);

// One layer, with the surface's corner at `x`, `y` of the map. The time moves animated tiles on.
void kiln_draw_layer(const KilnSurface *surface, const KilnPagedMap *map, unsigned layer, int32_t x,
                     int32_t y, uint32_t milliseconds);

// The same for an image layer, or the tile objects of an object layer.
void kiln_draw_layer_pictures(const KilnSurface *surface, const KilnPagedMap *map,
                              const KilnMapData *data, const KilnMapLayer *layer, int32_t x,
                              int32_t y);

// ASCII in the built-in font, in cells of 6 by 9. Gives the x that follows the last character.
int32_t kiln_draw_debug_text(const KilnSurface *surface, int32_t x, int32_t y, uint32_t colour,
                             const char *text);

enum { KILN_NUMBER_BYTES = sizeof "-2147483648" };

// Writes a number in decimal somewhere in `room`, and gives where it starts.
const char *kiln_number_text(int32_t number, char room[KILN_NUMBER_BYTES]);

KILN_END_C

#endif
