// Text from one encoding to another. The system's own library does it, in cli/os/.
#ifndef KILN_BASE_ENCODING_H
#define KILN_BASE_ENCODING_H

#include "converters/base/arena.h"

// The names are "UTF-8", a Windows code page such as "CP932" and, for `from`, "UTF-16". The result
// is followed by a zero byte. Its data is NULL if the text is not valid, or has a character that
// `to` lacks.
KilnBytes encoding_convert(Arena *arena, const char *to, const char *from, KilnBytes text);

#endif
