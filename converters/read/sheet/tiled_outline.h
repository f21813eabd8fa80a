// The geometry of Tiled's objects, which turn clockwise about a corner.
#ifndef KILN_READ_SHEET_TILED_OUTLINE_H
#define KILN_READ_SHEET_TILED_OUTLINE_H

#include "converters/read/sheet/atlas.h"
#include "formats/map_data.h"

typedef struct {
    double x, y;
} TiledPoint;

typedef LIST(TiledPoint) TiledPoints;

// A point on the unit circle, as the turn that takes 1, 0 to it.
TiledPoint tiled_turn(double degrees);

static inline TiledPoint tiled_turned(TiledPoint point, TiledPoint turn) {
    return (TiledPoint){point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x};
}

// Reads "x,y x,y ...".
bool tiled_parse_points(Arena *arena, const char *text, TiledPoints *points);

// The corners of a box of this size, or 16 round the ellipse or capsule within it.
TiledPoints tiled_outline(Arena *arena, KilnMapShape shape, TiledPoint size);

// The whole pixels that a turned box covers, from its corner.
SheetRegion tiled_turned_bounds(Arena *arena, TiledPoint size, TiledPoint turn);

// An image stretched to `size` and turned, as it shows within `bounds`. As in Tiled, nothing is
// filtered, so an indexed image stays indexed if it has a clear entry or needs none.
Image tiled_transformed(Arena *arena, const Image *image, TiledPoint size, TiledPoint turn,
                        SheetRegion bounds);

#endif
