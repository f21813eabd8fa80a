// Text from one encoding to another, through the iconv library.
#ifndef KILN_BASE_ENCODING_H
#define KILN_BASE_ENCODING_H

#include "converters/base/arena.h"

// The names are iconv's: "UTF-8", "UTF-16", "CP932", "CP1252". The result is followed by a zero
// byte. Its data is NULL if the text is not valid, or has a character that `to` lacks.
KilnBytes encoding_convert(Arena *arena, const char *to, const char *from, KilnBytes text);

#endif
