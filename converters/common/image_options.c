#include "converters/common/image_options.h"

#include <stdlib.h>
#include <string.h>

const Choice dither_choices[] = {
    {"none", DITHER_NONE}, {"ordered", DITHER_ORDERED}, {"diffuse", DITHER_DIFFUSE}, {0}};
const Choice bpp_choices[] = {{"4", 4}, {"8", 8}, {"16", 16}, {"24", 24}, {"32", 32}, {0}};

bool parse_colour_key(const char *text, void *field) {
    ColourKey *key = field;
    key->given = true;
    if (!strchr(text, ','))
        return colour_from_hex(text, &key->colour);
    uint8_t channels[3];
    for (int i = 0; i < 3; i++) {
        char *end;
        const unsigned long value = strtoul(text, &end, 10);
        if (end == text || value > 255 || *end != (i < 2 ? ',' : '\0'))
            return false;
        channels[i] = (uint8_t)value;
        text = end + 1;
    }
    key->colour = (Rgba){channels[0], channels[1], channels[2], 255};
    return true;
}
