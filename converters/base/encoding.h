// Text from one encoding to another. The system's own library does it, in cli/os/.
#ifndef KILN_BASE_ENCODING_H
#define KILN_BASE_ENCODING_H

#include "converters/base/arena.h"

// The names are "UTF-8" and Windows code pages such as "CP932"; also "UTF-16" for `from`, and
// "UTF-32LE" for `to`. The result is followed by a zero byte. Its data is NULL if the text is not
// valid, or has a character that `to` lacks.
KilnBytes encoding_convert(Arena *arena, const char *to, const char *from, KilnBytes text);

#endif
