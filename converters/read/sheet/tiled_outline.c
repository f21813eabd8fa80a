#include "converters/read/sheet/tiled_outline.h"

#include <stdlib.h>
#include <string.h>

#include "converters/base/maths.h"

// Rounding makes quarter turns exact.
TiledPoint tiled_turn(double degrees) {
    const double angle = fmod(degrees, 360) * (PI / 180), unit = 0x1p40;
    return (TiledPoint){round(exact_cos(angle) * unit) / unit,
                        round(exact_sin(angle) * unit) / unit};
}

bool tiled_parse_points(Arena *arena, const char *text, TiledPoints *points) {
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        char *comma, *end;
        const double x = strtod(text, &comma);
        if (comma == text || *comma != ',')
            return false;
        const double y = strtod(comma + 1, &end);
        if (end == comma + 1 || !(fabs(x) + fabs(y) <= KILN_MAP_PLACE_LIMIT / 4.0))
            return false;
        LIST_PUSH(arena, points, (TiledPoint){x, y});
        text = end;
    }
    return true;
}

TiledPoints tiled_outline(Arena *arena, KilnMapShape shape, TiledPoint size) {
    enum { ROUND_POINTS = 16 };
    TiledPoints points = {0};
    if (shape != KILN_SHAPE_ELLIPSE && shape != KILN_SHAPE_CAPSULE) {
        for (int corner = 0; corner < 4; corner++)
            LIST_PUSH(
                arena, &points,
                (TiledPoint){corner == 1 || corner == 2 ? size.x : 0, corner >= 2 ? size.y : 0});
        return points;
    }
    const TiledPoint half = {size.x / 2, size.y / 2};
    const double least = fmin(half.x, half.y);
    const TiledPoint radius = shape == KILN_SHAPE_CAPSULE ? (TiledPoint){least, least} : half;
    // The sides, not the corners, touch the box.
    const double stretch = 1 / tiled_turn(180.0 / ROUND_POINTS).x;
    for (int i = 0; i < ROUND_POINTS; i++) {
        const TiledPoint way = tiled_turn((i + 0.5) * 360 / ROUND_POINTS);
        LIST_PUSH(
            arena, &points,
            (TiledPoint){half.x + copysign(half.x - radius.x, way.x) + radius.x * way.x * stretch,
                         half.y + copysign(half.y - radius.y, way.y) + radius.y * way.y * stretch});
    }
    return points;
}

SheetRegion tiled_turned_bounds(Arena *arena, TiledPoint size, TiledPoint turn) {
    const TiledPoints corners = tiled_outline(arena, KILN_SHAPE_RECTANGLE, size);
    SheetRegion bounds = {0};
    for (size_t i = 0; i < corners.count; i++) {
        const TiledPoint corner = tiled_turned(corners.items[i], turn);
        bounds =
            region_enclosing(bounds, (SheetRegion){llround(corner.x), llround(corner.y), 0, 0});
    }
    arena_release(arena, corners.items);
    return bounds;
}

Image tiled_transformed(Arena *arena, const Image *image, TiledPoint size, TiledPoint turn,
                        SheetRegion bounds) {
    Image result = image_new(arena, (unsigned)bounds.width, (unsigned)bounds.height);
    uint8_t *indices = ARENA_NEW(arena, uint8_t, image_area(&result));
    const unsigned clear = image->indices ? palette_find_clear(image->palette) : 0;
    bool indexed = image->indices;
    for (int64_t y = 0, to = 0; y < bounds.height; y++) {
        for (int64_t x = 0; x < bounds.width; x++, to++) {
            const TiledPoint at = tiled_turned(
                (TiledPoint){(double)(bounds.x + x) + 0.5, (double)(bounds.y + y) + 0.5},
                (TiledPoint){turn.x, -turn.y});
            const double u = at.x * image->width / size.x, v = at.y * image->height / size.y;
            const bool inside = u >= 0 && u < image->width && v >= 0 && v < image->height;
            const size_t from = inside ? (size_t)v * image->width + (size_t)u : 0;
            result.pixels[to] = inside ? image->pixels[from] : (Rgba){0};
            indexed = indexed && (inside || clear < image->palette->count);
            if (indexed)
                indices[to] = inside ? image->indices[from] : (uint8_t)clear;
        }
    }
    result.indices = indexed ? indices : NULL;
    result.palette = indexed ? arena_copy(arena, image->palette, sizeof(Palette)) : NULL;
    if (!indexed)
        arena_release(arena, indices);
    return result;
}
