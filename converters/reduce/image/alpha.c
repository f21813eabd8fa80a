#include "converters/reduce/image/alpha.h"

enum { FAINTEST = 16, NEARLY_SOLID = 224 };

bool image_is_opaque(const Image *image) {
    enum { BATCH = 64 }; // a fixed count, which the compiler turns into vector code
    const size_t area = image_area(image);
    size_t at = 0;
    uint32_t common = UINT32_MAX;
    for (; at + BATCH <= area; at += BATCH)
        for (size_t i = 0; i < BATCH; i++)
            common &= rgba_word(image->pixels[at + i]);
    for (; at < area; at++)
        common &= rgba_word(image->pixels[at]);
    return (common | rgba_word((Rgba){255, 255, 255, 0})) == UINT32_MAX;
}

static bool touches_solid(const Image *image, size_t x, size_t y) {
    for (size_t row = y - (y > 0); row < KILN_MIN(y + 2, image->height); row++)
        for (size_t column = x - (x > 0); column < KILN_MIN(x + 2, image->width); column++)
            if (image->pixels[row * image->width + column].a >= NEARLY_SOLID)
                return true;
    return false;
}

unsigned image_soft_percent(const Image *image) {
    enum { FEWEST_PIXELS = 16, LEAST_PERCENT = 3 };
    if (image_is_opaque(image))
        return 0;
    uint64_t shown = 0, soft = 0;
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            const uint8_t alpha = image->pixels[y * image->width + x].a;
            shown += alpha >= FAINTEST;
            soft += alpha >= FAINTEST && alpha < NEARLY_SOLID && !touches_solid(image, x, y);
        }
    }
    const unsigned percent = soft < FEWEST_PIXELS ? 0 : (unsigned)(100 * soft / shown);
    return percent < LEAST_PERCENT ? 0 : percent;
}
