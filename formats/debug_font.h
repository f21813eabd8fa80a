// The runtimes' built-in font: printable ASCII, 5 by 8 pixels in a cell of 6 by 9.
#ifndef KILN_FORMATS_DEBUG_FONT_H
#define KILN_FORMATS_DEBUG_FONT_H

#include <stdint.h>

#include "formats/language.h"

KILN_BEGIN_C

enum {
    KILN_DEBUG_FONT_FIRST = ' ',
    KILN_DEBUG_FONT_COUNT = 95,
    KILN_DEBUG_FONT_WIDTH = 5,
    KILN_DEBUG_FONT_HEIGHT = 8, // the last row holds only descenders
    KILN_DEBUG_FONT_ADVANCE = 6,
    KILN_DEBUG_FONT_LINE = 9,
};

// A character's rows from the top, each with its leftmost pixel in bit 4. One that the font lacks
// gives a question mark.
const uint8_t *kiln_debug_glyph(char character);

KILN_END_C

#endif
